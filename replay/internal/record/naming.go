package record

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"session-replay/categories"
	"session-replay/sessions"
)

// Labels are the numbers of a request's names. They are zero in a run without names.
type Labels struct {
	Branch, Skill NameID
	// ClientVersion is only compared, and never shown.
	ClientVersion NameID
	// Turn is the latest in the request's own thread.
	Turn TurnID
}

// SubagentType is what a file says of the type of a subagent, its own or another file's.
type SubagentType struct {
	Session SessionID
	Thread  string
	Type    NameID
}

// namer turns what events name into numbers. Without a table it returns zero for everything.
type namer struct {
	table   *NameWriter
	witness *witness
}

// newNamer returns the namer of one transcript.
func newNamer(table *NameWriter) namer { return namer{table: table, witness: newWitness()} }

func (n namer) isOn() bool { return n.table != nil }

func (n namer) labels(r *sessions.Request, turn TurnID) Labels {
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
	subject      SubjectID
	tool, folder string
	// operand is the file or the skill that a tool of the client's own is given, if any.
	operand Item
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
		names.tool = categories.UnknownName
	}
	n.noteFindings(names, tracker.Findings(pending, nil))
	switch subjects := tracker.Subjects(pending, nil); {
	case len(subjects) > 0:
		names.subject = n.ofSubjects(names, subjects)
		return names
	case c.File != "" && !strings.Contains(c.File, "://"): // a model may try a file tool on a URL
		names.operand = Item{Kind: categories.FileItem, Name: resolve(c.Folder, c.File), ReadsWhole: c.ReadsWhole}
	case c.Skill != "":
		names.operand = Item{Kind: categories.SkillItem, Name: c.Skill}
	}
	names.subject = n.ofItems(names, cmp.Or(names.operand, toolItem(c.Tool)))
	return names
}

func (n namer) ofSubjects(call callNames, subjects []categories.Subject) SubjectID {
	var items []Item
	for _, s := range subjects {
		items = append(items, itemOf(call, s))
	}
	return n.ofItems(call, items...)
}

func (n namer) ofItems(call callNames, items ...Item) SubjectID {
	id := n.table.AddSubject(call.tool, items...)
	n.witness.subjects[id] = Subject{Tool: call.tool, Items: items}
	return id
}

func itemOf(call callNames, s categories.Subject) Item {
	switch s.Kind {
	case categories.FileItem:
		return Item{Kind: categories.FileItem, Name: resolve(call.folder, s.Name), ReadsWhole: s.ReadsWhole}
	case categories.CommandItem:
		return Item{Kind: categories.CommandItem, Name: cmp.Or(s.Name, categories.UnknownName)}
	}
	return toolItem(s.Name)
}

var unknownTool = Item{Kind: categories.ToolItem, Name: categories.UnknownName}

// isToolName reports whether both vendors accept a text as the name of a tool, with room for
// a server's prefix. A model can write anything there, so any other text is not a name.
func isToolName(text string) bool {
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_.:/@-", r)
	}
	return text != "" && len(text) <= 200 && !strings.ContainsFunc(text, isForeign) && !strings.Contains(text, "://")
}

func toolItem(tool string) Item {
	if !isToolName(tool) {
		return unknownTool
	}
	if server, name, ok := splitMCP(tool); ok {
		return Item{Kind: categories.MCPItem, Name: server + "/" + name}
	}
	return Item{Kind: categories.ToolItem, Name: tool}
}

// splitMCP takes apart a name such as mcp__server__tool.
func splitMCP(tool string) (server, name string, ok bool) {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	server, name, _ = strings.Cut(rest, "__")
	return server, name, isMCP
}

func schemaItem(tool string) Item {
	item := toolItem(tool)
	if server, _, ok := splitMCP(tool); ok && item.Kind == categories.MCPItem {
		item.Name = categories.ServerPrefix + server
	}
	item.Kind = categories.SchemaItem
	return item
}

// content returns what some content belongs to, or zero if it has no name of its own.
func (n namer) content(label sessions.Label, source sessions.ContentKind) SubjectID {
	if !n.isOn() {
		return 0
	}
	item := Item{Name: cmp.Or(label.Name, categories.UnknownName)}
	switch label.Kind {
	case sessions.NoLabel:
		return 0
	case sessions.InstructionsFile:
		item = Item{Kind: categories.InstructionsItem, Name: resolve("", item.Name)}
	case sessions.AttachedFile:
		item = Item{Kind: categories.FileItem, Name: resolve("", item.Name)}
	case sessions.SkillText:
		item = Item{Kind: categories.SkillItem, Name: cmp.Or(label.Name, categories.SkillList)}
	case sessions.HookOutput:
		item.Kind = categories.HookItem
	case sessions.ToolSchema:
		item = schemaItem(label.Name)
	case sessions.ServerInstructions:
		item = Item{Kind: categories.SchemaItem, Name: categories.ServerPrefix + item.Name}
	case sessions.SystemPrompt:
		item = Item{Kind: categories.SystemItem, Name: categories.SystemPrompt}
	case sessions.ClientText:
		item.Kind = categories.UserItem
		if source == sessions.Instructions {
			item.Kind = categories.SystemItem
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
