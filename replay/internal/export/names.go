package export

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// namer says what an export has in place of each name and each digest of a text.
type namer struct {
	withNames bool
	mac       hash.Hash
	models    map[string]string
}

func newNamer(key [KeySize]byte, withNames bool) *namer {
	return &namer{withNames: withNames, mac: hmac.New(sha256.New, key[:]), models: map[string]string{}}
}

// keyed returns a number that only the key's owner can compute from a text of some kind.
func (n *namer) keyed(kind, text string) uint64 {
	n.mac.Reset()
	n.mac.Write([]byte(kind + "\x00" + text))
	return binary.BigEndian.Uint64(n.mac.Sum(nil))
}

// pseudonym returns a name such as file-3fa2c1d0. That of a masked name is masked too, since
// the plan leaves those alone.
func (n *namer) pseudonym(kind, name string) string {
	pseudonym := mask.Pseudonym(kind, n.keyed(kind, name))
	if mask.IsMasked(name) {
		return pseudonym + "***"
	}
	return pseudonym
}

// ownNames are this program's names for what a transcript does not name.
var ownNames = []string{"", categories.UnknownName, categories.SkillList, categories.SystemPrompt}

// private is for the kinds of name that only users give.
func (n *namer) private(kind, name string) string {
	if n.withNames || slices.Contains(ownNames, name) {
		return name
	}
	return n.pseudonym(kind, name)
}

// unlessBuiltIn is for the kinds of name that agents have some of.
func (n *namer) unlessBuiltIn(kind, name string) string {
	if agents.IsBuiltIn(name) {
		return name
	}
	return n.private(kind, name)
}

// tool keeps the form by which an MCP server's tool is known for one.
func (n *namer) tool(name string) string {
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	if n.withNames || !isMCP {
		return n.unlessBuiltIn("tool", name)
	}
	server, tool, _ := strings.Cut(rest, "__")
	return "mcp__" + n.serverAndTool(server, "__", tool)
}

func (n *namer) serverAndTool(server, separator, tool string) string {
	return n.private("server", server) + separator + n.private("tool", server+"/"+tool)
}

// item names an item of a session in some project, in a thread that was started in some folder.
func (n *namer) item(item record.Item, project, folder string) string {
	if n.withNames {
		return item.Name
	}
	switch item.Kind {
	case categories.FileItem:
		return n.path(item.Kind, history.WithHome(item.Name, folder), project, folder)
	case categories.InstructionsItem:
		return n.path(item.Kind, item.Name, project, folder)
	case categories.MCPItem:
		server, tool, _ := strings.Cut(item.Name, "/")
		return n.serverAndTool(server, "/", tool)
	case categories.SchemaItem, categories.ToolItem:
		if server, isServer := strings.CutPrefix(item.Name, categories.ServerPrefix); isServer {
			return categories.ServerPrefix + n.private("server", server)
		}
		return n.tool(item.Name)
	case categories.SkillItem:
		return n.unlessBuiltIn("skill", item.Name)
	case categories.SystemItem, categories.UserItem:
		return n.unlessBuiltIn("reminder", item.Name)
	case categories.CommandItem:
		if categories.IsListedCommand(item.Name) {
			return item.Name
		}
	}
	return n.private(item.Kind.String(), item.Name)
}

// path gives one pseudonym to all the paths that a report takes for one file of a project.
func (n *namer) path(kind categories.ItemKind, path, project, folder string) string {
	if path == categories.UnknownName {
		return path
	}
	name := history.NameInProject(path, project, folder)
	if history.IgnoresCase(project) {
		name = strings.ToLower(name)
	}
	return mask.Pseudonym(kind.String(), n.keyed("path", project+"\x00"+name))
}

// folder names the folder that a transcript was started in. One that is not its project's own
// becomes a worktree of that, so that it stays another folder of the same project.
func (n *namer) folder(folder, project string) string {
	masked := mask.Name(folder)
	switch {
	case n.withNames || folder == "":
		return masked
	case masked == project:
		return mask.Pseudonym("project", n.keyed("project", project))
	}
	return history.WorktreeOf(n.folder(project, project), mask.Pseudonym("folder", n.keyed("folder", folder)))
}

// randomID matches the id that a client draws for a subagent.
var randomID = regexp.MustCompile(`^[0-9a-f]{7,}$|[0-9a-f]{12}`)

// thread returns the digest of a thread's name. If a user may have chosen that, the digest is
// keyed. No request is counted by it, so it need not be the same for everybody.
func (n *namer) thread(name string) string {
	if !n.withNames && name != "" && !randomID.MatchString(name) {
		name = fmt.Sprint(n.keyed("thread", name))
	}
	return record.DigestOfID(name)
}

// model returns an id that the built-in table prices as it does the given one.
func (n *namer) model(id string) string {
	name, isKnown := n.models[id]
	if !isKnown && id != "" {
		name = n.nameModel(id)
		n.models[id] = name
	}
	return name
}

func (n *namer) nameModel(id string) string {
	plain := cost.PlainID(id)
	if masked := mask.Model(id); n.withNames && masked != "" && cost.PlainID(masked) == plain {
		return masked
	}
	if rest, isFree := cost.CutFree(id); isFree {
		return n.nameModel(rest) + cost.FreeSuffix
	}
	// A run's totals may name a model with a suffix that its requests lack, and still have to match them.
	stem := history.ModelKey(id)
	if mask.IsPseudonym("model", stem) {
		return id
	}
	pseudonym := mask.Pseudonym("model", n.keyed("model", stem))
	if stem != id {
		pseudonym += fmt.Sprintf("[%04x]", uint16(n.keyed("model", id)))
	}
	return cmp.Or(plain, pseudonym)
}

// text replaces the digest of a result's text, which a guess at that text would give too.
func (n *namer) text(digest uint64) uint64 {
	if n.withNames {
		return digest
	}
	return n.keyed("text", string(binary.BigEndian.AppendUint64(nil, digest)))
}

// repository is only needed to find a worktree's project, which a pseudonym already gives.
func (n *namer) repository(remote sessions.ID) sessions.ID {
	if n.withNames {
		return remote
	}
	return sessions.ID{}
}
