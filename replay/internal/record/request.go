package record

import (
	"cmp"
	"math"
	"strconv"

	"session-replay/cost"
	"session-replay/sessions"
)

// Request is a billed call, in less memory than a sessions.Request.
type Request struct {
	*RequestAttrs
	Labels
	// usage is that of the first pass, which is usually the only one.
	usage compactUsage
	// written is the size in bytes of a response that was not seen to stop.
	written int32
	// ThinkingTokens is as in sessions.Request.
	ThinkingTokens int32
	// Totals and PromptVariant are the short forms of Totals and Variant.Prompt in
	// sessions.Request, or zero.
	Totals, PromptVariant uint64
	// RecordedUSD is as in sessions.Request.
	RecordedUSD float64
	Content     Content
}

// compactUsage has room for any count that a reader accepts.
type compactUsage struct{ input, write5m, write1h, read, output int32 }

// RequestAttrs is what many requests have in common. They share one copy, so it is
// never changed. The fields are as in sessions.Request.
type RequestAttrs struct {
	// Model is that of the first pass.
	Model                               string
	Subject                             string
	Provider                            cost.Vendor
	Tier                                cost.Tier
	USOnly, Stopped, Compacts, Detached bool
	WebSearches                         int64
	ThirdParty, IsLocal                 bool
	Thinking                            sessions.ThinkingSign
	// VariantSession is Variant.Session, unless that is the entry's own session.
	VariantSession sessions.ID
	// HasRandomID is as in sessions.Variant.
	HasRandomID bool
	// Estimate is the PromptVariant that the response had until its last line replaced it, or zero.
	Estimate uint64
	Run      sessions.ID
	// Only package history sets these three, so they are never encoded.
	// Totalled is set if the totals of its run hold the output that the request lacks.
	Totalled bool
	// Supplements is set on a summed request that only adds to requests which are counted already.
	Supplements bool
	// RepeatsFirstLine is set if an earlier request of the session opened with the same id and counts.
	RepeatsFirstLine bool
	// passes is nil if there is just one, and it answers.
	passes *[]sessions.Pass
}

// attrInterner shares one copy of the attributes that most requests have in common,
// to save memory.
type attrInterner map[RequestAttrs]*RequestAttrs

func (known attrInterner) intern(attrs RequestAttrs) *RequestAttrs {
	const limit = 256
	shared := known[attrs]
	if shared == nil {
		if len(known) == limit {
			clear(known)
		}
		shared = new(attrs)
		known[attrs] = shared
	}
	return shared
}

func newRequest(logged *sessions.Request, session string, labels Labels, interner attrInterner) Request {
	first := logged.Passes[0]
	attrs := RequestAttrs{
		Model:       first.Model,
		Subject:     logged.Subject,
		Provider:    logged.Provider,
		Tier:        logged.Tier,
		USOnly:      logged.USOnly,
		ThirdParty:  logged.ThirdParty,
		IsLocal:     logged.IsLocal,
		Thinking:    logged.Thinking,
		Stopped:     logged.Stopped,
		Compacts:    logged.Compacts,
		Detached:    logged.Detached,
		WebSearches: logged.WebSearches,
		HasRandomID: logged.Variant.HasRandomID,
		Estimate:    logged.Estimate.Short(),
		Run:         logged.Run,
	}
	if logged.Variant != (sessions.Variant{}) && logged.Variant.Session != sessions.IDOf(session) {
		attrs.VariantSession = logged.Variant.Session
	}
	if len(logged.Passes) > 1 || first.Role != sessions.Answer {
		attrs.passes = new(logged.Passes)
	}
	return Request{
		RequestAttrs: interner.intern(attrs),
		Labels:       labels,
		usage: compactUsage{
			input:   int32(first.Usage.Input),
			write5m: int32(first.Usage.CacheWrite5m),
			write1h: int32(first.Usage.CacheWrite1h),
			read:    int32(first.Usage.CacheRead),
			output:  int32(first.Usage.Output),
		},
		ThinkingTokens: int32(logged.ThinkingTokens),
		written:        clamp(logged.Written),
		Totals:         logged.Totals.Short(),
		PromptVariant:  logged.Variant.Prompt.Short(),
		RecordedUSD:    possibleCost(logged.RecordedUSD),
	}
}

// possibleCost returns zero for a cost that no request can have.
func possibleCost(dollars float64) float64 {
	if dollars > 0 && dollars <= cost.MaxRecordedUSD {
		return dollars
	}
	return 0
}

// NewSummedRequest returns a request that stands for any number of calls to one model.
func NewSummedRequest(sum sessions.ModelTotals, attrs RequestAttrs) *Request {
	attrs.Model = sum.Model
	attrs.WebSearches = sum.WebSearches
	attrs.Stopped = true
	attrs.passes = &[]sessions.Pass{{Model: sum.Model, Usage: sum.Usage, Role: sessions.Summed}}
	return &Request{RequestAttrs: &attrs}
}

// DropUsage takes all tokens off the request.
func (r *Request) DropUsage() {
	r.RequestAttrs = new(*r.RequestAttrs)
	r.passes = nil
	r.usage = compactUsage{}
	r.RecordedUSD = 0
	r.ThinkingTokens = 0
}

