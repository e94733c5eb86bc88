package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-replay/replay/demo"
)

// Both markers are plain lower-case words, so that no filter stops them by their looks.
const (
	// nameMarker is in every place that a named output may show.
	nameMarker = "zqname"
	// secretMarker is in every place that no output may show.
	secretMarker = "zqsecret"
)

var markers = strings.NewReplacer("NAME", nameMarker, "SECRET", secretMarker)

const markedPatch = "*** Begin Patch\n*** Update File: NAME-patched.go\n@@ SECRET\n-SECRET\n+*** Add File: SECRET.go\n*** End Patch\n"

// awkwardCommands are run by both agents, and by Codex in each of its ways.
var awkwardCommands = []string{
	"cd NAME-folder && sed -n '/SECRET/p' NAME-viewed.go | grep SECRET",
	"TOKEN=SECRET ./SECRET/NAME-program --key SECRET SECRET # SECRET",
	"git -C SECRET -c user.name=SECRET NAME-verb -m 'SECRET' SECRET",
	"git --namespace SECRET log; make SECRET; npm run SECRET; python3 SECRET.py; bash SECRET.sh",
	"curl -H 'Authorization: SECRET' https://SECRET.example/SECRET.json > SECRET.json",
	"ssh SECRET@SECRET.example 'cat SECRET.txt'; scp SECRET:a b; cat /dev/tcp/SECRET/80",
	`cat $SECRET "${SECRET}/a.go" $(echo SECRET).go SECRET*.go {SECRET,b}.go https://SECRET.example/a.go`,
	"cd $SECRET; cat a.go; $SECRET run; $(SECRET) x",
	"cat > NAME-written.txt <<'SECRET'\ncat SECRET.txt\nSECRET\n",
	"python3 - <<EOF\n$(SECRET)\nEOF",
	"apply_patch <<'EOF'\n" + markedPatch + "EOF",
	"sed -i '' s/SECRET/x/ a.go; sed -e SECRET a.go; awk -v k=SECRET /SECRET/ a.go; jq --arg k SECRET .SECRET a.json",
	"rg SECRET SECRET.go; find SECRET -name SECRET | xargs -I SECRET cat SECRET",
	"sudo --user SECRET ls; env SECRET=1 ls; export SECRET=SECRET; for SECRET in SECRET; do ls; done",
	"echo '=== SECRET heading ==='; cat a.go; echo \"`SECRET`\"",
	`bash -lc "mysql -pSECRET -e 'select SECRET'"`,
	"$SECRET = 'SECRET'; Get-Content -Encoding SECRET NAME-shown.cs | Select-String SECRET",
	"echo 'unclosed SECRET\ncat SECRET.txt",
	"SECRET is the word for the door",
	"sk-ant-api03-SECRET",
	"SECRET.example.com",
	"https://example.com/SECRET",
}

// fixture writes a transcript whose lines are a second apart.
type fixture struct {
	text strings.Builder
	// common holds the members that every line has.
	common       string
	lines, calls int
}

func (f *fixture) add(members string) {
	f.lines++
	at := time.Date(2026, time.May, 3, 9, 0, f.lines, 0, time.UTC).Format(time.RFC3339)
	fmt.Fprintf(&f.text, `{"timestamp":%q,%s%s}`+"\n", at, f.common, members)
}

func (f *fixture) save(t *testing.T, path string) {
	t.Helper()
	saveTranscript(t, filepath.FromSlash(path), markers.Replace(f.text.String()))
}

func claudeFixture(session, folder, branch string) *fixture {
	return &fixture{common: fmt.Sprintf(`"sessionId":%s,"cwd":%s,"gitBranch":%s,"slug":"SECRET",`, demo.Quote(session), demo.Quote(folder), demo.Quote(branch))}
}

