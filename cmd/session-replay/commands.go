package main

import (
	"context"
	"slices"
	"strings"

	"session-replay/replay/profile"
)

// command is a word that may come first on the command line.
type command struct {
	name string
	// arguments and purpose make its line in the help. A command without a purpose has
	// none, or stands in the help's opening.
	arguments, purpose string
	run                func(ctx context.Context, args []string, env environment) error
}

// commands is the one table of subcommands, in the order of the help.
func commands() []command {
	return []command{
		{name: "top", run: topCommand},
		{name: "explore", run: exploreCommand},
		{name: "plan", run: planCommand},
		{name: "apply", run: applyCommand},
		{name: "verify", run: verifyCommand},
		{name: "why", purpose: "why one session was expensive; the last one by default", run: whyCommand},
		{name: "levers", purpose: "every change that can be replayed, ranked by dollars", run: leversCommand},
		{name: "limits", run: limitsCommand},
		usageCommand("daily", profile.ByDay, "billed tokens and cost by day"),
		usageCommand("weekly", profile.ByWeek, "the same by week"),
		usageCommand("monthly", profile.ByMonth, "the same by month"),
		usageCommand("session", profile.BySession, "the same by session"),
		usageCommand("blocks", profile.ByBlock, "the same by five-hour block"),
		{name: "store", purpose: "the history that outlasts transcripts; update, forget", run: storeCommand},
		{name: "export", arguments: "FILE", purpose: "write sessions to one file, to keep or to share", run: exportCommand},
		{name: "merge", arguments: "PATH...", purpose: "add up summaries, or compare two", run: mergeCommand},
		{name: "prices", arguments: "[MODEL]", purpose: "the price table with its dates", run: pricesCommand},
		{name: "hook", purpose: "compress tool results, as a hook of Claude Code", run: hookCommand},
		{name: "statusline", purpose: "a status line for Claude Code", run: statuslineCommand},
		{name: "compress", purpose: "compress standard input to standard output", run: compressCommand},
		{name: "bench", purpose: "measure compressors", run: benchCommand},
		{name: "help", run: helpCommand},
	}
}

func commandNamed(name string) (command, bool) {
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name })
	if i < 0 {
		return command{}, false
	}
	return all[i], true
}

// dispatch runs the command that the first argument names, or else a plain replay. A command's
// word is the command whatever files there are, so a folder of that name is written ./NAME.
func dispatch(ctx context.Context, args []string, env environment) error {
	if len(args) > 0 {
		if c, ok := commandNamed(args[0]); ok {
			return c.run(ctx, args[1:], env)
		}
	}
	return replayCommand(ctx, args, env)
}

func helpCommand(ctx context.Context, args []string, env environment) error {
	if len(args) > 0 {
		if c, ok := commandNamed(args[0]); ok {
			return c.run(ctx, []string{"--help"}, env)
		}
	}
	return replayCommand(ctx, []string{"--help"}, env)
}

// mistypedCommand refuses a first path that is a command's word, or that is like one where
// no path exists. After a command, a folder of any name is a path.
func mistypedCommand(paths []string, afterCommand bool) error {
	if len(paths) == 0 {
		return nil
	}
	first := paths[0]
	if _, isCommand := commandNamed(first); isCommand && (!afterCommand || !exists(first)) {
		return wrongCall("a subcommand comes first: session-replay %s [flags]; a folder of that name is ./%[1]s", first)
	}
	if len(existing(paths[:1])) > 0 || strings.ContainsAny(first, `./\*`) {
		return nil
	}
	if err := agentBeforeCommand(paths); err != nil {
		return err
	}
	words := []string{"--version", "--demo"}
	for _, c := range commands() {
		words = append(words, c.name)
	}
	name := nearest(first, words)
	if name == "" || len(existing(paths)) > 0 {
		return nil
	}
	return wrongCall("there is no file or subcommand %q; did you mean %s?", first, name)
}
