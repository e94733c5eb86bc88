package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// speed is the comparison with ccusage.
type speed struct {
	conditions
	Ccusage string `json:"ccusage"`
	// Sets starts with the whole corpus.
	Sets []*comparison `json:"sets"`
	// OneFile is the file of the median size, and Cores the whole corpus.
	OneFile cost  `json:"one_file"`
	Cores   cores `json:"cores"`
	// Twins is one of two runs at once on a core each: the most that two cores can give.
	Twins cost `json:"twins"`
	// Throughput is in MB/s on one core, by the name of the benchmark.
	Throughput map[string]float64 `json:"mb_per_s"`
}

// comparison is what ccusage and this program take on the same transcripts.
type comparison struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	// Ccusage has a run for each agent.
	Ccusage map[string]*cost `json:"ccusage"`
	// Earlier is the default report of an earlier release, if one was given.
	Earlier *cost `json:"earlier,omitzero"`
	// Ours has each of ourRuns, by its key.
	Ours map[string]*cost `json:"ours"`
}

// The runs that others are compared with.
const defaultRun, billOnlyRun = "default", "bill_only"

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

type cores struct {
	One cost `json:"one"`
	Two cost `json:"two"`
}

func (j *job) measureSpeed(ctx context.Context, t workspace) (err error) {
	s := speed{conditions: j.conditions(11)}
	if err := j.compare(ctx, t, &s); err != nil {
		return err
	}
	s.Throughput, err = j.throughput(ctx)
	if err != nil {
		return err
	}
	return save(j, speedFile, s)
}

func (j *job) compare(ctx context.Context, t workspace, s *speed) error {
	ask := exec.CommandContext(ctx, j.ccusage, "--version")
	ask.Env = []string{"HOME=" + t.path()}
	version, err := ask.Output()
	if err != nil {
		return fmt.Errorf("running ccusage: %w", err)
	}
	s.Ccusage = strings.TrimSpace(string(version))
	all := t.onCores(&s.Cores, t.path("corpus"))
	all = append(all, timedCommand{into: &s.Twins, env: all[0].env, args: all[0].args, twice: true})
	add := func(name, folder string, agents ...string) {
		set := &comparison{Name: name}
		s.Sets = append(s.Sets, set)
		all = append(all, j.sideBySide(t, set, folder, agents)...)
	}
	if err := unpackHomes(j.transcripts, t.path("corpus")); err != nil {
		return err
	}
	add("Corpus", "corpus", "claude", "codex")
	add("Its Claude Code", "corpus", "claude")
	add("Its Codex", "corpus", "codex")
	if j.unseen != "" {
		if err := unpackHomes(j.unseen, t.path("unseen")); err != nil {
			return err
		}
		add("Unseen", "unseen", "claude", "codex")
	}
	files, _ := agents.Discover([]string{t.path("corpus")}, nil) // It is no glob.
	slices.SortFunc(files, func(a, b sessions.Source) int { return int(a.Info().Size - b.Info().Size) })
	return timeInTurn(ctx, s.Rounds, append(all, t.ours(&s.OneFile, 0, files[len(files)/2].Info().Path))...)
}

// sideBySide returns the commands that fill in a comparison, on some agents' homes in a folder.
func (j *job) sideBySide(t workspace, set *comparison, folder string, agents []string) []timedCommand {
	set.Ccusage = map[string]*cost{}
	set.Ours = map[string]*cost{}
	env := []string{"HOME=" + t.path(), "CLAUDE_CONFIG_DIR=" + t.path(folder, "claude"), "CODEX_HOME=" + t.path(folder, "codex")}
	var all []timedCommand
	var paths []string
	for _, agent := range agents {
		paths = append(paths, t.path(folder, agent))
		set.Bytes += size(t.path(folder, agent))
		set.Ccusage[agent] = new(cost)
		all = append(all, timedCommand{into: set.Ccusage[agent], env: env, args: []string{j.ccusage, agent, "daily", "--json", "--offline"}})
	}
	if j.earlier != "" {
		set.Earlier = new(cost)
		earlier := t.ours(set.Earlier, 0, paths...)
		earlier.args[0] = j.earlier
		all = append(all, earlier)
	}
	for _, run := range ourRuns {
		set.Ours[run.key] = new(cost)
		all = append(all, t.ours(set.Ours[run.key], 0, slices.Concat(run.args, paths)...))
	}
	return all
}

// unpackHomes makes a home for each agent, where ccusage looks for transcripts.
func unpackHomes(from, to string) (err error) {
	for agent, inside := range agentFolders {
		err = errors.Join(err, unpack(filepath.Join(from, agent), filepath.Join(to, agent, inside)))
	}
	return err
}

func unpack(from, to string) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decoder.Close()
	files, err := agents.Discover([]string{from}, nil)
	for _, f := range files {
		name, isPacked := strings.CutSuffix(strings.TrimPrefix(f.Info().Path, from), ".zst")
		err = errors.Join(err, create(filepath.Join(to, name), func(out *os.File) error {
			in, err := os.Open(f.Info().Path)
			if err != nil {
				return err
			}
			text := io.Reader(in)
			if isPacked {
				text = decoder
				err = decoder.Reset(in)
			}
			_, copyErr := io.Copy(out, text)
			return errors.Join(err, copyErr, in.Close())
		}))
	}
	return err
}

func size(folder string) (bytes int64) {
	_ = filepath.Walk(folder, func(_ string, info os.FileInfo, err error) error { // it has just been written
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return err
	})
	return bytes
}

func (j *job) goTool(ctx context.Context, args ...string) (string, error) {
	shared, _ := filepath.Abs(filepath.Join(j.transcripts, ".."))
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = j.root
	cmd.Env = append(os.Environ(), "SESSION_REPLAY_SHARED="+shared)
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("go %s: %w\n%s", args[0], err, out)
	}
	return string(out), err
}

func (j *job) throughput(ctx context.Context) (map[string]float64, error) {
	line := regexp.MustCompile(`Benchmark(\S+).*\s([\d.]+) MB/s`)
	all := map[string][]float64{}
	for range 3 {
		out, err := j.goTool(ctx, "test", "./replay", "-run=^$", "-bench=Count|Router", "-cpu=1", "-benchtime=1s")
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
