package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"session-replay/sessions/agents"
)

// helpOpening leads with the five things that people do.
const helpOpening = `Shows what your Claude Code and Codex sessions cost, and how to pay less.

  session-replay                        What did I spend, and on what?
  session-replay top                    Which files and commands cost most?
  session-replay plan                   What should I change?
  session-replay verify --changed DAY   Did the change work?
  session-replay limits                 What is using up my subscription?

Add --demo to try one on generated sessions.

Usage: session-replay [COMMAND] [flags] [PATH...]

A PATH is a folder, a file or a glob of transcripts. With none, both agents' own
folders are read. Nothing is sent anywhere.
`

const helpExamples = `
session-replay COMMAND --help shows a command's own flags.

Examples:
  session-replay --since 30d --model all --html report.html
  session-replay --by day --csv > days.csv
  session-replay backups/ --no-cost --summary-json summary.json
`

const leversHelp = `Usage: session-replay levers [flags] [PATH...]

Ranks every change that can be replayed, each alone, also those that no agent
has a setting for. For the changes to make, use plan.

Examples:
  session-replay levers --since 30d
  session-replay levers --compact-at 80000,120000 --pings 2
  session-replay levers --csv > levers.csv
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
	choosing := []string{"since", "until", "timezone", "agent", "project", "session", "limit", "exclude", "demo"}
	return []flagGroup{
		{"What to show", []string{"by", "model", "caveats", "no-cost", "bill-only", "json", "csv"}},
		{"Which sessions", append(choosing, homeFlags()...)},
		{"Files to write", []string{"html", "summary-json", "explore", "pprof"}},
		{"Levers", leverFlags()},
		{"Compression", []string{"lossless", "names", "compressor", "timeout"}},
		{"Prices and tokens", []string{"prices", "budget", "tokenizer", "unscaled"}},
		{"Other flags", []string{"no-color", "quiet", "jobs", "version"}},
	}
}

func homeFlags() []string {
	var names []string
	for _, agent := range agents.All() {
		names = append(names, agent.Info().HomeFlag)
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

// newReplayFlags returns the flags of a plain replay, or of levers, with the help of that command.
func (f *replayFlags) newReplayFlags(env environment) *pflag.FlagSet {
	if !f.levers {
		flags := newFlags(env, mainHelp())
		f.define(flags)
		leaveOutOfHelp(flags, leverFlags()...)
		return flags
	}
	flags := newFlags(env, leversHelp)
	f.define(flags)
	leaveOutOfHelp(flags, "by", "bill-only", "model", "explore", "pprof", "version")
	flags.Lookup("json").Usage = "print the levers as JSON, with the summary"
	flags.Lookup("csv").Usage = "print the levers as CSV"
	flags.Lookup("session").Usage = sessionFilterUsage
	return flags
}

const sessionFilterUsage = "only the session whose id starts with `ID`"
