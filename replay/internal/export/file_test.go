package export_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/findings"
	"session-replay/replay/internal/export"
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func read(data []byte) ([]record.Encoded, error) {
	return export.Read(bytes.NewReader(data), sessions.SourceInfo{Size: int64(len(data))})
}

// variedSessions has every kind of entry.
func variedSessions() []sessions.Source {
	run := `{"type":"result","subtype":"success","session_id":"ci","uuid":"r","modelUsage":{"claude-sonnet-4-6":{"inputTokens":50,"outputTokens":20}}}`
	limited := NewCodex(UUID(9), "").Turn("").Count(3000, 0, 10).
		Row("event_msg", `"type":"token_count","rate_limits":{"primary":{"used_percent":12.5,"window_minutes":300,"resets_in_seconds":600}}`).
		Row("event_msg", `"type":"error","codex_error_info":"usage_limit_exceeded","message":"Try again at 3:05 PM."`)
	return append(Tangled(), TextFile("run.jsonl", run+"\n"), limited.File())
}

// The fixture is never made again: users keep such files.
func TestFormat1StaysReadable(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/format-1.export")
	if err != nil {
		t.Fatal(err)
	}
	s := Run(t, []sessions.Source{ExportFile("a.export", data)}, Defaults)
	Equal(t, "sessions, requests and results", [3]int64{s.Sessions, s.Requests, s.Total.Results}, [3]int64{9, 23, 13})
	Equal(t, "prompt and output", [2]int64{s.Usage.Prompt(), s.Usage.Output}, [2]int64{97_550, 483})
}

func TestDamageIsRefused(t *testing.T) {
	t.Parallel()
	whole := Export(t, Tangled()[:3], Defaults, replay.ExportOptions{})
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, whole[:i], export.Resealed(whole[:i])} {
			if records, err := read(damaged); err == nil || records != nil {
				t.Fatalf("damage at byte %d was not noticed", i)
			}
		}
	}
}

