package codex

import (
	"math"
	"strconv"
	"strings"
	"time"

	"session-replay/sessions/internal/event"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// maxWindowMinutes is a leap year.
const maxWindowMinutes = 366 * 24 * 60

// limitState is what the reader knows of a subscription's limits.
type limitState struct {
	// refusedInTurn is set from an error event with a refusal until the end of its turn,
	// which may repeat it.
	refusedInTurn bool
	refusals      int64
	// isThirdParty is set while the provider is another than OpenAI.
	isThirdParty bool
}

func (l *limitState) setProvider(provider jsonl.Value) {
	if provider.IsSet() {
		l.isThirdParty = !strings.EqualFold(provider.Text(), "openai")
	}
}

// readLimits reports what an event_msg says of the subscription's limits.
func (r *reader) readLimits(p *payload) {
	switch string(p.kind.Bytes()) {
	case "token_count":
		var limit event.ID
		if name := p.rateLimits.Get("limit_id"); name.IsSet() && !name.Is("codex") {
			limit = format.ID(name)
		}
		r.readWindow(limit, p.rateLimits.Get("primary"))
		r.readWindow(limit, p.rateLimits.Get("secondary"))
	case "thread_settings_applied":
		r.limits.setProvider(p.settings.Get("model_provider_id"))
	case "error":
		if isRefusal(p.errorInfo) {
			r.sendRefusal()
			r.limits.refusedInTurn = true
		}
	case "task_complete", "turn_complete":
		if isRefusal(p.failure.Get("codex_error_info")) && !r.limits.refusedInTurn {
			r.sendRefusal()
		}
		r.limits.refusedInTurn = false
	case "task_started", "turn_started":
		r.limits.refusedInTurn = false
	}
}

func isRefusal(errorInfo jsonl.Value) bool { return errorInfo.Is("usage_limit_exceeded") }

func (r *reader) sendRefusal() {
	r.limits.refusals++
	id := event.HashNumbers(r.time.UnixMicro(), r.limits.refusals)
	r.send(event.Refusal{ID: id.Within(r.identity.scope)})
}

// readWindow reports one window of a token_count. Early clients count the seconds to its reset.
func (r *reader) readWindow(limit event.ID, window jsonl.Value) {
	const mostPercent = 1000
	percent, err := strconv.ParseFloat(string(window.Get("used_percent")), 64)
	if err != nil || percent < 0 || percent > mostPercent {
		return
	}
	reading := event.LimitReading{Limit: limit, UsedPercent: percent, ResetsAt: format.ResetTime(window.Get("resets_at"))}
	reading.Minutes, _ = window.Get("window_minutes").Count(maxWindowMinutes)
	if left := window.Get("resets_in_seconds"); left.IsSet() && reading.ResetsAt.IsZero() {
		if seconds, ok := left.Count(60 * maxWindowMinutes); ok {
			reading.ResetsAt = r.time.Add(time.Duration(seconds) * time.Second)
		}
	}
	figures := event.HashNumbers(r.time.UnixMicro(), reading.Minutes, reading.ResetsAt.Unix(), int64(math.Float64bits(percent)))
	reading.ID = figures.Within(limit).Within(r.identity.scope)
	r.send(reading)
}
