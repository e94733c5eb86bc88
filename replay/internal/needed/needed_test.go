package needed_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"session-replay/cost"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/needed"
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
)

func hour(n int) time.Time { return Epoch.Add(time.Duration(n) * time.Hour) }

// sessionAt is a session of one request and its result.
func sessionAt(name string, n int) *Claude {
	c := NewClaude(name)
	c.Now = hour(n)
	return c.Respond("m-"+name, Usage(10, 0, 0, 1), ReadCall("c-"+name)).Result("c-"+name, "text")
}

// depths lists the files that were read, with a mark after those of the background: a
// question mark for usage alone, and else an exclamation mark.
func depths(t *testing.T, in needed.Input, transcripts ...Transcript) string {
	t.Helper()
	for _, transcript := range transcripts {
		in.Ingest.Files = append(in.Ingest.Files, transcript.File())
	}
	in.Ingest.Workers = 2
	var progress, size atomic.Int64
	in.Ingest.Progress = func(n int) { progress.Add(int64(n)) }
	out, err := needed.Read(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range in.Ingest.Files {
		size.Add(f.Info().Size)
	}
	Equal(t, "progress", progress.Load(), size.Load())

	var names []string
	for _, f := range out.Files {
		name := strings.TrimSuffix(f.Path, ".jsonl")
		r, err := record.Decode(f.Bytes)
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case r.UsageOnly:
			Equal(t, name+" is background", f.IsBackground, true)
			name += "?"
		case f.IsBackground:
			name += "!"
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestOnlyWhatMattersIsRead(t *testing.T) {
	t.Parallel()
	origin := sessionAt("origin", 20)
	fork := origin.Fork("fork").Wait(80*time.Hour).Respond("own", Usage(10, 0, 0, 1))
	all := []Transcript{
		sessionAt("first", 0), sessionAt("old", 10), origin, sessionAt("dawn", 88), sessionAt("morning", 93),
		sessionAt("noon", 97), fork, sessionAt("late", 200),
	}
	from, until := hour(99), hour(150)
	for name, c := range map[string]struct {
		in   needed.Input
		want string
	}{
		"no dates": {needed.Input{}, "dawn first fork late morning noon old origin"},
		"since":    {needed.Input{Since: from}, "first? fork late origin!"},
		"until":    {needed.Input{Until: hour(15)}, "first old"},
		"nothing":  {needed.Input{Since: hour(300)}, "first?"},
		"blocks":   {needed.Input{Since: from, Until: until, Blocks: true}, "dawn? first? fork morning? noon? origin!"},
		"windows":  {needed.Input{Since: from, Until: until, Windows: true}, "dawn? first? fork late? morning noon old? origin!"},
	} {
		Equal(t, name, depths(t, c.in, all...), c.want)
	}
}

func TestASessionIsReadWhole(t *testing.T) {
	t.Parallel()
	subagent := NewClaude("long")
	subagent.Now = hour(10)
	subagent.Extra = `"isSidechain":true,"agentId":"a1",`
	subagent.Respond("early", Usage(10, 0, 0, 1), ReadCall("a")).Result("a", "text")
	read := depths(t, needed.Input{Since: hour(50)}, sessionAt("first", 0), sessionAt("old", 10), subagent, sessionAt("long", 60))
	Equal(t, "files", read, "first? long long")
}

func TestALineWithoutATimeHasItsFileRead(t *testing.T) {
	t.Parallel()
	torn := sessionAt("torn", 10)
	torn.Lines = append(torn.Lines, `{"type":"assistant","message":{"id":"m`)
	titled := sessionAt("titled", 10)
	titled.Lines = append(titled.Lines, `{"type":"summary","summary":"a title"}`, "")
	Equal(t, "files", depths(t, needed.Input{Since: hour(50)}, sessionAt("first", 0), torn, titled), "first? torn")
}

func TestWhatHasNoIDToGoByHasAllFilesRead(t *testing.T) {
	t.Parallel()
	stamp := `"timestamp":` + Quote(hour(60).Format(time.RFC3339))
	for name, line := range map[string]string{
		"a run's totals":            `{"type":"result","subtype":"success","session_id":"r",` + stamp + `,"usage":{"input_tokens":5}}`,
		"a session without an id":   `{"type":"assistant",` + stamp + `,"message":{"id":"m","usage":{"input_tokens":5}}}`,
		"a result without its call": `{"type":"user","sessionId":"r",` + stamp + `,` + ResultMessage("", `"text"`) + `}`,
	} {
		odd := NewClaude("odd")
		odd.Lines = []string{line}
		Equal(t, name, depths(t, needed.Input{Since: hour(50)}, sessionAt("first", 0), sessionAt("old", 10), odd), "first! odd old!")
	}
}

func TestAKeyWithAnEscapeIsNotMissed(t *testing.T) {
	t.Parallel()
	c := sessionAt("escaped", 10).Wait(50*time.Hour).Respond("later", Usage(10, 0, 0, 1))
	c.Lines[2] = strings.Replace(c.Lines[2], `"timestamp"`, `"inner":{"timestamp":"2026-01-01"},"timest\u0061mp"`, 1)
	Equal(t, "files", depths(t, needed.Input{Since: hour(50)}, c), "escaped")
}

func TestALongChainIsFollowedToItsEnd(t *testing.T) {
	t.Parallel()
	var chain []Transcript
	for i := range 40 {
		chain = append(chain, sessionAt(fmt.Sprint(i), i).Respond(fmt.Sprint("m-", i+1), Usage(10, 0, 0, 1)))
	}
	Equal(t, "background", strings.Count(depths(t, needed.Input{Since: hour(39)}, chain...), "!"), 39)
}

func TestAnInterruptEndsTheReading(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	in := record.Input{Files: []sessions.Source{sessionAt("a", 0).File()}, Workers: 1, Progress: func(int) { cancel() }}
	_, err := needed.Read(ctx, needed.Input{Ingest: in, Since: hour(5)})
	Equal(t, "interrupted", errors.Is(err, context.Canceled), true)
}

// figures returns the summary of some logs as JSON, and what else the dates must not change.
func figures(t *testing.T, logs record.Output, filter history.Filter) string {
	t.Helper()
	settled := history.Settle(history.Input{Files: logs.Files, Filter: filter})
	priced := ledger.Price(ledger.Input{History: settled, Prices: cost.Builtin()})
	s := profile.Summarize(priced, profile.Savings{}, nil)
	s.Skipped.Lines = 0
	text, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(string(text), profile.Oldest(priced), priced.Undated)
}

func TestRealTranscriptsGiveTheSameFigures(t *testing.T) {
	t.Parallel()
	day := func(text string) time.Time {
		at, _ := time.Parse(time.DateOnly, text) // An empty text is no limit.
		return at
	}
	for set, ranges := range map[string][]string{
		"corpus": {"2026-07-06/", "/2025-12-01", "2026-02-12/2026-02-13", "2026-04-11/2026-04-13", "2026-06-17/2026-06-18"},
		"unseen": {
			"2026-07-23/", "/2026-01-16", "2026-01-15/2026-01-16", "2026-02-01/2026-03-01", "2026-04-07/2026-04-08",
			"2026-04-11/2026-04-12", "2026-05-25/2026-05-26", "2026-06-04/2026-06-10", "2026-07-22/2026-07-23", "2027-01-01/",
		},
	} {
		t.Run(set, func(t *testing.T) {
			t.Parallel()
			in := record.Input{Files: Discover(t, SharedFolder(t, set)), Workers: 2}
			all, err := record.Read(t.Context(), in)
			if err != nil {
				t.Fatal(err)
			}
			for _, dates := range ranges {
				since, until, _ := strings.Cut(dates, "/")
				filter := history.Filter{Since: day(since), Until: day(until)}
				few, err := needed.Read(t.Context(), needed.Input{Ingest: in, Since: filter.Since, Until: filter.Until})
				if err != nil {
					t.Fatal(err)
				}
				Equal(t, dates+": most files are left out", len(few.Files) < len(all.Files)/2, true)
				Equal(t, dates, figures(t, few, filter), figures(t, all, filter))
			}
		})
	}
}
