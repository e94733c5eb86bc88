package ledger

import (
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// A transcript can show that something joined a prompt, and not how large it was. Such a
// thing is sized by the growth that nothing else accounts for, up to a ceiling. The
// ceilings are near the largest sizes in real sessions, in counted tokens.
const (
	largestSchema  = 2000
	largestSearch  = 4500
	largestWrapper = 120
	// After a compaction Claude Code attaches the files that it read last.
	mostReattached, largestReattached = 5, 5000

	// A response whose output count is not final can be larger than its text by these
	// shares: its tokens may be denser, and its thinking may be logged as a summary.
	denserText, hiddenThinking = 0.25, 2.5
	// callFraming is what a call takes beyond its arguments, in billed tokens.
	callFraming = 75

	// recountError is the share of a prompt by which two models' scales can disagree.
	recountError = 0.1
)

// ceiling is the most billed tokens that a source can have added to a prompt.
type ceiling struct {
	source summary.Source
	tokens float64
}

// ceilings are filled in their order, which is from the most certain to the least.
type ceilings [7]ceiling

// unsizedGrowth returns what joined the prompt of request i with no recorded size.
func (p *threadPricer) unsizedGrowth(i int, content *record.Content) ceilings {
	r := &p.thread.Requests[i]
	arguments, text := p.unrecordedOutput(i)
	return ceilings{
		{summary.Framing, framing(r) + float64(content.Unsized.Wrappers)*largestWrapper*r.Scale},
		{summary.ToolArguments, arguments},
		{summary.LoadedSchemas, float64(content.Unsized.Schemas) * largestSchema * r.Scale},
		{summary.AssistantText, text},
		{summary.WebSearchResults, float64(content.Unsized.Searches) * largestSearch * r.Scale},
		{summary.ReattachedFiles, p.reattachedFiles(i, content)},
		{summary.ModelSwitches, p.returnedBySwitch(i)},
	}
}

func framing(r *Request) float64 {
	if r.Entering == 0 && !r.NewTurn {
		return 0
	}
	rules := r.Vendor.Rules()
	return rules.MessageFraming + rules.ResultFraming*float64(max(0, r.Entering-1))
}

// unrecordedOutput returns how much larger than its text the response before request i can
// be, if its recorded output is too small even for that text.
func (p *threadPricer) unrecordedOutput(i int) (arguments, text float64) {
	r := &p.thread.Requests[i]
	if r.StartsContext {
		return 0, 0
	}
	last := &p.thread.Requests[i-1]
	arguments = last.TokensOf(p.lastContent.Arguments)
	text = last.TokensOf(p.lastContent.Text)
	if last.Stopped || float64(last.Usage.Output) >= arguments+text {
		return 0, 0
	}
	textShare := denserText
	if p.lastContent.Thinks {
		textShare = hiddenThinking
	}
	return arguments*denserText + float64(r.Entering)*callFraming, text * textShare
}

// reattachedFiles leaves out the files that a newer client logs, which are user text.
func (p *threadPricer) reattachedFiles(i int, content *record.Content) float64 {
	r := &p.thread.Requests[i]
	if i == 0 || !r.StartsContext || !p.traits.ReattachesFiles {
		return 0
	}
	files := float64(min(p.fileReads, mostReattached))
	return max(0, files*largestReattached*r.Scale-r.TokensOf(content.Added[summary.UserText]))
}

// returnedBySwitch returns how much a prompt can grow because another model is sent it:
// by what earlier switches dropped, and by counting the same text in another way.
func (p *threadPricer) returnedBySwitch(i int) float64 {
	r := &p.thread.Requests[i]
	if !p.thread.changesModel(i) {
		return 0
	}
	return p.droppedBySwitch*r.Scale + recountError*float64(p.thread.Requests[i-1].Prompt())
}

// changesModel reports whether request i sends a context to another model than the last one.
func (t *Thread) changesModel(i int) bool {
	return !t.Requests[i].StartsContext && t.Requests[i].Model != t.Requests[i-1].Model
}

// missingOutput returns what a response's text would cost beyond its recorded output.
func missingOutput(r Billing, attrs Attrs, written int32) summary.Dollars {
	r.Attrs = &attrs
	tokens := max(0, r.TokensOf(written)-float64(r.Usage.Output))
	return summary.Dollars(tokens * r.Rates.Output / 1e6)
}