// replaceEstimate takes the figures of a later line of the same response.
func (r *Request) replaceEstimate(later *Request) {
	thinking := max(r.Thinking, later.Thinking)
	r.RequestAttrs = later.RequestAttrs
	if thinking != later.Thinking {
		r.RequestAttrs = new(*later.RequestAttrs)
		r.Thinking = thinking
	}
	r.ThinkingTokens = max(r.ThinkingTokens, later.ThinkingTokens)
	r.Labels = later.Labels
	r.usage = later.usage
	r.RecordedUSD = later.RecordedUSD
	r.PromptVariant = later.PromptVariant
	grow(&r.written, int(later.written))
}

func clamp(n int) int32 { return int32(min(n, math.MaxInt32)) }

// IsSingleAnswer reports whether the request had just one pass, which answered.
func (r *Request) IsSingleAnswer() bool { return r.passes == nil }

// FirstPass returns the first of the request's passes.
func (r *Request) FirstPass() sessions.Pass {
	if r.passes != nil {
		return (*r.passes)[0]
	}
	return sessions.Pass{Model: r.Model, Usage: cost.Usage{
		Input:        int64(r.usage.input),
		CacheWrite5m: int64(r.usage.write5m),
		CacheWrite1h: int64(r.usage.write1h),
		CacheRead:    int64(r.usage.read),
		Output:       int64(r.usage.output),
	}}
}

// Passes yields the request's passes.
func (r *Request) Passes(yield func(sessions.Pass) bool) {
	if r.passes == nil {
		yield(r.FirstPass())
		return
	}
	for _, pass := range *r.passes {
		if !yield(pass) {
			return
		}
	}
}

// totalTokens returns the sum of the usage of all passes.
func (r *Request) totalTokens() int64 {
	var tokens int64
	for pass := range r.Passes {
		tokens += pass.Usage.Prompt() + pass.Usage.Output
	}
	return tokens
}

// Unfinished reports whether the recorded output is too small for the response.
// Some clients log only the count at which the stream began, and a run prints no other.
func (r *Request) Unfinished() bool {
	if r.Run != (sessions.ID{}) {
		return !r.Stopped
	}
	var output int64
	for pass := range r.Passes {
		output += pass.Usage.Output
	}
	return !r.Stopped && r.written > 200 && int64(r.written) > 10*output
}

// Written returns the size in bytes of a response that was not seen to stop.
func (r *Request) Written() int32 { return r.written }

// IsUnrecorded reports whether nothing is known of the request's usage.
func (r *Request) IsUnrecorded() bool { return r.FirstPass().Role == sessions.Unrecorded }

// certainty is highest where the usage is the request's own.
func (r *Request) certainty() int {
	switch r.FirstPass().Role {
	case sessions.Unrecorded:
		return 0
	case sessions.Shared:
		return 1
	default:
		return 2
	}
}

// isFinal reports whether the request has the whole usage of a response that has ended.
func (r *Request) isFinal() bool { return r.Stopped && r.FirstPass().Usage.Prompt() > 0 }

// MergeDuplicate takes in what another account of the request adds. The figures
// are those of one account, whole. That is the final one, since a gateway's first figures
// are an estimate. Otherwise it is the larger, since the smaller was written earlier.
func (r *Request) MergeDuplicate(other *Request) {
	attrs := *r.RequestAttrs
	// A compaction's call is reported once more when it turns out to be one.
	marksCompaction := other.Compacts && !other.Detached
	own, others := r.totalTokens(), other.totalTokens()
	takesOther := own < others || own == others && marksCompaction
	if r.isFinal() && !other.Stopped || other.isFinal() && !r.Stopped {
		takesOther = other.Stopped
	}
	if r.certainty() != other.certainty() {
		takesOther = r.certainty() < other.certainty()
	}
	if takesOther {
		r.usage = other.usage
		r.RecordedUSD = other.RecordedUSD
		attrs.IsLocal = other.IsLocal
		attrs.Model = other.Model
		attrs.passes = other.passes
		attrs.Tier = other.Tier
		attrs.USOnly = other.USOnly
		attrs.WebSearches = other.WebSearches
		attrs.Compacts = r.Compacts || marksCompaction
	}
	if own == others {
		r.RecordedUSD = max(r.RecordedUSD, other.RecordedUSD)
	}
	if attrs.Model == "" {
		attrs.Model = other.Model // Codex's migration can drop the line that names it.
	}
	attrs.Stopped = r.Stopped || other.Stopped
	attrs.Estimate = cmp.Or(r.Estimate, other.Estimate)
	attrs.Run = cmp.Or(r.Run, other.Run)
	attrs.Thinking = max(r.Thinking, other.Thinking)
	r.ThinkingTokens = max(r.ThinkingTokens, other.ThinkingTokens)
	r.Effort = cmp.Or(r.Effort, other.Effort)
	r.written = max(r.written, other.written)
	if other.Totals != 0 {
		r.Totals = other.Totals
	}
	switch attrs {
	case *r.RequestAttrs:
	case *other.RequestAttrs:
		r.RequestAttrs = other.RequestAttrs
	default:
		r.RequestAttrs = new(attrs)
	}
}

// VariantID returns an id for one of the several things that a gateway has given the
// same id. Variant and session tell that thing from the others.
func VariantID(id sessions.ID, variant uint64, session sessions.ID) sessions.ID {
	return id.Within(sessions.IDOf(strconv.FormatUint(variant, 16))).Within(session)
}
