// Package toy is a made-up agent, and the least that one needs. It has no settings. A session
// is a folder NAME.toy, with a JSON file for each step.
package toy

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"session-replay/cost"
	"session-replay/sessions"
)

const name = "toy"

// Agent is the toy.
var Agent = sessions.Agent{
	Name:         name,
	Title:        "Toy",
	HomeFlag:     "toy-dir",
	HomeVariable: "TOY_HOME",
	DefaultHomes: []string{".toys"},
	Subfolders:   []string{"chats"},
	Storage:      storage{},
	Tools:        map[string]sessions.ToolKind{"Write": sessions.ReadTool}, // Another agent has another use for the name.
}

type storage struct{}

func (storage) Holds(path string, isFolder bool) bool {
	return isFolder && filepath.Ext(path) == ".toy"
}

func (storage) Find(path string) ([]sessions.Source, error) {
	files, err := os.ReadDir(path)
	if len(files) == 0 {
		return nil, errors.Join(err, errors.New("a session without steps"))
	}
	return []sessions.Source{&session{sessions.SourceInfo{Path: path}, files}}, err
}

type session struct {
	sessions.SourceInfo
	files []os.DirEntry
}

// step is one request, and the file that it asked to see.
type step struct {
	At            time.Time
	Model         string
	Usage         cost.Usage
	File, Content string
}

func (s *session) Read(_ context.Context, _ sessions.ReadOptions, emit func(sessions.Event), end func(sessions.Transcript)) error {
	defer end(sessions.Transcript{AgentName: name, Project: "/playroom", Digest: sessions.IDOf(s.Path).Short()})
	for _, file := range s.files {
		text, err := os.ReadFile(filepath.Join(s.Path, file.Name()))
		var step step
		if err != nil || json.Unmarshal(text, &step) != nil {
			return errors.New("a step cannot be read")
		}
		id := sessions.IDOf(filepath.Base(s.Path) + file.Name())
		digest := sessions.IDOf(step.Content)
		for _, body := range []sessions.Body{
			sessions.Request{ID: id, Provider: cost.Anthropic, Stopped: true, Passes: []sessions.Pass{{Model: step.Model, Usage: step.Usage}}},
			sessions.Call{ID: id, AgentName: name, Tool: "Write", Folder: "/playroom", File: step.File, Size: len(step.File)},
			sessions.Result{ID: id, Call: id, Text: []byte(step.Content), Digest: digest, Gist: digest},
		} {
			emit(sessions.Event{Session: filepath.Base(s.Path), Time: step.At, Body: body})
		}
	}
	return nil
}
