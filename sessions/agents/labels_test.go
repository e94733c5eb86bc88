package agents

import (
	"reflect"
	"testing"

	"session-replay/sessions"
)

// withoutNames returns the events of a file, less all that is only set if names are read.
func withoutNames(options sessions.ReadOptions, data []byte) (events []sessions.Event) {
	_, _ = readWhole(fileOf(data), options, func(e sessions.Event) {
		switch body := e.Body.(type) {
		case sessions.Prompt, sessions.Subagent:
			return
		case sessions.Request:
			body.Branch, body.Skill = "", ""
			e.Body = body
		case sessions.Call:
			body.Folder, body.File, body.Patch, body.Skill = "", "", "", ""
			body.ReadsWhole = false
			e.Body = body
		case sessions.Content:
			body.Label = sessions.Label{}
			body.Sections = nil
			e.Body = body
		case sessions.Schemas:
			body.SystemPrompt = 0
			e.Body = body
		case sessions.Result:
			body.Text = nil // The reader reuses it, and the digest stands for it.
			e.Body = body
		}
		events = append(events, e)
	})
	return events
}

// FuzzNames checks that reading names changes nothing else.
func FuzzNames(f *testing.F) {
	f.Add([]byte(claudeSample))
	f.Add([]byte(codexSample))
	f.Add([]byte(claudeSample + `
{"type":"user","agentId":"a","gitBranch":"b","message":{"content":"<command-name>/c</command-name>"}}
{"type":"user","agentId":"a","isMeta":true,"message":{"content":"d"}}
{"type":"attachment","attachment":{"type":"instructions","files":[{"path":"e","content":"f"},{"content":""}]}}
{"type":"attachment","attachment":{"type":"mcp_instructions_delta","addedNames":["g"],"addedBlocks":["h","i"]}}
{"type":"attachment","attachment":{"type":"prompt_snapshot","systemPrompt":["j"],"tools":[{"name":"k"}]}}`))
	f.Add([]byte(codexSample + `
{"type":"response_item","payload":{"type":"message","role":"user","content":"# AGENTS.md instructions\n--- project-doc ---\n"}}
{"type":"response_item","payload":{"type":"tool_search_output","tools":[{"name":"mcp__a","tools":[{"name":"b"}]}]}}
{"type":"compacted","payload":{"replacement_history":[{"content":"<user_instructions>"},1]}}`))
	var nameless sessions.ReadOptions
	named := sessions.ReadOptions{Names: true}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, want := withoutNames(named, data), withoutNames(nameless, data); !reflect.DeepEqual(got, want) {
			t.Errorf("with names: %+v\nwithout: %+v", got, want)
		}
	})
}
