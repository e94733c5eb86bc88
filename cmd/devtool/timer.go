package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"time"
)

// timings is the content of a file of timings: some commands, on each of some sets of transcripts.
type timings struct {
	Machine string     `json:"machine"`
	Rounds  uint       `json:"rounds"`
	Sets    []timedSet `json:"sets"`
	// Ccusage is the version that was compared with. Throughput is in MB/s on one core, by the
	// name of the benchmark. Only speedFile has both.
	Ccusage    string             `json:"ccusage,omitzero"`
	Throughput map[string]float64 `json:"mb_per_s,omitzero"`
	// Start is the cost of the program's start, by the name of the run. Only agentsFile has it.
	Start map[string]cost `json:"start,omitzero"`
}

// timedSet is the median cost of each command, by its name, on one set of transcripts.
type timedSet struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes,omitzero"`
	// StoreBytes is the size of the store that the runs have left.
	StoreBytes int64           `json:"store_bytes,omitzero"`
	Runs       map[string]cost `json:"runs"`
	// Copies is how many times the set has each session. Only agentsFile has it, and Tokens.
	Copies int         `json:"copies,omitzero"`
	Tokens tokenTotals `json:"tokens,omitzero"`
}

// cost is what a command took, in seconds and megabytes.
type cost struct {
	CPU    float64 `json:"cpu_s"`
	Wall   float64 `json:"wall_s"`
	Memory float64 `json:"peak_mb"`
}

// has reports whether there is a set, and each has all of some runs.
func (t timings) has(runs ...string) bool {
	for _, set := range t.Sets {
		if slices.ContainsFunc(runs, func(run string) bool { return set.Runs[run].Wall == 0 }) {
			return false
		}
	}
	return len(t.Sets) > 0
}

func (t timings) describeRounds() string {
	if t.Rounds == 1 {
		return "one run"
	}
	return fmt.Sprintf("medians of %d runs", t.Rounds)
}

// workspace is a temporary folder with the program in it, which is also the home of all that runs.
type workspace string

func (w workspace) path(names ...string) string {
	return filepath.Join(append([]string{string(w)}, names...)...)
}

// environment makes the homes of some agents in a folder the only ones that a program finds.
func (w workspace) environment(folder string, homes ...agentHome) []string {
	env := []string{"HOME=" + w.path(), "SESSION_REPLAY_STORE=" + w.path("store")}
	for _, home := range homes {
		env = append(env, home.variable+"="+filepath.Join(folder, home.name))
	}
	return env
}

// ours returns a call of the program.
func (w workspace) ours(name string, env []string, args ...string) timedCommand {
	return timedCommand{name: name, env: env, args: slices.Concat([]string{w.path("session-replay")}, args, []string{"--quiet"})}
}

func (w workspace) emptyStore() error { return os.RemoveAll(w.path("store")) }

// timed returns a subcommand that builds the program in a new workspace, has measure fill in
// the timings there, saves them in a file and redraws the docs.
func timed(file string, usualRounds uint, measure func(*job, context.Context, workspace, *timings) error) func(*job, context.Context) error {
	return func(j *job, ctx context.Context) (err error) {
		folder, err := os.MkdirTemp("", "devtool")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
		if _, err := j.tool(ctx, nil, "go", "build", "-o", folder, "./cmd/session-replay"); err != nil {
			return err
		}
		t := timings{Machine: machine(), Rounds: cmp.Or(j.rounds, usualRounds)}
		if err := measure(j, ctx, workspace(folder), &t); err != nil {
			return err
		}
		if err := save(j, file, t); err != nil {
			return err
		}
		return j.redraw(ctx)
	}
}

// timedCommand has no environment but its own, so it cannot find this machine's sessions.
type timedCommand struct {
	name      string
	env, args []string
	// prepare, if set, comes before each run, and is not timed.
	prepare func() error
}

func (c timedCommand) command(ctx context.Context) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Env = append([]string{}, c.env...) // Nil would hand on our own.
	return cmd
}

func (c timedCommand) run(ctx context.Context) (cost, error) {
	if c.prepare != nil {
		if err := c.prepare(); err != nil {
			return cost{}, err
		}
	}
	cmd := c.command(ctx)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return cost{}, fmt.Errorf("%q: %w", c.args, err)
	}
	state := cmd.ProcessState
	took := cost{CPU: (state.UserTime() + state.SystemTime()).Seconds(), Wall: time.Since(start).Seconds()}
	if runtime.GOOS == "linux" {
		// Reflection lets this compile on systems that lack the field.
		peak := reflect.ValueOf(state.SysUsage()).Elem().FieldByName("Maxrss")
		took.Memory = float64(peak.Int()) * 1024 / 1e6
	}
	return took, nil
}

// add times some commands on one set. They run in turn, several times over, so that a machine
// whose speed drifts treats them alike.
func (t *timings) add(ctx context.Context, w workspace, set timedSet, commands ...timedCommand) error {
	// Linux starts a child's peak memory at its parent's, so that is brought down first.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems report no peak
	costs := map[string][]cost{}
	for range t.Rounds {
		for _, c := range commands {
			took, err := c.run(ctx)
			if err != nil {
				return err
			}
			costs[c.name] = append(costs[c.name], took)
		}
	}
	set.StoreBytes = size(w.path("store"))
	set.Runs = map[string]cost{}
	for name, rounds := range costs {
		var cpu, wall, memory []float64
		for _, took := range rounds {
			cpu = append(cpu, took.CPU)
			wall = append(wall, took.Wall)
			memory = append(memory, took.Memory)
		}
		set.Runs[name] = cost{CPU: median(cpu), Wall: median(wall), Memory: median(memory)}
	}
	t.Sets = append(t.Sets, set)
	return nil
}

func median(figures []float64) float64 {
	slices.Sort(figures)
	return math.Round(figures[len(figures)/2]*1e4) / 1e4
}
