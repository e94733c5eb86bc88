package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"session-replay/replay/compressor"
	"session-replay/replay/router"
)

const compressHelp = `Usage: session-replay compress [flags]

Compresses a tool's output from standard input to standard output. Say where it
came from: that picks the rules, and keeps a file byte for byte. Nothing is cut
without --command or --tool.

Examples:
  rg -n TODO | session-replay compress --command 'rg -n TODO'
  session-replay compress --jsonl
`

// maxInput is the longest text that the filter takes, as for a transcript's line.
const maxInput = 128 << 20

func compressCommand(_ context.Context, args []string, env environment) error {
	var r router.Router
	flags := newFlags(env, compressHelp)
	tool := flags.String("tool", "", "the agent's `NAME` for the tool, such as Read or Grep")
	command := flags.String("command", "", "the shell `COMMAND` that printed it; it is not run")
	jsonl := flags.Bool("jsonl", false, `read {"text", "tool", "command"} a line, and answer each with {"text"}`)
	flags.BoolVar(&r.Lossless, "lossless", false, "only rewrites that drop no information")
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return wrongCall("compress reads standard input and takes no path")
	}
	if *jsonl {
		rejected, err := compressor.Serve(env.stdin, env.stdout, func(lineTool, lineCommand string, text []byte) []byte {
			return r.Compress(router.For(cmp.Or(lineTool, *tool), cmp.Or(lineCommand, *command)), text).Text
		})
		if rejected > 0 {
			env.warn(fmt.Sprintf(`lines that were not a JSON object with a "text": %d`, rejected))
		}
		return err
	}
	text, err := io.ReadAll(io.LimitReader(env.stdin, maxInput+1))
	if err != nil {
		return err
	}
	if len(text) > maxInput {
		return fmt.Errorf("the input is over the limit of %d MiB", maxInput>>20)
	}
	_, err = env.stdout.Write(r.Compress(router.For(*tool, *command), text).Text)
	return err
}
