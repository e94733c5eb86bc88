package bench

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"session-replay/replay/compressor"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
)

const (
	maxOutput = 16 << 20
	// Unless the user gives a timeout, each command has commandTime and the whole run has runTime.
	commandTime = 5 * time.Second
	runTime     = 24 * time.Second
	// A built-in command that takes less than quickTime is run quickRuns times, and timed by
	// its median. A user's command is run once, since it may change something.
	quickTime = 250 * time.Millisecond
	quickRuns = 3
)

// Live is raw output beside routed output, for commands that were really run.
// It holds their text as typed, and none of what they printed.
type Live struct {
	Cases []Outcome `json:"cases"`
	// Verbs has a total for each program. It and Total leave out the commands that
	// were skipped or timed out.
	Verbs []Outcome `json:"verbs"`
	Total Outcome   `json:"total"`
}

// Outcome is what one command gave, or several together.
type Outcome struct {
	Name    string `json:"name"`
	Command string `json:"command,omitzero"`
	// Skipped says why it has no figures.
	Skipped string `json:"skipped,omitzero"`
	Exit    int    `json:"exit,omitzero"`
	// Capped is set if it was stopped at 16 MiB of output.
	Capped bool `json:"capped,omitzero"`

	Tokens       int `json:"tokens"`
	RoutedTokens int `json:"routed_tokens"`
	// RoutedTime is Time and that of the compress call.
	Time       Millis `json:"ms"`
	RoutedTime Millis `json:"routed_ms"`

	Alternative *Outcome `json:"alternative,omitzero"`
}

func (o *Outcome) add(p Outcome) {
	o.Tokens += p.Tokens
	o.RoutedTokens += p.RoutedTokens
	o.Time += p.Time
	o.RoutedTime += p.RoutedTime
}

// LiveOptions adjust RunLive.
type LiveOptions struct {
	// Timeout limits each command. If it is zero, each has five seconds and the
	// whole run less than thirty.
	Timeout  time.Duration
	Lossless bool
}

// RunLive runs cases in a folder, with no shell. The only error is the context's.
func RunLive(ctx context.Context, folder string, cases []Case, opts LiveOptions) (Live, error) {
	r := runner{folder: folder, timeout: cmp.Or(opts.Timeout, commandTime)}
	r.router = router.Router{Lossless: opts.Lossless, Count: tokens.NewCL100K().Count}
	if opts.Timeout == 0 {
		r.deadline = time.Now().Add(runTime)
	}
	live := Live{Total: Outcome{Name: "total"}}
	for i, c := range cases {
		r.casesLeft = len(cases) - 1 - i
		o := Outcome{Skipped: c.missing}
		if c.missing == "" {
			o = r.run(ctx, c.Command, c.readOnly)
		}
		if len(c.Alternative) > 0 {
			o.Alternative = new(r.run(ctx, c.Alternative, c.readOnly))
			o.Alternative.Name = verb(c.Alternative)
		}
		o.Name = c.Name
		live.Cases = append(live.Cases, o)
		if o.Skipped != "" {
			continue
		}
		n := slices.IndexFunc(live.Verbs, func(v Outcome) bool { return v.Name == verb(c.Command) })
		if n < 0 {
			n = len(live.Verbs)
			live.Verbs = append(live.Verbs, Outcome{Name: verb(c.Command)})
		}
		live.Verbs[n].add(o)
		live.Total.add(o)
	}
	return live, ctx.Err()
}

// verb is the name of a command's program.
func verb(command []string) string { return filepath.Base(command[0]) }

// runner runs the commands of one live run, within its time.
type runner struct {
	folder  string
	timeout time.Duration
	// deadline is zero if there is none. casesLeft counts the cases still to come.
	deadline  time.Time
	casesLeft int
	router    router.Router
}

// limit returns the next command's timeout. It keeps back some time for each later case.
func (r *runner) limit() time.Duration {
	if r.deadline.IsZero() {
		return r.timeout
	}
	rest := time.Until(r.deadline)
	return min(r.timeout, max(rest-time.Duration(r.casesLeft)*2*quickTime, rest/time.Duration(r.casesLeft+1)))
}

func (r *runner) run(ctx context.Context, command []string, readOnly bool) Outcome {
	o := Outcome{Command: shellquote.Join(command...)}
	first, skipped := r.runOnce(ctx, command)
	o.Skipped = skipped
	if skipped != "" {
		return o
	}
	took := first.Took
	if readOnly && took < quickTime {
		times := []time.Duration{took}
		for range quickRuns - 1 {
			if again, skipped := r.runOnce(ctx, command); skipped == "" {
				times = append(times, again.Took)
			}
		}
		took = latencyOf(times).P50.duration()
	}
	start := time.Now()
	routed := r.router.Compress(router.For("Bash", o.Command), first.Text)
	o.Time = millis(took)
	o.RoutedTime = millis(took + time.Since(start))
	o.Tokens, o.RoutedTokens = routed.Tokens()
	if first.Capped {
		o.Capped = true
	} else {
		o.Exit = first.Exit
	}
	return o
}

// runOnce returns a command's output, or why there is none to count.
func (r *runner) runOnce(ctx context.Context, command []string) (out compressor.Output, skipped string) {
	limit := r.limit()
	if limit <= 0 {
		return out, "the run is out of time"
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := compressor.Command(ctx, command[0], command[1:]...)
	cmd.Dir = r.folder
	// Otherwise git status writes to the index, and a partial clone fetches.
	cmd.Env = append(cmd.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	out, err := compressor.Run(cmd, maxOutput, true)
	switch {
	case ctx.Err() != nil:
		return out, "timed out after " + limit.Round(time.Millisecond).String()
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		if command[0] == "cd" || strings.ContainsAny(command[0], "=|&;<>") {
			return out, "it takes a shell, and none is run"
		}
		return out, verb(command) + " is not installed"
	case err != nil:
		return out, verb(command) + " could not be started"
	}
	return out, ""
}
