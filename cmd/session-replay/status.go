package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/report"
	"session-replay/sessions"
)

// status is what the client sends. A pointer is nil where it sends nothing.
type status struct {
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Model      struct {
		ID string `json:"id"`
	} `json:"model"`
	Fast bool `json:"fast_mode"`
	Cost struct {
		Total        *float64 `json:"total_cost_usd"`
		Milliseconds float64  `json:"total_api_duration_ms"`
	} `json:"cost"`
	Window struct {
		Usage       *statusUsage `json:"current_usage"`
		UsedPercent *float64     `json:"used_percentage"`
	} `json:"context_window"`
	Cache  *promptCache `json:"prompt_cache"`
	Limits struct {
		FiveHours statusLimit `json:"five_hour"`
		Week      statusLimit `json:"seven_day"`
	} `json:"rate_limits"`
}

type statusUsage struct {
	Input      float64 `json:"input_tokens"`
	CacheWrite float64 `json:"cache_creation_input_tokens"`
	CacheRead  float64 `json:"cache_read_input_tokens"`
}

type promptCache struct {
	Warm       *bool   `json:"warm"`
	InUse      *bool   `json:"caching_observed"`
	Lifetime   string  `json:"ttl"`
	ExpiresAt  float64 `json:"expires_at"`
	ColdTokens float64 `json:"recache_tokens_if_cold"`
}

type statusLimit struct {
	UsedPercent *limitNumber `json:"used_percentage"`
	ResetsAt    limitNumber  `json:"resets_at"`
}

