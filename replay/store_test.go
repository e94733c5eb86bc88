package replay_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/store"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// machine is a home with one own folder and a store.
type machine struct {
	*testing.T
	home, own, store, release string
}

func newMachine(t *testing.T) *machine {
	home := t.TempDir()
	m := &machine{T: t, home: home, own: filepath.Join(home, "projects"), store: filepath.Join(home, "store"), release: "1"}
	m.check(os.Mkdir(m.own, 0o700))
	return m
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.own, name) }

func (m *machine) write(name, text string) { m.check(os.WriteFile(m.path(name), []byte(text), 0o600)) }

func (m *machine) save(name string, c *Claude) { m.write(name, c.Text()) }

// withStore returns options that use the store in a folder, and the sources for them.
func (m *machine) withStore(folder string, opts replay.Options) ([]sessions.Source, replay.Options) {
	search, err := agents.NewSearch([]string{m.own}, nil)
	m.check(err)
	opts.Store = replay.OpenStore(folder, m.release, m.home, []string{m.own})
	opts.StoreScope = store.Scope{Search: search, IsDefault: true, Fills: true}
	return Discover(m, m.own), opts
}

func (m *machine) run(opts replay.Options) *ledger.Ledger {
	files, opts := m.withStore(m.store, opts)
	l := Ledger(m, files, opts)
	m.check(opts.Store.WriteErr())
	return l
}

func (m *machine) summary() summary.Summary {
	return profile.Summarize(m.run(replay.Options{}), profile.Savings{}, nil)
}

func (m *machine) stored(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(m.store, "format-1", pattern))
	m.check(err)
	return paths
}

func textsOf(t *testing.T, files []sessions.Source) (texts []string) {
	for _, file := range files {
		stored, err := file.(interface{ Stored() (io.ReadCloser, error) }).Stored()
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(stored) // It is in memory.
		texts = append(texts, string(text))
	}
	return texts
}

// growing is a transcript of which a file has the start.
type growing struct {
	name, text string
	length     int
	crlf       bool
}

func (m *machine) put(g *growing) {
	text := g.text[:g.length]
	if g.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasSuffix(g.name, ".gz") {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write([]byte(text)) // A buffer takes anything.
		m.check(w.Close())
		text = packed.String()
	}
	m.write(g.name, text)
}

// change does something to one of the files that loses no request, and returns them all.
func (m *machine) change(random *rand.Rand, files []*growing, serial int) []*growing {
	g := files[random.IntN(len(files))]
	other := fmt.Sprint("n", serial, ".jsonl")
	switch random.IntN(8) {
	case 0: // rewritten
		g.crlf = !g.crlf
	case 1: // renamed
		m.check(os.Remove(m.path(g.name)))
		g.name = other
	case 2: // compressed
		m.check(os.Remove(m.path(g.name)))
		g.name = other + ".gz"
	case 3: // copied
		g = new(*g)
		g.name = other
		files = append(files, g)
	case 4: // swapped with another
		second := files[random.IntN(len(files))]
		g.name, second.name = second.name, g.name
		m.put(second)
	default: // appended to, perhaps up to the middle of a line
		g.length = min(len(g.text), g.length+random.IntN(len(g.text)+1))
	}
	m.put(g)
	return files
}

func TestWarmColdAndNoStoreGiveTheSame(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		m, random := newMachine(t), rand.New(rand.NewPCG(seed, 3))
		var files []*growing
		for step, text := range textsOf(t, tangledOverTime(seed)) {
			added := &growing{name: fmt.Sprint(step, ".jsonl"), text: text, length: random.IntN(len(text) + 1)}
			m.put(added)
			files = append(files, added)
			for i := range 3 {
				files = m.change(random, files, 3*step+i)
			}
			opts := replay.Options{BillOnly: random.IntN(2) == 0}
			if random.IntN(3) == 0 {
				opts.Since = Epoch.Add(tangleHours / 2 * time.Hour)
			}
			warm := m.run(opts)
			Equal(t, "what rests on the store", profile.StoreOnly(warm, nil), summary.StoreOnly{})
			if step%4 != 0 {
				continue
			}
			sources, withCold := m.withStore(t.TempDir(), opts)
			want := figuresOf(t, Ledger(t, sources, opts), Epoch)
			for name, l := range map[string]*ledger.Ledger{"warm": warm, "unchanged": m.run(opts), "cold": Ledger(t, sources, withCold)} {
				if got := figuresOf(t, l, Epoch); got != want {
					t.Fatalf("seed %d, step %d, %s: %s", seed, step, name, firstDifference(got, want))
				}
			}
		}
	}
}

