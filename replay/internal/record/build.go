package record

import (
	"context"
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions"
)

// builder is one worker. It turns the events of one source after another into records.
type builder struct {
	// measurer is nil if results are sized in bytes.
	measurer  *measurer
	measuring Measuring
	namer     namer
	attrs     attrInterner
	models    map[string]string
	// session is that of the latest entry, which seldom changes.
	session SessionID

	// These belong to the transcript that is being read.
	threads       []*openThread
	threadsByName map[string]*openThread
	subagentTypes []SubagentType
}

// openThread is a thread whose transcript is still being read.
type openThread struct {
	Thread
	requests map[sessions.ID]*Request
	content  contentSizer
	lines    lineMemory
	failures failures
	watch    categories.Watch
	// identifiers is nil unless they are tracked.
	identifiers *identifierTracker
	// hooked has what our hook recorded, by the short id of the call.
	hooked map[uint64]sessions.HookRecord
	// turn is the latest, or nil. It only gets a turnID once a request belongs to it.
	turn   *Turn
	turnID TurnID
}

func newBuilder(m *measurer) *builder {
	return &builder{measurer: m, namer: newNamer(), attrs: attrInterner{}, models: map[string]string{}, threadsByName: map[string]*openThread{}}
}

// read returns the record of as much of a source as can be read, and what stopped the reading.
func (b *builder) read(ctx context.Context, source sessions.Source, measuring Measuring, progress func(int)) (*Record, error) {
	b.measuring = measuring
	options := sessions.ReadOptions{Progress: progress}
	switch {
	case measuring.UsageOnly:
		options.Detail = sessions.UsageOnly
	case measuring.Runs > 0:
		options.Detail = sessions.AllText
	}
	r := &Record{Measuring: measuring}
	err := source.Read(ctx, options, b.add, func(facts sessions.Transcript) {
		r.Transcripts = append(r.Transcripts, b.endTranscript(facts))
	})
	return r, err
}

// endTranscript returns all that has been added since it was last called.
func (b *builder) endTranscript(facts sessions.Transcript) Transcript {
	if b.measurer != nil {
		b.measurer.wait()
	}
	facts.Lineage.CopiedUntil = InstantOf(facts.Lineage.CopiedUntil).Time() // A record has no finer times.
	t := Transcript{Transcript: facts, Names: b.namer.endTranscript(), SubagentTypes: b.subagentTypes}
	for _, thread := range b.threads {
		thread.content.endContext()
		thread.lines.clear()
		for i := range thread.Entries {
			b.complete(&thread.Entries[i], thread)
		}
		t.Threads = append(t.Threads, thread.Thread)
	}
	b.threads = nil
	b.threadsByName = map[string]*openThread{}
	b.subagentTypes = nil
	return t
}

// complete fills in what an entry could not know before its transcript ended. For a record of
// usage alone, it takes out the details that were learnt by the way.
func (b *builder) complete(e *Entry, thread *openThread) {
	switch body := e.Body.(type) {
	case *Result:
		body.completeOriginal(thread.hooked)
	case *Request:
		if b.measuring.UsageOnly {
			body.Content = Content{}
		}
	case *Marker:
		if b.measuring.UsageOnly {
			body.Results = nil
			body.RunStart = 0
		}
	}
}

func (b *builder) thread(name string) *openThread {
	thread := b.threadsByName[name]
	if thread == nil {
		thread = &openThread{Thread: Thread{Name: name}, requests: map[sessions.ID]*Request{}, hooked: map[uint64]sessions.HookRecord{}}
		if b.measuring.Runs > 0 {
			thread.identifiers = new(identifierTracker)
		}
		b.threadsByName[name] = thread
		b.threads = append(b.threads, thread)
	}
	return thread
}

