package claudecode

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// The client gives a refusal the kind rate_limit, whatever its words. It gives that kind to
// an API's own errors too, and old clients gave none.
var (
	// usualRefusal matches how refusals are known to open, which is enough where there is no kind.
	usualRefusal = regexp.MustCompile(`(?i)^(?:` +
		`you['’]ve (?:hit|reached) your [\w'’ -]{0,40}?limit|you['’]re out of (?:extra )?usage|` +
		`(?:claude (?:ai )?usage|5-hour|session|weekly|opus|opus weekly|sonnet weekly) limit reached)`)
	// apiError matches what an API or a gateway says of its own rate limit or load, and what
	// the client writes when it falls back to another model.
	apiError = regexp.MustCompile(`(?i)^API Error|rate.?limit|too many requests|\b[45]29\b|overloaded|high (?:load|demand)|` +
		`temporarily|^no response requested`)
	// firstClause is where a message names the limit. The rest says what to do about it.
	firstClause = regexp.MustCompile(`^[^·∙•|.]*`)
	// unnamedLimit matches a first clause that does not say which limit it is.
	unnamedLimit = regexp.MustCompile(`(?i)(?:^|your |claude |claude ai )(?:usage )?limit(?: reached)? ?$`)
)

// readRefusal reports a message that the client wrote in place of a response, if it is a refusal.
func (r *reader) readRefusal(fields *lineFields, e sessions.Event, line []byte) {
	row := jsonl.Value(line)
	cause := row.Get("error")
	hasKind := cause.Is("rate_limit")
	if !hasKind && (cause.IsSet() || !row.Get("isApiErrorMessage").IsTrue()) {
		return
	}
	var text string
	if i := slices.IndexFunc(fields.blocks, func(b jsonl.Block) bool { return b.Text.IsString() }); i >= 0 {
		text = jsonl.RefusalText(fields.blocks[i].Text)
	}
	refusal := sessions.Refusal{ID: firstID(line, fields.uuid, fields.messageID)}
	quota := row.Get("quotaLimits")
	status := quota.Get("status")
	opening := usualRefusal.FindString(strings.TrimPrefix(text, "API Error: "))
	switch {
	case opening != "" && !apiError.MatchString(opening),
		hasKind && text != "" && !status.IsSet() && !apiError.MatchString(text):
		refusal.Limit = limitNamed(firstClause.FindString(text))
	case !status.Is("rejected"):
		return
	}
	if status.Is("rejected") {
		refusal.ResetsAt = jsonl.ResetTime(quota.Get("resetsAt"))
		refusal.Limit = cmp.Or(limitNamed(quota.Get("rateLimitType").Text()), refusal.Limit)
	}
	if refusal.ResetsAt.IsZero() {
		refusal.ResetsAt, refusal.LocalReset = jsonl.ResetInWords(text, e.Time)
	}
	r.send(e, refusal)
}

// limitNamed takes the first clause of a message, or the type in quotaLimits.
func limitNamed(words string) sessions.LimitKind {
	words = strings.ToLower(words)
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(words, name) })
	}
	switch {
	case mentions("five_hour", "five-hour", "5-hour", "session"):
		return sessions.FiveHourLimit
	case mentions("seven_day", "7-day", "week"):
		return sessions.WeeklyLimit
	case words == "" || unnamedLimit.MatchString(words):
		return sessions.UnnamedLimit
	}
	return sessions.OtherLimit
}
