package agents

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/sessions/internal/claudecode"
	"session-replay/sessions/internal/codex"
	"session-replay/sessions/internal/format"
)

// ID is the program that wrote a transcript. Its zero value means none that is known.
type ID uint8

// The agents whose transcripts can be read. Each has a row in agentTable.
const (
	ClaudeCode ID = iota + 1
	Codex
)

// Traits is what sets an agent apart, other than the format of its transcripts.
type Traits struct {
	// Title is the agent's name as people write it.
	Title string
	// Provider is the agent's default provider, spelled as in a price file.
	Provider string
	// CachesToBreakpoint is set if what a request sends after its last cache
	// breakpoint, which is its uncached input, is never stored in the cache.
	CachesToBreakpoint bool
	// LogsPromptChanges is set if whatever changes a prompt within a turn is in the transcript.
	LogsPromptChanges bool
	// HasBlocks is set if a subscription counts in five-hour blocks that are not recorded.
	HasBlocks bool
	// RetentionDays is how long the agent keeps a transcript by default. Zero means for ever.
	RetentionDays int

	// HomeFlag is the command-line flag that names the agent's home folder, and
	// HomeVariable is the environment variable that does.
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
}

// agentRow is all that is known of one agent.
type agentRow struct {
	agent ID
	// name stands for the agent in summaries, so it never changes.
	name   string
	traits Traits

	// detect reports whether a well-formed line shows that the agent wrote its
	// file. The first line that an agent detects decides until another agent detects one.
	detect func(line []byte) bool
	// ownsLineType reports whether lines of a type are the agent's. In another
	// agent's file they count as skipped, where other unknown lines are ignored.
	ownsLineType func(lineType []byte) bool
	// standsAlone reports whether an object that follows the torn text is one of the
	// agent's records, though it stands where a value of the torn record could.
	standsAlone func(object, torn []byte) bool
	newReader   func(format.Config) format.Reader
	// extraFileNames lists, in lower case, any names of transcripts that do not end in .jsonl.
	extraFileNames []string
	// needsEarlierLines reports whether a file cannot be understood if it starts with this
	// line. It is nil if each line stands alone.
	needsEarlierLines func(line []byte) bool
	// subagentFolder holds the subagents of a transcript NAME.jsonl, inside the folder NAME.
	subagentFolder string
	// subagentPrefix starts the name of a subagent's transcript.
	subagentPrefix string
	// otherFolders names the folders in which the agent keeps other things than transcripts.
	otherFolders []string
	// sideFileNames lists, in lower case, the agent's files of JSON lines that are no transcripts.
	sideFileNames []string
	// isBookkeeping reports whether a line is one that the agent adds to a transcript beside
	// the conversation. It is nil if such a line never stands alone in a file.
	isBookkeeping func(line []byte) bool
	// copyName is the name of a file that repeats the transcripts in the folder copyOf beside it.
	copyName, copyOf string
}

// desktopSessions is where Claude's desktop app keeps transcripts, within its own folder.
var desktopSessions = "local-agent-mode-sessions/**/.claude/projects"

