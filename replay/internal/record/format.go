package record

import (
	"math"
	"slices"

	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// This file is the format, with codes.go. Users keep records for ever, so any change to the
// fields or to their order needs a new version.

func (c *coder) record(r *Record) {
	c.measuring(&r.Measuring)
	list(c, &r.Transcripts, c.transcript)
	c.require(len(r.Transcripts) > 0)
}

func (c *coder) measuring(m *Measuring) {
	set(c, &m.UsageOnly, c.details == nil)
	if d := c.details; d != nil {
		d.flags(&m.Lossless)
		d.text(&m.Tokenizer)
		number(d, &m.Runs)
		d.runs = m.Runs
	}
}

func (c *coder) transcript(t *Transcript) {
	hasRepository, hasLineage := t.Repository != sessions.ID{}, t.Lineage != sessions.Lineage{}
	c.flags(&t.IsSideFile, &t.IsScripted, &hasRepository, &hasLineage)
	c.text(&t.AgentName)
	c.text(&t.Project)
	c.fixed(&t.Digest)
	if hasRepository {
		c.id(&t.Repository)
	}
	if lineage := &t.Lineage; hasLineage {
		for _, name := range [...]*string{&lineage.Thread, &lineage.Session, &lineage.Rollout, &lineage.Base, &lineage.Unmarked} {
			c.text(name)
		}
		number(c, &lineage.BaseEnd)
		c.time(&lineage.CopiedUntil, 0)
	}
	skips := []*int{&t.SkippedLines, &t.FirstSkipped, &t.SkipCauses.Salvaged}
	for _, cause := range skipCodes {
		skips = append(skips, &t.SkipCauses.Lines[cause])
	}
	numbers(c, skips...)

	c.table(&t.Names)
	list(c, &t.SubagentTypes, func(s *SubagentType) {
		c.session(&s.Session)
		c.text(&s.Thread)
		number(c, &s.Type)
		c.require(int64(s.Type) <= int64(len(c.names.Labels)))
	})
	list(c, &t.Threads, c.thread)
}

func (c *coder) table(names *Names) {
	c.names = names
	list(c, &names.Labels, c.text)
	if d := c.details; d != nil {
		d.names = names
		list(d, &names.Subjects, func(s *Subject) {
			d.text(&s.Tool)
			list(d, &s.Items, func(item *Item) {
				enum(d, &item.Kind, itemCodes)
				d.flags(&item.ReadsWhole)
				d.text(&item.Name)
			})
			d.require(len(s.Items) > 0)
		})
	}
	var last Instant
	list(c, &names.Turns, func(turn *Turn) {
		number(c, &turn.Line)
		last = c.time(&turn.At, last)
	})
}

func (c *coder) session(p *SessionID) {
	var name string
	if !c.decoding {
		name = p.Value()
	}
	c.text(&name)
	set(c, p, SessionNamed(name))
}

func (c *coder) subject(p *SubjectID) {
	number(c, p)
	c.require(int64(*p) <= int64(len(c.names.Subjects)))
}

// thread codes the results among the details, and all other entries in the first part.
func (c *coder) thread(t *Thread) {
	c.text(&t.Name)
	d := c.details
	results := 0
	for i := range t.Entries {
		if t.Entries[i].Result() != nil {
			results++
		}
	}
	c.require(d != nil || results == 0)
	others := c.length(len(t.Entries) - results)
	if d != nil {
		d.schemas = nil
		results = d.length(results)
	}
	if c.decoding && others+results > 0 {
		t.Entries = make([]Entry, others+results)
	}
	last, lastOther := new(Entry), new(Entry)
	var labels Labels
	requestRoom, resultRoom := room[Request]{}, room[Result]{expected: results}
	for i := 0; i < len(t.Entries) && !c.failed; i++ {
		e := &t.Entries[i]
		result := e.Result()
		isResult := result != nil
		if d != nil {
			d.flags(&isResult)
			c.require(!d.failed)
		}
		if isResult && d != nil {
			d.entry(e, last)
			d.result(resultRoom.target(d, &result), e.ID)
			set[Body](d, &e.Body, result)
		} else {
			c.entry(e, lastOther)
			requestRoom.expected = others
			c.requestOrMarker(e, &labels, &requestRoom)
			lastOther = e
			others--
		}
		last = e
	}
	c.require(others == 0)
}

// entry codes all but the body, by how it differs from an earlier entry.
func (c *coder) entry(e, last *Entry) {
	hasID, hasOrdinal, hasOrigin := e.ID != sessions.ID{}, e.Ordinal != 0, e.Origin != sessions.Native
	isNewSession := e.Session != last.Session
	c.flags(&hasID, &hasOrdinal, &hasOrigin, &isNewSession)
	c.instant(&e.At, last.At)
	if hasID {
		c.id(&e.ID)
	}
	if hasOrdinal {
		number(c, &e.Ordinal)
	}
	set(c, &e.Origin, sessions.Native)
	if hasOrigin {
		enum(c, &e.Origin, originCodes)
	}
	set(c, &e.Session, last.Session)
	if isNewSession {
		c.session(&e.Session)
	}
	c.require(e.Session != SessionID{})
}

func (c *coder) requestOrMarker(e *Entry, labels *Labels, requests *room[Request]) {
	request, marker := e.Request(), e.Marker()
	isRequest := request != nil
	c.flags(&isRequest)
	if isRequest {
		c.request(requests.target(c, &request), labels)
		set[Body](c, &e.Body, request)
	} else {
		c.marker(target(c, &marker), e.At)
		set[Body](c, &e.Body, marker)
	}
}

// request codes a request, given the labels of the one before it, and leaves its own there.
func (c *coder) request(r *Request, labels *Labels) {
	hasNewLabels, hasTotals, hasVariant := r.Labels != *labels, r.Totals != 0, r.PromptVariant != 0
	hasCost := r.RecordedUSD != 0
	c.flags(&hasNewLabels, &hasTotals, &hasVariant, &hasCost)
	set(c, &r.RequestAttrs, shared(c, &c.attrs, r.RequestAttrs, c.requestAttrs))
	numbers(c, &r.usage.input, &r.usage.write5m, &r.usage.write1h, &r.usage.read, &r.usage.output, &r.written, &r.ThinkingTokens)
	c.require(c.version >= 2 || r.ThinkingTokens == 0)
	set(c, &r.Labels, *labels)
	if hasNewLabels {
		set(c, &r.Labels, Labels{})
		numbers(c, &r.Branch, &r.Skill, &r.ClientVersion)
		number(c, &r.Turn)
		if c.version >= 2 {
			enum(c, &r.Effort, effortCodes)
		}
		c.require(int64(max(r.Branch, r.Skill, r.ClientVersion)) <= int64(len(c.names.Labels)))
		c.require(int64(r.Turn) <= int64(len(c.names.Turns)))
		*labels = r.Labels
	}
	if c.details != nil {
		c.details.content(&r.Content)
	}
	if hasTotals {
		c.fixed(&r.Totals)
	}
	if hasVariant {
		c.fixed(&r.PromptVariant)
	}
	if hasCost {
		bits := math.Float64bits(r.RecordedUSD)
		c.fixed(&bits)
		set(c, &r.RecordedUSD, math.Float64frombits(bits))
		c.require(c.version >= 2 && possibleCost(r.RecordedUSD) > 0)
	}
}

func (c *coder) requestAttrs(a *RequestAttrs) {
	hasSession, hasEstimate, hasRun := a.VariantSession != sessions.ID{}, a.Estimate != 0, a.Run != sessions.ID{}
	hasPasses := a.passes != nil
	c.flags(&a.Stopped, &a.USOnly, &a.ThirdParty, &a.Compacts, &a.Detached, &hasSession, &hasEstimate, &hasRun, &hasPasses, &a.HasRandomID,
		&a.IsLocal)
	c.require(c.version >= 2 || !a.IsLocal)
	c.text(&a.Model)
	c.text(&a.Subject)
	enum(c, &a.Provider, vendorCodes)
	enum(c, &a.Tier, tierCodes)
	number(c, &a.WebSearches)
	if c.version >= 2 {
		enum(c, &a.Thinking, thinkingCodes)
	}
	if hasSession {
		c.id(&a.VariantSession)
	}
	if hasEstimate {
		c.fixed(&a.Estimate)
	}
	if hasRun {
		c.id(&a.Run)
	}
	if hasPasses {
		list(c, target(c, &a.passes), func(pass *sessions.Pass) {
			c.text(&pass.Model)
			c.usage(&pass.Usage)
			enum(c, &pass.Role, roleCodes)
		})
		c.require(len(*a.passes) > 0)
	}
}

func (c *coder) usage(u *cost.Usage) {
	numbers(c, &u.Input, &u.CacheWrite5m, &u.CacheWrite1h, &u.CacheRead, &u.Output)
}

func (c *coder) content(content *Content) {
	hasParts, hasClues := content.Parts != nil, content.Clues != 0
	hasUnsized, isCompacted := content.Unsized != Unsized{}, content.Compacted != NotCompacted
	repeatsSchemas := hasParts && c.isLastSchemas(content.Parts.Schemas)
	hasFeatures := hasParts && len(content.Parts.Features) > 0
	c.flags(&content.Thinks, &content.NewTurn, &content.HasSchemas, &hasParts, &hasClues, &hasUnsized, &isCompacted, &repeatsSchemas,
		&hasFeatures)
	c.require(!hasFeatures || hasParts && c.version >= 2)
	added := &content.Added
	numbers(c, &content.Positions, &content.Text, &content.Arguments, &added[summary.UserText], &added[summary.StartupPrompt],
		&added[summary.AssistantText], &added[summary.ToolArguments], &added[summary.Media], &added[summary.CompactionSummaries],
		&content.UnusedSchemas, &content.ThinkingText)
	c.require(c.version >= 2 || content.ThinkingText == 0)
	if hasParts {
		parts := target(c, &content.Parts)
		list(c, &parts.Added, func(part *Part) {
			c.part(part)
			enum(c, &part.Source, sourceCodes)
		})
		list(c, &parts.Calls, c.part)
		if repeatsSchemas {
			set(c, &parts.Schemas, c.schemas)
		} else {
			list(c, &parts.Schemas, func(part *Part) {
				c.part(part)
				c.require(part.Subject != 0)
			})
		}
		if len(parts.Schemas) > 0 {
			c.schemas = parts.Schemas
		}
		if hasFeatures {
			list(c, &parts.Features, c.feature)
		}
	}
	if hasClues {
		bitSet(c, &content.Clues, clueCodes)
	}
	if hasUnsized {
		numbers(c, &content.Unsized.Schemas, &content.Unsized.Searches, &content.Unsized.Wrappers)
	}
	if isCompacted {
		enum(c, &content.Compacted, compactedCodes)
	}
}

// isLastSchemas reports whether a list repeats the thread's last one, as it does after each compaction.
func (c *coder) isLastSchemas(parts []Part) bool {
	return len(parts) > 0 && len(parts) == len(c.schemas) && (&parts[0] == &c.schemas[0] || slices.Equal(parts, c.schemas))
}

func (c *coder) part(part *Part) {
	c.subject(&part.Subject)
	number(c, &part.Bytes)
}

func (c *coder) feature(f *Feature) {
	enum(c, &f.Kind, featureCodes)
	c.subject(&f.Subject)
	c.require(f.Subject != 0)
	numbers(c, &f.Bytes, &f.Withheld)
}

// result codes a result. Its call nearly always has the id of its own entry.
func (c *coder) result(r *Result, id sessions.ID) {
	hasOtherCall, hasOtherDigest := r.Call != id.Short(), r.NormalizedDigest != r.Digest
	hasIssuer, isShortened := r.Issuer != nil, r.Shortened != NotShortened
	hasOverlap, hasReread := r.Overlap != Overlap{}, r.Reread != Reread{}
	hasMarks := r.Marks != Marks{}
	c.flags(&hasOtherCall, &hasOtherDigest, &hasIssuer, &isShortened, &hasOverlap, &hasReread, &hasMarks)
	c.fixed(&r.Digest)
	c.subject(&r.Subject)
	enum(c, &r.Category, categoryCodes)
	bitSet(c, &r.call, traitCodes)
	number(c, &r.Media)
	c.sizes(&r.Measures)

	set(c, &r.Call, id.Short())
	if hasOtherCall {
		c.fixed(&r.Call)
	}
	set(c, &r.NormalizedDigest, r.Digest)
	if hasOtherDigest {
		c.fixed(&r.NormalizedDigest)
	}
	if hasIssuer {
		issuer := target(c, &r.Issuer)
		c.fixed(&issuer.ID)
		c.fixed(&issuer.Variant)
	}
	if o := &r.Overlap; hasOverlap {
		share := math.Float32bits(o.Share)
		number(c, &share)
		set(c, &o.Share, math.Float32frombits(share))
		c.require(o.Share >= 0 && o.Share <= 1)
		numbers(c, &o.Runs, &o.Back, &o.Near)
	}
	if hasReread {
		numbers(c, &r.Reread.BeforeCut, &r.Reread.InContext)
		number(c, &r.Reread.Age)
		c.require(r.Reread.Age <= MaxAge)
	}

	if hasMarks {
		c.require(c.version >= 2)
		enum(c, &r.Mistake, mistakeCodes)
		enum(c, &r.Noise, noiseCodes)
		number(c, &r.NoisePercent)
	}

	set(c, &r.ResultExtras, noExtras)
	if isShortened || c.runs != 0 {
		target(c, &r.ResultExtras)
	}
	if isShortened {
		enum(c, &r.Shortened, shorteningCodes)
		o := target(c, &r.Original)
		numbers(c, &o.Chars, &o.Tokens, &o.Asked, &o.HookBytesBefore, &o.HookBytesAfter)
	}
	if c.runs != 0 {
		c.comparison(target(c, &r.Comparison))
	}
}

// sizes codes each count that mostly equals Tokens only if it does not.
func (c *coder) sizes(m *Measures) {
	numbers(c, &m.Tokens, &m.Chars, &m.LineNumberTokens)
	differs := [...]bool{m.TokensAfter != m.Tokens, m.HookTokens != m.Tokens, m.HookCutTokens != m.Tokens}
	c.flags(&differs[0], &differs[1], &differs[2])
	for i, count := range [...]*int32{&m.TokensAfter, &m.HookTokens, &m.HookCutTokens} {
		set(c, count, m.Tokens)
		if differs[i] {
			number(c, count)
		}
	}
}

func (c *coder) comparison(compared *Comparison) {
	number(c, &compared.IdentifiersUsed)
	list(c, &compared.Runs, func(run *CompressorRun) {
		c.flags(&run.Changed, &run.Failed)
		number(c, &run.TokensAfter)
	})
	list(c, &compared.IdentifiersKept, func(kept *int64) { number(c, kept) })
	c.require(len(compared.Runs) == c.runs && len(compared.IdentifiersKept) == c.runs)
}

func (c *coder) marker(m *Marker, at Instant) {
	enum(c, &m.Kind, markerCodes)
	switch m.Kind {
	case Compaction, Eviction, Restoration:
		if c.details != nil {
			c.details.resultsOf(m)
		}
	case Rollback:
		number(c, &m.Turns)
	case RunTotals:
		c.totals(target(c, &m.Totals))
	case LimitReading, Refusal:
		c.limit(target(c, &m.Limit), at)
	}
}

func (c *coder) resultsOf(m *Marker) {
	keepsRun := m.RunStart != 0
	c.flags(&keepsRun)
	list(c, &m.Results, c.fixed)
	if keepsRun {
		c.fixed(&m.RunStart)
		c.require(len(m.Results) > 0)
	}
}

func (c *coder) totals(t *sessions.RunTotals) {
	c.flags(&t.Continues, &t.MainOnly, &t.HasLifetimes, &t.USOnly)
	c.id(&t.ID)
	c.id(&t.Run)
	enum(c, &t.Provider, vendorCodes)
	enum(c, &t.Tier, tierCodes)
	c.usage(&t.Added)
	list(c, &t.Models, func(model *sessions.ModelTotals) {
		c.text(&model.Model)
		c.usage(&model.Usage)
		number(c, &model.WebSearches)
	})
}

func (c *coder) limit(l *Limit, at Instant) {
	// Most clients round the part that is used to a whole percent.
	percent := uint8(min(max(l.UsedPercent, 0), math.MaxUint8))
	hasFraction := float64(percent) != l.UsedPercent
	hasReset, isOther, isNamed, hasLocalReset := l.ResetsAt != 0, l.Which != 0, l.Refused != sessions.UnnamedLimit, l.LocalReset != nil
	c.flags(&l.Unrelated, &hasFraction, &hasReset, &isOther, &isNamed, &hasLocalReset)
	number(c, &l.Minutes)
	if hasFraction {
		bits := math.Float64bits(l.UsedPercent)
		c.fixed(&bits)
		set(c, &l.UsedPercent, math.Float64frombits(bits))
		c.require(!math.IsNaN(l.UsedPercent))
	} else {
		number(c, &percent)
		set(c, &l.UsedPercent, float64(percent))
	}
	if hasReset {
		c.instant(&l.ResetsAt, at)
	}
	if isOther {
		c.fixed(&l.Which)
	}
	set(c, &l.Refused, sessions.UnnamedLimit)
	if isNamed {
		enum(c, &l.Refused, limitCodes)
	}
	if hasLocalReset {
		w := target(c, &l.LocalReset)
		c.flags(&w.IsSet, &w.HasWeekday)
		numbers(c, &w.Year, (*int)(&w.Month), &w.Day, &w.Hour, &w.Minute, (*int)(&w.Weekday), &w.DaysAhead)
	}
}