// turnFile is where a turn starts, which may be another copy once the first is gone.
var turnFile = regexp.MustCompile(`"(file|line)": .*`)

func TestDeletedTranscriptsKeepTheirFigures(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		m := newMachine(t)
		texts := textsOf(t, tangledOverTime(seed))
		for i, text := range texts {
			m.write(fmt.Sprint(i, ".jsonl"), text)
		}
		m.run(replay.Options{BillOnly: true}) // A report on usage fills the store too.
		want := turnFile.ReplaceAllString(figuresOf(t, Ledger(t, Discover(t, m.own), replay.Options{}), Epoch), "")
		for _, deleted := range []int{len(texts) / 2, len(texts)} {
			for i := range deleted {
				m.check(os.RemoveAll(m.path(fmt.Sprint(i, ".jsonl"))))
			}
			l := m.run(replay.Options{})
			if got := turnFile.ReplaceAllString(figuresOf(t, l, Epoch), ""); got != want {
				t.Fatalf("seed %d, %d deleted: %s", seed, deleted, firstDifference(got, want))
			}
			Equal(t, "all rests on the store", profile.StoreOnly(l, nil).Cost == profile.Spend(l).Bill.Total, deleted == len(texts))
		}
	}
}

func responses(session string, count int) *Claude {
	c := NewClaude(session).Say("go")
	for i := range count {
		c.Respond(fmt.Sprint(session, i), Usage(1_000_000, 0, 0, 0))
	}
	return c
}

func TestOnlyWhatHasChangedIsRead(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.save("a.jsonl", responses("a", 2))
	m.save("b.jsonl", responses("b", 2))
	readings := func() (count int) {
		files, opts := m.withStore(m.store, replay.Options{Jobs: 1})
		for i, file := range files {
			files[i] = agents.NewFile(file.Info().Path, 0, func() (io.ReadCloser, error) {
				count++
				return os.Open(file.Info().Path)
			})
			files[i].Info().Stamp = file.Info().Stamp
		}
		Ledger(t, files, opts)
		return count
	}
	Equal(t, "at first", readings(), 2)
	Equal(t, "with nothing changed", readings(), 0)

	before, err := os.Stat(m.path("a.jsonl"))
	m.check(err)
	m.save("a.jsonl", responses("c", 2))
	m.check(os.Chtimes(m.path("a.jsonl"), time.Time{}, before.ModTime()))
	Equal(t, "with the same size and time", readings(), 1)

	m.release = "2"
	Equal(t, "by another release", readings(), 2)
	Equal(t, "records, with that of what a.jsonl once had", len(m.stored("*.record")), 3)
}

func TestASourceThatComesBackShorterLosesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.save("a.jsonl", responses("a", 3))
	whole := m.summary()
	m.save("a.jsonl", responses("a", 1))
	Equal(t, "the bill", m.summary().Bill, whole.Bill)
	Equal(t, "from the store", m.summary().StoreOnly, summary.StoreOnly{Sessions: 1, Requests: 2, Cost: 6})

	m.save("a.jsonl", responses("a", 1).Respond("new", Usage(1_000_000, 0, 0, 0)))
	Equal(t, "requests, once it goes on", m.summary().Requests, 4)
	m.save("a.jsonl", responses("a", 3).Respond("new", Usage(1_000_000, 0, 0, 0)))
	Equal(t, "from the store, once it is restored", m.summary().StoreOnly, summary.StoreOnly{})
	Equal(t, "files left", len(m.stored("*-*")), 1)
}

func TestAMeasureThatNeedsTextSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.save("a.jsonl", responses("a", 3))
	m.save("b.jsonl", responses("b", 1))
	m.summary()
	m.check(os.Remove(m.path("a.jsonl")))
	s := profile.Summarize(m.run(replay.Options{Lossless: true}), profile.Savings{}, nil)
	Equal(t, "requests", s.Requests, 1)
	Equal(t, "left out", s.Omitted, summary.Omitted{RequestsWithoutText: 3, WithoutText: 9})
	Equal(t, "requests afterwards", m.summary().Requests, 4)
}