func (f *fixture) claudeAnswer(model, block string) {
	f.calls++
	id := fmt.Sprint(len(f.common), "-", f.calls)
	f.add(fmt.Sprintf(`"type":"assistant","attributionSkill":"NAME-skill","requestId":"SECRET%s","message":{"id":"SECRET%[1]s","model":%s,`+
		`"stop_reason":"tool_use","content":[{"type":"thinking","thinking":"SECRET"},{"type":"text","text":"SECRET"},%s],`+
		`"diagnostics":{"cache_miss_reason":{"type":"SECRET"}},"usage":{"input_tokens":3,"cache_creation_input_tokens":200,"cache_read_input_tokens":%d,"output_tokens":50}}`,
		id, demo.Quote(model), block, 20_000+200*f.calls))
}

func (f *fixture) claudeCall(tool, input string) {
	f.claudeCallWith(tool, input, `"content":"SECRET result"`)
}

// claudeCallWith adds a call whose result has the given members.
func (f *fixture) claudeCallWith(tool, input, result string) {
	id := fmt.Sprint("SECRET", len(f.common), "-", f.calls)
	f.claudeAnswer("claude-sonnet-4-6", demo.ToolCall(id, tool, input))
	f.add(`"type":"user","toolUseResult":{"stdout":"SECRET"},"message":{"content":[{"type":"tool_result","tool_use_id":` + demo.Quote(id) + `,` + result + `}]}`)
}

func (f *fixture) claudeAttachment(members string) {
	f.add(`"type":"attachment","attachment":{` + members + `},"rendered":[{"content":"<system-reminder>SECRET text</system-reminder>"}]`)
}

