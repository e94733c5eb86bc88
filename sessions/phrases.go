package sessions

// Mistake is why a call failed, where the agent could have avoided that. A test or a build
// that fails is work, and no mistake.
type Mistake uint8

// The mistakes.
const (
	NoMistake Mistake = iota
	// TooLarge is a file that the tool will not read at once.
	TooLarge
	// NotRead is an edit of a file that has not been read since it last changed.
	NotRead
	// NoMatch is an edit whose old text is not in the file exactly once.
	NoMatch
	// Missing is a file, a skill or a tool that does not exist.
	Missing
	// BadCommand is a program that is not installed, or that rejects its arguments.
	BadCommand
	// Blocked is a call that a rule or a hook does not allow.
	Blocked
	// SameError is any other call that failed just as it had before, with no edit in between.
	SameError
)

// Phrases are the client's own words in the results of its tools.
type Phrases struct {
	// ErrorTags may stand before the message of an error, in this order.
	ErrorTags []string
	// NoSuchTool starts the message for a tool that does not exist, and NoSuchFile one
	// for a file that does not, where the client does not mark that as an error.
	NoSuchTool, NoSuchFile []string
	// NoSuchToolAround is that message where the tool's name stands within it: the words before and after.
	NoSuchToolAround [2]string
	// Mistakes has what the message of an error says near its start.
	Mistakes map[Mistake][]string
	// Cancelled starts the message for a call that the user or the client has stopped.
	Cancelled []string
	// NotRun starts a result, or NotEnded is near its start, if the command has not run to its end.
	NotRun, NotEnded []string
	// Cut stands in the place of output that the client has left out.
	Cut []string
	// OutputLabel starts the line on which a command's own output begins. NoOutput follows it if there is none.
	OutputLabel, NoOutput string
	// SavedOutput is the folder in which the client keeps the output behind a preview.
	SavedOutput string
}

// OwnLines are lines for the agent's file of instructions that speak of its own tools.
// One that is empty is not offered.
type OwnLines struct {
	// Wait says how to wait for a command or a subagent with few calls.
	Wait string
	// ToolSearch is the name of the tool that loads others.
	ToolSearch string
	// NotSentTo has the types of subagent that do not get the file.
	NotSentTo []string
}