// line has no line break. What the client does not send is taken from the context, or else
// left out. Times of day are in the zone of now.
func (s *status) line(context replay.Context, now time.Time) string {
	tokens := s.contextSize(context)
	parts := []string{s.describeCost(tokens)}
	if tokens > 0 && isAmount(&tokens) {
		cache := s.cache(context)
		parts = append(parts, s.describeContext(tokens), s.describeNext(tokens, cache, now), cache.describe(now))
	}
	parts = append(parts, s.Limits.FiveHours.describe("5h", "15:04", now), s.Limits.Week.describe("week", "Mon 15:04", now))
	if item := context.Largest; item.Tokens > 0 {
		parts = append(parts, "largest "+itemName(item)+" ~"+report.BriefCount(float64(item.Tokens)))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | ")
}

// describeCost gives the client's total. That is zero for a model which it cannot price.
func (s *status) describeCost(tokens float64) string {
	if !isAmount(s.Cost.Total) {
		return ""
	}
	if _, isPriced := cost.Builtin().Lookup(s.Model.ID); !isPriced && tokens > 0 && *s.Cost.Total == 0 {
		return "cost unknown"
	}
	return report.BriefDollars(*s.Cost.Total)
}

// contextSize returns the tokens in the context. The client's figure is the fresher one, but
// it adds up the passes of a response that had several. Where the transcript shows that it
// has, that has the size, and the client's figures that follow from the sum are put right.
func (s *status) contextSize(context replay.Context) float64 {
	recorded := float64(context.Tokens)
	u := s.Window.Usage
	if u == nil {
		return recorded
	}
	sent := u.Input + u.CacheWrite + u.CacheRead
	if sent != float64(context.SummedTokens) || sent == recorded {
		return sent
	}
	if s.Window.UsedPercent != nil {
		*s.Window.UsedPercent *= recorded / sent
	}
	if s.Cache != nil {
		s.Cache.ColdTokens = min(s.Cache.ColdTokens, recorded)
	}
	return recorded
}

// isAmount reports whether the client has sent a number that can be true.
func isAmount(n *float64) bool { return n != nil && *n >= 0 && *n < 1e9 }

// cache returns the client's account of the cache. Older clients send none.
func (s *status) cache(context replay.Context) promptCache {
	if s.Cache != nil {
		return *s.Cache
	}
	cache := promptCache{Lifetime: "5m"}
	lifetime := 5 * time.Minute
	if context.HourCache {
		cache.Lifetime = "1h"
		lifetime = time.Hour
	}
	if !context.LastRequest.IsZero() {
		cache.ExpiresAt = float64(context.LastRequest.Add(lifetime).Unix())
	}
	return cache
}

func (s *status) describeContext(tokens float64) string {
	if isAmount(s.Window.UsedPercent) {
		return fmt.Sprintf("context %s (%.0f%%)", report.BriefCount(tokens), *s.Window.UsedPercent)
	}
	return "context " + report.BriefCount(tokens)
}

// describeNext prices sending the context once more: read from the cache, and written to it anew.
func (s *status) describeNext(tokens float64, cache promptCache, now time.Time) string {
	model, isPriced := cost.Builtin().Lookup(s.Model.ID)
	if !isPriced {
		return "next unpriced"
	}
	terms := cost.Terms{At: now, Prompt: int64(tokens), Region: cost.RegionOf(s.Model.ID)}
	if s.Fast {
		terms.Tier = cost.Fast
	}
	rates := model.Rates(terms)
	if isFalse(cache.InUse) {
		return "next " + report.BriefDollars(tokens*rates.Input/1e6)
	}
	writeRate := rates.CacheWrite5m
	if cache.Lifetime == "1h" {
		writeRate = rates.CacheWrite1h
	}
	written := tokens
	if isAmount(&cache.ColdTokens) {
		written = cmp.Or(cache.ColdTokens, tokens)
	}
	cold := written*writeRate + max(0, tokens-written)*rates.CacheRead
	return "next " + report.BriefDollars(tokens*rates.CacheRead/1e6) + " warm, " + report.BriefDollars(cold/1e6) + " cold"
}

func isFalse(b *bool) bool { return b != nil && !*b }

// describe gives a time of day, since the client may not redraw the line as time passes.
func (c promptCache) describe(now time.Time) string {
	expires, isKnown := timeOf(c.ExpiresAt, now)
	switch {
	case isFalse(c.InUse):
		return "no cache"
	case isFalse(c.Warm), isKnown && !expires.After(now):
		return "cache expired"
	case isKnown:
		return "cache until " + expires.Format("15:04")
	}
	return ""
}

// nearLimit is the percentage from which the line says when a limit resets.
const nearLimit = 80

// describe leaves out a limit that has reset. The client goes on sending its last reading
// until the next response.
func (l statusLimit) describe(name, timeLayout string, now time.Time) string {
	resets, isKnown := timeOf(float64(l.ResetsAt), now)
	if l.UsedPercent == nil || !sessions.IsPercent(float64(*l.UsedPercent)) || isKnown && !resets.After(now) {
		return ""
	}
	text := fmt.Sprintf("%s %.0f%%", name, *l.UsedPercent)
	if isKnown && *l.UsedPercent >= nearLimit {
		text += " until " + resets.Format(timeLayout)
	}
	return text
}

func timeOf(unixSeconds float64, now time.Time) (t time.Time, isKnown bool) {
	if unixSeconds <= 0 || unixSeconds > 1e11 {
		return time.Time{}, false
	}
	return time.Unix(int64(unixSeconds), 0).In(now.Location()), true
}

// maxName is the most characters of a name that the line shows.
const maxName = 32

// itemName returns the end of a name, with nothing in it that a terminal would act on.
func itemName(item replay.Item) string {
	name := []rune(strings.Map(graphic, item.Name))
	if len(name) > maxName {
		name = append([]rune("..."), name[len(name)-maxName+len("..."):]...)
	}
	switch item.Kind {
	case categories.FileItem, categories.InstructionsItem, categories.CommandItem, categories.MCPItem, categories.ToolItem, categories.MediaItem:
		return string(name)
	default: // The name alone would not say what it is.
		return item.Kind.String() + " " + string(name)
	}
}

func graphic(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return '?'
}
