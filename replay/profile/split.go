package profile

import (
	"iter"
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// share is one named item's part of one of the ledger's items, or of a call's counts.
type share struct {
	key itemKey
	figures
	// entered is the size, in counted tokens, with which it joined the prompt of the request at
	// position. It is zero for what is not carried.
	entered  float64
	position int
}

// splitter shares the items of one thread among their names.
type splitter struct {
	*namer
	thread *ledger.Thread
	emit   func(share)
	// session is that of the request which pays for the item that is being split.
	session record.SessionID
	// from is where the result, the call or the item that is being split arose.
	from origin
	// opening is nil until openingParts has worked it out.
	opening []record.Part
}

// shares returns all that some threads add to the profile. It prices nothing: where one item of
// the ledger has several names, they share its cost by their size.
func (n *namer) shares(threads []*ledger.Thread) iter.Seq[share] {
	return func(yield func(share) bool) {
		wantsMore := true
		emit := func(s share) { wantsMore = wantsMore && yield(s) }
		for _, t := range threads {
			s := splitter{namer: n, thread: t, emit: emit}
			s.splitThread()
		}
	}
}

// splitThread emits the sizes of the results, then the calls, and then what each item cost.
func (s *splitter) splitThread() {
	thread := []*ledger.Thread{s.thread}
	for f := range factsOf(thread, countedResults) {
		s.session, s.from = f.session, f.origin
		sized := figures{tokens: float64(f.tally.Tokens), hasUnpriced: f.tally.UnpricedResults > 0}
		if !s.thread.HasUsage || f.result.LacksPrompt {
			sized.count = 1 // There is no request to count its call by.
		}
		s.toSubject(f.result.Subject, share{figures: sized})
	}
	for i := range s.thread.Requests {
		s.countCalls(&s.thread.Requests[i])
	}
	s.splitItems(s.thread)
}

// splitItems emits the items of the thread, or of a copy in which fewer requests are counted.
// Their names and projects are the same in both.
func (s *splitter) splitItems(counted *ledger.Thread) {
	payers := s.payers()
	for f := range factsOf([]*ledger.Thread{counted}, allItems) {
		s.session, s.from = f.session, f.origin
		if f.position >= 0 {
			s.session = payers[f.position]
		}
		s.split(f.item)
	}
}

// payers returns for each request the session of the first billed one from there on. What
// a fork inherits is paid for by the fork's session, and not by the one that it came from.
func (s *splitter) payers() []record.SessionID {
	payers := make([]record.SessionID, len(s.thread.Requests))
	var next record.SessionID
	for i := len(payers) - 1; i >= 0; i-- {
		if r := &s.thread.Requests[i]; r.Billed {
			next = r.Session
		}
		payers[i] = next
	}
	return payers
}

func (s *splitter) countCalls(r *ledger.Request) {
	if !r.Counted() || r.Parts == nil {
		return
	}
	s.session, s.from = r.Session, originOf(s.thread, &r.Billing)
	for _, call := range r.Parts.Calls {
		items := s.names.Subject(call.Subject).Items
		keys := s.keysOf(call.Subject, s.thread, s.session)
		for i, key := range keys {
			f := figures{count: 1, tokens: r.TokensOf(call.Bytes) / r.Scale / float64(len(keys)), hasUnpriced: !r.Billed}
			if i < len(items) && items[i].ReadsWhole {
				f.wholeReads = 1
			}
			s.emit(share{key: key, figures: f})
		}
	}
}

// unnamed has the item of each source, for what has no name of its own.
var unnamed = map[summary.Source]itemKey{
	summary.StartupPrompt:       {kind: categories.SystemItem, name: categories.LaterSystemText},
	summary.UserText:            {kind: categories.UserItem, name: categories.UserMessages},
	summary.AssistantText:       {kind: categories.AnswersItem, name: categories.EarlierUnsplit},
	summary.ToolArguments:       {kind: categories.AnswersItem, name: categories.EarlierAnswers},
	summary.Media:               {kind: categories.MediaItem, name: categories.Images},
	summary.CompactionSummaries: {kind: categories.SummaryItem, name: categories.Summaries},
	summary.SideCalls:           {kind: categories.SideCallItem, name: categories.SideCalls},
	summary.Unexplained:         {kind: categories.UnexplainedItem, name: categories.NotExplained},
	summary.LoadedSchemas:       {kind: categories.SchemaItem, name: categories.UnknownName},
	summary.ReattachedFiles:     {kind: categories.UserItem, name: categories.ReattachedFiles},
	summary.WebSearchResults:    {kind: categories.ToolItem, name: categories.WebSearchResults},
	summary.ModelSwitches:       {kind: categories.SystemItem, name: categories.ModelSwitches},
	summary.Framing:             {kind: categories.SystemItem, name: categories.Framing},
}

func (s *splitter) split(item ledger.Item) {
	whole := share{figures: figures{cost: item.Cost()}, entered: float64(item.Tokens), position: item.Position}
	if item.Request.Counted() {
		whole.count = 1
		whole.tokens = float64(item.Tokens)
	}
	switch {
	case item.Source == summary.ToolResults:
		whole.figures = figures{cost: item.Cost(), resultCost: item.Cost()}
		s.toSubject(item.Result.Subject, whole)
	case item.Source == summary.Output || item.Position < 0:
		whole.entered = 0
		whole.tokens /= item.Request.Scale
		if item.Source == summary.Output {
			s.splitResponse(item, whole)
			return
		}
		key := unnamed[item.Source]
		if item.Source == summary.SideCalls && s.thread.Agent.Info().LogsSideCalls {
			key.name = categories.OtherSideCalls
		}
		s.toKey(key, whole)
	case item.Source == summary.AssistantText:
		s.splitCarriedWords(item, whole)
	case item.IsStartup:
		s.splitStartup(item, whole)
	case item.Source == summary.ToolArguments:
		whole.figures = figures{cost: item.Cost()} // They were counted as they were written.
		s.byBytes(s.argumentsBefore(item.Position), 0, unnamed[item.Source], whole)
	default:
		s.byBytes(addedParts(&s.thread.Requests[item.Position], item.Source), 0, unnamed[item.Source], whole)
	}
}

// splitStartup gives the recorded parts of the start-up prompt their estimated size, and
// shrinks them alike if they do not fit. What is left is the system prompt's if the schemas
// are recorded, and otherwise of unknown parts. A later context opens as the thread's first did.
func (s *splitter) splitStartup(item ledger.Item, whole share) {
	r := &s.thread.Requests[item.Position]
	schemas := schemasOf(r)
	rest := itemKey{kind: categories.SystemItem, name: categories.SystemPrompt}
	if len(schemas) == 0 {
		rest.name = categories.UnsplitStartup
	}
	var parts []record.Part
	var restBytes float64
	for _, part := range slices.Concat(schemas, s.openingParts()) {
		if s.isItem(part.Subject, rest.kind, rest.name) {
			restBytes += float64(part.Bytes)
		} else {
			parts = append(parts, part)
		}
	}
	bytesPerToken := r.Scale / r.TokensOf(1)
	s.byBytes(parts, max(restBytes, float64(item.Tokens)*bytesPerToken-bytesOf(parts)), rest, whole)
}

// openingParts returns the named instructions that the thread opened with, one part for each
// subject. It leaves out the text of the schemas that are also listed one by one.
func (s *splitter) openingParts() []record.Part {
	if s.opening != nil {
		return s.opening
	}
	s.opening = []record.Part{}
	places := map[record.SubjectID]int{}
	for _, part := range addedParts(&s.thread.Requests[0], summary.StartupPrompt) {
		place, isKnown := places[part.Subject]
		switch {
		case isKnown:
			s.opening[place].Bytes += min(part.Bytes, math.MaxInt32-s.opening[place].Bytes)
		case part.Subject != 0 && !s.isItem(part.Subject, categories.SchemaItem, categories.UnknownName):
			places[part.Subject] = len(s.opening)
			s.opening = append(s.opening, part)
		}
	}
	return s.opening
}

// isItem reports whether the subject of some content is a certain item.
func (s *splitter) isItem(id record.SubjectID, kind categories.ItemKind, name string) bool {
	item := s.names.Subject(id).Items[0]
	return item.Kind == kind && item.Name == name
}

func schemasOf(r *ledger.Request) []record.Part {
	if r.Parts == nil {
		return nil
	}
	return r.Parts.Schemas
}

func addedParts(r *ledger.Request, source summary.Source) []record.Part {
	if r.Parts == nil {
		return nil
	}
	var parts []record.Part
	for _, part := range r.Parts.Added {
		if part.Source == source {
			parts = append(parts, part)
		}
	}
	return parts
}

// argumentsBefore returns the calls that joined the prompt with the request at a position.
func (s *splitter) argumentsBefore(position int) []record.Part {
	r := &s.thread.Requests[position]
	parts := addedParts(r, summary.ToolArguments)
	if !r.StartsContext && s.thread.Requests[position-1].Parts != nil {
		parts = append(parts, s.thread.Requests[position-1].Parts.Calls...)
	}
	return parts
}

func bytesOf(parts []record.Part) float64 {
	sum := 0.0
	for _, part := range parts {
		sum += float64(part.Bytes)
	}
	return sum
}

// byBytes shares something among some parts and restBytes more, by their size. What has
// no name of its own goes to the item rest.
func (s *splitter) byBytes(parts []record.Part, restBytes float64, rest itemKey, whole share) {
	total := bytesOf(parts) + restBytes
	if total == 0 {
		s.toKey(rest, whole)
		return
	}
	counted := map[record.SubjectID]bool{}
	for _, part := range parts {
		if part.Subject == 0 {
			restBytes += float64(part.Bytes)
			continue
		}
		own := whole.times(float64(part.Bytes) / total)
		if counted[part.Subject] {
			own.count = 0 // A server's schemas are one item, however many tools it has.
		}
		counted[part.Subject] = true
		s.toSubject(part.Subject, own)
	}
	if restBytes > 0 {
		s.toKey(rest, whole.times(restBytes/total))
	}
}

// toSubject shares something equally among the items of a subject.
func (s *splitter) toSubject(subject record.SubjectID, whole share) {
	keys := s.keysOf(subject, s.thread, s.session)
	part := whole.times(1 / float64(len(keys)))
	for _, key := range keys {
		part.key = key
		s.emit(part)
	}
}

func (s *splitter) toKey(key itemKey, whole share) {
	whole.key = key
	whole.key.project = s.ledger.Projects[s.session]
	s.emit(whole)
}

// times returns a fraction of a share's sizes and costs. Its counts stay whole.
func (s share) times(fraction float64) share {
	s.tokens *= fraction
	s.entered *= fraction
	s.cost *= summary.Dollars(fraction)
	s.resultCost *= summary.Dollars(fraction)
	return s
}
