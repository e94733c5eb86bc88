package changes

import (
	"math"
	"slices"

	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

const (
	// clearlyLonger is how much longer than a cap an output has to be to show another one. A
	// client lets a fifth more through from a script.
	clearlyLonger = 1.3
	// sameLength is how far apart the lengths of two outputs may be that one cap has cut.
	sameLength = 1.05
	// roundedLength allows for a preview's rounding of the length to a tenth of a kilobyte.
	roundedLength = 0.995
)

// capChange compares the lengths at which shell output is shortened.
func (p *Project) capChange() []Change {
	of := func(s *session) bounds { return capBounds(s, p.client()) }
	factor := clearlyLonger
	if p.client().Previews() { // A preview says how long the output was.
		factor = sameLength
	}
	earlier, later := boundsOf(p.before, of), boundsOf(p.after, of)
	before, after, lowered, found := findLimitChange(earlier, later, factor)
	if !found && p.client().Previews() {
		before, after, lowered, found = findLimitChangeAt(p.previewsOfOneSide(earlier, later), earlier, later, roundedLength)
	}
	switch {
	case !found:
		return nil
	case lowered:
		return []Change{newChange(summary.OutputCap, p.higherCap(before), p.lowerCap(after))}
	}
	return []Change{newChange(summary.OutputCap, p.lowerCap(before), p.higherCap(after))}
}

// previewsOfOneSide returns the lengths under the client's own cap at which output became a
// preview, if only one side has any. That side has a lower cap for certain, so it is enough
// that the other let output of the same length through.
func (p *Project) previewsOfOneSide(earlier, later []bounds) []float64 {
	underOwnCap := func(side []bounds) (lengths []float64) {
		for _, b := range side {
			if !math.IsInf(b.stopped, 1) && p.client().IsUnderOwnCap(int32(b.stopped)) {
				lengths = append(lengths, b.stopped)
			}
		}
		return lengths
	}
	before, after := underOwnCap(earlier), underOwnCap(later)
	if len(before) > 0 && len(after) > 0 {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after))))
}

// lowerCap returns the usual length of what was cut. A preview gives only an upper bound, so
// there it is the smallest.
func (p *Project) lowerCap(side limitSide) plan.Setting {
	if p.client().Previews() {
		return side.of(plan.Setting{Characters: int(slices.Min(side.stopped)), AtMost: true})
	}
	return side.of(plan.Setting{Characters: int(median(side.stopped))})
}

// higherCap returns the client's own cap, as far as the sessions allow.
func (p *Project) higherCap(side limitSide) plan.Setting {
	length := float64(p.client().DefaultOutputCap * clients.BytesPerToken)
	if len(side.stopped) > 0 {
		length = min(length, median(side.stopped))
	}
	isBound := len(side.stopped) == 0 && side.largestPassed() > length
	return side.of(plan.Setting{Characters: int(max(length, side.largestPassed())), AtLeast: isBound})
}

// IsUnderCap reports whether the client's cap applies to a result. A client that previews
// long output cuts that of a failed command by another rule.
func IsUnderCap(r *ledger.Result, client *clients.Client) bool {
	return r.Category.IsShell() && (!r.Failed() || !client.Previews())
}

// IsCutByClient reports whether a result was truncated to less than its own call asked for.
func IsCutByClient(r *ledger.Result) bool {
	return r.Shortened == record.Truncated && (r.Original.Asked == 0 || float64(r.Chars)*sameLength < float64(r.Original.Asked))
}

// capBounds looks at a session's shell output. A cut counts only if no result is longer.
func capBounds(s *session, client *clients.Client) bounds {
	b := bounds{stopped: math.Inf(1)}
	for _, r := range s.results {
		if IsUnderCap(r, client) && r.Shortened != record.Previewed {
			b.passed = max(b.passed, float64(r.Chars))
		}
	}
	for _, r := range s.results {
		switch {
		case !IsUnderCap(r, client):
		case r.Shortened == record.Previewed && r.Original.Chars > 0 && float64(r.Original.Chars)*sameLength > b.passed:
			b.stopped = min(b.stopped, float64(r.Original.Chars))
		case IsCutByClient(r) && float64(r.Chars)*sameLength > b.passed:
			b.stopped = min(b.stopped, b.passed)
		}
	}
	return b
}
