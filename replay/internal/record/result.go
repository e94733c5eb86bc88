package record

import (
	"math"

	"session-replay/categories"
	"session-replay/sessions"
)

// Result is a tool result without its text.
type Result struct {
	Measures
	// Call, Digest and NormalizedDigest are the short forms of Call, Digest and Gist in
	// sessions.Result. They are only compared within a session, or counted.
	Call, Digest, NormalizedDigest uint64
	// Issuer is nil except behind a gateway that may reuse ids.
	Issuer *Issuer
	*ResultExtras
}

// Issuer is the request that made a result's call: the short forms of its id and its VariantID.
type Issuer struct{ ID, Variant uint64 }

// Measures is what is known of a result's text and its call.
type Measures struct {
	Sizes
	Overlap Overlap
	// Subject is zero if the transcript lacks the call.
	Subject SubjectID
	// Chars is its length as the client counts for its cap, in characters or in bytes.
	Chars int32
	// Media counts its images and documents.
	Media    uint16
	Category categories.Category
	call     callTraits
	// Shortened says what made it shorter before the model saw it. Original has how long it was.
	Shortened Shortening
	Reread    Reread
	Marks
}

// Sizes is a text's size in counted tokens.
type Sizes struct {
	Tokens int32
	// TokensAfter is what the router leaves of them.
	TokensAfter int32
	// LineNumberTokens is what nine in ten line numbers take, if it is a file view.
	LineNumberTokens int32
	// HookTokens is what "hook" would leave of them, and HookCutTokens what
	// "hook --cut" would. Both equal Tokens where the hook cannot reach, or has been already.
	// The hook goes by bytes, so either can be a little above Tokens.
	HookTokens, HookCutTokens int32
}

// ResultExtras is what few results have.
type ResultExtras struct {
	// Comparison is nil unless the record's Measuring has Runs.
	Comparison *Comparison
	// Original is nil unless the result was Shortened.
	Original *Original
}

// noExtras is shared by all other results, so it is never changed.
var noExtras = new(ResultExtras)

// callTraits is a set of facts about a result's call.
type callTraits uint8

const (
	onlyWaits callTraits = 1 << iota
	inScript
	failed
	readsSavedOutput
	bypassesHook
	marked
	// polls and asksCI say more of a call that onlyWaits.
	polls
	asksCI
)

// Failed reports whether the client said that the result's call had failed.
func (m *Measures) Failed() bool { return m.call&failed != 0 }

// OnlyWaits reports whether the result's call did nothing but wait or poll.
func (m *Measures) OnlyWaits() bool { return m.call&onlyWaits != 0 }

// InScript reports whether the result came through a script.
func (m *Measures) InScript() bool { return m.call&inScript != 0 }

// IsFileView reports whether the result shows nothing but files.
func (m *Measures) IsFileView() bool {
	return m.Category == categories.Read || m.Category == categories.ShellFileView
}

// Refetches returns the kind of shortening whose output the result's call asked for in
// full: Previewed, HookedCut or NotShortened.
func (m *Measures) Refetches() Shortening {
	switch {
	case m.call&readsSavedOutput != 0:
		return Previewed
	case m.call&bypassesHook != 0:
		return HookedCut
	}
	return NotShortened
}

// Shortening is what made a result shorter before the model saw it.
type Shortening uint8

// The kinds of shortening.
const (
	NotShortened Shortening = iota
	// Previewed and Truncated are the client's caps, as in package sessions.
	Previewed
	Truncated
	// HookedLossless is our hook, and HookedCut our hook with --cut.
	HookedLossless
	HookedCut
)

// ByHook reports whether it was our hook.
func (s Shortening) ByHook() bool { return s == HookedLossless || s == HookedCut }

var shorteningOf = [...]Shortening{sessions.Previewed: Previewed, sessions.Truncated: Truncated}

// Original is the size that a result had before it was shortened. It is zero where that
// is not recorded.
type Original struct {
	// Chars is in the unit of Measures.Chars. Tokens is an estimate.
	Chars, Tokens int32
	// Asked is the limit that the call itself put on Chars.
	Asked int32
	// HookBytesBefore and HookBytesAfter are what our hook recorded.
	HookBytesBefore, HookBytesAfter int32
}

func (r *Result) setOriginal(by Shortening, original Original) {
	r.Shortened = by
	r.ResultExtras = &ResultExtras{Comparison: r.Comparison, Original: &original}
}

// completeOriginal fills in what depends on the result's tokens, once those are counted.
// Hooked has what our hook recorded, by the short id of the call.
func (r *Result) completeOriginal(hooked map[uint64]sessions.HookRecord) {
	if r.Shortened != NotShortened {
		r.Original.Tokens = r.tokensScaled(int(r.Original.Chars), int(r.Chars))
		return
	}
	hook, isHooked := hooked[r.Call]
	if !isHooked {
		return
	}
	by := HookedCut
	if hook.Lossless {
		by = HookedLossless
	}
	// The client may have added to the hook's text, and a character may be several bytes.
	length := max(hook.BytesAfter, int(r.Chars))
	removed := hook.BytesBefore - hook.BytesAfter
	r.setOriginal(by, Original{
		Chars:           clamp(int(r.Chars) + removed),
		Tokens:          r.tokensScaled(length+removed, length),
		HookBytesBefore: clamp(hook.BytesBefore),
		HookBytesAfter:  clamp(hook.BytesAfter),
	})
	// The router has had its turn, and its saving is not to be counted twice.
	r.TokensAfter = r.Tokens
	r.HookTokens = r.Tokens
	r.HookCutTokens = r.Tokens
}

// tokensScaled estimates the tokens of the original, taking it to be as dense as what is left.
func (r *Result) tokensScaled(before, after int) int32 {
	return int32(min(float64(r.Tokens)*float64(before)/float64(max(after, 1)), math.MaxInt32))
}
