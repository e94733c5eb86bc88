package plan

import (
	"math"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

const (
	// smallestTrim is the share by which a start-up prompt has to differ.
	smallestTrim = 0.1
	// fewestStarts is how many sessions each side needs. The size is an estimate, and a single
	// session may have been started in an unusual way.
	fewestStarts = 2
	// smallestStartupShare is how much of a first prompt has to be the start-up prompt. The rest
	// is estimated from its length, so a long first message hides the size.
	smallestStartupShare = 0.6
)

// threadSort is the threads whose start-up prompts can be compared, at one version of the client.
type threadSort struct {
	kind     summary.ThreadKind
	subagent record.NameID
	// model is only set if its tokenizer is unknown.
	tokenizer cost.Tokenizer
	model     *ledger.Model
}

type startKey struct {
	threadSort
	version record.NameID
}

// freshStarts returns the first request of each thread that began with nothing.
func freshStarts(side []*sessionPart) []request {
	var all []request
	for _, s := range side {
		for _, r := range s.requests {
			if r.index == 0 && r.NewTurn && r.Entering == 0 && r.Compacted == record.NotCompacted {
				all = append(all, r)
			}
		}
	}
	return all
}

func hidesStartup(r request) bool { return r.Startup < smallestStartupShare*float64(r.Prompt()) }

// firstRequests returns those that show the size of their start-up prompts.
func firstRequests(side []*sessionPart) []request {
	return slices.DeleteFunc(freshStarts(side), hidesStartup)
}

// placeTrim says where some tokens were that a start-up prompt has lost since an earlier one, as far
// as both record their parts. It matters because sessions share the cache of the tools, and not of the rest.
func (p *project) placeTrim(tokens float64, earlier, later request) levers.Trim {
	trim := levers.Trim{Tokens: tokens, Later: tokens}
	if !earlier.HasSchemas || !later.HasSchemas || earlier.Parts == nil || later.Parts == nil {
		return trim
	}
	var was, is trimmedPrompt
	was.recorded, was.shared = recordedBytes(earlier.Parts, p.names)
	is.recorded, is.shared = recordedBytes(later.Parts, p.names)
	if lost := was.recorded - is.recorded; lost*tokens > 0 {
		trim.Later -= tokens * min(1, max(0, (was.shared-is.shared)/lost))
		trim.LaterFrom = is.shared * is.tokensPerByte(later.Request)
	}
	return trim
}

func keyOf(r request) startKey {
	sort := threadSort{kind: r.thread.Kind, subagent: r.thread.Type, model: r.Model}
	if r.Price != nil && r.Price.Tokenizer != cost.UnknownTokenizer {
		sort.tokenizer = r.Price.Tokenizer
		sort.model = nil
	}
	return startKey{sort, r.ClientVersion}
}

// usualSizes returns the median size for each sort of thread and known version.
func usualSizes(all []request) map[startKey]float64 {
	sizes := map[startKey][]float64{}
	for _, r := range all {
		if r.ClientVersion != 0 {
			sizes[keyOf(r)] = append(sizes[keyOf(r)], r.Startup)
		}
	}
	usual := map[startKey]float64{}
	for key, values := range sizes {
		usual[key] = median(values)
	}
	return usual
}

// sizePair is the size of a start-up prompt before the change and after it.
type sizePair struct{ from, to float64 }

// direction is 1 if the prompt has clearly shrunk, -1 if it has clearly grown, and else 0.
func (s sizePair) direction() int {
	switch {
	case s.to < (1-smallestTrim)*s.from:
		return 1
	case s.to > (1+smallestTrim)*s.from:
		return -1
	}
	return 0
}

// start is the size of one start-up prompt, paired with the other side's usual size at the
// same version.
type start struct {
	sizePair
	// isUsual is set if it is about the usual size of its own side.
	isUsual bool
}

func isNear(size, usual float64) bool { return math.Abs(size-usual) <= 2*smallestTrim*usual }

// comparison has the starts of one sort of thread.
type comparison struct{ before, after []start }

// usual returns the median size on each side, with the versions weighted alike on both.
func (c *comparison) usual() sizePair {
	var from, to []float64
	for _, pair := range c.after {
		from = append(from, pair.from)
		to = append(to, pair.to)
	}
	return sizePair{median(from), median(to)}
}

func tallyOf(side []start, direction int) (t tally) {
	for _, s := range side {
		t.add(s.isUsual && s.direction() == direction)
	}
	return t
}

func (c *comparison) holds(direction int) bool {
	return direction != 0 && tallyOf(c.before, direction).holds() && tallyOf(c.after, direction).holds()
}

// compareStarts returns a comparison for each sort of thread that has a version on both
// sides, and one for all the main threads among those.
func compareStarts(earlier, later []request) (bySort map[threadSort]*comparison, main *comparison) {
	bySort = map[threadSort]*comparison{}
	main = new(comparison)
	listsOf := func(r request) []*comparison {
		sort := keyOf(r).threadSort
		if bySort[sort] == nil {
			bySort[sort] = new(comparison)
		}
		if sort.kind == summary.MainThread {
			return []*comparison{bySort[sort], main}
		}
		return []*comparison{bySort[sort]}
	}
	oldSizes, newSizes := usualSizes(earlier), usualSizes(later)
	for _, r := range earlier {
		if size, ok := newSizes[keyOf(r)]; ok {
			for _, c := range listsOf(r) {
				c.before = append(c.before, start{sizePair{r.Startup, size}, isNear(r.Startup, oldSizes[keyOf(r)])})
			}
		}
	}
	for _, r := range later {
		if size, ok := oldSizes[keyOf(r)]; ok {
			for _, c := range listsOf(r) {
				c.after = append(c.after, start{sizePair{size, r.Startup}, isNear(r.Startup, newSizes[keyOf(r)])})
			}
		}
	}
	return bySort, main
}

// startupChange compares the start-up prompts of main threads, at the same version of the
// client and in the same tokens. A type of subagent is included if it shows the change too.
func (p *project) startupChange() []foundChange {
	bySort, main := compareStarts(firstRequests(p.before), firstRequests(p.after))
	if len(main.before) < fewestStarts || len(main.after) < fewestStarts {
		return nil
	}
	usual := main.usual()
	direction := usual.direction()
	if !main.holds(direction) {
		return nil
	}
	trimmed := p.trimmedThreads(bySort, direction)
	return []foundChange{newChange(summary.TrimPrefix,
		tallyOf(main.before, direction).of(Setting{Tokens: int(usual.from)}),
		tallyOf(main.after, direction).of(Setting{Tokens: int(usual.to)}),
		func(u *levers.Undo) { u.StartupTrimmed = trimmed })}
}

// trimmedThreads gives the usual difference to each thread whose size is nearer to the new
// one than to the old one, also at a later version of the client, or is hidden by a long message.
func (p *project) trimmedThreads(bySort map[threadSort]*comparison, direction int) map[*ledger.Thread]levers.Trim {
	usual := map[threadSort]sizePair{}
	for sort, c := range bySort {
		if c.holds(direction) {
			usual[sort] = c.usual()
		}
	}
	latest := map[threadSort]request{}
	for _, r := range slices.Backward(firstRequests(p.newestEarlier())) {
		latest[keyOf(r).threadSort] = r
	}
	trimmed := map[*ledger.Thread]levers.Trim{}
	for _, r := range freshStarts(p.after) {
		sort := keyOf(r).threadSort
		size, ok := usual[sort]
		if ok && (hidesStartup(r) || math.Abs(r.Startup-size.to) < math.Abs(r.Startup-size.from)) {
			trimmed[r.thread] = p.placeTrim(size.from-size.to, latest[sort], r)
		}
	}
	return trimmed
}
