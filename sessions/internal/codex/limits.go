package codex

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-replay/sessions"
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
		var id, primary, secondary jsonl.Value
		p.rateLimits.Pick([]string{"limit_id", "primary", "secondary"}, &id, &primary, &secondary)
		r.readWindow(p.rateLimits, id, primary)
		r.readWindow(p.rateLimits, id, secondary)
	case "thread_settings_applied":
		r.limits.setProvider(p.settings.Get("model_provider_id"))
	case "error":
		if isRefusal(p.errorInfo) {
			r.sendRefusal(p.message)
			r.limits.refusedInTurn = true
		}
	case "task_complete", "turn_complete":
		if isRefusal(p.failure.Get("codex_error_info")) && !r.limits.refusedInTurn {
			r.sendRefusal(p.failure.Get("message"))
		}
		r.limits.refusedInTurn = false
	case "task_started", "turn_started":
		r.limits.refusedInTurn = false
	}
}

func isRefusal(errorInfo jsonl.Value) bool { return errorInfo.Is("usage_limit_exceeded") }

func (r *reader) sendRefusal(message jsonl.Value) {
	r.limits.refusals++
	id := sessions.HashNumbers(r.time.UnixMicro(), r.limits.refusals)
	refusal := sessions.Refusal{ID: id.Within(r.identity.scope)}
	refusal.ResetsAt, refusal.LocalReset = jsonl.ResetInWords(jsonl.RefusalText(message), r.time)
	r.send(refusal)
}

// readWindow reports one window of a token_count. Early clients count the seconds to its reset.
func (r *reader) readWindow(limits, id, window jsonl.Value) {
	var used, resetsAt, minutes, left jsonl.Value
	window.Pick([]string{"used_percent", "resets_at", "window_minutes", "resets_in_seconds"}, &used, &resetsAt, &minutes, &left)
	percent, err := strconv.ParseFloat(string(used), 64)
	if !used.IsSet() {
		return
	}
	if err != nil || !sessions.IsPercent(percent) {
		percent = sessions.ImpossiblePercent
	}
	reading := sessions.LimitReading{UsedPercent: percent, ResetsAt: jsonl.ResetTime(resetsAt)}
	if id.IsSet() && !id.Is("codex") {
		reading.Limit = jsonl.ID(id)
		reading.Unrelated = !r.drawsOn(limits)
	}
	reading.Minutes, _ = minutes.Count(maxWindowMinutes)
	if left.IsSet() && reading.ResetsAt.IsZero() {
		if seconds, ok := left.Count(60 * maxWindowMinutes); ok {
			reading.ResetsAt = r.time.Add(time.Duration(seconds) * time.Second)
		}
	}
	figures := sessions.HashNumbers(r.time.UnixMicro(), reading.Minutes, reading.ResetsAt.Unix(), int64(math.Float64bits(percent)))
	reading.ID = figures.Within(reading.Limit).Within(r.identity.scope)
	r.send(reading)
}

// drawsOn reports whether the thread's model counts towards a limit other than the main one.
// Where the server sends both, the rollout keeps only that other one, whatever the model. Such a
// limit is named after its model. One without a name is taken to count if it shows any use.
func (r *reader) drawsOn(limits jsonl.Value) bool {
	name := strings.ReplaceAll(limits.Get("limit_name").Text(), " ", "-")
	if model := cmp.Or(r.model, r.settingsModel); name != "" && model != "" {
		return strings.HasPrefix(strings.ToLower(model), strings.ToLower(name))
	}
	return slices.ContainsFunc([]string{"primary", "secondary"}, func(key string) bool {
		percent, _ := strconv.ParseFloat(string(limits.Get(key, "used_percent")), 64) // It is zero after an error.
		return percent > 0
	})
}
