package ingest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"session-replay/categories"
	"session-replay/replay/internal/nametable"
	"session-replay/replay/profile"
	"session-replay/sessions"
)

// Labels are the numbers of a request's names. They are zero in a run without names.
type Labels struct {
	Branch, Skill nametable.NameID
	// ClientVersion is only compared, and never shown.
	ClientVersion nametable.NameID
	// Turn is the latest in the request's own thread.
	Turn nametable.TurnID
}

// SubagentType is what a file says of the type of a subagent, its own or another file's.
type SubagentType struct {
	Session SessionID
	Thread  string
	Type    nametable.NameID
}

// namer turns what events name into numbers. Without a table it returns zero for everything.
type namer struct {
	table   *nametable.Writer
	witness *witness
}

// newNamer returns the namer of one transcript.
func newNamer(table *nametable.Writer) namer { return namer{table: table, witness: newWitness()} }

func (n namer) isOn() bool { return n.table != nil }

func (n namer) labels(r *sessions.Request, turn nametable.TurnID) Labels {
	if !n.isOn() {
		return Labels{}
	}
	return Labels{
		Branch:        n.table.AddName(r.Branch),
		Skill:         n.table.AddName(r.Skill),
		ClientVersion: n.table.AddName(r.ClientVersion),
		Turn:          turn,
	}
}

// callNames is what a call itself names, for as long as it may have results.
type callNames struct {
	subject      nametable.SubjectID
	tool, folder string
	// operand is the file or the skill that a tool of the client's own is given, if any.
	operand nametable.Item
	// fetches says which kind of shortened output the call asks for in full, if any.
	fetches callTraits
	// outputLimit is as in sessions.Call.
	outputLimit int32
}

// call returns what a call belongs to. The tracker has just started it.
func (n namer) call(c *sessions.Call, tracker *categories.Tracker, pending categories.Pending) callNames {
	if !n.isOn() {
		return callNames{}
	}
	names := callNames{tool: c.Tool, folder: c.Folder, fetches: fetchTraits(c), outputLimit: clamp(c.OutputLimit)}
	if !isToolName(c.Tool) {
		names.tool = profile.Unknown
	}
	n.noteFindings(names, tracker.Findings(pending, nil))
	switch subjects := tracker.Subjects(pending, nil); {
	case len(subjects) > 0:
		names.subject = n.ofSubjects(names, subjects)
		return names
	case c.File != "" && !strings.Contains(c.File, "://"): // a model may try a file tool on a URL
		names.operand = nametable.Item{Kind: profile.File, Name: resolve(c.Folder, c.File), ReadsWhole: c.ReadsWhole}
	case c.Skill != "":
		names.operand = nametable.Item{Kind: profile.Skill, Name: c.Skill}
	}
	names.subject = n.ofItems(names, cmp.Or(names.operand, toolItem(c.Tool)))
	return names
}

func (n namer) ofSubjects(call callNames, subjects []categories.Subject) nametable.SubjectID {
	var items []nametable.Item
	for _, s := range subjects {
		items = append(items, itemOf(call, s))
	}
	return n.ofItems(call, items...)
}

func (n namer) ofItems(call callNames, items ...nametable.Item) nametable.SubjectID {
	id := n.table.AddSubject(call.tool, items...)
	n.witness.subjects[id] = nametable.Subject{Tool: call.tool, Items: items}
	return id
}

func itemOf(call callNames, s categories.Subject) nametable.Item {
	switch s.Kind {
	case categories.FileSubject:
		return nametable.Item{Kind: profile.File, Name: resolve(call.folder, s.Name), ReadsWhole: s.ReadsWhole}
	case categories.ProgramSubject:
		return nametable.Item{Kind: profile.Command, Name: cmp.Or(s.Name, profile.Unknown)}
	}
	return toolItem(s.Name)
}

var unknownTool = nametable.Item{Kind: profile.Tool, Name: profile.Unknown}

// isToolName reports whether both vendors accept a text as the name of a tool, with room for
// a server's prefix. A model can write anything there, so any other text is not a name.
func isToolName(text string) bool {
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_.:/@-", r)
	}
	return text != "" && len(text) <= 200 && !strings.ContainsFunc(text, isForeign) && !strings.Contains(text, "://")
}

