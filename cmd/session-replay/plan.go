package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/pflag"

	"session-replay/replay/plan"
	"session-replay/replay/report"
	"session-replay/sessions/agents"
)

const planHelp = `Usage: session-replay plan [PATH...]

Lists the changes that are worth making, what each would save after rework, and
the lines to paste. It reads and writes no configuration.

Examples:
  session-replay plan --since 30d
  session-replay plan --project shop
  session-replay plan --json | jq .settings
`

func planCommand(ctx context.Context, args []string, env environment) error {
	var program string
	variant := replayVariant{
		name:      "plan",
		help:      planHelp,
		alsoTakes: []string{"json", "no-cost", "summary-json", "html", "compact-at", "output-cap"},
		define: func(flags *pflag.FlagSet) {
			flags.Lookup("json").Usage = "print the plan as JSON"
			flags.Lookup("no-cost").Usage = "shares of the baseline in place of dollars"
		},
		prepare: func(f *replayFlags) (err error) {
			f.options.Plan = true
			program, err = os.Executable()
			if err != nil {
				return fmt.Errorf("cannot find the path of this program, which the hook's setting needs: %w", err)
			}
			f.options.NoHook = isBuiltByGoRun(program)
			return nil
		},
		chooseReport: func(o *output, r report.Report) func(io.Writer) error {
			if isBuiltByGoRun(program) && couldUseHook(r.Plan) {
				o.warn(env, []string{"the plan leaves out the hook, whose setting needs this program's path, " +
					"because go run deletes its copy; install the program to have the hook considered"})
			}
			// Claude Code runs a hook in a POSIX shell, also on Windows.
			advice := report.OldPlan{Report: r, Program: filepath.ToSlash(program), Homes: map[agents.ID][]string{}}
			for _, agent := range agents.All() {
				advice.Homes[agent] = splitFolders(env.getenv(agent.Info().HomeVariable))
			}
			if o.json {
				return advice.JSON
			}
			return advice.Text
		},
	}
	return variant.run(ctx, args, env)
}

// isBuiltByGoRun reports whether a program is in Go's temporary folder, or in its build cache.
func isBuiltByGoRun(program string) bool {
	folder := regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)$`)
	return folder.MatchString(filepath.ToSlash(filepath.Dir(program)))
}

func couldUseHook(p *plan.Plan) bool {
	return p != nil && slices.ContainsFunc(p.Agents, func(basis plan.Basis) bool { return basis.TakesHook })
}
