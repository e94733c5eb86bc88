package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// The names of some runs in timings.
const (
	defaultRun, billOnlyRun = "default", "bill_only"
	// earlierRun is the default report of the first release, if that was given.
	earlierRun        = "earlier"
	oneCore, twoCores = "one_core", "two_cores"
	// twinsRun is one of two runs at once on a core each: the most that two cores can give.
	twinsRun = "twins"
	// oneFileRun is on the file of the median size.
	oneFileRun = "one_file"
	// ccusagePrefix is followed by an agent's name, since ccusage has a run for each.
	ccusagePrefix = "ccusage_"
)

// ourRuns are the calls that are timed beside ccusage.
var ourRuns = []struct {
	key, title string
	args       []string
}{
	{billOnlyRun, "`--bill-only`", []string{"--bill-only"}},
	{"daily", "`daily`", []string{"daily"}},
	{"top", "`top`", []string{"top"}},
	{defaultRun, "The default report", nil},
	{"plan", "`plan`", []string{"plan"}},
	{"summary", "`--summary-json`", []string{"--summary-json", "-"}},
}

// agentFolders says where each agent keeps transcripts inside its home.
var agentFolders = map[string]string{"claude": "projects", "codex": "sessions"}

// timeSpeed is the comparison with ccusage. Its first set is the whole corpus.
func (j *job) timeSpeed(ctx context.Context, w workspace, t *timings) error {
	ask := exec.CommandContext(ctx, j.ccusage, "--version")
	ask.Env = []string{"HOME=" + w.path()}
	version, err := ask.Output()
	if err != nil {
		return fmt.Errorf("running ccusage: %w", err)
	}
	t.Ccusage = strings.TrimSpace(string(version))
	corpus := w.path("corpus")
	if err := unpackHomes(j.transcripts, corpus); err != nil {
		return err
	}
	files, _ := agents.Discover([]string{corpus}, nil) // It is no glob.
	slices.SortFunc(files, func(a, b sessions.Source) int { return cmp.Compare(a.Info().Size, b.Info().Size) })
	twins := w.ours(twinsRun, 1, corpus)
	twins.twice = true
	onlyOnCorpus := []timedCommand{
		w.ours(oneCore, 1, corpus), w.ours(twoCores, 2, corpus), twins, w.ours(oneFileRun, 0, files[len(files)/2].Info().Path),
	}
	compare := func(name, folder string, homes []string, more ...timedCommand) error {
		bytes, commands := j.sideBySide(w, folder, homes)
		return t.add(ctx, timedSet{Name: name, Bytes: bytes}, append(commands, more...)...)
	}
	both := []string{"claude", "codex"}
	err = cmp.Or(
		compare("Corpus", corpus, both, onlyOnCorpus...),
		compare("Its Claude Code", corpus, []string{"claude"}),
		compare("Its Codex", corpus, []string{"codex"}),
	)
	if err == nil && j.unseen != "" {
		err = cmp.Or(unpackHomes(j.unseen, w.path("unseen")), compare("Unseen", w.path("unseen"), both))
	}
	if err == nil {
		t.Throughput, err = j.throughput(ctx)
	}
	return err
}

// sideBySide returns the size of some agents' homes in a folder, and the commands to compare on them.
func (j *job) sideBySide(w workspace, folder string, homes []string) (bytes int64, all []timedCommand) {
	env := []string{"HOME=" + w.path(), "CLAUDE_CONFIG_DIR=" + filepath.Join(folder, "claude"), "CODEX_HOME=" + filepath.Join(folder, "codex")}
	var paths []string
	for _, agent := range homes {
		home := filepath.Join(folder, agent)
		paths = append(paths, home)
		bytes += size(home)
		all = append(all, timedCommand{name: ccusagePrefix + agent, env: env, args: []string{j.ccusage, agent, "daily", "--json", "--offline"}})
	}
	if j.earlier != "" {
		earlier := w.ours(earlierRun, 0, paths...)
		earlier.args[0] = j.earlier
		all = append(all, earlier)
	}
	for _, run := range ourRuns {
		all = append(all, w.ours(run.key, 0, slices.Concat(run.args, paths)...))
	}
	return bytes, all
}

// unpackHomes makes a home for each agent, where ccusage looks for transcripts.
func unpackHomes(from, to string) (err error) {
	for agent, inside := range agentFolders {
		err = errors.Join(err, unpack(filepath.Join(from, agent), filepath.Join(to, agent, inside)))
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

// gain says how many times as fast two cores are as one, in the runs whose names have a prefix.
func (s timedSet) gain(prefix string) string {
	return fmt.Sprintf("%.2f", s.Runs[prefix+oneCore].Wall/s.Runs[prefix+twoCores].Wall)
}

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
	return fmt.Sprintf("On %.0f MB of real sessions the default report takes %.1f times the CPU time "+
		"that ccusage needs\nto add up usage, and `--bill-only` %.1f times.\n",
		float64(corpus.Bytes)/1e6, corpus.Runs[defaultRun].CPU/theirs, corpus.Runs[billOnlyRun].CPU/theirs)
}

func (t timings) comparisonTable() string {
	corpus := t.Sets[0]
	wallAndMemory := func(c cost) []string {
		return []string{fmt.Sprintf("%.2f s", c.Wall), fmt.Sprintf("%.0f MB", c.Memory)}
	}
	headings, theirs := []string{"CPU time"}, []string{"ccusage"}
	for _, set := range t.Sets {
		headings = append(headings, fmt.Sprintf("%s, %.0f MB", set.Name, float64(set.Bytes)/1e6))
		theirs = append(theirs, fmt.Sprintf("%.2f s", set.ccusage().CPU))
	}
	table := newTable(append(headings, "Corpus: wall time", "Peak memory")...)
	table.add(append(theirs, wallAndMemory(corpus.ccusage())...)...)
	addRow := func(title, run string) {
		cells := []string{title}
		for _, set := range t.Sets {
			cells = append(cells, fmt.Sprintf("%.2f×", set.Runs[run].CPU/set.ccusage().CPU))
		}
		table.add(append(cells, wallAndMemory(corpus.Runs[run])...)...)
	}
	for _, run := range ourRuns {
		addRow(run.title, run.key)
	}
	if t.has(earlierRun) {
		addRow("The first release", earlierRun)
	}
	mostGain := 2 * corpus.Runs[oneCore].Wall / corpus.Runs[twinsRun].Wall
	return fmt.Sprintf(`%s; %s; %s.

%s
- Two cores are %s times as fast as one, of a possible %.2f.
- The file of median size takes %.0f ms.
- One core counts tokens at %.0f MB/s (tiktoken-go: %.1f), and compresses %.0f MB/s (%.0f without file views).
`, t.Machine, t.Ccusage, t.describeRounds(), table, corpus.gain(""), mostGain, 1000*corpus.Runs[oneFileRun].Wall,
		t.Throughput["Count/own"], t.Throughput["Count/tiktoken-go"], t.Throughput["Router/all"], t.Throughput["Router/no-views"])
}
