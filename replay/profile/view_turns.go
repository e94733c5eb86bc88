package profile

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// turnTime is RFC 3339 with the milliseconds that transcripts record.
const turnTime = "2006-01-02T15:04:05.999Z07:00"

// mainTurns returns the turns of each session's main thread that have a time, in order.
func mainTurns(in ViewInput) map[record.SessionID][]record.Turn {
	turns := map[record.SessionID][]record.Turn{}
	for _, t := range in.Ledger.Threads {
		if t.Kind != summary.MainThread {
			continue
		}
		var last record.TurnID
		for r := range t.OwnedRequests {
			turn := in.Ledger.Names.Turn(r.Turn)
			if r.Turn != last && !turn.At.IsZero() {
				turns[r.Session] = append(turns[r.Session], turn)
			}
			last = r.Turn
		}
	}
	for _, list := range turns {
		slices.SortStableFunc(list, func(a, b record.Turn) int { return a.At.Compare(b.At) })
	}
	return turns
}

// turn returns where the record's turn starts. What a subagent does belongs to the turn
// that its session's main thread was in, if that thread was read.
func (r *entry) turn() record.Turn {
	if r.thread.Kind != summary.MainThread {
		turns := r.turns()[r.session]
		later := sort.Search(len(turns), func(i int) bool { return turns[i].At.After(r.at.Time()) })
		if later > 0 {
			return turns[later-1]
		}
	}
	return r.Ledger.Names.Turn(r.labels.Turn)
}

// turnOf names a turn by its session and its time, or by its line if it has no time.
func turnOf(r *entry) string {
	turn := r.turn()
	return r.session.Value() + " " + cmp.Or(formatTurnTime(turn, r.Zone), "line "+strconv.Itoa(turn.Line))
}

func formatTurnTime(turn record.Turn, zone *time.Location) string {
	if turn.At.IsZero() {
		return ""
	}
	return turn.At.In(zone).Format(turnTime)
}

func describeTurn(row *Row, g *group) {
	turn := g.first.turn()
	row.Project = g.first.project()
	row.Session = g.first.session.Value()
	row.At = formatTurnTime(turn, g.first.Zone)
	row.File = turn.File
	row.Line = turn.Line
}
