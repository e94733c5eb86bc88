package opencode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const (
	// errorStart is how 2.x begins the JSON in which it sends a failed call's error.
	errorStart = `{"error":`
	// savedOutputMark is in every result whose whole text the client has put in a file.
	savedOutputMark = "ull output saved to"
	// retoldResult is the most of a result that 2.x repeats after a summary.
	retoldResult = 1250
)

// reportTools reports the calls among a step's parts, and then their results.
func (r *reporter) reportTools(parts []*part, stepID sessions.ID, isBilled bool) {
	calls := slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.kind != "tool" })
	// Some providers number their calls anew in each response, so a call's id does not tell it apart.
	idOf := func(i int) sessions.ID { return sessions.HashNumbers(int64(i)).Within(stepID) }
	if r.config.Detail != sessions.UsageOnly {
		for i, p := range calls {
			call := r.call(p)
			call.ID = idOf(i)
			call.Early = !isBilled
			r.context.retold += call.Size
			r.send(call)
		}
		for i, p := range calls {
			r.sendResult(p, idOf(i))
		}
	}
	for _, p := range calls {
		if p.tool.Is("skill") && p.status.Is("completed") {
			r.skill = skillOf(p.input)
		}
	}
}

func (r *reporter) call(p *part) sessions.Call {
	call := sessions.Call{AgentName: name, Tool: toolName(p.tool), Size: p.input.Size(), Folder: r.workFolder}
	if r.config.Detail == sessions.AllText {
		call.Text = p.input.AppendStrings(nil)
	}
	switch kind := tools[call.Tool]; kind {
	case sessions.ShellTool:
		call.Command = p.input.Get("command").Text()
		call.Folder = jsonl.Within(r.workFolder, jsonl.Path(p.input.Get("workdir")))
	case sessions.ReadTool, sessions.EditTool, sessions.WriteTool:
		var oldPath, path, offset, limit jsonl.Value
		p.input.Pick([]string{"filePath", "path", "offset", "limit"}, &oldPath, &path, &offset, &limit)
		call.File = cmp.Or(jsonl.Path(oldPath), jsonl.Path(path))
		call.ReadsWhole = kind == sessions.ReadTool && !offset.IsSet() && !limit.IsSet()
	case sessions.PatchTool:
		call.Patch = p.input.Get("patchText").Text()
	case sessions.ScriptTool:
		call.Script = p.input.Get("code").Text()
	default:
		if call.Tool == "skill" {
			call.Skill = skillOf(p.input)
		}
	}
	return call
}

func skillOf(input jsonl.Value) string {
	return jsonl.Identifier(cmp.Or(input.Get("name").Text(), input.Get("id").Text()))
}

// toolName gives an MCP tool the name that it has with other agents. The client calls it
// server_tool, and does not record which tools are a plugin's, or where a server's name ends.
func toolName(tool jsonl.Value) string {
	own := jsonl.Name(tool)
	server, action, _ := strings.Cut(own, "_")
	if server == "" || action == "" || tools[own] != 0 || slices.Contains(otherBuiltIns, own) || strings.Contains(own, "__") {
		return own
	}
	return sessions.ServerToolPrefix + server + "__" + action
}

// sendResult reports the result of a call that has ended.
func (r *reporter) sendResult(p *part, id sessions.ID) {
	result := sessions.Result{ID: id, Call: id, Failed: p.status.Is("error")}
	switch {
	case result.Failed && p.failure.IsObject():
		result.Text = errorAsSent(p)
	case result.Failed:
		result.Text, _ = r.config.Results.Decode(p.failure)
	case !p.status.Is("completed"):
		return
	case p.content.IsArray():
		result.Text, _ = r.config.Results.Decode(p.content)
	default:
		result.Text, _ = r.config.Results.Decode(p.output)
	}
	for _, list := range []jsonl.Value{p.content, p.attachments} {
		for item := range list.Items {
			if item.Get("type").Is("file") {
				result.Media++
			}
		}
	}
	result.Digest = sessions.Hash(result.Text)
	result.Gist = result.Digest
	result.Length = len(result.Text)
	var exit, truncated jsonl.Value
	p.resultProperties.Pick([]string{"exit", "truncated"}, &exit, &truncated)
	result.Failed = result.Failed || exit.IsSet() && string(exit) != "0"
	if truncated.IsTrue() && bytes.Contains(result.Text, []byte(savedOutputMark)) {
		result.Cap = sessions.Previewed
	}
	r.context.add(id, millis(p.stateTime.Get("compacted")))
	r.context.retold += min(result.Length, retoldResult)
	r.sendAt(max(r.began, millis(p.stateTime.Get("end")), millis(p.time.Get("completed"))), result)
}

// errorAsSent returns what 2.x sends for a failed call, which is JSON.
func errorAsSent(p *part) []byte {
	content := p.content
	if !content.IsArray() {
		content = jsonl.Value("[]")
	}
	text := slices.Concat([]byte(errorStart), p.failure, []byte(`,"content":`), content, []byte("}"))
	var compact bytes.Buffer
	if json.Compact(&compact, text) == nil { // An export is indented.
		text = compact.Bytes()
	}
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}
