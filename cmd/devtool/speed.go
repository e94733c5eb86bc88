package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/report"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// The names of the runs in timings.
const (
	// firstRun, grownRun and warmRun are the default report: with an empty store, after one
	// transcript has grown, and with nothing changed.
	firstRun, grownRun, warmRun = "first", "grown", "warm"
	dailyRun, noStoreRun        = "daily", "no_store"
	billOnlyRun                 = "bill_only"
	// ccusagePrefix is followed by an agent's name, since ccusage has a run for each.
	ccusagePrefix = "ccusage_"
)

// ourRuns are the calls that are timed beside ccusage. Each finds the store as the one before has left it.
var ourRuns = []struct {
	key, title string
	args       []string
}{
	{firstRun, "The first report, which fills the store", nil},
	{grownRun, "The report after one session has grown", nil},
	{warmRun, "The report with nothing changed", nil},
	{dailyRun, "`daily` with nothing changed", []string{"daily"}},
	{"top", "`top` with nothing changed", []string{"top"}},
	{"plan", "`plan` with nothing changed", []string{"plan"}},
	{noStoreRun, "`--no-store`", []string{"--no-store"}},
	{billOnlyRun, "`--no-store --bill-only`", []string{"--no-store", "--bill-only"}},
}

// agentHome is an agent's name, the variable that names its home, and where its transcripts are in that.
type agentHome struct{ name, variable, transcripts string }

var (
	claudeHome = agentHome{"claude", "CLAUDE_CONFIG_DIR", "projects"}
	codexHome  = agentHome{"codex", "CODEX_HOME", "sessions"}
)

// timeSpeed is the comparison with ccusage. Its first set is the whole corpus.
func (j *job) timeSpeed(ctx context.Context, w workspace, t *timings) error {
	var err error
	if t.Ccusage, err = j.ccusageVersion(ctx, w); err != nil {
		return err
	}
	corpus := w.path("corpus")
	if err := unpackHomes(j.transcripts, corpus); err != nil {
		return err
	}
	compare := func(name, folder string, homes ...agentHome) error {
		total, commands, err := j.sideBySide(w, folder, homes)
		if err != nil {
			return err
		}
		return t.add(ctx, w, timedSet{Name: name, Bytes: total}, commands...)
	}
	err = cmp.Or(
		compare("Corpus", corpus, claudeHome, codexHome),
		compare("Its Claude Code", corpus, claudeHome),
		compare("Its Codex", corpus, codexHome),
	)
	if err == nil && j.unseen != "" {
		err = cmp.Or(unpackHomes(j.unseen, w.path("unseen")), compare("Unseen", w.path("unseen"), claudeHome, codexHome))
	}
	if err == nil {
		t.Throughput, err = j.throughput(ctx)
	}
	return err
}

func (j *job) ccusageVersion(ctx context.Context, w workspace) (string, error) {
	version, err := timedCommand{env: w.environment(""), args: []string{j.ccusage, "--version"}}.command(ctx).Output()
	if err != nil {
		return "", fmt.Errorf("running ccusage: %w", err)
	}
	return strings.TrimSpace(string(version)), nil
}

// sideBySide returns the size of some agents' homes in a folder, and the commands to compare on them.
func (j *job) sideBySide(w workspace, folder string, homes []agentHome) (total int64, all []timedCommand, err error) {
	env := w.environment(folder, homes...)
	var paths []string
	for _, home := range homes {
		path := filepath.Join(folder, home.name)
		paths = append(paths, path)
		total += size(path)
		all = append(all, timedCommand{name: ccusagePrefix + home.name, env: env, args: []string{j.ccusage, home.name, "daily", "--json", "--offline"}})
	}
	shorten, grow, err := growingTranscript(paths)
	prepare := map[string]func() error{
		firstRun: func() error { return errors.Join(w.emptyStore(), shorten()) },
		grownRun: grow,
	}
	for _, run := range ourRuns {
		c := w.ours(run.key, env, run.args...)
		c.prepare = prepare[run.key]
		all = append(all, c)
	}
	return total, all, err
}

// growingTranscript picks the transcript of median size in some folders. It returns a function
// that takes off the last tenth of its lines, and one that puts them back.
func growingTranscript(folders []string) (shorten, grow func() error, err error) {
	files, _ := agents.Discover(folders, nil) // They are no globs.
	slices.SortStableFunc(files, func(a, b sessions.Source) int { return cmp.Compare(a.Info().Size, b.Info().Size) })
	if len(files) == 0 {
		return nil, nil, fmt.Errorf("there is no transcript in %q", folders)
	}
	path := files[len(files)/2].Info().Path
	whole, err := os.ReadFile(path)
	lines := slices.Collect(bytes.Lines(whole))
	start := bytes.Join(lines[:len(lines)*9/10], nil)
	shorten = func() error { return os.WriteFile(path, start, 0o644) }
	grow = func() error { return os.WriteFile(path, whole, 0o644) }
	return shorten, grow, err
}

