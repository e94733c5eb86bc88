package sessions

import "strings"

// An Agent is all that is known of one coding agent. Each has a folder in sessions/internal,
// and a line in the list of package agents. Its value is shared, and never changed.
type Agent struct {
	// Name stands for the agent in summaries, so it never changes. Title is how people write it.
	Name, Title string

	// HomeFlag is the command-line flag that names the agent's home folder, and
	// HomeVariable is the environment variable that does.
	HomeFlag, HomeVariable string
	// IDVariable has the id of the session, in the commands that the agent runs.
	IDVariable string
	// DefaultHomes lists where that folder is otherwise, relative to the user's home folder.
	DefaultHomes []string
	// Subfolders lists the folders in the agent's home that hold transcripts.
	Subfolders []string
	// UsageFile is the name of a database in its home that has no sessions, and is read along with them.
	UsageFile string
	// FileVariable is the environment variable that names one more file of sessions. A relative
	// path starts in the first of Subfolders.
	FileVariable string
	// SessionsVariable is the environment variable that names one more folder of transcripts.
	SessionsVariable string
	// AppFolders lists the folders of transcripts of the applications that have the agent
	// built in, relative to the user's home folder. AppDataFolders lists those that are
	// relative to one of the system's folders for applications' data or caches. Both are
	// globs, in which ** crosses folders.
	AppFolders, AppDataFolders []string
	// Worktrees is the folder in which the agent makes git worktrees. It lies within the repository,
	// unless WorktreesInHome is set: each is then a folder named like the repository, below a random one.
	Worktrees       string
	WorktreesInHome bool
	// RetentionDays is how long the agent keeps a transcript by default. Zero means for ever.
	RetentionDays int
	// NeverRecords lists the billed calls that leave no usage. It completes "It records no usage for".
	NeverRecords string

	// CachesToBreakpoint is set if what a request sends after its last cache
	// breakpoint, which is its uncached input, is never stored in the cache.
	CachesToBreakpoint bool
	// LogsPromptChanges is set if whatever changes a prompt within a turn is in the transcript.
	LogsPromptChanges bool
	// ReattachesFiles is set if it sends the files that it read last again after a compaction.
	ReattachesFiles bool
	// LogsSideCalls is set if its Aside passes are no advisor's, but write summaries or keep the cache warm.
	LogsSideCalls bool
	// HasBlocks is set if a subscription counts in five-hour blocks that are not recorded.
	HasBlocks bool
	// RecordsWindows is set if its transcripts have a subscription's windows. An agent that has
	// neither serves many kinds of login, and nothing is known of their limits.
	RecordsWindows bool
	// HasStatusLine is set if its status line is told the percentages that its transcripts lack.
	HasStatusLine bool

	// Storage says which files and folders are the agent's, and how they are read.
	Storage Storage
	// Saved, if set, is the same for the files in which the agent's users save a session.
	Saved Storage
	// Tools has the kind of each tool that is built in, by the name that a Call gives it.
	Tools map[string]ToolKind
	// Running is how its results say that a call goes on in the background.
	Running RunningPhrases
	// Phrases are its other words in results, and Instructions are lines that we offer for it.
	Phrases      Phrases
	Instructions OwnLines
	// OtherBuiltIns has the other names that come with the agent: those of its tools of no kind,
	// its types of subagent and its reminders. An export replaces any name that it does not know.
	OtherBuiltIns []string
	// Settings is nil if none are known. The plan then has no steps for the agent.
	Settings *Settings
}

// HasKnownLimits reports whether its requests can be put into the windows of a subscription.
func (a *Agent) HasKnownLimits() bool { return a.HasBlocks || a.RecordsWindows }

// RunningPhrases are the words that come before a Handle in a result. With them, a later call
// that fetches more output is put down to the command that prints it.
type RunningPhrases struct {
	// Process is near the start of a shell's result, and Script at the start of a script's.
	Process, Script []string
	// ProcessInScript is anywhere in the result of a script that has started a process.
	ProcessInScript []string
}

// Storage is how an agent keeps its sessions. It is a Finder, unless they are files of JSON
// lines. Those can be joined to another agent's, so they have one reader, which package
// internal/jsonl gives to any agent that describes its format.
type Storage interface {
	// Holds reports whether a file or a folder is one in which the agent keeps sessions.
	// It is asked about each that a search meets, so it should go by the name first.
	Holds(path string, isFolder bool) bool
}

// A Finder is a Storage that makes its own sources.
type Finder interface {
	Storage
	// Find returns the sources in a file or folder that it Holds, which is not searched further.
	// An error is reported as that path's, and holds nothing of the content.
	Find(path string) ([]Source, error)
}

// A ContentFinder is a Finder that knows its files by their first bytes too, so that one
// which the user names can have any name.
type ContentFinder interface {
	Finder
	HoldsStart(start []byte) bool
}

// ToolKind is what a tool does, whatever an agent calls it. Zero is a tool that is not known.
type ToolKind uint8

// The kinds of tool.
const (
	ReadTool ToolKind = iota + 1
	GrepTool
	GlobTool
	EditTool
	// PatchTool edits the files that a Call's Patch names.
	PatchTool
	WriteTool
	WebFetchTool
	WebSearchTool
	// AgentTool starts or steers a subagent. AgentOutputTool fetches what a subagent or a
	// command has printed in the background. AgentWaitTool only waits for a subagent.
	AgentTool
	AgentOutputTool
	AgentWaitTool
	TodoTool
	// MCPTool lists or reads the resources of MCP servers.
	MCPTool
	// ShellTool runs or stops a command, and PowerShellTool runs one in that language.
	// ShellOutputTool fetches more of what a running command prints.
	ShellTool
	PowerShellTool
	ShellOutputTool
	// ScriptTool runs a program that calls other tools, and ScriptWaitTool waits for one.
	ScriptTool
	ScriptWaitTool
	// SleepTool only lets time pass.
	SleepTool
)

// ToolsByKind makes an agent's Tools from the names of each kind, with spaces between them.
func ToolsByKind(names map[ToolKind]string) map[string]ToolKind {
	tools := map[string]ToolKind{}
	for kind, list := range names {
		for name := range strings.FieldsSeq(list) {
			tools[name] = kind
		}
	}
	return tools
}
