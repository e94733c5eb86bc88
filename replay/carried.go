// Package carried says what a running session's context carries, fast enough for a status
// line. It reads one file and loads no vocabulary. Its result holds a name, so it is not
// for publishing.

package replay

import (
	"math"
	"time"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// Context is the latest context of a transcript's main thread.
type Context struct {
	// Tokens is the size of the last request's prompt, and LastRequest its time. Both are
	// zero before the context's first request.
	Tokens      int64
	LastRequest time.Time
	// SummedTokens is above Tokens if the last response took several passes, as it does
	// around an advisor's call. It adds up their prompts.
	SummedTokens int64
	// HourCache is set if the latest cache write was for an hour.
	HourCache bool
	// Largest is the largest item but for the first prompt and the model's own answers.
	// It is the zero value if there is none.
	Largest Item
}

// Item is an item of the profile, with an estimate of the billed tokens that it takes in the prompt.
type Item struct {
	Kind   categories.ItemKind
	Name   string
	Tokens int64
}

// Read reads as much of a transcript as it can.
func Read(file sessions.Source) Context {
	writer, names := record.NewNameTable()
	live := record.ReadLiveContext(file, writer)
	c := Context{Tokens: live.Prompt, SummedTokens: live.SummedPrompt, LastRequest: live.LastRequest, HourCache: live.HourCache}
	sizes := map[record.Item]float64{}
	for _, part := range live.Parts {
		items := names.Subject(part.Subject).Items
		for _, item := range items {
			item.ReadsWhole = false
			sizes[item] += part.Tokens / float64(len(items))
			if size := int64(math.Round(sizes[item])); size > c.Largest.Tokens {
				c.Largest = Item{Kind: item.Kind, Name: item.Name, Tokens: size}
			}
		}
	}
	if c.Largest.Kind.IsPerProject() && c.Largest.Tokens > 0 {
		c.Largest.Name = history.NameInProject(history.WithHome(c.Largest.Name, live.Project), mask.Name(live.Project), live.Project)
	}
	return c
}