// add takes in one event. Nothing is kept of a kind that is not named here or in addText.
func (b *builder) add(e sessions.Event) {
	thread := b.thread(e.Thread)
	switch body := e.Body.(type) {
	case sessions.Request:
		body.Passes = b.withKeptModels(body.Passes)
		b.addRequest(thread, &e, &body)
	case sessions.Prompt:
		thread.startTurn(&e, body.Line)
	case sessions.Subagent:
		known := SubagentType{Session: SessionNamed(e.Session), Thread: body.Thread, Type: b.namer.table.AddLabel(body.Type)}
		b.subagentTypes = append(b.subagentTypes, known)
	case sessions.Clues:
		thread.content.next.Clues |= body
	case sessions.Turn:
		b.addEntry(thread, &e, sessions.ID{}, &Marker{Kind: TurnStart})
	case sessions.Compaction:
		thread.identifiers.endContext()
		thread.content.compact(body)
		thread.lines.compact()
		b.addEntry(thread, &e, body.ID, compactionMarker(body))
	case sessions.Eviction:
		thread.lines.forgetRuns()
		b.addEntry(thread, &e, sessions.ID{}, &Marker{Kind: Eviction, Results: shortIDs(body.Results)})
	case sessions.Restoration:
		b.addEntry(thread, &e, sessions.ID{}, &Marker{Kind: Restoration, Results: shortIDs(body.Results)})
	case sessions.Rollback:
		thread.lines.forgetRuns()
		b.addEntry(thread, &e, sessions.ID{}, &Marker{Kind: Rollback, Turns: body.Turns})
	case sessions.UnloggedCall:
		b.addEntry(thread, &e, body.ID, &Marker{Kind: UnloggedCall})
	case sessions.ResponseWithoutUsage:
		b.addEntry(thread, &e, body.ID, &Marker{Kind: ResponseWithoutUsage})
	case sessions.LimitReading:
		b.addEntry(thread, &e, body.ID, readingMarker(body))
	case sessions.Refusal:
		b.addEntry(thread, &e, body.ID, refusalMarker(body))
	case sessions.RunTotals:
		body.Models = slices.Clone(body.Models)
		for i, model := range body.Models {
			body.Models[i].Model = b.keptModel(model.Model)
		}
		b.addEntry(thread, &e, body.ID, &Marker{Kind: RunTotals, Totals: new(body)})
	default:
		if !b.measuring.UsageOnly { // A source may report more than it was asked for.
			b.addText(thread, &e)
		}
	}
}

// addText takes in the events that a record of usage alone leaves out.
func (b *builder) addText(thread *openThread, e *sessions.Event) {
	switch body := e.Body.(type) {
	case sessions.Result:
		b.addEntry(thread, e, body.ID, b.newResult(thread, &body))
	case sessions.Call:
		thread.identifiers.addCall(&body)
		thread.content.addCall(&body, b.namer.call(&body))
		if opensSkill(&body) {
			thread.content.addFeature(b.namer.feature(sessions.Feature{Kind: sessions.UsedSkill}))
		}
	case sessions.Feature:
		thread.content.addFeature(b.namer.feature(body))
	case sessions.Content:
		thread.identifiers.learn(body.Text, nil)
		thread.content.addContent(&body, b.namer.content(body.Label, body.Source), b.namer.sections(&body))
	case sessions.Schemas:
		thread.content.setSchemas(body.Sizes, b.namer.schemas(&body))
	case sessions.HookRecord:
		thread.hooked[body.Call.Short()] = body
	}
}

// keptModel returns a model's id as it may be kept. It remembers those of some ids, since that is slow.
func (b *builder) keptModel(id string) string {
	const mostRemembered = 256
	kept, isKnown := b.models[id]
	if !isKnown {
		if len(b.models) == mostRemembered {
			clear(b.models)
		}
		kept = cost.KeptID(id)
		b.models[id] = kept
	}
	return kept
}

// withKeptModels leaves the passes that it is given as they are.
func (b *builder) withKeptModels(passes []sessions.Pass) []sessions.Pass {
	if !slices.ContainsFunc(passes, func(pass sessions.Pass) bool { return b.keptModel(pass.Model) != pass.Model }) {
		return passes
	}
	kept := slices.Clone(passes)
	for i, pass := range kept {
		kept[i].Model = b.keptModel(pass.Model)
	}
	return kept
}

func (b *builder) addEntry(thread *openThread, e *sessions.Event, id sessions.ID, body Body) {
	if b.session == (SessionID{}) || b.session.Value() != e.Session {
		b.session = SessionNamed(e.Session)
	}
	thread.Entries = append(thread.Entries, Entry{
		ID:      id,
		Session: b.session,
		At:      InstantOf(e.Time),
		Ordinal: uint32(min(e.Ordinal, math.MaxUint32)),
		Origin:  e.Origin,
		Body:    body,
	})
}

func (t *openThread) startTurn(e *sessions.Event, line int) {
	t.turn = &Turn{Line: line, At: InstantOf(e.Time).Time()}
	t.turnID = 0
}

