package record

import (
	"math"
	"slices"
	"unique"

	"session-replay/categories"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// fileIngester is one worker. It turns the events of one file after another into logs.
type fileIngester struct {
	options  sessions.ReadOptions
	measurer measurer
	requests slab[Request]
	results  slab[Result]
	calls    *pendingCalls
	attrs    attrInterner
	namer    namer
	// extras has the value that the results of each subject share.
	extras map[SubjectID]*ResultExtras
	// session is that of the latest entry, which seldom changes.
	session SessionID

	// depth is that of the current round.
	depth Depth

	// These belong to the file that is being read.
	file    *Record
	threads map[string]*openThread
	tracker categories.Tracker
}

// openThread is a thread whose file is still being read.
type openThread struct {
	*ThreadLog
	requests map[sessions.ID]*Request
	content  contentSizer
	// identifiers is nil unless they are tracked.
	identifiers *identifierTracker
	turn        TurnID
}

func newFileIngester(shared *sharedState) *fileIngester {
	g := &fileIngester{measurer: measurer{sharedState: shared}, calls: newPendingCalls(), attrs: attrInterner{}}
	g.namer = newNamer(shared.in.Names)
	g.extras = map[SubjectID]*ResultExtras{}
	g.options.Limits = shared.in.Limits
	g.options.Names = g.namer.isOn()
	switch {
	case shared.in.BillOnly:
		g.options.Detail = sessions.UsageOnly
	case shared.in.TrackIdentifiers:
		g.options.Detail = sessions.AllText
	}
	return g
}

// read returns a File for each transcript that was joined into the source, and at least one.
func (g *fileIngester) read(source sessions.Source, progress func(bytes int)) []*Record {
	var files []*Record
	g.startFile(source)
	g.options.Progress = progress
	err := source.Read(g.measurer.ctx, g.options, g.add, func(part sessions.Transcript) {
		files = append(files, g.endFile(part))
		g.startFile(source)
	})
	files[len(files)-1].Err = err
	return files
}

func (g *fileIngester) startFile(source sessions.Source) {
	g.file = &Record{Path: source.Info().Path, Account: source.Info().Account, Depth: g.depth}
	g.threads = map[string]*openThread{}
	g.namer = newNamer(g.namer.table)
	g.tracker = categories.Tracker{}
}

func (g *fileIngester) endFile(transcript sessions.Transcript) *Record {
	g.file.Transcript = transcript
	g.file.Agent = agents.Named(transcript.AgentName)
	for _, thread := range g.threads {
		thread.content.endThread()
		thread.Entries = slices.Clone(thread.Entries) // A clone has no spare capacity.
	}
	g.withholdNames()
	g.calls.clear()
	return g.file
}

func (g *fileIngester) thread(name string) *openThread {
	thread := g.threads[name]
	if thread == nil {
		thread = &openThread{ThreadLog: &ThreadLog{Name: name}, requests: map[sessions.ID]*Request{}}
		thread.content.keepsParts = g.namer.isOn()
		thread.content.skipsOverlap = g.measurer.in.CountOnly || g.depth == AsBackground
		thread.content.lines.SkipsRuns = g.measurer.in.OnlySteps
		if g.measurer.in.TrackIdentifiers && g.depth == InFull {
			thread.identifiers = new(identifierTracker)
		}
		g.threads[name] = thread
		g.file.Threads = append(g.file.Threads, thread.ThreadLog)
	}
	return thread
}

// add takes in one event. Nothing is kept of a kind that is not named here.
func (g *fileIngester) add(e sessions.Event) {
	thread := g.thread(e.Thread)
	var entry *Entry
	switch body := e.Body.(type) {
	case sessions.Request:
		entry = g.requestEntry(thread, &e, &body)
	case sessions.Result:
		entry = g.resultEntry(thread, &body)
	case sessions.Call:
		g.addCall(thread, body)
	case sessions.Prompt:
		g.startTurn(thread, &e, body.Line)
	case sessions.Subagent:
		if g.namer.isOn() {
			known := SubagentType{Session: unique.Make(e.Session), Thread: body.Thread, Type: g.namer.table.AddName(body.Type)}
			g.file.SubagentTypes = append(g.file.SubagentTypes, known)
		}
	case sessions.Content:
		thread.identifiers.learn(body.Text, nil)
		thread.content.addContent(body, g.namer.content(body.Label, body.Source), g.namer.sections(&body))
	case sessions.HookRecord:
		thread.addHookRecord(body)
	case sessions.Schemas:
		thread.content.setSchemas(body.Sizes, g.namer.schemas(&body))
	case sessions.Clues:
		thread.content.next.Clues |= body
	case sessions.Turn:
		entry = &Entry{Body: &Marker{Kind: TurnStart}}
	case sessions.Compaction:
		thread.identifiers.endContext()
		thread.content.compact(body)
		entry = &Entry{ID: body.ID, Body: compactionMarker(body)}
	case sessions.Eviction:
		thread.content.forgetLines()
		entry = &Entry{Body: &Marker{Kind: Eviction, Results: shortIDs(body.Results)}}
	case sessions.Rollback:
		thread.content.forgetLines()
		entry = &Entry{Body: &Marker{Kind: Rollback, Turns: body.Turns}}
	case sessions.UnloggedCall:
		entry = &Entry{ID: body.ID, Body: &Marker{Kind: UnloggedCall}}
	case sessions.ResponseWithoutUsage:
		entry = &Entry{ID: body.ID, Body: &Marker{Kind: ResponseWithoutUsage}}
	case sessions.LimitReading:
		entry = readingEntry(body)
	case sessions.Refusal:
		entry = refusalEntry(body)
	case sessions.RunTotals:
		entry = &Entry{ID: body.ID, Body: &Marker{Kind: RunTotals, Totals: new(body)}}
	}
	if entry == nil {
		return
	}
	if g.session == (SessionID{}) || g.session.Value() != e.Session {
		g.session = unique.Make(e.Session)
	}
	entry.Session = g.session
	entry.At = InstantOf(e.Time)
	entry.Ordinal = uint32(min(e.Ordinal, math.MaxUint32))
	entry.Origin = e.Origin
	thread.Entries = append(thread.Entries, entry)
}

func (g *fileIngester) addCall(thread *openThread, c sessions.Call) {
	if g.depth == AsBackground && !g.namer.isOn() {
		return // Only the names of its calls can matter.
	}
	pending := g.tracker.Start(categories.Call{Tool: c.Tool, Command: c.Command, Script: c.Script, Handle: c.Handle, SendsInput: c.SendsInput, Patch: c.Patch})
	names := g.namer.call(&c, &g.tracker, pending)
	g.calls.add(c.ID, pendingCall{pending, names})
	thread.identifiers.addCall(c)
	thread.content.addCall(c, names.subject)
}

func (g *fileIngester) startTurn(thread *openThread, e *sessions.Event, line int) {
	if g.namer.isOn() {
		thread.turn = g.namer.table.AddTurn(Turn{File: g.file.Path, Line: line, At: e.Time})
	}
}

// compactionMarker does not list a long run of results, which many compactions in a row may keep.
func compactionMarker(c sessions.Compaction) *Marker {
	const longestList = 64
	if !c.KeepsRun || len(c.Kept) <= longestList {
		return &Marker{Kind: Compaction, Results: shortIDs(c.Kept)}
	}
	return &Marker{Kind: Compaction, RunStart: c.Kept[0].Short(), Results: shortIDs(c.Kept[len(c.Kept)-longestList:])}
}

func shortIDs(ids []sessions.ID) []uint64 {
	short := make([]uint64, len(ids))
	for i, id := range ids {
		short[i] = id.Short()
	}
	return short
}

// requestEntry returns nil for another line of a request that the thread already has.
func (g *fileIngester) requestEntry(thread *openThread, e *sessions.Event, logged *sessions.Request) *Entry {
	if thread.turn == 0 {
		g.startTurn(thread, e, 0) // The file has lost the message that this request answers.
	}
	request := newRequest(logged, e.Session, g.namer.labels(logged, thread.turn), g.attrs)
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
			return nil
		}
	}
	if known := thread.requests[key]; known != nil {
		grow(&request.written, int(known.written)) // Each line holds its own part of the response.
		*known = known.MergeDuplicate(&request)
		known.Content.Clues |= logged.Clues
		return nil
	}
	entry, body := g.requests.allocate()
	*body = request
	entry.ID = logged.ID
	entry.Body = body
	thread.requests[key] = body
	thread.content.addRequest(&body.Content)
	body.Content.Clues |= logged.Clues
	thread.identifiers.addRequest()
	return entry
}