func writeMarkedClaude(t *testing.T, root string) {
	t.Helper()
	f := claudeFixture("NAME-claude", "/home/NAME-project", "NAME-branch")
	f.add(`"type":"summary","summary":"SECRET"`)
	f.add(`"type":"custom-title","customTitle":"SECRET"`)
	f.add(`"type":"queue-operation","operation":"enqueue","content":"SECRET"`)
	const tools = `"tools":[{"name":"mcp__NAME-idle__tool","description":"SECRET","input_schema":{"properties":{"SECRET":{}}}}]`
	f.add(`"type":"api-request-shape","shapeHash":"a","shape":{"system":[{"type":"text","text":"SECRET"}],` + tools + `}`)
	f.add(`"type":"attachment","attachment":{"type":"prompt_snapshot","systemPrompt":["SECRET"],` + tools + `}`)
	f.claudeAttachment(`"type":"instructions","files":[{"path":"/home/NAME-project/NAME-rules/CLAUDE.md","content":"SECRET"}]`)
	f.claudeAttachment(`"type":"skill_listing","content":"- NAME-skill: SECRET","names":["NAME-skill"]`)
	f.claudeAttachment(`"type":"mcp_instructions_delta","addedNames":["NAME-server"],"addedBlocks":["SECRET"]`)
	f.add(`"type":"user","message":{"content":"SECRET prompt"}`)
	f.add(`"type":"api-request","id":"a","shapeHash":"a","querySource":"sdk","params":{"model":"claude-sonnet-4-6","metadata":{"user_id":"SECRET"}}`)
	f.claudeCall("Read", `{"file_path":"/home/NAME-project/NAME-read.go"}`)
	f.claudeAttachment(`"type":"hook_additional_context","hookName":"PostToolUse:NAME-hook","command":"SECRET","content":["SECRET"]`)
	f.claudeAttachment(`"type":"hook_success","hookName":"SessionStart","command":"SECRET","stdout":"SECRET","content":"SECRET"`)
	f.claudeAttachment(`"type":"nested_memory","path":"/home/NAME-project/NAME-nested/CLAUDE.md","content":{"content":"SECRET"}`)
	f.claudeAttachment(`"type":"file","filename":"/home/NAME-project/NAME-attached.go","content":{"file":{"content":"SECRET"}}`)
	f.claudeAttachment(`"type":"deferred_tools_delta","addedLines":["mcp__NAME-late__tool","mcp__NAME-late__tool: SECRET"]`)
	f.claudeAttachment(`"type":"selected_lines_in_ide","filename":"NAME-selected.go","content":"SECRET"`)
	f.claudeAttachment(`"type":"queued_command","prompt":"SECRET"`)
	f.claudeCall("Edit", `{"file_path":"NAME-edited.go","old_string":"SECRET","new_string":"SECRET"}`)
	f.claudeCall("Grep", `{"pattern":"SECRET","path":"SECRET","glob":"SECRET"}`)
	f.claudeCall("WebFetch", `{"url":"https://SECRET.example","prompt":"SECRET"}`)
	f.claudeCall("Read", `{"file_path":"https://SECRET.example/a.go"}`)
	f.claudeCall("mcp__NAME-server__NAME-tool", `{"command":"SECRET","file_path":"SECRET.go","SECRET":1}`)
	f.claudeCall("a SECRET sentence", `{}`)
	f.claudeCall("https://SECRET.example/a", `{}`)
	f.claudeCall("Skill", `{"skill":"NAME-skill","args":"SECRET"}`)
	f.claudeCall("Skill", `{"skill":"do the SECRET thing"}`)
	f.claudeCall("Agent", `{"subagent_type":"NAME-agent","description":"SECRET","prompt":"SECRET"}`)
	f.add(`"type":"user","message":{"content":"<command-name>/NAME-slash</command-name>\n<command-args>SECRET</command-args>"}`)
	f.add(`"type":"user","message":{"content":"What does <command-name>SECRET</command-name> mean? <SECRET>x</SECRET>"}`)
	f.add(`"type":"user","message":{"content":"<SECRET>x</SECRET>"}`)
	f.add(`"type":"user","message":{"content":"<bash-input>SECRET</bash-input>"}`)
	for _, command := range awkwardCommands {
		f.claudeCall("Bash", `{"description":"SECRET","command":`+demo.Quote(command)+`}`)
	}
	f.add(`"type":"system","subtype":"compact_boundary","content":"SECRET","compactMetadata":{"trigger":"manual","userContext":"SECRET"}`)
	f.add(`"type":"user","isCompactSummary":true,"message":{"content":"SECRET summary"}`)
	f.add(`"type":"assistant","isApiErrorMessage":true,"error":"rate_limit","message":{"model":"<synthetic>","content":[{"type":"text","text":"You've hit your limit SECRET"}]}`)
	f.claudeAnswer("claude-sonnet-4-6", `{"type":"text","text":"SECRET"}`)
	f.claudeAnswer("NAME-model", `{"type":"text","text":"SECRET"}`)
	f.text.WriteString("SECRET is not JSON\n" + `{"type":"user","message":"SECRET`)
	f.save(t, root+"/"+nameMarker+"-claude.jsonl")

	subagent := root + "/" + nameMarker + "-claude/subagents/agent-" + nameMarker
	f = claudeFixture("NAME-claude", "/home/NAME-project", "NAME-branch")
	f.common += `"isSidechain":true,"agentId":"NAME",`
	f.add(`"type":"user","message":{"content":"SECRET task"}`)
	f.claudeCall("Glob", `{"pattern":"SECRET"}`)
	f.save(t, subagent+".jsonl")
	f = &fixture{}
	f.text.WriteString(`{"agentType":"NAME-agent","description":"SECRET"}`)
	f.save(t, subagent+".meta.json")
}