// addRequest adds a request, or takes in another line of one that the thread already has.
func (b *builder) addRequest(thread *openThread, e *sessions.Event, logged *sessions.Request) {
	if thread.turn == nil {
		thread.startTurn(e, 0) // The transcript has lost the message that this request answers.
	}
	if thread.turnID == 0 {
		thread.turnID = b.namer.table.AddTurn(*thread.turn)
	}
	request := newRequest(logged, e.Session, b.namer.labels(logged, thread.turnID), b.attrs)
	key := logged.ID
	if logged.Variant.Prompt != (sessions.ID{}) {
		key = key.Within(logged.Variant.Prompt)
	}
	if logged.Estimate != (sessions.ID{}) {
		estimateKey := logged.ID.Within(logged.Estimate)
		if estimate := thread.requests[estimateKey]; estimate != nil {
			estimate.replaceEstimate(&request)
			delete(thread.requests, estimateKey)
			thread.requests[key] = estimate
			return
		}
	}
	if known := thread.requests[key]; known != nil {
		grow(&request.written, int(known.written)) // Each line holds its own part of the response.
		known.MergeDuplicate(&request)
		known.Content.Clues |= logged.Clues
		return
	}
	added := new(request)
	thread.requests[key] = added
	thread.content.addRequest(&added.Content)
	added.Content.Clues |= logged.Clues
	thread.lines.addRequest()
	thread.identifiers.addRequest()
	b.addEntry(thread, e, logged.ID, added)
}

// newResult returns a result whose Sizes may only be filled in when the transcript ends.
func (b *builder) newResult(thread *openThread, logged *sessions.Result) *Result {
	call, origin := b.namer.result(logged)
	r := &Result{
		Measures: Measures{
			Subject:  call.subject,
			Chars:    clamp(logged.Length),
			Media:    uint16(min(logged.Media, math.MaxUint16)),
			Category: origin.Category,
			call:     call.traits | waitTraits[thread.watch.Wait(call.Pending, call.command)],
			Marks:    call.marks,
		},
		Call:             logged.Call.Short(),
		Digest:           logged.Digest.Short(),
		NormalizedDigest: logged.Gist.Short(),
		ResultExtras:     noExtras,
	}
	if thread.failures.repeats(&call, r) && r.Mistake == sessions.NoMistake {
		r.Mistake = sessions.SameError
	}
	if logged.Issuer != (sessions.ID{}) {
		variant := VariantID(logged.Issuer, logged.IssuerVariant.Prompt.Short(), logged.IssuerVariant.Session)
		r.Issuer = &Issuer{ID: logged.Issuer.Short(), Variant: variant.Short()}
	}
	if logged.Cap != sessions.Uncapped {
		r.setOriginal(shorteningOf[logged.Cap], Original{Chars: clamp(logged.FullLength), Asked: call.outputLimit})
	}
	thread.content.addResult(logged)
	if b.measurer == nil {
		r.Tokens = clamp(len(logged.Text))
		return r
	}
	r.Overlap, r.Reread = thread.lines.add(logged.Text, r.NormalizedDigest)
	if t := newTask(logged, origin, &r.Sizes); thread.identifiers == nil {
		b.measurer.measure(t)
	} else {
		compared := b.measurer.compare(&t, origin)
		r.ResultExtras = &ResultExtras{Comparison: &compared.Comparison, Original: r.Original}
		thread.identifiers.addResult(compared, logged.Text, r.IsFileView())
	}
	return r
}

// compactionMarker does not list a long run of results, which many compactions in a row may keep.
func compactionMarker(c sessions.Compaction) *Marker {
	const longestList = 64
	if !c.KeepsRun || len(c.Kept) <= longestList {
		return &Marker{Kind: Compaction, Results: shortIDs(c.Kept)}
	}
	return &Marker{Kind: Compaction, RunStart: c.Kept[0].Short(), Results: shortIDs(c.Kept[len(c.Kept)-longestList:])}
}

func shortIDs(ids []sessions.ID) (short []uint64) {
	for _, id := range ids {
		short = append(short, id.Short())
	}
	return short
}

func readingMarker(r sessions.LimitReading) *Marker {
	limit := &Limit{ResetsAt: InstantOf(r.ResetsAt), Which: r.Limit.Short(), Minutes: r.Minutes, UsedPercent: r.UsedPercent, Unrelated: r.Unrelated}
	return &Marker{Kind: LimitReading, Limit: limit}
}

func refusalMarker(r sessions.Refusal) *Marker {
	limit := &Limit{ResetsAt: InstantOf(r.ResetsAt), Refused: r.Limit}
	if r.LocalReset.IsSet {
		limit.LocalReset = new(r.LocalReset)
	}
	return &Marker{Kind: Refusal, Limit: limit}
}
