package sessions

import (
	"encoding/json"
	"strings"

	"github.com/kballard/go-shellquote"
)

// PluginID is the name under which a client knows our plugin, once it is installed.
const PluginID = "session-replay@session-replay"

// SessionHooks is how a client runs a command when a session starts or ends. The zero value has no way to.
type SessionHooks struct {
	// Keys has the list of hooks of each of those events.
	Keys []string
	// BlockedBy has the switches that turn them all off, written as in Overrides.
	BlockedBy []string
	// Plugin is the key that is true while our plugin is on.
	Plugin string
	// File, if set, is a JSON file for hooks alone, beside the user's settings. The client warns if
	// both have hooks.
	File string
	// TrustCommand is set if the client skips a hook until the user has trusted it there. It knows a
	// trusted hook by its number in its list.
	TrustCommand string
	// UsesPowerShell is set if that runs them on Windows, and no POSIX shell does.
	UsesPowerShell bool
}

// historyTimeout is in seconds, and the most that Codex takes at a session's end.
const historyTimeout = 3

// HistoryHook has this program fill the store at the event of one of SessionHooks.Keys.
func (c *Settings) HistoryHook(key, program string) Setting {
	call := shellquote.Join(program)
	if c.SessionHooks.UsesPowerShell && strings.HasSuffix(strings.ToLower(program), ".exe") {
		call = "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	}
	command := hookCommand{Type: "command", Command: call + " store update --background", Timeout: historyTimeout}
	return Setting{
		Key:       KeyOf(key),
		Value:     ValueOf([]hookGroup{{Hooks: []hookCommand{command}}}),
		BlockedBy: blockersOf(c.SessionHooks.BlockedBy),
		GoesLast:  true,
	}
}

// OwnPlugin is the setting with which our plugin is on.
func (c *Settings) OwnPlugin() Setting { return c.setting(c.SessionHooks.Plugin, ValueOf(true)) }

// HistoryProgramIn returns the program by which an entry of a list of hooks fills the store, or
// nothing if it does not.
func HistoryProgramIn(entry json.RawMessage, program string) string {
	var group hookGroup
	_ = json.Unmarshal(entry, &group) // What does not fit is not ours.
	for _, hook := range group.Hooks {
		if called := ourProgram(hook.Command, program, "store", "update"); called != "" {
			return called
		}
	}
	return ""
}
