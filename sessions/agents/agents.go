package agents

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/sessions"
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

// agentRow is all that is known of one agent.
type agentRow struct {
	agent ID
	*sessions.Agent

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

// agentTable has one row for each agent, in the order of the constants.
var agentTable = []agentRow{
	{
		agent:          ClaudeCode,
		Agent:          &claudecode.Agent,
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
		agent:             Codex,
		Agent:             &codex.Agent,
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

// Named returns the agent that has a name, or zero.
func Named(name string) ID {
	return ID(1 + slices.IndexFunc(agentTable, func(row agentRow) bool { return row.Name == name }))
}

// Info returns all that is known of the agent. For the zero ID that is nothing.
func (a ID) Info() *sessions.Agent {
	if row := a.row(); row != nil {
		return row.Agent
	}
	return new(sessions.Agent)
}

// Settings returns those of the agent's client. It never returns nil: a client of which
// none are known takes no setting.
func (a ID) Settings() *sessions.Settings { return cmp.Or(a.Info().Settings, &noSettings) }

var noSettings sessions.Settings

// String returns the agent's name in summaries.
func (a ID) String() string {
	if row := a.row(); row != nil {
		return row.Name
	}
	return "unknown"
}

// MarshalText returns the agent's name in summaries.
func (a ID) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText accepts the names that MarshalText writes.
func (a *ID) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(agentTable, func(row agentRow) bool { return row.Name == string(text) })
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
