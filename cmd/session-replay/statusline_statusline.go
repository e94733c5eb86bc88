// Package statusline writes Claude Code's status line. It takes what the client sends,
// and the rest from the session's transcript. Whatever is missing is left out.

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/sessions/agents"
)

const (
	// statuslineMaxInput is far above what the client sends.
	statuslineMaxInput = 1 << 20
	// maxTranscript is the size in bytes of the largest transcript that is read whole. Of a
	// larger one only the last tailSize bytes are, for its last request.
	maxTranscript = 20_000_000
	tailSize      = 1_000_000
)

// status is what the client sends. A pointer is nil where it sends nothing.
type status struct {
	Transcript string `json:"transcript_path"`
	Model      struct {
		ID string `json:"id"`
	} `json:"model"`
	Fast bool `json:"fast_mode"`
	Cost struct {
		Total *float64 `json:"total_cost_usd"`
	} `json:"cost"`
	Window struct {
		Usage       *usage   `json:"current_usage"`
		UsedPercent *float64 `json:"used_percentage"`
	} `json:"context_window"`
	Cache  *promptCache `json:"prompt_cache"`
	Limits struct {
		FiveHours limit `json:"five_hour"`
		Week      limit `json:"seven_day"`
	} `json:"rate_limits"`
}

type usage struct {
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

type limit struct {
	UsedPercent *float64 `json:"used_percentage"`
	ResetsAt    float64  `json:"resets_at"`
}

// Line returns the status line for the client's JSON, without a line break. Times of day
// are in the zone of now.
func Line(in io.Reader, now time.Time) string {
	go cost.Builtin() // The prices load while the transcript is read.

	input, _ := io.ReadAll(io.LimitReader(in, statuslineMaxInput)) // What was read may be enough.
	var s status
	_ = json.Unmarshal(bytes.TrimPrefix(input, []byte("\ufeff")), &s) // A field of another type spoils no other.
	return s.line(readTranscript(s.Transcript), now)
}

func readTranscript(path string) replay.Context {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return replay.Context{}
	}
	file, err := os.Open(path)
	if err != nil {
		return replay.Context{}
	}
	defer file.Close()
	var start int64
	if info.Size() > maxTranscript {
		start = info.Size() - tailSize
	}
	size := info.Size() - start
	open := func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(file, start, size)), nil }
	context := replay.Read(agents.NewFile(path, size, open))
	if start > 0 {
		context.Largest = replay.Item{} // A larger one may have come before.
	}
	return context
}

func (s *status) line(context replay.Context, now time.Time) string {
	tokens := s.contextSize(context)
	parts := []string{s.describeCost(tokens)}
	if tokens > 0 && isAmount(&tokens) {
		cache := s.cache(context)
		parts = append(parts, s.describeContext(tokens), s.describeNext(tokens, cache, now), cache.describe(now))
	}
	parts = append(parts, s.Limits.FiveHours.describe("5h", "15:04", now), s.Limits.Week.describe("week", "Mon 15:04", now))
	if item := context.Largest; item.Tokens > 0 {
		parts = append(parts, "largest "+itemName(item)+" ~"+count(float64(item.Tokens)))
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
	return dollars(*s.Cost.Total)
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
		return fmt.Sprintf("context %s (%.0f%%)", count(tokens), *s.Window.UsedPercent)
	}
	return "context " + count(tokens)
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
		return "next " + dollars(tokens*rates.Input/1e6)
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
	return "next " + dollars(tokens*rates.CacheRead/1e6) + " warm, " + dollars(cold/1e6) + " cold"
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
func (l limit) describe(name, timeLayout string, now time.Time) string {
	resets, isKnown := timeOf(l.ResetsAt, now)
	if !isAmount(l.UsedPercent) || isKnown && !resets.After(now) {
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
