package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"session-replay/cost"
	"session-replay/sessions/agents"
)

// helpOpening leads with the things that people do most.
const helpOpening = `Shows what your coding agents' sessions cost, and how to pay less.

  session-replay                        What did I spend, and on what?
  session-replay top                    Which files and commands cost most?
  session-replay explore                Show me all of it, in the browser.
  session-replay plan                   What should I change?
  session-replay apply                  Change it, after showing me.
  session-replay verify                 Did the change work?
  session-replay limits                 What is using up my subscription?

Add --demo to try one on generated sessions.

Usage: session-replay [COMMAND] [flags] [PATH...]

A PATH is a folder, a file or a glob of transcripts or exports. With none, the
own folders of Claude Code, Codex, OpenCode, pi, Gemini CLI and Copilot CLI are
read, and the store keeps their figures for when the transcripts are deleted;
see session-replay store. Nothing is sent anywhere.
`

const helpExamples = `
session-replay COMMAND --help shows a command's own flags.

Examples:
  session-replay --since 30d --model all --html report.html
  session-replay --by day --csv > days.csv
  session-replay team/ --by input,month
  session-replay --by request --csv > requests.csv
  session-replay backups/ --no-cost --summary-json summary.json
`

// mainHelp is the help of a plain replay, up to its flags.
func mainHelp() string {
	text := helpOpening + "\nMore commands:\n"
	for _, c := range commands() {
		if c.purpose != "" {
			text += fmt.Sprintf("  %-16s %s\n", c.name+" "+c.arguments, c.purpose)
		}
	}
	return text + helpExamples
}

// flagGroup is a heading of the help, with the flags under it.
type flagGroup struct {
	title string
	names []string
}

// flagGroups lists the flags that commands share. One that is in no group is a command's own.
func flagGroups() []flagGroup {
	return []flagGroup{
		{"What to show", []string{"by", "model", "caveats", "no-cost", "bill-only", "json", "csv"}},
		{"Which sessions", sessionFlags()},
		{"Files to write", []string{"html", "summary-json", "explore", "pprof"}},
		{"Levers", leverFlagNames()},
		{"Compression", []string{"lossless", "names", "compressor", "timeout"}},
		{"Prices and tokens", []string{"prices", "budget", "tokenizer", "unscaled"}},
		{"Other flags", []string{"no-store", "no-color", "quiet", "jobs", "version"}},
	}
}

// sessionFlags lists the flags that choose sessions.
func sessionFlags() []string {
	return append([]string{"since", "until", "timezone", "agent", "project", "session", "limit", "exclude", "demo"}, homeFlags()...)
}

// homeFlags lists the flags that name an agent's folder.
func homeFlags() (names []string) {
	for _, agent := range agents.All() {
		if flag := agent.Info().HomeFlag; flag != "" {
			names = append(names, flag)
		}
	}
	return names
}

// unlisted is the annotation of a flag that works, and that another command's help describes.
const unlisted = "unlisted"

func leaveOutOfHelp(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flags.Lookup(name).Annotations = map[string][]string{unlisted: nil}
	}
}

// describeFlags lists a command's flags. If there are many, its own come first, and then the groups.
func describeFlags(flags *pflag.FlagSet) string {
	const mostWithoutGroups = 14
	var listed []string
	flags.VisitAll(func(flag *pflag.Flag) {
		_, isUnlisted := flag.Annotations[unlisted]
		if !flag.Hidden && !isUnlisted {
			listed = append(listed, flag.Name)
		}
	})
	if len(listed) <= mostWithoutGroups {
		return describeGroup(flags, flagGroup{"Flags", listed})
	}
	text := ""
	for _, group := range flagGroups() {
		group.names = slices.DeleteFunc(group.names, func(name string) bool { return !slices.Contains(listed, name) })
		listed = slices.DeleteFunc(listed, func(name string) bool { return slices.Contains(group.names, name) })
		text += describeGroup(flags, group)
	}
	return describeGroup(flags, flagGroup{"Flags", listed}) + text
}

func describeGroup(flags *pflag.FlagSet, group flagGroup) string {
	if len(group.names) == 0 {
		return ""
	}
	part := pflag.NewFlagSet(group.title, pflag.ContinueOnError)
	part.SortFlags = false
	for _, name := range group.names {
		part.AddFlag(flags.Lookup(name))
	}
	const optional = "[=true|false]" // which pflag shows after every switch
	usages := strings.ReplaceAll(part.FlagUsagesWrapped(80), optional, strings.Repeat(" ", len(optional)))
	return "\n" + group.title + ":\n" + usages
}

// version is set in a release, by devtool.
var version string

// printVersion answers --version. Outside a release the version is the module's, which Go derives
// from the commit of a clone.
func printVersion(env environment) error {
	name := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		name = info.Main.Version
	}
	_, err := fmt.Fprintf(env.stdout, "session-replay %s (%s, %s/%s), prices of %s\n",
		cmp.Or(version, name), runtime.Version(), runtime.GOOS, runtime.GOARCH, cost.Builtin().Date.Format(time.DateOnly))
	return cmp.Or(err, errAnswered)
}