func toolItem(tool string) nametable.Item {
	if !isToolName(tool) {
		return unknownTool
	}
	if server, name, ok := splitMCP(tool); ok {
		return nametable.Item{Kind: profile.MCP, Name: server + "/" + name}
	}
	return nametable.Item{Kind: profile.Tool, Name: tool}
}

// splitMCP takes apart a name such as mcp__server__tool.
func splitMCP(tool string) (server, name string, ok bool) {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	server, name, _ = strings.Cut(rest, "__")
	return server, name, isMCP
}

func schemaItem(tool string) nametable.Item {
	item := toolItem(tool)
	if server, _, ok := splitMCP(tool); ok && item.Kind == profile.MCP {
		item.Name = profile.ServerPrefix + server
	}
	item.Kind = profile.Schema
	return item
}

// content returns what some content belongs to, or zero if it has no name of its own.
func (n namer) content(label sessions.Label, source sessions.Source) nametable.SubjectID {
	if !n.isOn() {
		return 0
	}
	item := nametable.Item{Name: cmp.Or(label.Name, profile.Unknown)}
	switch label.Kind {
	case sessions.NoLabel:
		return 0
	case sessions.InstructionsFile:
		item = nametable.Item{Kind: profile.Instructions, Name: resolve("", item.Name)}
	case sessions.AttachedFile:
		item = nametable.Item{Kind: profile.File, Name: resolve("", item.Name)}
	case sessions.SkillText:
		item = nametable.Item{Kind: profile.Skill, Name: cmp.Or(label.Name, profile.SkillList)}
	case sessions.HookOutput:
		item.Kind = profile.Hook
	case sessions.ToolSchema:
		item = schemaItem(label.Name)
	case sessions.ServerInstructions:
		item = nametable.Item{Kind: profile.Schema, Name: profile.ServerPrefix + item.Name}
	case sessions.SystemPrompt:
		item = nametable.Item{Kind: profile.System, Name: profile.SystemPrompt}
	case sessions.ClientText:
		item.Kind = profile.User
		if source == sessions.Instructions {
			item.Kind = profile.System
		}
	}
	return n.table.AddSubject("", item)
}

// sections returns a part for each section of some content. Neighbours that belong to one
// subject, as a server's tools do, make one part.
func (n namer) sections(c *sessions.Content) []Part {
	var parts []Part
	for _, section := range c.Sections {
		subject := n.content(section.Label, c.Source)
		if len(parts) == 0 || parts[len(parts)-1].Subject != subject {
			parts = append(parts, Part{Subject: subject})
		}
		grow(&parts[len(parts)-1].Bytes, section.Size)
	}
	return parts
}

// schemas returns a part for each tool's definition, in the order of their names, and
// one for the system prompt.
func (n namer) schemas(s *sessions.Schemas) []Part {
	if !n.isOn() {
		return nil
	}
	var parts []Part
	for _, tool := range slices.Sorted(maps.Keys(s.Sizes)) {
		parts = append(parts, Part{Subject: n.table.AddSubject("", schemaItem(tool)), Bytes: clamp(s.Sizes[tool])})
	}
	if s.SystemPrompt > 0 {
		subject := n.content(sessions.Label{Kind: sessions.SystemPrompt}, sessions.Instructions)
		parts = append(parts, Part{Subject: subject, Bytes: clamp(s.SystemPrompt)})
	}
	return parts
}

var (
	windowsStart = regexp.MustCompile(`^(?:[A-Za-z]:[\\/]|\\\\|//[^/])`)
	// doubledRoot matches a path of Unix that starts with a slash too many, and is not on a share.
	doubledRoot = regexp.MustCompile(`^//(?:[A-Za-z]|home|Users|root|tmp|usr|var|etc|opt|srv|mnt|private|app|workspace)/`)
)

// resolve returns a path with forward slashes and without dots, within a folder if it is relative.
// One on a network share keeps the two slashes that show where its host is.
func resolve(folder, name string) string {
	if windowsStart.MatchString(folder) || windowsStart.MatchString(name) {
		folder = strings.ReplaceAll(folder, `\`, "/")
		name = strings.ReplaceAll(name, `\`, "/")
	}
	isAbsolute := windowsStart.MatchString(name) || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~")
	if !isAbsolute && folder != "" {
		name = strings.TrimSuffix(folder, "/") + "/" + name
	}
	if strings.HasPrefix(name, "//") && windowsStart.MatchString(name) && !doubledRoot.MatchString(name) {
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}
