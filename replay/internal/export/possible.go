package export

import (
	"slices"
	"time"
	"unicode/utf8"

	"session-replay/cost"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// These limits are at least as wide as those of the agents' readers.
const (
	longestName = 8192
	// largestTotal is for the closing row of a run, which adds up many requests.
	largestTotal = 1000 * sessions.MaxTokens
	// largestResult is in tokens. A transcript's longest line has half as many bytes.
	largestResult = 1 << 28
	mostLines     = 1 << 40
	mostPercent   = 1000
	mostMinutes   = 366 * 24 * 60
)

// A record states a name or a list of passes once, and may then use it for a byte or two. So
// that a small file cannot stand for a huge one, those uses may come to so many bytes, and
// so many more for each byte of the record. Real records need fewer than two for each.
const (
	freeUse    = 1 << 12
	usePerByte = 64
	bytesAPass = 64
)

// checker looks for what no transcript could have given.
type checker struct {
	failed bool
	// allowance is how many bytes of names and passes may still be used.
	allowance int
	// schemas is the first of the last list of them, which later contexts may share.
	schemas *record.Part
}

// isPossible reports whether Write could have made a record, whose bytes have some size.
func isPossible(r *record.Record, size int) bool {
	c := checker{allowance: freeUse + usePerByte*size}
	c.require(len(r.Transcripts) == 1 && r.Runs == 0 && isName(r.Tokenizer))
	c.transcript(&r.Transcripts[0])
	return !c.failed
}

func isName(name string) bool { return len(name) <= longestName && utf8.ValidString(name) }

func (c *checker) require(holds bool) { c.failed = c.failed || !holds }

func (c *checker) use(bytes int) {
	c.allowance -= bytes
	c.require(c.allowance >= 0)
}

func (c *checker) names(names ...string) {
	for _, name := range names {
		c.use(len(name))
		c.require(!c.failed && isName(name))
	}
}

func (c *checker) ids(ids ...string) {
	for _, id := range ids {
		c.require(id == "" || record.IsIDDigest(id))
	}
}

// within reports whether each count is from zero to a limit.
func within[T ~int | ~int32 | ~int64](limit T, counts ...T) bool {
	return !slices.ContainsFunc(counts, func(n T) bool { return n < 0 || n > limit })
}

func (c *checker) sizes(sizes ...int32) { c.require(slices.Min(sizes) >= 0) }

func (c *checker) usage(u cost.Usage, webSearches, limit int64) {
	c.require(within(limit, u.Input, u.CacheWrite5m, u.CacheWrite1h, u.CacheRead, u.Output, webSearches))
}

// A timestamp has a year of four digits, and a limit resets within a few years of it.
var (
	earliest = record.InstantOf(time.Date(-1, 1, 1, 0, 0, 0, 0, time.UTC))
	latest   = record.InstantOf(time.Date(10_010, 1, 1, 0, 0, 0, 0, time.UTC))
)

func (c *checker) instant(at record.Instant) { c.require(at >= earliest && at <= latest) }

func (c *checker) transcript(t *record.Transcript) {
	lineage := t.Lineage
	c.names(t.AgentName, t.Project)
	c.ids(lineage.Thread, lineage.Session, lineage.Rollout, lineage.Base, lineage.Unmarked)
	c.require(lineage.BaseEnd >= 0)
	c.instant(record.InstantOf(lineage.CopiedUntil))
	c.require(within(mostLines, int64(t.SkippedLines), int64(t.FirstSkipped), int64(t.SkipCauses.Salvaged)))
	for _, lines := range t.SkipCauses.Lines {
		c.require(within(mostLines, int64(lines)))
	}
	c.names(t.Names.Labels...)
	for _, subject := range t.Names.Subjects {
		c.names(subject.Tool)
		for _, item := range subject.Items {
			c.names(item.Name)
		}
	}
	for _, turn := range t.Names.Turns {
		c.require(turn.Line >= 0)
		c.instant(record.InstantOf(turn.At))
	}
	for _, known := range t.SubagentTypes {
		c.ids(known.Session.Value(), known.Thread)
	}
	for _, thread := range t.Threads {
		c.ids(thread.Name)
	}
	var session record.SessionID
	for e := range t.Entries {
		if c.failed {
			return
		}
		if e.Session != session {
			session = e.Session
			c.ids(session.Value())
		}
		c.instant(e.At)
		switch body := e.Body.(type) {
		case *record.Request:
			c.request(body)
		case *record.Result:
			c.result(body)
		case *record.Marker:
			c.marker(body)
		}
	}
}

func (c *checker) request(r *record.Request) {
	c.ids(r.Subject)
	c.names(r.Model)
	for pass := range r.Passes {
		c.use(bytesAPass)
		c.names(pass.Model)
		c.usage(pass.Usage, r.WebSearches, sessions.MaxTokens)
		c.require(pass.Role != sessions.Summed)
	}
	content := &r.Content
	c.sizes(content.Added[:]...)
	c.sizes(r.Written(), r.ThinkingTokens, content.Text, content.ThinkingText, content.Arguments, content.Positions, content.UnusedSchemas)
	if parts := content.Parts; parts != nil {
		c.parts(parts.Added)
		c.parts(parts.Calls)
		for _, feature := range parts.Features {
			c.sizes(feature.Bytes, feature.Withheld)
		}
		if len(parts.Schemas) > 0 && &parts.Schemas[0] != c.schemas {
			c.schemas = &parts.Schemas[0]
			c.parts(parts.Schemas)
		}
	}
}

func (c *checker) parts(parts []record.Part) {
	for _, part := range parts {
		c.sizes(part.Bytes)
	}
}

func (c *checker) result(r *record.Result) {
	c.require(within(largestResult, r.Tokens, r.TokensAfter, r.LineNumberTokens, r.HookTokens, r.HookCutTokens))
	c.sizes(r.Chars, r.Overlap.Runs, r.Overlap.Back, r.Overlap.Near)
	c.require(r.NoisePercent <= 100)
	c.require(r.Overlap.Near <= r.Overlap.Back && (r.Overlap.Runs == 0 || r.Overlap.Back > 0))
	if o := r.Original; o != nil {
		c.sizes(o.Chars, o.Tokens, o.Asked, o.HookBytesBefore, o.HookBytesAfter)
	}
}

func (c *checker) marker(m *record.Marker) {
	c.require(within(sessions.MaxTokens, m.Turns))
	if totals := m.Totals; totals != nil {
		c.usage(totals.Added, 0, largestTotal)
		for _, model := range totals.Models {
			c.names(model.Model)
			c.usage(model.Usage, model.WebSearches, largestTotal)
		}
	}
	if limit := m.Limit; limit != nil {
		c.instant(limit.ResetsAt)
		c.require(within(mostMinutes, limit.Minutes) && limit.UsedPercent >= 0 && limit.UsedPercent <= mostPercent)
		if w := limit.LocalReset; w != nil {
			c.require(within(9999, w.Year) && within(99, int(w.Month), w.Day, w.Hour, w.Minute, int(w.Weekday), w.DaysAhead))
		}
	}
}
