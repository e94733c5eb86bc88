package claudecode

import (
	"cmp"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// The rows that "claude -p" prints look like a transcript's, but spell their keys with
// underscores. A response has the usage with which its stream began, and a closing row
// has the true sums.

// printedFields is the fields that only printed rows have.
type printedFields struct {
	session, parentCall, model, streamEvent jsonl.Value
	// These come from a closing row.
	usage, modelUsage, addedUsage, resultIndex jsonl.Value
}

func (p *printedFields) scanMember(key []byte, s *jsonl.Scanner) {
	switch string(key) {
	case "session_id":
		p.session = s.Value()
	case "parent_tool_use_id":
		p.parentCall = s.Value()
	case "model":
		p.model = s.Value()
	case "event":
		p.streamEvent = s.Value()
	case "usage":
		p.usage = s.Value()
	case "modelUsage":
		p.modelUsage = s.Value()
	case "model_usage_since_last_result":
		p.addedUsage = s.Value()
	case "result_index":
		p.resultIndex = s.Value()
	}
}

// printedRun is what the reader knows of the rows since the last closing row.
type printedRun struct {
	// id is zero until there has been a response.
	id sessions.ID
	// answered is set once the main thread has had a response.
	answered bool
	// withoutUsage has a request with no tokens for each response that had no usage. The
	// closing row pays for them. If none comes, their cost is unknown.
	withoutUsage []sessions.Event
}

const (
	// maxModels is the most models that a closing row may have.
	maxModels = 100
	// maxTotal is the largest sum of tokens that a closing row may report.
	maxTotal = 1000 * sessions.MaxTokens
)

// adoptPrintedNames fills in a transcript's fields from those of a printed row.
func (f *lineFields) adoptPrintedNames() {
	f.isPrinted = f.printed.session.IsSet() && !f.session.IsSet()
	if !f.isPrinted {
		return
	}
	f.session = f.printed.session
	if f.printed.parentCall.IsSet() {
		f.agentID = f.printed.parentCall
	}
}

// startRun reads the row that opens each turn.
func (r *reader) startRun(fields *lineFields) {
	if r.run.answered {
		r.abandonRun()
	}
	r.mainModel = jsonl.Name(fields.printed.model)
}

// joinRun returns the ID of the run that a printed response belongs to.
func (r *reader) joinRun(t *thread, line []byte) sessions.ID {
	if r.run.id == (sessions.ID{}) {
		r.run.id = sessions.Hash(line)
	}
	if t.name == "" {
		r.run.answered = true
		r.mainModel = r.model
	}
	return r.run.id
}

// abandonRun ends a run that was cut off before its closing row.
func (r *reader) abandonRun() {
	for _, e := range r.run.withoutUsage {
		request, _ := e.Body.(sessions.Request)
		r.send(e, sessions.ResponseWithoutUsage{ID: request.ID})
	}
	r.run = printedRun{}
}

// readStreamEvent takes the final usage of a response from the event that ends it, which
// is printed under --include-partial-messages.
func (r *reader) readStreamEvent(fields *lineFields, t *thread, e sessions.Event) jsonl.Outcome {
	streamEvent := fields.printed.streamEvent
	switch string(streamEvent.Get("type").Bytes()) {
	case "message_start":
		t.printed = sessions.Request{}
		return jsonl.Used
	case "message_delta":
	default:
		return jsonl.Used
	}
	request := t.printed
	var final usageFields
	final.scan(jsonl.NewScanner(streamEvent.Get("usage")))
	if len(request.Passes) != 1 || !final.output.IsSet() || !streamEvent.Get("delta", "stop_reason").IsSet() {
		return jsonl.Used
	}
	usage, _, valid := final.tokens()
	if !valid {
		return jsonl.Unusable
	}
	pass := request.Passes[0]
	pass.Usage = finalUsage(pass.Usage, usage, &final)
	request.Passes = []sessions.Pass{pass}
	request.Stopped = true
	final.countThinking(&request)
	if request.Variant != (sessions.Variant{}) {
		estimate := request.Variant.Prompt
		request.Variant.Prompt = promptHash(pass.Usage)
		if request.Variant.Prompt != estimate {
			request.Estimate = estimate
		}
	}
	t.printed = sessions.Request{}
	t.open = openResponse{}
	if hasTokens(request) {
		r.send(e, request)
	}
	return jsonl.Used
}

// finalUsage lays the counts of a stream's last event over those of its first.
func finalUsage(first, last cost.Usage, given *usageFields) cost.Usage {
	usage := first
	usage.Output = last.Output
	if last.Prompt() == 0 {
		return usage
	}
	if given.input.IsSet() {
		usage.Input = last.Input
	}
	if given.read.IsSet() {
		usage.CacheRead = last.CacheRead
	}
	if given.write.IsSet() {
		written := last.CacheWrite5m + last.CacheWrite1h
		usage.CacheWrite1h = min(written, max(first.CacheWrite1h, last.CacheWrite1h))
		usage.CacheWrite5m = written - usage.CacheWrite1h
	}
	return usage
}

// readClosingRow reports the totals of a run.
func (r *reader) readClosingRow(fields *lineFields, e sessions.Event, line []byte) jsonl.Outcome {
	totals, valid := runTotals(&fields.printed, r.mainModel)
	if !valid {
		r.abandonRun()
		return jsonl.Unusable
	}
	totals.ID = firstID(line, fields.uuid).Within(sessions.IDOf(e.Session))
	totals.Run = r.run.id
	if len(totals.Models) == 0 {
		if r.run.id == (sessions.ID{}) && fields.subtype.Is("success") && !fields.printed.usage.Get("output_tokens").IsSet() {
			r.send(e, sessions.ResponseWithoutUsage{ID: totals.ID})
		}
		r.abandonRun()
		return jsonl.Used
	}
	for _, response := range r.run.withoutUsage {
		r.Out.Send(response)
	}
	r.run = printedRun{}
	r.send(e, totals)
	return jsonl.Used
}

// runTotals returns the figures of a closing row, or false if one is impossible. Old
// clients give only the usage of the main thread, which is taken to be mainModel's.
func runTotals(row *printedFields, mainModel string) (sessions.RunTotals, bool) {
	var main usageFields
	main.scan(jsonl.NewScanner(row.usage))
	sums := &jsonl.TokenCounts{Limit: maxTotal}
	totals := sessions.RunTotals{Provider: cost.Anthropic, Tier: main.serviceTier(), USOnly: main.geography.Is("us")}
	totals.Added = decodeUsage(sums, main.input, main.write, main.write1h, main.read, main.output)
	totals.Models, totals.HasLifetimes = modelTotals(sums, row.modelUsage)
	if len(totals.Models) == 0 && totals.Added != (cost.Usage{}) {
		totals.Models = []sessions.ModelTotals{{Model: mainModel, Usage: totals.Added}}
		totals.MainOnly = true
		totals.HasLifetimes = true
		return totals, !sums.Invalid
	}
	index, _ := row.resultIndex.Count(maxTotal)
	totals.Continues = index > 0

	if added, _ := modelTotals(sums, row.addedUsage); len(added) > 0 {
		totals.Added = cost.Usage{}
		for _, model := range added {
			totals.Added = totals.Added.Plus(model.Usage)
		}
	}
	return totals, !sums.Invalid
}

// modelTotals decodes an object that has the sums of each model. It leaves out those with no tokens.
func modelTotals(sums *jsonl.TokenCounts, byModel jsonl.Value) (models []sessions.ModelTotals, hasLifetimes bool) {
	s := jsonl.NewScanner(byModel)
	for key := range s.Members {
		name := string(key)
		v := s.Value()
		write1h := v.Get("cacheCreationEphemeral1hInputTokens")
		hasLifetimes = hasLifetimes || write1h.IsSet()
		write := v.Get("cacheCreationInputTokens")
		usage := decodeUsage(sums, v.Get("inputTokens"), write, write1h, v.Get("cacheReadInputTokens"), v.Get("outputTokens"))
		if len(models) == maxModels {
			sums.Invalid = true
		} else if usage != (cost.Usage{}) {
			models = append(models, sessions.ModelTotals{
				Model:       modelName(name, v.Get("canonicalModel").Text()),
				Usage:       usage,
				WebSearches: sums.Decode(v.Get("webSearchRequests")),
			})
		}
	}
	return models, hasLifetimes
}

// modelName prefers the name that was asked for, which shows the region, unless that is
// the ARN of a profile, which does not show the model.
func modelName(asked, canonical string) string {
	if strings.Contains(asked, ":application-inference-profile/") {
		return cmp.Or(canonical, asked)
	}
	return asked
}
