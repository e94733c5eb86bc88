package router

import (
	"slices"
	"strings"

	"session-replay/sessions/agents"
)

// This file is the rule of the command "hook". The hook itself and the replay that
// predicts its saving both use it, so they cannot disagree.

const (
	// rawWord, anywhere in a command, has its output stay as it is.
	rawWord = "SESSION_REPLAY_RAW=1"
	// cutNote ends each marker of a cut that the hook makes. It asks for a comment,
	// which Bash and PowerShell write alike.
	cutNote = "; end the command with # " + rawWord + " to see all"
	// minHookGain is the fewest bytes that the hook has to remove. It has no vocabulary,
	// and a smaller gain in bytes is too often a loss in tokens.
	minHookGain = 48
)

// HookTakes reports whether the hook looks at the output of a call that succeeded, and
// whose output the client has not shortened. It takes those of the shells that an agent can
// give it: Claude Code's Bash and PowerShell.
func HookTakes(tool, command string) bool {
	return slices.ContainsFunc(agents.All(), func(agent agents.ID) bool { return HookTakesFrom(agent, tool, command) })
}

// HookTakesFrom is HookTakes for a call whose agent is known.
func HookTakesFrom(agent agents.ID, tool, command string) bool {
	return slices.Contains(agent.Settings().HookTools, tool) && command != "" && !AsksForRawOutput(command)
}

// AsksForRawOutput reports whether a command tells the hook to leave its output alone.
func AsksForRawOutput(command string) bool {
	return strings.Contains(command, rawWord)
}

// Hook returns text as the hook leaves it: shorter, or as it is. Unlike Compress it goes
// by bytes and loads no vocabulary, it changes nothing in a call that may show a file,
// and each cut says how to get the whole output. The result is valid until the next call.
func (r *Router) Hook(route Route, text []byte) []byte {
	route, applies := hookRoute(route, text)
	if !applies {
		return text
	}
	if !r.Lossless {
		cut := r.hookPass(route, text, false)
		if !r.cuts.acted {
			return cut
		}
		// With their notes the cuts can take more room than they save.
		r.held = append(r.held[:0], cut...)
	}
	lossless := r.hookPass(route, text, true)
	if !r.Lossless && len(r.held) < len(lossless) {
		return r.held
	}
	return lossless
}

// HookSizes is the tokens that Hook leaves of a text, with Lossless set and without.
type HookSizes struct{ Lossless, Cut int }

// HookTokens counts what Hook would leave of the text that Compress has just been given.
// Before and after are the Tokens of that call's Output, which is no longer valid
// afterwards. Most texts need no further pass and no further count.
func (r *Router) HookTokens(route Route, text []byte, before, after int) HookSizes {
	route, applies := hookRoute(route, text)
	if !applies {
		return HookSizes{before, before}
	}
	sizes := HookSizes{Lossless: before}
	hasCut := r.cuts.acted
	lossless := worthwhile(text, r.out)
	if hasCut {
		lossless = r.hookPass(route, text, true)
	}
	switch {
	case len(lossless) == len(text):
	case !hasCut && after < before:
		sizes.Lossless = after
	default:
		sizes.Lossless = r.Count(lossless)
	}
	sizes.Cut = sizes.Lossless
	if hasCut || r.Lossless {
		cut := r.hookPass(route, text, false)
		if len(cut) < len(lossless) {
			sizes.Cut = r.Count(cut)
		}
	}
	return sizes
}

func hookRoute(route Route, text []byte) (refined Route, applies bool) {
	if len(text) < minSize {
		return route, false
	}
	refined = route.refined(text)
	return refined, !refined.has(fileView)
}

// hookPass rewrites a text once, with the hook's markers.
func (r *Router) hookPass(route Route, text []byte, lossless bool) []byte {
	return worthwhile(text, r.rewrite(route, text, cutState{lossless: lossless, note: cutNote}))
}

func worthwhile(text, rewritten []byte) []byte {
	if len(text)-len(rewritten) < minHookGain {
		return text
	}
	return rewritten
}

// cutState is what the rules that cut share during one rewrite.
type cutState struct {
	// lossless is set if they may not act.
	lossless bool
	// note is added to each of their markers.
	note string
	// acted is set once one of them has cut or protected anything. Until then the
	// rewrite is the lossless one.
	acted bool
}

// noteCuts follows the cuts of a page. It adds the note to their markers.
func (p *page) noteCuts(cuts *cutState) {
	for i := range p.lines {
		l := &p.lines[i]
		cuts.acted = cuts.acted || l.marker || l.placed
		if l.marker && cuts.note != "" {
			l.text = p.write("%s%s]", l.text[:len(l.text)-len("]")], cuts.note)
		}
	}
}
