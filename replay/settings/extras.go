package settings

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"session-replay/sessions"
)

// An Extra is a command of ours that a client can be told to run. It saves nothing, so it is no lever.
type Extra string

// The extras, by the names that the user gives them.
const (
	StatusLine Extra = "statusline"
	History    Extra = "history"
)

// Presence says what stands in the way of installing an extra, if anything does.
type Presence uint8

// The states of an extra.
const (
	Absent Presence = iota
	Installed
	// InPlugin is where our plugin does the same.
	InPlugin
	// Taken is where the user has something else in its place.
	Taken
	// Blocked is where the client would run no command of the user's.
	Blocked
	// NotOffered is where the client has no such setting, or is not on this machine.
	NotOffered
)

// Install plans to write an extra if it is absent, and returns what it has found. Program is this
// program's path.
func (f *InForce) Install(extra Extra, program string, drafts *Drafts) (found Presence, err error) {
	stack := f.In("", false)
	var lacking []sessions.Setting
	switch extra {
	case StatusLine:
		found, lacking = stack.StatusLine(program), []sessions.Setting{f.client.StatusLine(program)}
	case History:
		found, lacking = f.history(program)
		stack = f.stackForHooks()
	}
	if found != Absent {
		return found, nil
	}
	for _, setting := range lacking {
		edit, _ := stack.EditFor(setting)
		if err := drafts.Add(stack.client, edit); err != nil {
			return found, err
		}
	}
	return found, nil
}

// StatusLine returns what the settings have. Program is this program's path.
func (s *Stack) StatusLine(program string) Presence {
	setting := s.client.StatusLine(program)
	switch found := s.Winner(setting); {
	case setting.IsLacking():
		return NotOffered
	case s.Blocker(setting).Key != nil:
		return Blocked
	case found.Key == nil:
		return Absent
	case sessions.IsOurStatusLine(found.Value, program):
		return Installed
	}
	return Taken
}

// history returns what the settings have of the hooks that fill the store, and those that they lack.
func (f *InForce) history(program string) (found Presence, lacking []sessions.Setting) {
	stack, keys, plugin := f.In("", false), f.client.SessionHooks.Keys, f.client.OwnPlugin()
	switch {
	case len(keys) == 0 || isMissing(f.Home):
		return NotOffered, nil
	case stack.Blocker(f.client.HistoryHook(keys[0], program)).Key != nil:
		return Blocked, nil
	case isSame(stack.value(plugin).Value, plugin.Value):
		return InPlugin, nil
	}
	for _, key := range keys {
		hook := f.client.HistoryHook(key, program)
		runs := false
		for _, entry := range slices.Concat(stack.Entries(hook.Key), f.hooksFile().Entries(hook.Key)) {
			switch called := sessions.HistoryProgramIn(entry.Value, program); {
			case called == "":
			case !filepath.IsAbs(called) || !isMissing(called):
				runs = true
			case entry.Owner == User && indexOf(f.client.HistoryHook(key, called).Value, entry.Value) >= 0:
				hook.InPlaceOf = entry.Value // We wrote it, and the program has moved since.
			}
		}
		if !runs {
			lacking = append(lacking, hook)
		}
	}
	if len(lacking) == 0 {
		return Installed, nil
	}
	return Absent, lacking
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// hooksFile returns the client's file for hooks alone. It is empty if the client has none.
func (f *InForce) hooksFile() *Stack {
	name := f.client.SessionHooks.File
	if name == "" {
		return Unknown(f.client)
	}
	return Open(&sessions.Settings{Files: sessions.Files{File: name}, Syntax: sessions.JSONSyntax}, f.Machine).In("", false)
}

// stackForHooks returns where a new hook goes: into the file for hooks alone, unless the user
// keeps theirs in the settings.
func (f *InForce) stackForHooks() *Stack {
	stack, hooks := f.In("", false), f.client.SessionHooks
	if hooks.File == "" {
		return stack
	}
	f.lock.Lock()
	defer f.lock.Unlock()
	table := sessions.KeyOf(hooks.Keys[0])[:1]
	for _, event := range sessions.Members(f.read(stack.target.Path, User).get(table)) {
		if len(as[[]json.RawMessage](event.Value)) > 0 {
			return stack
		}
	}
	return f.hooksFile()
}
