package plan

import (
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// An Instruction is a line for an agent's file of instructions. The model obeys it, so it holds no
// text that a transcript could reach: only numbers, which choose one of our own sentences.
type Instruction struct {
	Agent agents.ID
	Cause levers.Cause
}

// MarshalText returns the line.
func (in Instruction) MarshalText() ([]byte, error) { return []byte(in.String()), nil }

// Texts returns the lines of some instructions.
func Texts(all []Instruction) (lines []string) {
	for _, in := range all {
		lines = append(lines, in.String())
	}
	return lines
}

// String returns the line, or nothing if none speaks to the cause.
func (in Instruction) String() string {
	own, cause := in.Agent.Info().Instructions, in.Cause
	switch cause.Lever {
	case summary.Polling:
		if cause.AsksCI {
			return "Do not ask for CI's status again and again. Wait once, with `gh pr checks --watch >/dev/null` " +
				"or `gh run watch ID >/dev/null`, and then ask."
		}
		return own.Wait
	case summary.BatchEdits:
		return "Make edits that belong together in one response, not one in each."
	case summary.FailedCalls:
		return mistakeLines[cause.Mistake]
	case summary.NoisyCommands:
		return cause.Noise.Advice()
	case summary.WholeReads:
		return "Do not read a file of over 400 lines whole. Search it, and read only the lines that you need."
	case summary.ToolLoading:
		if own.ToolSearch != "" {
			return "Load the tools that a task will need with " + own.ToolSearch + " in your first response. Loading one later can lose the cache."
		}
	}
	return ""
}

var mistakeLines = map[sessions.Mistake]string{
	sessions.TooLarge:   "Logs, data and generated files can be too large to read. Search them, or read a range of lines.",
	sessions.NotRead:    "Read a file before you edit it, and again once a formatter or another command has changed it.",
	sessions.NoMatch:    "Copy an edit's old text from the file as it is now, with enough lines to match only once.",
	sessions.Missing:    "Do not guess the name of a file, a skill or a tool. Look it up first.",
	sessions.BadCommand: "If a command is missing or rejects its arguments, check its --help once, and keep to what works.",
	sessions.Blocked:    "If a rule or a hook refuses a call, do not try it again. Do as the refusal says, or ask.",
	sessions.SameError:  "Do not repeat a call that failed. Read the error and change something first, or ask.",
}
