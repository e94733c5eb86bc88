package record

import (
	"math"

	"session-replay/sessions"
)

// Shortening is what made a result shorter before the model saw it.
type Shortening uint8

// The kinds of shortening.
const (
	NotShortened Shortening = iota
	// Previewed and Truncated are the client's caps, as in package sessions.
	Previewed
	Truncated
	// HookedLossless is our hook, and HookedCut our hook with --cut.
	HookedLossless
	HookedCut
)

// ByHook reports whether it was our hook.
func (s Shortening) ByHook() bool { return s == HookedLossless || s == HookedCut }

var shorteningOf = [...]Shortening{sessions.Previewed: Previewed, sessions.Truncated: Truncated}

// Original is the size that a result had before it was shortened. It is zero where that
// is not recorded.
type Original struct {
	// Chars is in the unit of Measures.Chars. Tokens is an estimate.
	Chars, Tokens int32
	// Asked is the limit that the call itself put on Chars. It is only known in a run with names.
	Asked int32
	// HookBytesBefore and HookBytesAfter are what our hook recorded.
	HookBytesBefore, HookBytesAfter int32
}

// noteCap keeps a result's length, and what the client's cap did to it.
func (r *Result) noteCap(logged *sessions.Result, asked int32) {
	r.Chars = clamp(logged.Length)
	if logged.Cap != sessions.Uncapped {
		r.setOriginal(shorteningOf[logged.Cap], Original{Chars: clamp(logged.FullLength), Asked: asked})
	}
}

func (r *Result) setOriginal(by Shortening, original Original) {
	extras := *r.ResultExtras // Other results share these.
	extras.Original = &original
	r.ResultExtras = &extras
	r.Shortened = by
}

func (t *ThreadLog) addHookRecord(record sessions.HookRecord) {
	if t.hooked == nil {
		t.hooked = map[uint64]sessions.HookRecord{}
	}
	t.hooked[record.Call.Short()] = record
}

// completeOriginals fills in what depends on a result's tokens. It has to wait for all
// workers, since any of them may measure a result or copy its sizes.
func completeOriginals(files []*Record) {
	for _, file := range files {
		for _, thread := range file.Threads {
			for _, entry := range thread.Entries {
				if r := entry.Result(); r != nil {
					r.completeOriginal(thread.hooked)
				}
			}
			thread.hooked = nil
		}
	}
}

func (r *Result) completeOriginal(hooked map[uint64]sessions.HookRecord) {
	if r.Shortened != NotShortened {
		r.Original.Tokens = r.tokensScaled(int(r.Original.Chars), int(r.Chars))
		return
	}
	record, isHooked := hooked[r.Call]
	if !isHooked {
		return
	}
	by := HookedCut
	if record.Lossless {
		by = HookedLossless
	}
	// The client may have added to the hook's text, and a character may be several bytes.
	length := max(record.BytesAfter, int(r.Chars))
	removed := record.BytesBefore - record.BytesAfter
	r.setOriginal(by, Original{
		Chars:           clamp(int(r.Chars) + removed),
		Tokens:          r.tokensScaled(length+removed, length),
		HookBytesBefore: clamp(record.BytesBefore),
		HookBytesAfter:  clamp(record.BytesAfter),
	})
	// The router has had its turn, and its saving is not to be counted twice.
	r.TokensAfter = r.Tokens
	r.HookTokens = r.Tokens
	r.HookCutTokens = r.Tokens
}

// tokensScaled estimates the tokens of the original, taking it to be as dense as what is left.
func (r *Result) tokensScaled(before, after int) int32 {
	return int32(min(float64(r.Tokens)*float64(before)/float64(max(after, 1)), math.MaxInt32))
}
