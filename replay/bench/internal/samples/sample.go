// Package samples generates tool output for a fictional project. Every byte is
// fixed by the seed. What an agent needs from each sample is listed with it, and
// is never changed to suit a compressor.
package samples

// Sample is one tool result.
type Sample struct {
	// Name is unique, and safe as a file's name.
	Name  string
	Group Group
	Kind  Kind
	// Why says what the sample is there to show.
	Why string
	// Tool is the agent's name for the tool. Command is the shell command, or empty.
	Tool, Command string
	Text          string
	// Facts are the parts of Text that an agent needs, as they stand there.
	Facts []string
	// Exact is set on a file read, which has to come back byte for byte.
	Exact bool
	// Question can be answered from Text, and a right answer contains Answer.
	Question, Answer string
}

// Group is one of the corpora.
type Group string

// The groups.
const (
	// Agent is the everyday output of an agent's tools.
	Agent Group = "agent"
	// Scenario is a few large results.
	Scenario Group = "scenario"
	// Awkward is individually written cases, which do not depend on the seed.
	Awkward Group = "awkward"
)

// Kind is what sort of output a sample is.
type Kind string

// The kinds.
const (
	Search  Kind = "search"
	Git     Kind = "git"
	Tests   Kind = "tests"
	Logs    Kind = "logs"
	Listing Kind = "listing"
	JSON    Kind = "json"
	Web     Kind = "web"
	Stack   Kind = "stack"
	Prose   Kind = "prose"
	File    Kind = "file"
	// Floor is small or incompressible output, from which nothing is to be gained.
	Floor Kind = "floor"
)

// Kinds lists them in the order of reports.
var Kinds = []Kind{Search, Git, Tests, Logs, Listing, JSON, Web, Stack, Prose, File, Floor}
