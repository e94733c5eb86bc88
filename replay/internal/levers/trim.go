package levers

import "session-replay/replay/internal/requests"

// trimUnit is what is taken off a start-up prompt whose parts are not recorded.
const trimUnit = 1000

// trimPrefix takes out of a new context the schemas of the tools that it never calls.
func (p *replayer) trimPrefix(r *requests.Request) {
	if !p.on[TrimPrefix] {
		return
	}
	if p.trimmed = trimUnit; r.HasSchemas && !p.ignoreSchemas {
		p.trimmed = r.Tokens(r.UnusedSchemas)
	}
	if p.trimmed = min(p.trimmed, r.Startup); p.trimmed > 0 {
		p.affected++
	}
}
