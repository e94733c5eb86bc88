package copilot

import (
	"bytes"
	"strconv"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// These start the result of a view that the client refuses, and the preview of an output that it has saved.
const (
	fileTooLarge   = "File too large to read at once"
	outputTooLarge = "Output too large to read at once"
)

func (r *reader) readCall(data object) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	arguments := data.get("arguments")
	server := data.get("mcpServerName")
	serverTool := data.get("mcpToolName")
	call := sessions.Call{ID: jsonl.ID(data.get("toolCallId")), AgentName: name, Tool: jsonl.Name(data.get("toolName")), Size: arguments.Size(), Folder: r.folder}
	if server.IsSet() && serverTool.IsSet() {
		call.Tool = "mcp__" + jsonl.Name(server) + "__" + jsonl.Name(serverTool)
	}
	if r.Detail == sessions.AllText {
		call.Text = arguments.AppendStrings(nil)
	}
	describeCall(&call, arguments)
	r.send(r.thread(), call)
}

func describeCall(call *sessions.Call, arguments jsonl.Value) {
	switch tools[call.Tool] {
	case sessions.ShellTool, sessions.PowerShellTool:
		call.Command = arguments.Get("command").Text()
	case sessions.ShellOutputTool:
		call.Handle = arguments.Get("shellId").Identifier()
		call.SendsInput = arguments.Get("input").IsSet()
	case sessions.ReadTool:
		call.File = jsonl.Path(arguments.Get("path"))
		call.ReadsWhole = !arguments.Get("view_range").IsSet()
	case sessions.EditTool, sessions.WriteTool:
		call.File = jsonl.Path(arguments.Get("path"))
	case sessions.PatchTool:
		call.Patch = arguments.Text() + arguments.Get("input").Text()
	default:
		if call.Tool == "skill" {
			call.Skill = jsonl.Identifier(arguments.Get("skill").Text())
		}
	}
}

func (r *reader) readResult(data object) {
	t := r.thread()
	t.response = response{}
	if r.Detail == sessions.UsageOnly {
		return
	}
	var text, media jsonl.Value
	data.get("result").Pick([]string{"content", "binaryResultsForLlm"}, &text, &media)
	if text == nil {
		text = data.get("error").Get("message") // The model was sent a longer one, which is not logged.
	}
	if data.get("isUserRequested").IsTrue() {
		r.sendContent(t, sessions.Reminder, text, sessions.Label{})
		return
	}
	result := sessions.Result{ID: r.eventID(), Call: jsonl.ID(data.get("toolCallId"))}
	result.Text, _ = r.Results.Decode(text)
	for range media.Items {
		result.Media++
	}
	exitCode := data.get("shellExecution").Get("exitCode")
	result.Failed = string(data.get("success")) == "false" || exitCode.IsSet() && string(exitCode) != "0" || bytes.HasPrefix(result.Text, []byte(fileTooLarge))
	result.Length = len(result.Text)
	if bytes.HasPrefix(result.Text, []byte(outputTooLarge)) {
		result.Cap = sessions.Previewed
		full, _ := strconv.ParseInt(data.get("toolTelemetry").Get("properties", "largeOutputOriginalSizeBytes").Identifier(), 10, 32) // Zero is not recorded.
		result.FullLength = max(0, int(full))
	}
	result.Digest = sessions.Hash(result.Text)
	result.Gist = gistOf(result.Text, result.Digest)
	t.history.addResult(result.ID)
	r.send(t, result)
}

// gistOf hashes a result without the number of its shell, which is new for each command.
func gistOf(text []byte, digest sessions.ID) sessions.ID {
	lastLine := bytes.LastIndexByte(text, '\n') + 1
	status, hasShell := bytes.CutPrefix(text[lastLine:], []byte("<shellId: "))
	if !hasShell {
		return digest
	}
	_, status, _ = bytes.Cut(status, []byte(" "))
	return sessions.Hash(text[:lastLine]).Within(sessions.Hash(status))
}
