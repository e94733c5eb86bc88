package profile

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// hookSaving adds up what our hook has recorded, and prices it as the results were carried.
func hookSaving(l *ledger.Ledger) (saving summary.HookSaving) {
	for _, t := range l.Threads {
		for r := range t.CountedResults {
			if r.Shortened.ByHook() {
				saving.Results++
				saving.BytesBefore += int64(r.Original.HookBytesBefore)
				saving.BytesAfter += int64(r.Original.HookBytesAfter)
			}
		}
		for item := range ResultItems(t) {
			if r := item.Result; r.Shortened.ByHook() {
				saving.Saved += item.CostOf(int64(r.Original.Tokens - r.Tokens))
			}
		}
	}
	return saving
}
