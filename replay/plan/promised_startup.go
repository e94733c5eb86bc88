package plan

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// noticeableTrim is the least share by which a start-up prompt has to have shrunk to show that it was trimmed.
const noticeableTrim = 0.01

// startKind is the threads of one project whose start-up prompts are alike.
type startKind struct {
	project    string
	kind       summary.ThreadKind
	subagent   record.NameID
	isScripted bool
}

func (p promised) kindOfStart(r request) startKind {
	return startKind{p.runner.Ledger.Projects[r.Session], r.thread.Kind, r.thread.Type, r.thread.IsScripted}
}

// startup compares each later start-up prompt with the last few of its kind before the apply,
// at whatever version of the client. A project that has none is taken to have lost what the others did.
//
// To save a share of the bill, a prompt has to shrink by at least that share. Half of it counts as trimmed.
func (p promised) startup(share float64) (c foundChange) {
	earlier := map[startKind][]request{}
	for _, r := range firstRequests(p.newestEarlier()) {
		if kind := p.kindOfStart(r); len(earlier[kind]) < lastFew {
			earlier[kind] = append(earlier[kind], r)
		}
	}
	// lost has what the threads of each kind have lost. Without a project, it is for them all.
	lost := map[startKind][]float64{}
	comparedWith := map[startKind]request{}
	var from, to []float64
	var seen tally
	for _, r := range firstRequests(p.after) {
		kind := p.kindOfStart(r)
		if len(earlier[kind]) == 0 {
			continue
		}
		old := p.sizeLike(earlier[kind], r)
		tokens := old - r.Startup
		if kind.kind == summary.MainThread && tokens < max(noticeableTrim, share/2)*old {
			tokens = 0
		}
		lost[kind] = append(lost[kind], tokens)
		newest := earlier[kind][0]
		comparedWith[kind] = newest
		kind.project = ""
		lost[kind] = append(lost[kind], tokens)
		comparedWith[kind] = newest
		if kind.kind == summary.MainThread {
			from, to = append(from, old), append(to, r.Startup)
			seen.add(tokens > 0)
		}
	}
	if seen.showing == 0 {
		return c
	}
	c.Before = Setting{Tokens: int(median(from))}
	c.After = seen.of(Setting{Tokens: int(median(to))})

	trimmed := map[*ledger.Thread]levers.Trim{}
	for _, r := range freshStarts(p.after) {
		kind := p.kindOfStart(r)
		if len(lost[kind]) == 0 {
			kind.project = ""
		}
		if len(lost[kind]) > 0 {
			trimmed[r.thread] = p.placeTrim(max(0, median(lost[kind])), comparedWith[kind], r)
		}
	}
	c.addTo = func(u *levers.Undo) { u.StartupTrimmed = trimmed }
	return c
}

// sizeLike returns the usual size of some start-up prompts, on the model of another request.
func (p promised) sizeLike(earlier []request, later request) float64 {
	var sizes []float64
	for _, r := range earlier {
		size := r.Startup
		if r.Price != nil && later.Price != nil {
			size *= later.Price.Tokenizer.DefaultScale() / r.Price.Tokenizer.DefaultScale()
			size += float64(p.client().StartupGrowth(r.Price, later.Price))
		}
		sizes = append(sizes, size)
	}
	return median(sizes)
}