// agentTable has one row for each agent, in the order of the constants.
var agentTable = []agentRow{
	{
		agent: ClaudeCode,
		name:  "claude-code",
		traits: Traits{
			Title:              "Claude Code",
			Provider:           "anthropic",
			CachesToBreakpoint: true,
			HasBlocks:          true,
			RetentionDays:      30,
			HomeFlag:           "claude-dir",
			HomeVariable:       "CLAUDE_CONFIG_DIR",
			DefaultHomes:       []string{".claude", ".config/claude"},
			Subfolders:         []string{"projects"},
			AppFolders:         []string{"Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig/projects"},
			AppDataFolders: []string{
				"Claude/" + desktopSessions,
				"Claude-3p/" + desktopSessions, // with a third party's models
				"Packages/*Claude_*/LocalCache/{Roaming,Local}/{Claude,Claude-3p}/" + desktopSessions, // from the Microsoft Store
			},
		},
		detect:         claudecode.Detect,
		ownsLineType:   claudecode.OwnsLineType,
		standsAlone:    claudecode.StandsAlone,
		newReader:      claudecode.NewReader,
		extraFileNames: []string{claudecode.SidecarName},
		subagentFolder: "subagents",
		subagentPrefix: "agent-",
		otherFolders:   []string{"tool-results", "memory", "file-history", "plugins", "skills", "debug"},
		sideFileNames:  []string{"journal.jsonl", "history.jsonl", "timeline.jsonl", "audit.jsonl"},
		isBookkeeping:  claudecode.IsBookkeeping,
		copyName:       "audit.jsonl",
		copyOf:         ".claude/projects",
	},
	{
		agent: Codex,
		name:  "codex",
		traits: Traits{
			Title:             "Codex",
			Provider:          "openai",
			LogsPromptChanges: true,
			HomeFlag:          "codex-dir",
			HomeVariable:      "CODEX_HOME",
			DefaultHomes:      []string{".codex"},
			Subfolders:        []string{"sessions", "archived_sessions"},
			AppFolders:        []string{"Library/Developer/Xcode/CodingAssistant/codex/{sessions,archived_sessions}"},
			AppDataFolders:    []string{"JetBrains/*/aia/codex/{sessions,archived_sessions}"},
		},
		detect:            codex.Detect,
		ownsLineType:      codex.OwnsLineType,
		standsAlone:       codex.StandsAlone,
		newReader:         codex.NewReader,
		needsEarlierLines: codex.NeedsEarlierLines,
		otherFolders:      []string{"plugins", "skills"},
		sideFileNames:     []string{"history.jsonl", "session_index.jsonl", "transcription-history.jsonl"},
	},
}

// All returns every agent whose transcripts can be read, in the order of the constants.
func All() []ID {
	agents := make([]ID, len(agentTable))
	for i := range agentTable {
		agents[i] = agentTable[i].agent
	}
	return agents
}

// row returns the agent's row in the table, or nil if it has none.
func (a ID) row() *agentRow {
	for i := range agentTable {
		if agentTable[i].agent == a {
			return &agentTable[i]
		}
	}
	return nil
}

// Traits returns the agent's traits, or the zero value for an unknown agent.
// The lists in it are shared by all callers, and must not be changed.
func (a ID) Traits() Traits {
	if row := a.row(); row != nil {
		return row.traits
	}
	return Traits{}
}

// String returns the agent's name in summaries.
func (a ID) String() string {
	if row := a.row(); row != nil {
		return row.name
	}
	return "unknown"
}

// MarshalText returns the agent's name in summaries.
func (a ID) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText accepts the names that MarshalText writes.
func (a *ID) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(agentTable, func(row agentRow) bool { return row.name == string(text) })
	if i < 0 {
		return errors.New("unknown agent")
	}
	*a = agentTable[i].agent
	return nil
}

// detectAgent returns the row of the agent that wrote a well-formed line, or nil
// if the line does not show it.
func detectAgent(line []byte) *agentRow {
	for i := range agentTable {
		if agentTable[i].detect(line) {
			return &agentTable[i]
		}
	}
	return nil
}

// belongsToOther reports whether lines of a type belong to an agent other than a.
func belongsToOther(a ID, lineType []byte) bool {
	for i := range agentTable {
		if row := &agentTable[i]; row.agent != a && row.ownsLineType(lineType) {
			return true
		}
	}
	return false
}

// detectOtherAgent is like detectAgent, but does not ask a.
func detectOtherAgent(a ID, line []byte) *agentRow {
	for i := range agentTable {
		if row := &agentTable[i]; row.agent != a && row.detect(line) {
			return row
		}
	}
	return nil
}

// standsAlone reports whether some agent takes the object for a record of its own.
func standsAlone(object, torn []byte) bool {
	return slices.ContainsFunc(agentTable, func(row agentRow) bool { return row.standsAlone(object, torn) })
}

// isExtraFileName reports whether some agent lists name in its extraFileNames.
func isExtraFileName(name string) bool {
	return slices.ContainsFunc(agentTable, func(row agentRow) bool { return slices.Contains(row.extraFileNames, name) })
}

// isOtherFolderName reports whether some agent lists name in its otherFolders.
func isOtherFolderName(name string) bool {
	return slices.ContainsFunc(agentTable, func(row agentRow) bool { return slices.Contains(row.otherFolders, name) })
}

// isSubagentName reports whether some agent names the transcripts of its subagents so.
func isSubagentName(path string) bool {
	return IsTranscriptName(path) && slices.ContainsFunc(agentTable, func(row agentRow) bool {
		return row.subagentPrefix != "" && strings.HasPrefix(filepath.Base(path), row.subagentPrefix)
	})
}