// writeMaskedClaude writes a session with a host or a credential inside each kind of name.
func writeMaskedClaude(t *testing.T, root string) {
	t.Helper()
	f := claudeFixture("NAME-masked", `\\SECRET\share\SECRET.example.com`, "fix/SECRET.example.com")
	f.add(`"type":"api-request-shape","shapeHash":"a","shape":{"tools":[{"name":"mcp__SECRET_example_com__idle","description":"SECRET"}]}`)
	f.claudeAttachment(`"type":"instructions","files":[{"path":"/Volumes/SECRET.local/CLAUDE.md","content":"SECRET"}]`)
	f.add(`"type":"user","message":{"content":"SECRET prompt"}`)
	for _, path := range []string{
		`\\SECRET\team\NAME-shared.txt`, `\\?\UNC\SECRET\share\a.txt`, "inside.txt", "SECRET@SECRET:/srv/a.txt", "/tmp/sk-ant-api03-SECRET",
		"/run/user/1/gvfs/smb-share:server=SECRET,share=a,user=SECRET/a.txt", "/etc/sites/SECRET.example.com.conf",
	} {
		f.claudeCall("Read", `{"file_path":`+demo.Quote(path)+`}`)
	}
	f.claudeCall("Bash", `{"command":`+demo.Quote(`cat "\\SECRET\share\a.txt"; ./SECRET.com.sh`)+`}`)
	f.claudeCall("mcp__SECRET.example.com__find", `{}`)
	f.claudeAttachment(`"type":"hook_additional_context","hookName":"PostToolUse:mcp__SECRET_example_com__find","content":["SECRET"]`)
	f.claudeCall("Skill", `{"skill":"deploy:SECRET.example.com"}`)
	for _, failure := range [][3]string{
		{"Bash", `{"command":"mysql -p\nSECRET"}`, "Exit code 127\nbash: line 2: SECRET: command not found"},
		{"Bash", `{"command":"git SECRET"}`, "Exit code 1\ngit: 'SECRET' is not a git command."},
		{"Bash", `{"command":"cat SECRET.txt"}`, "Exit code 1\ncat: SECRET.txt: No such file or directory"},
		{"Read", `{"file_path":"SECRET.go"}`, "File does not exist."},
		{"SECRET", `{}`, "<tool_use_error>Error: No such tool available: SECRET</tool_use_error>"},
	} {
		f.claudeCallWith(failure[0], failure[1], `"is_error":true,"content":`+demo.Quote(failure[2]))
	}
	for _, model := range []string{"https://SECRET:SECRET@SECRET/v1/small", "SECRET:SECRET@SECRET/small", "SECRET.example/claude-sonnet-4-6"} {
		f.claudeAnswer(model, `{"type":"text","text":"SECRET"}`)
	}
	f.common += `"isSidechain":true,"agentId":"NAME-helper","attributionAgent":"SECRET.example.com",`
	f.claudeCall("Glob", `{}`)
	f.text.WriteString("SECRET is not JSON, so that a warning names this file\n")
	f.save(t, root+"/projects/--"+secretMarker+"-share/"+nameMarker+"-masked.jsonl")
}

func (f *fixture) codexLine(lineType, payload string) {
	f.add(`"type":"` + lineType + `","payload":{` + payload + `}`)
}

func (f *fixture) codexUsage() {
	f.calls++
	const usage = `{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d}`
	n := f.calls
	last := fmt.Sprintf(usage, 20_000+200*n, 19_800+200*n, 50)
	total := fmt.Sprintf(usage, 20_000*n+100*n*(n+1), 19_800*n+100*n*(n+1), 50*n)
	f.codexLine("event_msg", `"type":"token_count","info":{"total_token_usage":`+total+`,"last_token_usage":`+last+`}`)
}

// codexCall adds a call whose input is JSON arguments, or else a script or a patch.
func (f *fixture) codexCall(tool, input string) {
	kind, key := "custom_tool_call", "input"
	if strings.HasPrefix(input, "{") {
		kind, key = "function_call", "arguments"
	}
	id := fmt.Sprintf(`"call_id":"SECRET%d"`, f.calls)
	f.codexLine("response_item", fmt.Sprintf(`"type":%q,%s,"name":%q,%q:%s`, kind, id, tool, key, demo.Quote(input)))
	f.codexUsage()
	f.codexLine("response_item", fmt.Sprintf(`"type":"%s_output",%s,"output":"Process running with session ID 7\nSECRET result"`, kind, id))
}

func (f *fixture) codexMessage(role, text string) {
	f.codexLine("response_item", `"type":"message","role":"`+role+`","content":[{"type":"input_text","text":`+demo.Quote(text)+`}]`)
}

