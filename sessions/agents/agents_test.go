package agents

import (
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

func TestEveryAgentsFolderIsListed(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob("../internal/*/agent.go")
	if err != nil || len(folders) != len(list) {
		t.Errorf("the agents are %v, but the list has %d lines: %v", folders, len(list), err)
	}
}

func TestEveryAgentIsComplete(t *testing.T) {
	t.Parallel()
	for i, agent := range list {
		if slices.Contains([]string{agent.Name, agent.Title, agent.HomeVariable}, "") || len(agent.Subfolders) == 0 {
			t.Errorf("agent %d lacks a name or its folders", i+1)
		}
		format, isLines := agent.Storage.(*jsonl.Format)
		_, isFinder := agent.Storage.(sessions.Finder)
		if !isFinder && (!isLines || format.AgentName != agent.Name) {
			t.Errorf("%s has no storage of its own", agent.Name)
		}
		for _, tool := range ID(i + 1).Settings().HookTools {
			if kind := agent.Tools[tool]; kind != sessions.ShellTool && kind != sessions.PowerShellTool {
				t.Errorf("%s gives its hook %s, which is none of its shells", agent.Name, tool)
			}
		}
	}
}

func TestRowsShareNoName(t *testing.T) {
	t.Parallel()
	taken := map[string]bool{ID(0).String(): true}
	for _, row := range list {
		for _, name := range []string{row.Name, row.HomeFlag, row.HomeVariable} {
			if taken[name] && name != "" {
				t.Errorf("%q is used twice", name)
			}
			taken[name] = true
		}
	}
}

func TestAgentsKeepTheirNumbersAndNames(t *testing.T) {
	t.Parallel()
	for name, number := range map[string]ID{"claude-code": 1, "codex": 2} {
		var agent ID
		if err := agent.UnmarshalText([]byte(name)); err != nil || agent != number {
			t.Errorf("%s is read as %d: %v", name, agent, err)
		}
		if text, err := number.MarshalText(); err != nil || string(text) != name {
			t.Errorf("%d is written as %s: %v", number, text, err)
		}
	}
}

func TestAnUnknownAgentHasNoTraits(t *testing.T) {
	t.Parallel()
	for _, agent := range []ID{0, ID(len(list) + 1)} {
		if agent.String() != "unknown" || !reflect.DeepEqual(*agent.Info(), sessions.Agent{Name: "unknown"}) {
			t.Errorf("agent %d is %s, with %+v", agent, agent, agent.Info())
		}
	}
	if err := new(ID).UnmarshalText([]byte("unknown")); err == nil {
		t.Error("the name of no agent was accepted")
	}
}

func TestAtMostOneAgentDetectsALine(t *testing.T) {
	t.Parallel()
	for line, want := range map[string][]ID{
		`{"type":"user","message":{}}`:                  {ClaudeCode},
		`{"uuid":"u","type":"system"}`:                  {ClaudeCode},
		`{"type":"event_msg","payload":{}}`:             {Codex},
		`{"type":"function_call","call_id":"c"}`:        {Codex},
		`{"record_type":"state"}`:                       {Codex},
		`{"id":"t","timestamp":"","instructions":null}`: {Codex},
		`{"type":"user"}`:                               nil,
		`{"type":"summary","sessionId":"s"}`:            nil,
		`{"type":"event_msg"}`:                          nil,
		`{"id":"t","timestamp":""}`:                     nil,
	} {
		var got []ID
		for _, format := range formats {
			if format.Detect([]byte(line)) {
				got = append(got, Named(format.AgentName))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is detected by %v, want %v", line, got, want)
		}
	}
}

func TestAnotherAgentsTranscriptIsReadToo(t *testing.T) {
	t.Parallel()
	const nobodys = `{"type":"note"}` + "\n"
	for _, c := range []struct {
		first, second string
		agent         ID
	}{
		{first: claudeSample, second: codexSample, agent: ClaudeCode},
		{first: codexSample, second: claudeSample, agent: Codex},
	} {
		first, _, _ := readAll(fileOf([]byte(c.first)))
		second, _, _ := readAll(fileOf([]byte(c.second)))
		got, transcript, err := readAll(fileOf([]byte(c.first + c.second + nobodys)))
		if err != nil || Named(transcript.AgentName) != c.agent || transcript.SkippedLines != 0 || !reflect.DeepEqual(got, slices.Concat(first, second)) {
			t.Errorf("%v: %d events, %+v, %v", c.agent, len(got), transcript, err)
		}
	}
}
