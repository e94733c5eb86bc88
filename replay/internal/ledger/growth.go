package ledger

import (
	"session-replay/cost"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// bySource is tokens for each source that a prompt can hold.
type bySource [summary.Framing + 1]float64

func (b *bySource) sum() float64 {
	sum := 0.0
	for _, tokens := range b {
		sum += tokens
	}
	return sum
}

const (
	// mediaTokens is about the most that a vendor bills for one image.
	mediaTokens = 1600
	// largestStartup is more than a start-up prompt usually takes. A transcript is held to
	// it if it has lost its start, or may have because it does not open with a message.
	largestStartup = 30_000
)

// addedTokens returns, in billed tokens, the messages that joined a request's prompt.
func addedTokens(r *Request, content *record.Content) bySource {
	var added bySource
	for source, bytes := range content.Added {
		added[source] = r.TokensOf(bytes)
	}
	added[summary.Media] = float64(content.Added[summary.Media]) * mediaTokens
	return added
}

// startupSize returns the size of the start-up prompt of request i, which no transcript
// records in full. It is the thread's first prompt, less all that is known to be
// something else.
func startupSize(t *Thread, i int, content *record.Content, results cost.Carriage) float64 {
	r := &t.Requests[i]
	room := float64(r.Prompt()) - results.Held
	if i > 0 {
		last := &t.Requests[i-1]
		return min(last.Startup/last.Scale*r.Scale, max(0, room))
	}
	for source, tokens := range addedTokens(r, content) {
		if summary.Source(source) != summary.StartupPrompt {
			room -= tokens
		}
	}
	if t.lacksStart || content.Added[summary.UserText] == 0 || content.Added[summary.CompactionSummaries] > 0 {
		room = min(room, largestStartup)
	}
	return max(room, 0)
}

// recordGrowth records what the prompt of request i has grown by, less its results.
//
// That is given to what the transcript shows was added: the last response, by its recorded
// size, and messages, by their length, and then to what has no recorded size.
func (p *threadPricer) recordGrowth(i int, content *record.Content, results cost.Carriage) {
	r := &p.thread.Requests[i]
	size := r.sizeBesideResults(results)
	if r.StartsContext {
		p.lastSize = r.startupEnd(size)
		p.addGrowth(i, true, divide(p.lastSize, bySource{summary.StartupPrompt: r.Startup}, ceilings{}, r.Scale))
	}
	growth := size - p.lastSize
	if growth > 0 {
		p.addGrowth(i, false, divide(growth, p.expectedGrowth(i, content), p.unsizedGrowth(i, content), r.Scale))
	}
	if p.thread.changesModel(i) {
		p.droppedBySwitch = max(0, p.droppedBySwitch-growth)
	}
	p.lastSize = size
}

func (p *threadPricer) addGrowth(request int, isStartup bool, parts bySource) {
	for source, tokens := range parts {
		if tokens > 0 {
			p.growth = append(p.growth, addition{tokens: tokens, request: int32(request), source: summary.Source(source), isStartup: isStartup})
		}
	}
}

// divide shares a growth in counted tokens among its sources. Expected is what should have joined
// the prompt, in billed tokens. Where that is more than the growth it is scaled down, and where it
// is less the rest goes to what is unsized. Growth beyond those ceilings is unexplained.
func divide(growth float64, expected bySource, unsized ceilings, scale float64) (parts bySource) {
	known := expected.sum() / scale
	if known > 0 {
		factor := min(1, growth/known) / scale
		for source, tokens := range expected {
			parts[source] = tokens * factor
		}
	}
	rest := max(0, growth-known)
	for _, c := range unsized {
		tokens := min(rest, c.tokens/scale)
		parts[c.source] += tokens
		rest -= tokens
	}
	parts[summary.Unexplained] = rest
	return parts
}

// expectedGrowth returns, in billed tokens, what the transcript shows has joined the
// prompt of request i.
func (p *threadPricer) expectedGrowth(i int, content *record.Content) bySource {
	r := &p.thread.Requests[i]
	expected := addedTokens(r, content)
	if r.StartsContext {
		expected[summary.StartupPrompt] = 0 // It has a layer of its own.
		return expected
	}
	last := &p.thread.Requests[i-1]
	arguments := last.TokensOf(p.lastContent.Arguments)
	output := float64(last.Usage.Output)
	if !last.Stopped {
		output = max(output, arguments+last.TokensOf(p.lastContent.Text))
	}
	expected[summary.ToolArguments] += min(arguments, output)
	expected[summary.AssistantText] += max(0, output-arguments)
	return expected
}