// unpackHomes makes a home for each agent.
func unpackHomes(from, to string) (err error) {
	for _, home := range []agentHome{claudeHome, codexHome} {
		err = errors.Join(err, unpack(filepath.Join(from, home.name), filepath.Join(to, home.name, home.transcripts)))
	}
	return err
}

// throughput returns the median of three runs of the benchmarks that report MB/s.
func (j *job) throughput(ctx context.Context) (map[string]float64, error) {
	shared, _ := filepath.Abs(filepath.Join(j.transcripts, ".."))
	line := regexp.MustCompile(`Benchmark(\S+).*\s([\d.]+) MB/s`)
	all := map[string][]float64{}
	for range 3 {
		out, err := j.tool(ctx, []string{"SESSION_REPLAY_SHARED=" + shared}, "go", "test", "./replay", "-run=^$", "-bench=Count|Router", "-cpu=1", "-benchtime=1s")
		if err != nil {
			return nil, err
		}
		for _, match := range line.FindAllStringSubmatch(out, -1) {
			figure, _ := strconv.ParseFloat(match[2], 64)
			all[match[1]] = append(all[match[1]], figure)
		}
	}
	medians := map[string]float64{}
	for name, figures := range all {
		medians[name] = median(figures)
	}
	return medians, nil
}

// ccusage returns the sum of ccusage's runs, one after the other.
func (s timedSet) ccusage() (sum cost) {
	for _, name := range slices.Sorted(maps.Keys(s.Runs)) {
		if run := s.Runs[name]; strings.HasPrefix(name, ccusagePrefix) {
			sum = cost{CPU: sum.CPU + run.CPU, Wall: sum.Wall + run.Wall, Memory: max(sum.Memory, run.Memory)}
		}
	}
	return sum
}

// storeShare returns the store's size as a share of the transcripts'.
func (s timedSet) storeShare() string { return report.Share(s.StoreBytes, s.Bytes) }

// isComparison reports whether each set has every run that the comparison's table needs.
func (t timings) isComparison() bool {
	for _, run := range ourRuns {
		if !t.has(run.key) {
			return false
		}
	}
	return !slices.ContainsFunc(t.Sets, func(set timedSet) bool { return set.ccusage().CPU == 0 })
}

func (t timings) headline() string {
	corpus := t.Sets[0]
	theirs := corpus.ccusage().CPU
	return fmt.Sprintf("On %.0f MB of real sessions, the first report takes %.1f times the CPU time that ccusage needs to\n"+
		"add up usage. With the store filled, the report takes %.2f times as much, and `daily` %.2f times.\n",
		float64(corpus.Bytes)/1e6, corpus.Runs[firstRun].CPU/theirs, corpus.Runs[warmRun].CPU/theirs, corpus.Runs[dailyRun].CPU/theirs)
}

func (t timings) comparisonTable() string {
	corpus := t.Sets[0]
	memory := func(c cost) string { return fmt.Sprintf("%.0f MB", c.Memory) }
	headings, theirs, stored := []string{"CPU time"}, []string{"ccusage"}, []string{"Size of the store"}
	for _, set := range t.Sets {
		headings = append(headings, fmt.Sprintf("%s, %.0f MB", set.Name, float64(set.Bytes)/1e6))
		theirs = append(theirs, fmt.Sprintf("%.2f s", set.ccusage().CPU))
		stored = append(stored, set.storeShare())
	}
	table := newTable(append(headings, "Peak memory on the corpus")...)
	table.add(append(theirs, memory(corpus.ccusage()))...)
	for _, run := range ourRuns {
		cells := []string{run.title}
		for _, set := range t.Sets {
			cells = append(cells, fmt.Sprintf("%.2f×", set.Runs[run.key].CPU/set.ccusage().CPU))
		}
		table.add(append(cells, memory(corpus.Runs[run.key]))...)
	}
	table.add(append(stored, "")...)
	return fmt.Sprintf(`%s; %s; %s.

%s
One core counts tokens at %.0f MB/s (tiktoken-go: %.1f), and compresses %.0f MB/s (%.0f without file views).
`, t.Machine, t.Ccusage, t.describeRounds(), table,
		t.Throughput["Count/own"], t.Throughput["Count/tiktoken-go"], t.Throughput["Router/all"], t.Throughput["Router/no-views"])
}
