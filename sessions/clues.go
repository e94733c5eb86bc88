package sessions

// Clues is a set of signs that a request may not find the last one's prompt in the cache.
// As a Body it is about the thread's next request.
type Clues uint16

// The clues. The first four are the reason that the client itself logs for a miss.
const (
	ToolsChanged Clues = 1 << iota
	SystemChanged
	MessagesChanged
	ModelChanged
	// ToolLoaded follows a search that added a tool's definition to the prompt.
	ToolLoaded
	// Restarted follows the end of the client's process, in a session that was then resumed.
	Restarted
	// SettingsChanged follows a change of the effort, the mode, the permissions or the folder.
	SettingsChanged
	// TimesUnreliable is set by a client that gives old lines new times when it resumes.
	TimesUnreliable
)

// Has reports whether the set has any of some clues.
func (c Clues) Has(clues Clues) bool { return c&clues != 0 }

func (Clues) body() {}