// sharedExtras returns the extras of a result that has none but its subject.
func (g *fileIngester) sharedExtras(subject SubjectID) *ResultExtras {
	if g.extras[subject] == nil {
		g.extras[subject] = &ResultExtras{Subject: subject}
	}
	return g.extras[subject]
}

// subjectOf returns what a result belongs to. The commands that an agent logs as run can
// say more than a script that computes them.
func (g *fileIngester) subjectOf(call *pendingCall, ran []string) SubjectID {
	if len(ran) > 0 {
		if subjects := g.tracker.Subjects(call.Pending, ran); len(subjects) > 0 {
			return g.namer.ofSubjects(call.names, subjects)
		}
	}
	return call.names.subject
}

func (g *fileIngester) resultEntry(thread *openThread, logged *sessions.Result) *Entry {
	call := g.calls.answer(logged.Call)
	subject := g.subjectOf(&call, logged.Ran)
	g.namer.noteResult(&g.tracker, &call, logged)
	origin := g.tracker.Finish(call.Pending, logged.Text, logged.Ran)
	entry, result := g.results.allocate()
	entry.ID = logged.ID
	entry.Body = result
	held, reread := thread.content.addResult(logged)
	*result = Result{
		Measures: Measures{
			Overlap:  held,
			Reread:   reread,
			Media:    uint16(min(logged.Media, math.MaxUint16)),
			Category: origin.Category,
			call:     callTraitsOf(origin, logged),
		},
		Call:             logged.Call.Short(),
		Digest:           logged.Digest.Short(),
		NormalizedDigest: logged.Gist.Short(),
		ResultExtras:     g.sharedExtras(subject),
	}
	if g.measurer.in.TrackIdentifiers {
		result.ResultExtras = &ResultExtras{Subject: subject} // It gets a Comparison of its own.
	}
	if logged.Issuer != (sessions.ID{}) {
		variant := VariantID(logged.Issuer, logged.IssuerVariant.Prompt.Short(), logged.IssuerVariant.Session)
		result.Issuer = &Issuer{ID: logged.Issuer.Short(), Variant: variant.Short()}
	}
	result.call |= call.names.fetches
	result.noteCap(logged, call.names.outputLimit)
	if g.depth == InFull {
		g.measurer.measure(result, origin, logged)
	}
	thread.identifiers.addResult(result, logged.Text)
	return entry
}
