package levers

import "session-replay/replay/internal/requests"

// compact returns the request's prompt and cache read once a prompt over the
// window has been summarised. The summary call is sent that prompt; the request
// then reads the start-up prompt and writes the summary.
func (p *replayer) compact(r *requests.Request, prompt, read float64) (float64, float64) {
	head := p.startup(r) + float64(p.SummaryTokens)
	// No client compacts a prompt that has only just been, or to gain next to nothing.
	if !p.on[CompactEarlier] || prompt <= float64(p.window) || prompt < 1.5*head || r.Starts || r.Summarises {
		return prompt, read
	}
	p.pay(r, prompt, read, float64(p.SummaryTokens))
	p.head, p.from, p.summarised = head, float64(r.Prompt()), p.results.len()
	p.affected++
	if r.Usage.Input == r.Prompt() && r.Model != nil && !r.Model.CacheRules().Automatic {
		return head, 0 // the client caches nothing
	}
	return head, p.startup(r)
}

// BestWindow returns the window that saves most. One that is never reached would
// hide what the others lose, so it is the best only if none is.
func BestWindow(windows []int, outcome func(window int) (saved float64, compactions int64)) int {
	best := windows[0]
	for _, window := range windows {
		most, reached := outcome(best)
		if saved, compactions := outcome(window); compactions > 0 && (reached == 0 || saved > most) {
			best = window
		}
	}
	return best
}
