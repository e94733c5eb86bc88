package record

import (
	"math"

	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Content is what the transcript shows of a request besides results, in bytes.
type Content struct {
	// Added is what has joined the prompt since the last request, by source. For
	// media it is a count.
	Added [summary.CompactionSummaries + 1]int32
	// Text and Arguments are the request's own response.
	Text, Arguments int32
	// Thinks is set if some of Text is thinking, and ThinkingText is how much.
	ThinkingText int32
	Thinks       bool
	Unsized      Unsized
	Shape
	// Parts is nil where there are none.
	Parts *Parts
}

// Parts says which names the sizes of a Content belong to. In a history, requests share equal ones.
type Parts struct {
	// Added has what makes up Content.Added, and Calls what makes up Content.Arguments.
	Added, Calls []Part
	// Schemas has, on a context's first request, the definition of each tool and the
	// system prompt, where those are recorded together.
	Schemas []Part
	// Features has, on a context's first request, all those of the context.
	Features []Feature
}

// Part is some bytes of a prompt or a response. Subject is zero if they have no name of their own.
type Part struct {
	Subject SubjectID
	Bytes   int32
	// Source is only set in Parts.Added.
	Source summary.Source
}

// partsOf returns the parts of a content, which it starts if need be.
func partsOf(c *Content) *Parts {
	if c.Parts == nil {
		c.Parts = new(Parts)
	}
	return c.Parts
}

// Unsized counts what has joined a prompt without its text being in the transcript.
type Unsized struct {
	Schemas, Searches, Wrappers uint8
}

// Shape is what the transcript shows of the form of a prompt.
type Shape struct {
	// Positions is how many blocks have joined the prompt since the last request. A
	// run of calls, or of results, is one.
	Positions int32
	// UnusedSchemas is, on a context's first request, the bytes that define tools
	// which the context never called. HasSchemas is set if they are known at all.
	UnusedSchemas int32
	HasSchemas    bool
	// NewTurn is set if the user has written since the last request.
	NewTurn bool
	// Compacted says what kind of compaction came just before the request, if any.
	Compacted Compacted
	// Clues is all that the transcript says of why the request may miss the cache.
	Clues sessions.Clues
}

// Compacted is who started a compaction, as far as the client says.
type Compacted uint8

// The kinds of compaction.
const (
	NotCompacted Compacted = iota
	CompactedByClient
	CompactedByUser
	CompactedByEither
)

// contentSizer fills in the Content of one thread's requests while they are read.
type contentSizer struct {
	// next collects what belongs to the coming request.
	next Content
	// last belongs to the latest request, and first to the first one of its context.
	last, first *Content
	// lastBlock is the kind of block that the prompt ends with.
	lastBlock blockKind

	// schemaSizes has the bytes that define each tool.
	schemaSizes map[string]int
	schemaBytes int
	schemaParts []Part
	calledTools map[string]bool
	// hasFeature has those that the context's first request has been given.
	hasFeature map[featureKey]bool
}

type blockKind uint8

const (
	messageBlock blockKind = iota
	callBlock
	resultBlock
)

var sourceOf = [...]summary.Source{
	sessions.Instructions:  summary.StartupPrompt,
	sessions.UserText:      summary.UserText,
	sessions.Reminder:      summary.UserText,
	sessions.AssistantText: summary.AssistantText,
	sessions.Thinking:      summary.AssistantText,
	sessions.Media:         summary.Media,
	sessions.Summary:       summary.CompactionSummaries,
}

// grow adds to a size, which stops at its largest value.
func grow(size *int32, by int) {
	*size = int32(min(int64(*size)+int64(by), math.MaxInt32))
}

func (c *contentSizer) addBlock(kind blockKind) {
	if kind == messageBlock || kind != c.lastBlock {
		c.next.Positions++
	}
	c.lastBlock = kind
}

// responder returns the content of the request that wrote part of a response. Early
// is set if that request has not been reported yet.
func (c *contentSizer) responder(early bool) *Content {
	if early || c.last == nil {
		return &c.next
	}
	return c.last
}

// addContent adds some content, which belongs to the subject apart from its sections.
func (c *contentSizer) addContent(content *sessions.Content, subject SubjectID, sections []Part) {
	if c.addUnsized(content.Source, subject) {
		return
	}
	c.addBlock(messageBlock)
	switch source := sourceOf[content.Source]; source {
	case summary.AssistantText:
		responder := c.responder(content.Early)
		grow(&responder.Text, content.Size)
		if content.Source == sessions.Thinking {
			responder.Thinks = true
			grow(&responder.ThinkingText, content.Size)
		}
	case summary.Media:
		c.next.Added[source]++
	default:
		rest := Part{Subject: subject, Bytes: clamp(content.Size), Source: source}
		for _, section := range sections {
			section.Source = source
			section.Bytes = min(section.Bytes, rest.Bytes)
			rest.Bytes -= section.Bytes
			c.addToPrompt(section)
		}
		c.addToPrompt(rest)
	}
	if content.Source == sessions.UserText {
		c.startTurn()
	}
}

// addUnsized counts some content, and reports true, if it is of a kind that has no size.
func (c *contentSizer) addUnsized(source sessions.ContentKind, subject SubjectID) bool {
	var count *uint8
	switch source {
	case sessions.LoadedSchema:
		count = &c.next.Unsized.Schemas
		parts := partsOf(&c.next) // The schemas that are loaded together get equal shares.
		parts.Added = append(parts.Added, Part{Subject: subject, Bytes: 1, Source: summary.LoadedSchemas})
	case sessions.SearchResults:
		count = &c.next.Unsized.Searches
	case sessions.Wrapper:
		count = &c.next.Unsized.Wrappers
	default:
		return false
	}
	if *count < math.MaxUint8 {
		*count++
	}
	return true
}

func (c *contentSizer) addToPrompt(part Part) {
	grow(&c.next.Added[part.Source], int(part.Bytes))
	if part.Bytes > 0 {
		parts := partsOf(&c.next)
		parts.Added = append(parts.Added, part)
	}
}

// startTurn notes that the user has written. A response that no request has claimed
// by then, as in a fork's copy of its parent, is plain history.
func (c *contentSizer) startTurn() {
	grow(&c.next.Added[summary.AssistantText], int(c.next.Text))
	grow(&c.next.Added[summary.ToolArguments], int(c.next.Arguments))
	if parts := c.next.Parts; parts != nil {
		for _, call := range parts.Calls {
			call.Source = summary.ToolArguments
			parts.Added = append(parts.Added, call)
		}
		parts.Calls = nil
	}
	c.next.Text = 0
	c.next.ThinkingText = 0
	c.next.Arguments = 0
	c.next.NewTurn = true
}

func (c *contentSizer) setSchemas(sizes map[string]int, parts []Part) {
	c.schemaParts = parts
	c.schemaSizes = sizes
	c.schemaBytes = 0
	for _, size := range sizes {
		c.schemaBytes += size
	}
}

func (c *contentSizer) addCall(call *sessions.Call, subject SubjectID) {
	c.addBlock(callBlock)
	responder := c.responder(call.Early)
	grow(&responder.Arguments, call.Size)
	parts := partsOf(responder)
	parts.Calls = append(parts.Calls, Part{Subject: subject, Bytes: clamp(call.Size)})
	if c.calledTools == nil {
		c.calledTools = map[string]bool{}
	}
	c.calledTools[call.Tool] = true
}

func (c *contentSizer) addResult(r *sessions.Result) {
	c.addBlock(resultBlock)
	grow(&c.next.Added[summary.Media], r.Media)
}

// addRequest hands what has been collected to a request. The sizer goes on writing
// to that content, since the response may be logged after the request.
func (c *contentSizer) addRequest(content *Content) {
	*content = c.next
	c.next = Content{}
	c.last = content
	c.lastBlock = messageBlock
	if c.first == nil {
		c.first = content
	}
}

func (c *contentSizer) compact(compaction sessions.Compaction) {
	c.endContext()
	switch {
	case compaction.Automatic:
		c.next.Compacted = CompactedByClient
	case compaction.Manual:
		c.next.Compacted = CompactedByUser
	default:
		c.next.Compacted = CompactedByEither
	}
}

func (c *contentSizer) endContext() {
	if c.first != nil && len(c.schemaSizes) > 0 {
		c.first.HasSchemas = true
		unused := c.schemaBytes
		for tool := range c.calledTools {
			unused -= c.schemaSizes[tool]
		}
		c.first.UnusedSchemas = clamp(unused)
		partsOf(c.first).Schemas = c.schemaParts
	}
	if c.first != nil {
		c.hasFeature = nil
	}
	c.first = nil
	c.calledTools = nil
	clear(c.next.Added[:])
	c.next.Unsized = Unsized{}
	if c.next.Parts != nil {
		c.next.Parts.Added = nil
	}
}
