package clients

import (
	"encoding/json"
	"path"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"session-replay/cost"
)

// keys names a client's settings. A dot goes one level down. An empty key means that
// the client has no such setting.
type keys struct {
	model, tier, window string
	// windowMargin is how far below the value of window a compaction fires.
	windowMargin               int
	lifetime, subagentLifetime string
	outputCap                  string
	// outputCapUnit is the value of outputCap for one token.
	outputCapUnit                    int
	subagentModel, hook, deniedTools string
	// subagentForce goes beside subagentModel. Without it, a subagent whose definition or
	// call names a model keeps that one, as the built-in Explore and Plan do.
	subagentForce string
}

type syntax uint8

const (
	jsonSyntax syntax = iota
	tomlSyntax
)

// Setting is one key to add.
type Setting struct {
	// Key has a dot between the levels.
	Key string
	// Value is in JSON, which for a number or a plain string is also TOML.
	Value json.RawMessage
}

// HasEntries reports whether the value is a list or an object, whose entries join those that are there.
func (s Setting) HasEntries() bool { return s.Value[0] == '[' || s.Value[0] == '{' }

func number(key string, n int) Setting { return Setting{key, json.RawMessage(strconv.Itoa(n))} }

func encoded[T string | []string | map[string]string | []hookGroup](key string, value T) Setting {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // None of these types can fail.
	return Setting{key, json.RawMessage(strings.TrimSpace(text.String()))}
}

// Model chooses the model of main threads. It gives the whole id, since the name of a line
// stands for whatever the client's version and variables make of it.
func (c *Client) Model(name cost.Name) Setting { return encoded(c.keys.model, name.String()) }

// SubagentModel chooses that of subagents.
func (c *Client) SubagentModel(name cost.Name) Setting {
	if !c.ForcesSubagentModel() {
		return encoded(c.keys.subagentModel, name.String())
	}
	parent, key, _ := strings.Cut(c.keys.subagentModel, ".")
	return encoded(parent, map[string]string{key: name.String(), c.keys.subagentForce: "1"})
}

// ForcesSubagentModel reports whether that setting also reaches a subagent with a model of its own.
func (c *Client) ForcesSubagentModel() bool { return c.keys.subagentForce != "" }

// SetsTier reports whether a setting chooses the tier.
func (c *Client) SetsTier() bool { return c.keys.tier != "" }

// StandardTier keeps every model off the faster tiers.
func (c *Client) StandardTier() Setting { return encoded(c.keys.tier, "default") }

// Window makes the client compact when a prompt reaches some size.
func (c *Client) Window(tokens int) Setting { return number(c.keys.window, tokens+c.keys.windowMargin) }

// WindowMargin is how many tokens before the value of that setting the client compacts.
func (c *Client) WindowMargin() int { return c.keys.windowMargin }

// Lifetime sets that of main threads' cache entries, to "5m" or "1h".
func (c *Client) Lifetime(value string) Setting { return encoded(c.keys.lifetime, value) }

// SubagentLifetime does the same for subagents.
func (c *Client) SubagentLifetime(value string) Setting {
	return encoded(c.keys.subagentLifetime, value)
}

// OutputCap limits a shell's output.
func (c *Client) OutputCap(tokens int) Setting {
	return number(c.keys.outputCap, tokens*c.keys.outputCapUnit)
}

// CanDenyTools reports whether a setting takes a tool's schema out of the prompt.
func (c *Client) CanDenyTools() bool { return c.keys.deniedTools != "" }

// DenyListBytes is what a list of denied tools adds to the prompt in auto mode.
const DenyListBytes = 850

// DenyTools takes tools, or whole MCP servers, out of the prompt.
func (c *Client) DenyTools(names []string) Setting { return encoded(c.keys.deniedTools, names) }

type hookGroup struct {
	Matcher string        `json:"matcher"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// hookTimeout is in seconds. After it the client goes on with the original output.
const hookTimeout = 5

// Hook runs a command on the output of each shell call.
func (c *Client) Hook(words ...string) Setting {
	command := hookCommand{Type: "command", Command: shellquote.Join(words...), Timeout: hookTimeout}
	return encoded(c.keys.hook, []hookGroup{{Matcher: "Bash|PowerShell", Hooks: []hookCommand{command}}})
}

// UsersFiles names the file of the user's settings. Folders are those that a variable names
// in place of the usual one.
func (c *Client) UsersFiles(folders []string) string {
	if len(folders) == 0 {
		folders = []string{c.folder}
	}
	var files []string
	for _, folder := range folders {
		files = append(files, path.Join(folder, c.file))
	}
	return strings.Join(files, " and in ")
}

// HowToAdd says how the lines of some settings go into one of the client's files.
func (c *Client) HowToAdd(settings []Setting, file string) string {
	how := "In " + file + ", add or replace"
	if c.syntax == tomlSyntax {
		how += " above the first table"
	}
	for _, s := range settings {
		table, key, isShared := strings.Cut(s.Key, ".")
		switch {
		case isShared && c.syntax == tomlSyntax:
			how += " (or as " + key + " under [" + table + "], if you have that)"
		case isShared || s.HasEntries():
			how += " (for " + table + ", add to what you have)"
		}
	}
	return how + ":"
}

// Lines returns settings as they are written in the client's file, one to a line.
func (c *Client) Lines(settings []Setting) []string {
	var lines []string
	if c.syntax == tomlSyntax {
		for _, s := range settings {
			lines = append(lines, s.Key+" = "+string(s.Value))
		}
		return lines
	}
	for i, s := range settings {
		key, value := nested(s)
		line := strconv.Quote(key) + ": " + string(value)
		if i < len(settings)-1 {
			line += ","
		}
		lines = append(lines, line)
	}
	return lines
}

// nested returns a setting's top key, and all below it as that key's value.
func nested(s Setting) (string, json.RawMessage) {
	top, rest, isNested := strings.Cut(s.Key, ".")
	if !isNested {
		return top, s.Value
	}
	key, value := nested(Setting{rest, s.Value})
	return top, json.RawMessage("{" + strconv.Quote(key) + ": " + string(value) + "}")
}

// JSON returns settings for a program: an object of keys if the client's file is JSON,
// and otherwise the text of the lines.
func (c *Client) JSON(settings []Setting) json.RawMessage {
	if c.syntax == tomlSyntax {
		var text strings.Builder
		for _, line := range c.Lines(settings) {
			text.WriteString(line + "\n")
		}
		return encoded("", text.String()).Value
	}
	return json.RawMessage("{" + strings.Join(c.Lines(settings), "") + "}")
}