func TestEachFaultHasItsError(t *testing.T) {
	t.Parallel()
	whole := Export(t, Tangled()[:1], Defaults, replay.ExportOptions{})
	later := bytes.Clone(whole)
	later[len(agents.ExportMagic)]++
	laterRecord := export.RecordsOf(whole)[0]
	laterRecord[len("SRr")] = 200
	for _, c := range []struct {
		data []byte
		want error
	}{
		{nil, export.ErrEmpty},
		{[]byte("some other program's export, of some length"), export.ErrForeign},
		{whole[:5], export.ErrCut},
		{whole[:len(whole)/2], export.ErrCut},
		{slices.Concat(whole, whole), export.ErrDamaged},
		{later, export.ErrLater},
		{export.Of(export.Resealed(laterRecord)), export.ErrLater},
	} {
		if _, err := read(c.data); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
	_, err := export.Read(iotest.ErrReader(errors.New("it was read")), sessions.SourceInfo{Size: export.MaxSize + 1})
	Equal(t, "too large", err, export.ErrTooLarge)
}

// altered returns an export of one session, after a change to its transcript.
func altered(t *testing.T, change func(*record.Transcript)) []byte {
	t.Helper()
	files := []sessions.Source{CarriedResult(Usage(0, 100, 11_500, 50)).File()}
	r, err := record.Decode(export.RecordsOf(Export(t, files, Defaults, replay.ExportOptions{}))[0])
	if err != nil {
		t.Fatal(err)
	}
	change(&r.Transcripts[0])
	data, err := record.Encode(r)
	if err != nil {
		t.Fatal(err)
	}
	return export.Of(data)
}

func TestImpossibleRecordsAreRefused(t *testing.T) {
	t.Parallel()
	addMarker := func(m record.Marker) func(*record.Transcript) {
		return func(t *record.Transcript) {
			entries := &t.Threads[0].Entries
			*entries = append(*entries, record.Entry{Session: (*entries)[0].Session, Body: &m})
		}
	}
	for name, change := range map[string]func(*record.Transcript){
		"negative tokens": func(t *record.Transcript) { t.Threads[0].Entries[1].Result().Tokens = -1 },
		"a time":          func(t *record.Transcript) { t.Threads[0].Entries[0].At = 1 << 62 },
		"an id":           func(t *record.Transcript) { t.Threads[0].Name = "\x1b[2J" },
		"totals":          addMarker(record.Marker{Kind: record.RunTotals, Totals: &sessions.RunTotals{Models: []sessions.ModelTotals{{WebSearches: -1}}}}),
		"a reset":         addMarker(record.Marker{Kind: record.Refusal, Limit: &record.Limit{LocalReset: &sessions.WallTime{IsSet: true, DaysAhead: -1 << 30}}}),
		"a name used over and over": func(t *record.Transcript) {
			t.Names.Subjects[0].Items = slices.Repeat([]record.Item{{Name: strings.Repeat("x", 8000)}}, 1000)
		},
	} {
		_, err := read(altered(t, change))
		Equal(t, name, err, export.ErrDamaged)
	}
	withoutOwner := altered(t, addMarker(record.Marker{Kind: record.RunTotals, Totals: new(sessions.RunTotals)}))
	Equal(t, "totals that nobody owns", checkReports(t, withoutOwner), true)
}

var negativeCount = regexp.MustCompile(`"(requests|sessions|results|count|input|output|cache_\w+|total|total_usd)":-`)

// checkReports makes every report of an export, and returns whether it could be read.
func checkReports(t *testing.T, data []byte) bool {
	t.Helper()
	l, err := replay.Run(t.Context(), []sessions.Source{ExportFile("a.export", data)}, replay.Options{Jobs: 1})
	if err != nil {
		return false
	}
	replays := plan.New(l, SmallLevers())
	advice, savings := replays.Plan(time.UTC)
	s := profile.Summarize(l, replays.WithLevers(savings), time.UTC)
	items := Items(l)
	documents := []report.Document{
		report.Plan(s, *advice, report.Setup{}, report.Options{}),
		report.Top(s, *items, report.Findings{
			List: findings.Find(findings.Input{Profile: *items, Surveys: plan.New(l, plan.Parameters{}).Surveys()}),
		}, report.Selection{}, report.Options{}),
		report.Levers(s, report.Options{}),
		report.Verify(s, *replays.Verify(Epoch.Add(time.Minute), time.UTC), report.Options{}),
		report.Limits(s, *profile.FindLimits(l, profile.LimitsOptions{Zone: time.UTC, Now: Epoch}), true, report.Options{}),
	}
	for _, key := range profile.Keys() {
		documents = append(documents, report.View(s, profile.NewView(l, s, profile.ViewInput{By: key, Zone: time.UTC, Now: Epoch}), items, report.Options{}))
	}
	var text bytes.Buffer
	for _, document := range documents {
		if err := document.WriteText(&text, report.Terminal{}); err != nil {
			t.Fatal(err)
		}
	}
	if i := bytes.IndexAny(text.Bytes(), "\x00\a\b\r\x1b"); i >= 0 {
		t.Fatalf("a control character: %.40q", text.Bytes()[i:])
	}
	figures, err := json.Marshal([]any{profile.Spend(l), items})
	if err != nil {
		t.Fatal(err)
	}
	if found := negativeCount.Find(figures); found != nil {
		t.Fatalf("a count is below zero: %s", found)
	}
	return true
}

func TestDamageBehindTheChecksumsIsHarmless(t *testing.T) {
	t.Parallel()
	records := export.RecordsOf(Export(t, variedSessions(), Defaults, replay.ExportOptions{WithNames: true}))
	random := rand.New(rand.NewPCG(1, 2))
	readable := 0
	for range 600 {
		damaged := bytes.Clone(records[random.IntN(len(records))])
		damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		if checkReports(t, export.Of(export.Resealed(damaged), records[random.IntN(len(records))])) {
			readable++
		}
	}
	Equal(t, "many reach the reports", readable > 100, true)
}

// The checksums are put right first, so that the damage reaches the reports.
func FuzzRecords(f *testing.F) {
	records := export.RecordsOf(Export(f, variedSessions(), Defaults, replay.ExportOptions{WithNames: true}))
	for i, r := range records {
		f.Add(r, records[(i+1)%len(records)])
	}
	f.Fuzz(func(t *testing.T, a, b []byte) { checkReports(t, export.Of(export.Resealed(a), export.Resealed(b))) })
}

func FuzzRead(f *testing.F) {
	f.Add(Export(f, Tangled()[:3], Defaults, replay.ExportOptions{}))
	f.Add(export.Of())
	f.Fuzz(func(t *testing.T, data []byte) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		records, err := read(export.Resealed(data))
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20+1000*uint64(len(data)) {
			t.Fatalf("%d bytes took %d", len(data), taken)
		}
		if err != nil && records != nil {
			t.Fatal("records beside an error")
		}
	})
}
