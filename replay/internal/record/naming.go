package record

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/sessions"
)

// namer turns what the events of one transcript after another name into numbers.
type namer struct {
	// table has the names as they were written, until the transcript ends.
	table   NameWriter
	tracker categories.Tracker
	calls   pendingCalls
	// verdicts has what the transcript shows of whether the things that its calls name exist.
	verdicts map[itemKey]verdict
	// ofContent has the subjects that belong to no call. Their names are the client's own.
	ofContent map[SubjectID]bool
	// version is the client's latest, and versionID its number.
	version   string
	versionID NameID

	// masked remembers how names are shown, since masking is slow. It alone outlives a transcript.
	masked map[itemKey]string
}

type itemKey struct {
	kind categories.ItemKind
	name string
}

func keyOf(item Item) itemKey { return itemKey{item.Kind, item.Name} }

func newNamer() namer {
	return namer{
		calls:     newPendingCalls(),
		verdicts:  map[itemKey]verdict{},
		ofContent: map[SubjectID]bool{},
	}
}

// endTranscript returns the table as it may be kept, and starts an empty one.
func (n *namer) endTranscript() Names {
	names := n.table.Names
	for i, label := range names.Labels {
		names.Labels[i] = n.mask(Item{Kind: categories.ToolItem, Name: label})
	}
	for i := range names.Subjects {
		subject := &names.Subjects[i]
		if !n.ofContent[SubjectID(i+1)] {
			n.withhold(subject)
		}
		subject.Tool = n.mask(Item{Kind: categories.ToolItem, Name: subject.Tool})
		for j, item := range subject.Items {
			subject.Items[j].Name = n.mask(item)
		}
	}
	masked := n.masked
	*n = newNamer()
	n.masked = masked
	return names
}

// mask returns an item's name as it is kept.
func (n *namer) mask(item Item) string {
	const mostRemembered = 1 << 13
	masked, known := n.masked[keyOf(item)]
	if !known {
		if n.masked == nil || len(n.masked) == mostRemembered {
			n.masked = map[itemKey]string{}
		}
		item.Name = strings.Clone(item.Name) // No longer text is to stay in memory with it.
		masked = item.Masked()
		n.masked[keyOf(item)] = masked
	}
	return masked
}

// Masked returns the item's name without hosts, credentials and accounts' numbers.
func (item Item) Masked() string {
	const longest = 1024 // No real name or path is longer.
	var name string
	switch server, isServer := strings.CutPrefix(item.Name, categories.ServerPrefix); {
	case isServer && item.Kind == categories.SchemaItem:
		name = categories.ServerPrefix + mask.Server(server)
	case item.Kind == categories.MCPItem:
		server, tool, _ := strings.Cut(item.Name, "/")
		name = mask.Server(server) + "/" + mask.Name(tool)
	case item.Kind.IsPerProject():
		name = mask.File(item.Name)
	default:
		name = mask.Name(item.Name)
	}
	return strings.ToValidUTF8(name[:min(len(name), longest)], "?")
}

func (n *namer) labels(r *sessions.Request, turn TurnID) Labels {
	if r.ClientVersion != n.version {
		n.version = r.ClientVersion
		n.versionID = 0
		if n.version != "" { // Masking could make two versions equal, and leaves this digest alone.
			n.versionID = n.table.AddLabel("v" + strconv.FormatUint(sessions.IDOf(n.version).Short()>>24, 36))
		}
	}
	return Labels{Branch: n.table.AddLabel(r.Branch), Skill: n.table.AddLabel(r.Skill), ClientVersion: n.versionID, Turn: turn, Effort: r.Effort}
}

// ofItem returns the subject of some content that is one item.
func (n *namer) ofItem(item Item) SubjectID {
	id := n.table.AddSubject("", item)
	n.ofContent[id] = true
	return id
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
func (n *namer) content(label sessions.Label, source sessions.ContentKind) SubjectID {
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
	return n.ofItem(item)
}

// sections returns a part for each section of some content. Neighbours that belong to one
// subject, as a server's tools do, make one part.
func (n *namer) sections(c *sessions.Content) []Part {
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
func (n *namer) schemas(s *sessions.Schemas) []Part {
	var parts []Part
	for _, tool := range slices.Sorted(maps.Keys(s.Sizes)) {
		parts = append(parts, Part{Subject: n.ofItem(schemaItem(tool)), Bytes: clamp(s.Sizes[tool])})
	}
	if s.SystemPrompt > 0 {
		subject := n.content(sessions.Label{Kind: sessions.SystemPrompt}, sessions.Instructions)
		parts = append(parts, Part{Subject: subject, Bytes: clamp(s.SystemPrompt)})
	}
	return parts
}

// doubledRoot matches a path of Unix that starts with a slash too many, and is not on a share.
var doubledRoot = regexp.MustCompile(`^//(?:[A-Za-z]|home|Users|root|tmp|usr|var|etc|opt|srv|mnt|private|app|workspace)/`)

// startsAsOnWindows reports whether a path starts with a drive or a network share.
func startsAsOnWindows(path string) bool {
	if len(path) > 2 && path[1] == ':' {
		return (isLower(path[0]) || isUpper(path[0])) && (path[2] == '/' || path[2] == '\\')
	}
	return strings.HasPrefix(path, `\\`) || len(path) > 2 && path[:2] == "//" && path[2] != '/'
}

// resolve returns a path with forward slashes and without dots, within a folder if it is relative.
// One on a network share keeps the two slashes that show where its host is.
func resolve(folder, name string) string {
	if startsAsOnWindows(folder) || startsAsOnWindows(name) {
		folder = strings.ReplaceAll(folder, `\`, "/")
		name = strings.ReplaceAll(name, `\`, "/")
	}
	isAbsolute := startsAsOnWindows(name) || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~")
	if !isAbsolute && folder != "" {
		name = strings.TrimSuffix(folder, "/") + "/" + name
	}
	if strings.HasPrefix(name, "//") && startsAsOnWindows(name) && !doubledRoot.MatchString(name) {
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}
