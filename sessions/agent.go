package sessions

// An Agent is all that is known of one coding agent. Each has a folder in sessions/internal,
// and a line in the list of package agents. Its value is shared, and never changed.
type Agent struct {
	// Name stands for the agent in summaries, so it never changes. Title is how people write it.
	Name, Title string

	// HomeFlag is the command-line flag that names the agent's home folder, and
	// HomeVariable is the environment variable that does. Either may be empty.
	HomeFlag, HomeVariable string
	// DefaultHomes lists where that folder is otherwise, relative to the user's home folder.
	DefaultHomes []string
	// Subfolders lists the folders in the agent's home that hold transcripts.
	Subfolders []string
	// AppFolders lists the folders of transcripts of the applications that have the agent
	// built in, relative to the user's home folder. AppDataFolders lists those that are
	// relative to one of the system's folders for applications' data or caches. Both are
	// globs, in which ** crosses folders.
	AppFolders, AppDataFolders []string
	// RetentionDays is how long the agent keeps a transcript by default. Zero means for ever.
	RetentionDays int

	// CachesToBreakpoint is set if what a request sends after its last cache
	// breakpoint, which is its uncached input, is never stored in the cache.
	CachesToBreakpoint bool
	// LogsPromptChanges is set if whatever changes a prompt within a turn is in the transcript.
	LogsPromptChanges bool
	// HasBlocks is set if a subscription counts in five-hour blocks that are not recorded.
	HasBlocks bool

	// Settings is nil if none are known. The plan then has no steps for the agent.
	Settings *Settings
}
