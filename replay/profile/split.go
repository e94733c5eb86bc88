package profile

import (
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// share is one named item's part of one of the ledger's items, or of a call's counts.
type share struct {
	key ItemKey
	figures
	// entered is the size, in counted tokens, with which it joined the prompt of the request at
	// position. It is zero for what is not carried.
	entered  float64
	position int
}

// splitter shares the items of one thread among their names.
type splitter struct {
	*Namer
	thread *ledger.Thread
	yield  func(share) bool
	// session is that of the request which pays for the item that is being split.
	session record.SessionID
	// opening is nil until openingParts has worked it out.
	opening []record.Part
}

func newSplitter(namer *Namer, t *ledger.Thread) *splitter {
	return &splitter{Namer: namer, thread: t}
}

// shares yields all that the thread adds to the profile. It cannot be stopped early.
func (s *splitter) shares(yield func(share) bool) {
	s.yield = yield
	for r := range s.thread.CountedResults {
		s.session = r.Session
		f := figures{tokens: float64(r.Tokens), hasUnpriced: s.thread.IsUnpriced(r)}
		if !s.thread.HasUsage {
			f.count = 1 // There is no request to count its call by.
		}
		s.toSubject(r.Subject, share{figures: f})
	}
	for i := range s.thread.Requests {
		s.countCalls(&s.thread.Requests[i])
	}
	payers := s.payers()
	for item := range s.thread.Items {
		s.session = item.Request.Session
		if item.Position >= 0 {
			s.session = payers[item.Position]
		}
		s.split(item)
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
	s.session = r.Session
	for _, call := range r.Parts.Calls {
		items := s.names.Subject(call.Subject).Items
		keys := s.Keys(call.Subject, s.thread, s.session)
		for i, key := range keys {
			f := figures{count: 1, tokens: r.TokensOf(call.Bytes) / r.Scale / float64(len(keys)), hasUnpriced: !r.Billed}
			if i < len(items) && items[i].ReadsWhole {
				f.wholeReads = 1
			}
			s.yield(share{key: key, figures: f})
		}
	}
}

// unnamed has the item of each source, for what has no name of its own.
var unnamed = map[summary.Source]ItemKey{
	summary.StartupPrompt:       {Kind: categories.SystemItem, Name: categories.LaterSystemText},
	summary.UserText:            {Kind: categories.UserItem, Name: categories.UserMessages},
	summary.AssistantText:       {Kind: categories.AnswersItem, Name: categories.EarlierAnswers},
	summary.ToolArguments:       {Kind: categories.AnswersItem, Name: categories.EarlierAnswers},
	summary.Media:               {Kind: categories.MediaItem, Name: categories.Images},
	summary.CompactionSummaries: {Kind: categories.SummaryItem, Name: categories.Summaries},
	summary.SideCalls:           {Kind: categories.SideCallItem, Name: categories.SideCalls},
	summary.Output:              {Kind: categories.AnswersItem, Name: categories.NewAnswers},
	summary.Unexplained:         {Kind: categories.UnexplainedItem, Name: categories.NotExplained},
	summary.LoadedSchemas:       {Kind: categories.SchemaItem, Name: categories.UnknownName},
	summary.ReattachedFiles:     {Kind: categories.UserItem, Name: categories.ReattachedFiles},
	summary.WebSearchResults:    {Kind: categories.ToolItem, Name: categories.WebSearchResults},
	summary.ModelSwitches:       {Kind: categories.SystemItem, Name: categories.ModelSwitches},
	summary.Framing:             {Kind: categories.SystemItem, Name: categories.Framing},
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
		s.splitResponse(item, whole)
	case item.IsStartup:
		s.splitStartup(item, whole)
	case item.Source == summary.ToolArguments:
		whole.figures = figures{cost: item.Cost()} // They were counted as they were written.
		s.byBytes(s.argumentsBefore(item.Position), 0, unnamed[item.Source], whole)
	default:
		s.byBytes(addedParts(&s.thread.Requests[item.Position], item.Source), 0, unnamed[item.Source], whole)
	}
}

// splitResponse gives the output that wrote a call to that call's item.
func (s *splitter) splitResponse(item ledger.Item, whole share) {
	if item.Position < 0 || s.thread.Requests[item.Position].Parts == nil {
		s.toKey(unnamed[item.Source], whole)
		return
	}
	r := &s.thread.Requests[item.Position]
	inCalls := min(1, r.TokensOf(1)*bytesOf(r.Parts.Calls)/float64(item.Tokens))
	if inCalls > 0 {
		s.byBytes(r.Parts.Calls, 0, unnamed[item.Source], share{figures: figures{cost: whole.cost * summary.Dollars(inCalls)}})
	}
	if inCalls < 1 {
		s.toKey(unnamed[item.Source], whole.times(1-inCalls))
	}
}

// splitStartup gives the recorded parts of the start-up prompt their estimated size, and
// shrinks them alike if they do not fit. What is left is the system prompt's if the schemas
// are recorded, and otherwise of unknown parts. A later context opens as the thread's first did.
func (s *splitter) splitStartup(item ledger.Item, whole share) {
	r := &s.thread.Requests[item.Position]
	schemas := schemasOf(r)
	rest := ItemKey{Kind: categories.SystemItem, Name: categories.SystemPrompt}
	if len(schemas) == 0 {
		rest.Name = categories.UnsplitStartup
	}
	var parts []record.Part
	var restBytes float64
	for _, part := range slices.Concat(schemas, s.openingParts()) {
		if s.isItem(part.Subject, rest.Kind, rest.Name) {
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
func (s *splitter) byBytes(parts []record.Part, restBytes float64, rest ItemKey, whole share) {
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
	keys := s.Keys(subject, s.thread, s.session)
	part := whole.times(1 / float64(len(keys)))
	for _, key := range keys {
		part.key = key
		s.yield(part)
	}
}

func (s *splitter) toKey(key ItemKey, whole share) {
	whole.key = key
	whole.key.Project = s.ledger.Projects[s.session]
	s.yield(whole)
}

// times returns a fraction of a share's sizes and costs. Its counts stay whole.
func (s share) times(fraction float64) share {
	s.tokens *= fraction
	s.entered *= fraction
	s.cost *= summary.Dollars(fraction)
	s.resultCost *= summary.Dollars(fraction)
	return s
}
