// Command devtool is for maintainers, and no part of the product. It builds the files of a
// release. It also keeps the results under docs/results, and the tables and charts that are made
// from them, so that no published figure can disagree with a measurement. Run it at the top of
// the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// command is one subcommand, with the names of the flags that it has to be given and may be given.
type command struct {
	name, purpose string
	needs, takes  []string
	run           func(*job, context.Context) error
}

var commands = []command{
	{
		name: "measure", purpose: "measure compression, and redraw the docs",
		takes: []string{"transcripts", "unseen", "compressor", "timeout"}, run: (*job).measure,
	},
	{
		name: "check", purpose: "write nothing, and exit 1 if a gate fails",
		takes: []string{"transcripts", "unseen"}, run: (*job).checkGates,
	},
	{name: "render", purpose: "redraw the docs from the committed results", run: (*job).redraw},
	{name: "trend", purpose: "print the history of the results", run: (*job).printTrend},
	{
		name: "speed", purpose: "time the reports beside ccusage",
		needs: []string{"transcripts", "ccusage"}, takes: []string{"unseen", "rounds"}, run: timed(speedFile, 11, (*job).timeSpeed),
	},
	{
		name: "agents", purpose: "time each agent's sessions beside ccusage",
		needs: []string{"transcripts", "others", "ccusage"}, takes: []string{"rounds"}, run: timed(agentsFile, 3, (*job).timeAgents),
	},
	{
		name: "scale", purpose: "time up to 10 GB of generated sessions",
		takes: []string{"rounds"}, run: timed(scaleFile, 1, (*job).timeScale),
	},
	{
		name: "generate", purpose: "write generated sessions",
		needs: []string{"to"}, takes: []string{"sessions", "requests", "seed"},
		run: func(j *job, ctx context.Context) error { return generate(ctx, j.to, j.seed, j.sessions, j.requests) },
	},
	{
		name: "release", purpose: "build the archives, the npm packages and their checksums",
		takes: []string{"out", "targets", "version", "npm-name"}, run: (*job).release,
	},
}

// job is one call, on the repository at root. Its other fields are those of the flags.
type job struct {
	root   string
	stdout io.Writer

	transcripts, unseen string
	compressors         []string
	timeout             time.Duration
	ccusage, others     string
	rounds              uint
	to, out             string
	sessions, requests  int
	seed                uint64
	targets             []string
	version, npmName    string
}

// allFlags defines the flags of every command.
func (j *job) allFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.StringVar(&j.transcripts, "transcripts", "", "the public transcripts are in `DIR`")
	flags.StringVar(&j.unseen, "unseen", "", "the transcripts that no rule was written for are in `DIR`")
	flags.StringVar(&j.others, "others", "", "the other agents' sessions are in `DIR`")
	flags.StringArrayVar(&j.compressors, "compressor", nil, "also measure `NAME=COMMAND`; repeatable")
	flags.DurationVar(&j.timeout, "timeout", 30*time.Second, "`TIME` that a compressor has for each answer")
	flags.StringVar(&j.ccusage, "ccusage", "", "ccusage is at `PATH`")
	flags.UintVar(&j.rounds, "rounds", 0, "take medians of `N` runs")
	flags.StringVar(&j.to, "to", "", "write the sessions to `DIR`")
	flags.IntVar(&j.sessions, "sessions", 900, "generate `N` sessions")
	flags.IntVar(&j.requests, "requests", 100, "generate `N` requests in each, of about 11 kB")
	flags.Uint64Var(&j.seed, "seed", 1, "generate from the seed `N`")
	flags.StringVar(&j.out, "out", "dist", "write the release to `DIR`")
	flags.StringVar(&j.version, "version", "0.0.0-dev", "the `VERSION` of the program and of every package")
	flags.StringVar(&j.npmName, "npm-name", localName, "the npm `NAME` that the project owns; the default cannot be published")
	systems := strings.Fields("linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64")
	flags.StringSliceVar(&j.targets, "targets", systems, "build for these `SYSTEMS`")
	return flags
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := run(ctx, ".", os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

// run returns 1 for a gate that fails or a file that cannot be used, and 2 for a wrong call.
func run(ctx context.Context, root string, args []string, stdout, stderr io.Writer) int {
	j := &job{root: root, stdout: stdout}
	status := 2
	c, err := j.parse(args)
	if err == nil {
		status = 1
		err = c.run(j, ctx)
	}
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	_, _ = fmt.Fprintln(stderr, "devtool: "+strings.ReplaceAll(err.Error(), "\n", "\ndevtool: "))
	return status
}

// parse sets the job's flags, and returns the command that was asked for.
func (j *job) parse(args []string) (command, error) {
	if len(args) == 0 || args[0] == "-h" || args[0] == "--help" {
		j.say("Usage: go run ./cmd/devtool COMMAND [flags]\n")
		for _, c := range commands {
			j.say("  %-9s %s", c.name, c.purpose)
		}
		return command{}, pflag.ErrHelp
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		return command{}, fmt.Errorf("unknown command %q; see --help", args[0])
	}
	c := commands[i]
	all, flags := j.allFlags(), pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	for _, name := range slices.Concat(c.needs, c.takes) {
		flags.AddFlag(all.Lookup(name))
	}
	flags.SetOutput(io.Discard)
	flags.Usage = func() { j.say("devtool %s: %s.\n\n%s", c.name, c.purpose, flags.FlagUsagesWrapped(80)) }
	if err := flags.Parse(args[1:]); err != nil {
		return c, err
	}
	if flags.NArg() > 0 {
		return c, errors.New("it takes no path; see --help")
	}
	for _, name := range c.needs {
		if flags.Lookup(name).Value.String() == "" {
			return c, fmt.Errorf("%s needs --%s", c.name, name)
		}
	}
	if _, err := os.Stat(j.path("docs/results")); err != nil {
		return c, errors.New("there is no docs/results here: run it at the top of the repository")
	}
	return c, nil
}

// say prints a line.
func (j *job) say(format string, args ...any) { _, _ = fmt.Fprintf(j.stdout, format+"\n", args...) }
