package agents

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"session-replay/sessions"
)

// agentConstants returns the names of the Agent constants, as the source declares them.
func agentConstants(t *testing.T) (names []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "agents.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.CONST {
			for _, spec := range group.Specs {
				names = append(names, spec.(*ast.ValueSpec).Names[0].Name)
			}
		}
	}
	return names
}

func TestEveryAgentHasARow(t *testing.T) {
	t.Parallel()
	constants := agentConstants(t)
	if len(constants) != len(agentTable) {
		t.Errorf("the constants are %v, but the table has %d rows", constants, len(agentTable))
	}
	for i, agent := range All() {
		if agent != ID(i+1) {
			t.Errorf("row %d is for the agent with the number %d", i+1, agent)
		}
	}
	folders, err := filepath.Glob("internal/*/detect.go")
	if err != nil || len(folders) > len(agentTable) {
		t.Errorf("the readers are %v, but the table has %d rows: %v", folders, len(agentTable), err)
	}
}

func TestRowsShareNoName(t *testing.T) {
	t.Parallel()
	taken := map[string]bool{ID(0).String(): true}
	for _, row := range agentTable {
		for _, name := range []string{row.Name, row.HomeFlag, row.HomeVariable} {
			if taken[name] {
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
	for _, agent := range []ID{0, ID(len(agentTable) + 1)} {
		if agent.String() != "unknown" || !reflect.DeepEqual(*agent.Info(), sessions.Agent{}) {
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
		for _, row := range agentTable {
			if row.detect([]byte(line)) {
				got = append(got, row.agent)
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
