// Package agents lists the coding agents that can be read, and finds their sources on a disk.
// It comes first in the flow. It knows nothing of an agent but its sessions.Agent, and reads
// no environment: the command says where to look.
package agents

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"session-replay/sessions"
	"session-replay/sessions/internal/claudecode"
	"session-replay/sessions/internal/codex"
	"session-replay/sessions/internal/copilot"
	"session-replay/sessions/internal/geminicli"
	"session-replay/sessions/internal/jsonl"
	"session-replay/sessions/internal/opencode"
	"session-replay/sessions/internal/pi"
)

// list has a line for each agent. A new one goes last, since reports keep this order.
var list = []*sessions.Agent{
	&claudecode.Agent,
	&codex.Agent,
	&opencode.Agent,
	&pi.Agent,
	&geminicli.Agent,
	&copilot.Agent,
}

// ID is an agent's place in the list, from 1. Zero means none that is known. It is the key
// that summaries use, since it can hold no text.
type ID uint8

// The IDs of the first agents, for tests. No other code may single one out.
const (
	ClaudeCode ID = iota + 1
	Codex
)

// All returns every agent, in the order of the list.
func All() []ID {
	all := make([]ID, len(list))
	for i := range list {
		all[i] = ID(i + 1)
	}
	return all
}

// Named returns the agent that has a name, or zero.
func Named(name string) ID {
	return ID(1 + slices.IndexFunc(list, func(agent *sessions.Agent) bool { return agent.Name == name }))
}

var unknown = sessions.Agent{Name: "unknown"}

// Info returns all that is known of the agent.
func (a ID) Info() *sessions.Agent {
	if a == 0 || int(a) > len(list) {
		return &unknown
	}
	return list[a-1]
}

// noSettings takes no setting.
var noSettings sessions.Settings

// UsualCompaction returns what one costs with the agent or, if that is not known, with the best measured one.
func (a ID) UsualCompaction() sessions.Rework {
	return cmp.Or(a.Settings().Compaction, list[0].Settings.Compaction)
}

// Settings returns those of the agent's client. It never returns nil: a client of which
// none are known takes none.
func (a ID) Settings() *sessions.Settings { return cmp.Or(a.Info().Settings, &noSettings) }

// String returns the agent's name in summaries.
func (a ID) String() string { return a.Info().Name }

// MarshalText returns the agent's name in summaries.
func (a ID) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText accepts the name of an agent in the list.
func (a *ID) UnmarshalText(text []byte) error {
	agent := Named(string(text))
	if agent == 0 {
		return errors.New("unknown agent")
	}
	*a = agent
	return nil
}

// WithTool returns the first agent that has a tool of some name, or zero. It is for the callers
// of package router, who name a tool and no agent. A transcript's calls name their own.
func WithTool(name string) ID {
	return ID(1 + slices.IndexFunc(list, func(agent *sessions.Agent) bool { return agent.Tools[name] != 0 }))
}

// WithStatusLine returns the agent whose status line is told of its subscription's limits.
func WithStatusLine() ID {
	return ID(1 + slices.IndexFunc(list, func(agent *sessions.Agent) bool { return agent.HasStatusLine }))
}

// IsBuiltIn reports whether a name comes with some agent, and so is none of the user's.
func IsBuiltIn(name string) bool {
	return slices.ContainsFunc(list, func(agent *sessions.Agent) bool {
		return agent.Tools[name] != 0 || slices.Contains(agent.OtherBuiltIns, name)
	})
}

// formats has those of the agents that keep JSON lines.
var formats = func() (all jsonl.Formats) {
	for _, agent := range list {
		if format, ok := agent.Storage.(*jsonl.Format); ok {
			all = append(all, format)
		}
		// A saved session is one long line, which each format that is asked before would scan.
		if format, ok := agent.Saved.(*jsonl.Format); ok {
			all = slices.Insert(all, 0, format)
		}
	}
	return all
}()

// NewFile returns the source for a file of JSON lines, plain or compressed, that open gives.
// Open may be called more than once.
func NewFile(path string, size int64, open func() (io.ReadCloser, error)) sessions.Source {
	return &jsonl.File{SourceInfo: sessions.SourceInfo{Path: path, Size: size}, Formats: formats, Open: open}
}

// InMemory returns the source for a file of JSON lines that has some text.
func InMemory(path string, text []byte) sessions.Source {
	return NewFile(path, int64(len(text)), func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil })
}

// Fault is what went wrong in one source.
type Fault struct {
	Path string
	// Err is why reading stopped, if it did. It holds nothing of the content.
	Err error
	// Lines counts the skipped lines, and FirstLine is the number of the first.
	Lines, FirstLine int
	// Causes says why those lines were skipped.
	Causes sessions.SkipCauses
	// IsExported is set if Path is an export, and the fault is that of transcripts in it.
	IsExported bool
	// IsGone is set if the source no longer exists, and the fault is in the record that was kept of it.
	IsGone bool
}