func TestADamagedRecordIsRebuiltOrCounted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		then              func(*machine)
		requests, skipped int64
	}{
		"its transcript exists":      {func(*machine) {}, 3, 0},
		"its transcript has grown":   {func(m *machine) { m.save("a.jsonl", responses("a", 4)) }, 4, 0},
		"its transcript is gone":     {func(m *machine) { m.check(os.Remove(m.path("a.jsonl"))) }, 0, 1},
		"its transcript was shorter": {func(m *machine) { m.save("a.jsonl", responses("a", 1)); m.summary() }, 1, 1},
	} {
		m := newMachine(t)
		m.save("a.jsonl", responses("a", 3))
		m.summary()
		path := m.stored("*.record")[0]
		c.then(m)
		content, err := os.ReadFile(path)
		m.check(err)
		content[len(content)/2] ^= 1
		m.check(os.WriteFile(path, content, 0o600))
		for range 2 {
			s := m.summary()
			Equal(t, name+": requests", s.Requests, c.requests)
			Equal(t, name+": skipped files", s.Skipped.Files, c.skipped)
			Equal(t, name+": set aside", int64(len(m.stored("*.damaged"))), c.skipped)
			Equal(t, name+": records", int64(len(m.stored("*.record"))), min(c.requests, 1))
		}
	}
}

func TestRunsAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for round := 1; round <= 5; round++ {
		for i := range 10 {
			m.save(fmt.Sprint(i, ".jsonl"), responses(fmt.Sprint("s", i, "-"), round))
		}
		var runs sync.WaitGroup
		for i := range 8 {
			other := *m
			other.release = fmt.Sprint(i % 2) // Each takes the others' records for needless.
			runs.Go(func() {
				s := other.summary()
				Equal(t, "requests", s.Requests, int64(10*round))
				Equal(t, "from the store", s.StoreOnly.Requests, 0)
			})
		}
		runs.Wait()
	}
	m.check(os.RemoveAll(m.own))
	m.check(os.Mkdir(m.own, 0o700))
	Equal(t, "requests without transcripts", m.summary().Requests, 50)
}

func TestForgettingOneOfTwoSessionsInAFile(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	secret := NewClaude("forgotten-id").Say("go").Respond("m", Usage(1, 0, 0, 1), BashCall("a", "forgotten-program")).Result("a", "text")
	both := responses("kept", 2)
	both.Lines = append(secret.Lines, both.Lines...)
	m.save("a.jsonl", both)
	m.summary()
	m.check(os.Remove(m.path("a.jsonl")))
	holds := func(text string) bool {
		content, err := os.ReadFile(m.stored("*.record")[0])
		m.check(err)
		return bytes.Contains(content, []byte(text))
	}
	Equal(t, "kept at first", holds("forgotten-id") && holds("forgotten-program"), true)

	_, opts := m.withStore(m.store, replay.Options{Sessions: []string{"forgotten"}})
	survey, err := replay.SurveyStore(t.Context(), opts)
	m.check(err)
	Equal(t, "requests to be lost", survey.StoreOnly.Requests, 1)
	m.check(survey.Forget())
	Equal(t, "records", len(m.stored("*.record")), 1)
	Equal(t, "still kept", holds("forgotten"), false)
	Equal(t, "requests", m.summary().Requests, 2)
}

func (m *machine) survey(sessions ...string) *replay.Survey {
	_, opts := m.withStore(m.store, replay.Options{Sessions: sessions})
	s, err := replay.SurveyStore(m.Context(), opts)
	m.check(err)
	return s
}

func TestASurveyCountsSessionsAsAReportDoes(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	parent := responses("parent", 2)
	m.save("parent.jsonl", parent)
	m.save("fork.jsonl", parent.Fork("fork").Respond("own", Usage(1, 0, 0, 1)))
	m.save("parent2.jsonl", parent.Fork("parent2"))
	m.save("parent.jsonl", parent.Respond("later", Usage(1, 0, 0, 1)))
	Equal(t, "the report's sessions", m.summary().Sessions, 2)
	Equal(t, "the store's", m.survey().Sessions, 2)
	Equal(t, "one with only copies can be chosen", m.survey("parent2").Sessions, 1)
	Equal(t, "the start of two ids", m.survey("fork", "par").Ambiguous, "par")
	Equal(t, "whole ids", m.survey("fork", "parent").Ambiguous, "")

	m.check(os.Remove(m.path("parent.jsonl")))
	Equal(t, "a parent that comes back with its fork", m.survey("parent").WithTranscript, 0)
	Equal(t, "all that come back", m.survey().WithTranscript, 1)
}