func writeMarkedCodex(t *testing.T, root string) {
	t.Helper()
	f := &fixture{}
	f.codexLine("session_meta", `"id":"NAME-codex","cwd":"/home/NAME-project","base_instructions":{"text":"SECRET"},`+
		`"git":{"branch":"NAME-codex-branch","repository_url":"https://SECRET.example/SECRET.git"}`)
	f.codexLine("turn_context", `"model":"gpt-5.5","cwd":"/home/NAME-project","user_instructions":"SECRET"`)
	f.codexMessage("developer", "<SECRET>SECRET</SECRET>")
	f.codexMessage("user", "# AGENTS.md instructions for /home/NAME-project\n\n<INSTRUCTIONS>\nSECRET\n</INSTRUCTIONS>")
	f.codexMessage("user", "<skill>\n<name>NAME-skill</name>\nSECRET\n</skill>")
	f.codexMessage("user", "SECRET prompt")
	f.codexLine("event_msg", `"type":"user_message","message":"SECRET prompt"`)
	f.codexLine("response_item", `"type":"reasoning","summary":[{"type":"summary_text","text":"SECRET"}],"encrypted_content":"SECRET"`)
	f.codexLine("response_item", `"type":"web_search_call","action":{"type":"search","query":"SECRET"}`)
	for _, command := range awkwardCommands {
		f.codexCall("exec_command", `{"justification":"SECRET","workdir":"NAME-direct","cmd":`+demo.Quote(command)+`}`)
		f.codexCall("shell", `{"command":["bash","-lc",`+demo.Quote(command)+`]}`)
		f.codexCall("exec", `text(await tools.exec_command({workdir: "NAME-scripted", cmd: `+demo.Quote(command)+`})) // SECRET`)
	}
	f.codexCall("shell", `{"command":["rg","x; SECRET","a\ncat SECRET.go"]}`)
	f.codexCall("write_stdin", `{"session_id":7,"chars":"cat SECRET.go\n"}`)
	f.codexCall("apply_patch", strings.ReplaceAll(markedPatch, "patched", "applied"))
	f.codexCall("view_image", `{"path":"NAME-image.png"}`)
	f.codexCall("spawn_agent", `{"task_name":"SECRET","message":"SECRET"}`)
	f.codexCall("exec", `await tools.mcp__NAME__scripted({command: "SECRET"}); await tools.exec_command({cmd: "ls"}); text("cat SECRET.go")`)
	f.codexCall("exec", "for (const SECRET of ['SECRET', 'SECRET x']) await tools.exec_command({cmd: `cat ${SECRET}/SECRET.go`})")
	f.codexLine("event_msg", `"type":"error","message":"SECRET","codex_error_info":"usage_limit_exceeded"`)
	f.codexLine("compacted", `"message":"SECRET summary"`)
	f.codexMessage("assistant", "SECRET answer")
	f.codexUsage()
	f.codexLine("event_msg", `"type":"task_complete","last_agent_message":"SECRET"`)
	f.save(t, root+"/rollout-"+nameMarker+".jsonl")
}

// markedFolder returns a folder with the transcripts of both agents.
func markedFolder(t *testing.T) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), nameMarker)
	writeMarkedClaude(t, root)
	writeMaskedClaude(t, root)
	writeMarkedCodex(t, root)
	return root
}

// hostileFolder returns a folder whose names would act in a terminal, a page or a spreadsheet.
func hostileFolder(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	starts := []string{"=1+", "+1+", "-1+", "@SUM", "\t=", "\x1b[2J", "\u009b2J", "\u202e", "\r\n=", `"'></script><img src=x>`}
	for i, start := range starts {
		name := start + "NAME"
		f := claudeFixture(name+strings.Repeat("x", 40*i), name, name)
		f.add(`"type":"user","message":{"content":"SECRET"}`)
		f.claudeAttachment(`"type":"instructions","files":[{"path":` + demo.Quote(name) + `,"content":"SECRET"}]`)
		f.claudeCall("Read", `{"file_path":`+demo.Quote(name)+`}`)
		f.claudeCall(name, `{}`)
		f.claudeCall("mcp__"+name+"__x", `{}`)
		f.claudeCall("Skill", `{"skill":`+demo.Quote(name)+`}`)
		f.claudeAttachment(`"type":"hook_additional_context","content":["SECRET"],"hookName":` + demo.Quote(name))
		f.claudeAnswer("claude-sonnet-4-6", `{"type":"text","text":"SECRET"}`)
		f.claudeAnswer(name, `{"type":"text","text":"SECRET"}`)
		f.save(t, fmt.Sprintf("%s/%d.jsonl", root, i))
	}
	return root
}
