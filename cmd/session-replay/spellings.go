package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// ccusageFlag is a flag that ccusage's users may type, and what to tell them.
type ccusageFlag struct {
	spellings []string
	advice    string
}

var ccusageFlags = []ccusageFlag{
	{[]string{"-j"}, "write --json"},
	{[]string{"-v"}, "write session-replay --version"},
	{[]string{"-s"}, "write --since"},
	{[]string{"-u"}, "write --until"},
	{[]string{"-z"}, "write --timezone"},
	{[]string{"-p"}, "write --project"},
	{[]string{"--breakdown", "-b"}, "write --by model"},
	{[]string{"--instances"}, "write --by project"},
	{[]string{"--id"}, "write --session ID"},
	{[]string{"-i"}, "write --by project, or --session ID for one session"},
	{[]string{"--custom-dirs"}, "give the folders as PATHs, or write --claude-dir"},
	{[]string{"--recent", "-r"}, "write --since 3d"},
	{[]string{"--active", "-a"}, "write blocks --since 5h, which marks the active block"},
	{[]string{"--live", "--refresh-interval"}, "run it under watch: watch session-replay blocks --since 5h"},
	{[]string{"--token-limit", "-t"}, "session-replay limits compares this block with those that were refused"},
	{[]string{"--session-length", "-n"}, "a block always lasts five hours; --by hour is finer"},
	{[]string{"--start-of-week", "-w"}, "a week always starts on Monday"},
	{[]string{"--jq"}, "write --json, and pipe it to jq"},
	{[]string{"--order", "-o"}, "dates are listed oldest first; --csv can be sorted in any order"},
	{[]string{"--offline", "--no-offline", "-O"}, "leave it out: the prices are built in, and nothing is ever fetched"},
	{[]string{"--mode", "-m"}, "leave it out: cost is always calculated from the tokens"},
	{[]string{"--locale", "-l"}, "leave it out: dates are always written as 2026-12-01"},
	{[]string{"--compact"}, "leave it out: every table fits 80 columns"},
	{[]string{"--color"}, "leave it out: a terminal gets colour unless --no-color is given"},
	{[]string{"--debug", "--debug-samples", "-d"}, "leave it out: skipped lines and unpriced models are always reported"},
	{[]string{"--config"}, "no configuration file is read; --prices FILE adds prices"},
}

// ccusageAdvice says what to do about a flag of ccusage that a replay does not know. It
// returns nothing for any other flag, or another command.
func ccusageAdvice(unknown *pflag.NotExistError, flags *pflag.FlagSet) string {
	typed := "--" + unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		letters, _, _ = strings.Cut(letters, "=")
		typed = "-" + letters
	}
	i := slices.IndexFunc(ccusageFlags, func(flag ccusageFlag) bool { return slices.Contains(flag.spellings, typed) })
	if i < 0 || flags.Lookup("since") == nil {
		return ""
	}
	return "unknown flag: " + typed + "; " + ccusageFlags[i].advice
}

// agentBeforeCommand refuses a call such as "codex daily", where no path has those names.
func agentBeforeCommand(paths []string) error {
	if len(paths) < 2 || exists(paths[1]) {
		return nil
	}
	var agent agentFlag
	if _, isCommand := commandNamed(paths[1]); isCommand && agent.Set(paths[0]) == nil {
		return wrongCall("an agent is chosen with a flag: session-replay %s --agent %s", paths[1], &agent)
	}
	return nil
}
