package plan

import (
	"math"
	"slices"

	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// bounds is what a session shows of a limit on size, such as the cap on output.
type bounds struct {
	// passed is the largest size that got through. Stopped is the smallest at which the limit
	// is known to have acted, or infinite.
	passed, stopped float64
}

// limitSide is what one side of a change shows of a limit.
type limitSide struct {
	tally
	// passed and stopped have the bounds of the sessions that have the side's value. Stopped
	// leaves out the infinite ones.
	passed, stopped []float64
}

// The sizes that are tried as the lower of two limits.
const (
	smallestLimit, largestLimit = 500, 2e6
	limitStep                   = 1.03
)

// findLimitChange looks for a size at which the sessions of one side were stopped, and which
// those of the other side passed by some factor. It takes the one that most sessions show.
func findLimitChange(earlier, later []bounds, factor float64) (before, after limitSide, lowered, found bool) {
	var sizes []float64
	for size := float64(smallestLimit); size < largestLimit; size *= limitStep {
		sizes = append(sizes, size)
	}
	return findLimitChangeAt(sizes, earlier, later, factor)
}

// findLimitChangeAt is findLimitChange for some sizes.
func findLimitChangeAt(sizes []float64, earlier, later []bounds, factor float64) (before, after limitSide, lowered, found bool) {
	var most int64
	for _, size := range sizes {
		for _, isLowered := range []bool{true, false} {
			b := sideAt(earlier, size, factor, !isLowered)
			a := sideAt(later, size, factor, isLowered)
			if b.holds() && a.holds() && b.having+a.having > most {
				most = b.having + a.having
				before, after, lowered = b, a, isLowered
			}
		}
	}
	return before, after, lowered, most > 0
}

// sideAt counts the sessions that were stopped at a size or, unless isLower, those that passed it.
func sideAt(sessions []bounds, size, factor float64, isLower bool) limitSide {
	var side limitSide
	for _, b := range sessions {
		wasStopped := b.stopped <= size
		if !wasStopped && b.passed <= factor*size {
			continue
		}
		side.add(wasStopped == isLower)
		if wasStopped != isLower {
			continue
		}
		side.passed = append(side.passed, b.passed)
		if !math.IsInf(b.stopped, 1) {
			side.stopped = append(side.stopped, b.stopped)
		}
	}
	return side
}

func (s limitSide) largestPassed() float64 { return slices.Max(s.passed) }

func boundsOf(side []*sessionPart, of func(*sessionPart) bounds) []bounds {
	all := make([]bounds, len(side))
	for i, s := range side {
		all[i] = of(s)
	}
	return all
}

const (
	// fewSessions is how many each side needs for the usual slack to tell two windows apart. With
	// fewer they have to differ by clearlyLarger: single compactions at one window differ by a quarter.
	fewSessions   = 3
	clearlyLarger = 1.4
)

// windowChange compares the sizes at which main threads compact unasked.
func (p *project) windowChange() []foundChange {
	earlier, later := boundsOf(p.before, windowBounds), boundsOf(p.after, windowBounds)
	before, after, _, found := findLimitChange(earlier, later, levers.WindowSlack)
	if !found || min(before.having, after.having) < fewSessions {
		before, after, _, found = findLimitChange(earlier, later, clearlyLarger)
	}
	if !found {
		return nil
	}
	old, now := windowOf(before), windowOf(after)
	return []foundChange{newChange(summary.CompactEarlier, old, now, oldWindow(old, now))}
}

func oldWindow(old, now Setting) func(*levers.Undo) {
	return func(u *levers.Undo) {
		u.OldWindow = old.Tokens
		u.OldWindowUnreached = old.AtLeast
		u.NewWindow = now.Tokens
	}
}

func windowOf(side limitSide) Setting {
	if len(side.stopped) == 0 {
		return side.of(Setting{Tokens: int(side.largestPassed()), AtLeast: true})
	}
	return side.of(Setting{Tokens: int(median(side.stopped))})
}

// windowBounds takes the session's largest prompt for its window if the client compacted
// near that size. Where the client does not say who asked, it takes a compaction in the
// middle of a turn, or two at the same size.
func windowBounds(s *sessionPart) bounds {
	b := bounds{stopped: math.Inf(1)}
	for _, r := range s.requests {
		// A summary's call is sent the prompt that crossed the window.
		if r.thread.Kind == summary.MainThread && !r.Summarises {
			b.passed = max(b.passed, float64(r.Prompt()))
		}
	}
	unsure := 0
	for _, r := range s.requests {
		if r.thread.Kind != summary.MainThread || r.index == 0 || !r.StartsContext {
			continue
		}
		if float64(r.thread.Requests[r.index-1].Prompt())*levers.WindowSlack < b.passed {
			continue
		}
		if r.Compacted == record.CompactedByEither {
			unsure++
		}
		if r.Compacted == record.CompactedByClient || r.Compacted == record.CompactedByEither && (!r.NewTurn || unsure > 1) {
			b.stopped = b.passed
		}
	}
	return b
}

const (
	// clearlyLonger is how much longer than a cap an output has to be to show another one. A
	// client lets a fifth more through from a script.
	clearlyLonger = 1.3
	// roundedLength allows for a preview's rounding of the length to a tenth of a kilobyte.
	roundedLength = 0.995
)

// capChange compares the lengths at which shell output is shortened.
func (p *project) capChange() []foundChange {
	of := func(s *sessionPart) bounds { return capBounds(s, p.client()) }
	earlier, later := boundsOf(p.before, of), boundsOf(p.after, of)
	before, after, lowered, found := findLimitChange(earlier, later, p.capSlack())
	if !found && p.client().Previews() {
		before, after, lowered, found = findLimitChangeAt(p.previewsOfOneSide(earlier, later), earlier, later, roundedLength)
	}
	if !found {
		return nil
	}
	sizeBefore, sizeAfter := p.lowerCap, p.higherCap
	if lowered {
		sizeBefore, sizeAfter = p.higherCap, p.lowerCap
	}
	old, now := sizeBefore(before), sizeAfter(after)
	return []foundChange{newChange(summary.OutputCap, old, now, oldCap(old, now))}
}

func oldCap(old, now Setting) func(*levers.Undo) {
	return func(u *levers.Undo) {
		u.OldCap = old.Characters
		u.NewCap = now.Characters
	}
}

// capSlack returns how much longer than a cap an output has to be to show that there was none.
func (p *project) capSlack() float64 {
	if p.client().Previews() { // A preview says how long the output was.
		return levers.SameLength
	}
	return clearlyLonger
}

// previewsOfOneSide returns the lengths under the client's own cap at which output became a
// preview, if only one side has any. That side has a lower cap for certain, so it is enough
// that the other let output of the same length through.
func (p *project) previewsOfOneSide(earlier, later []bounds) []float64 {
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
func (p *project) lowerCap(side limitSide) Setting {
	if p.client().Previews() {
		return side.of(Setting{Characters: int(slices.Min(side.stopped)), AtMost: true})
	}
	return side.of(Setting{Characters: int(median(side.stopped))})
}

// higherCap returns the client's own cap, as far as the sessions allow.
func (p *project) higherCap(side limitSide) Setting {
	length := float64(p.client().DefaultOutputCap * sessions.BytesPerToken)
	if len(side.stopped) > 0 {
		length = min(length, median(side.stopped))
	}
	isBound := len(side.stopped) == 0 && side.largestPassed() > length
	return side.of(Setting{Characters: int(max(length, side.largestPassed())), AtLeast: isBound})
}

// capBounds looks at a session's shell output. A cut counts only if no result is longer.
func capBounds(s *sessionPart, client *sessions.Settings) bounds {
	b := bounds{stopped: math.Inf(1)}
	for _, r := range s.results {
		if levers.IsUnderCap(r, client) && r.Shortened != record.Previewed {
			b.passed = max(b.passed, float64(r.Chars))
		}
	}
	for _, r := range s.results {
		switch {
		case !levers.IsUnderCap(r, client):
		case r.Shortened == record.Previewed && r.Original.Chars > 0 && float64(r.Original.Chars)*levers.SameLength > b.passed:
			b.stopped = min(b.stopped, float64(r.Original.Chars))
		case levers.IsCutByClient(r) && float64(r.Chars)*levers.SameLength > b.passed:
			b.stopped = min(b.stopped, b.passed)
		}
	}
	return b
}
