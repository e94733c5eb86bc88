package pi

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

func (r *reader) callOf(b block) sessions.Call {
	call := sessions.Call{ID: jsonl.ID(b.id), AgentName: name, Tool: jsonl.Name(b.tool), Size: b.arguments.Size(), Folder: r.project}
	if r.Detail == sessions.AllText {
		call.Text = b.arguments.AppendStrings(nil)
	}
	switch kind := tools[call.Tool]; kind {
	case sessions.ShellTool, sessions.PowerShellTool:
		call.Command = b.arguments.Get("command").Text()
	case sessions.ScriptTool:
		call.Script = b.arguments.Get("code").Text()
	case sessions.ReadTool, sessions.EditTool, sessions.WriteTool:
		var path, offset, limit jsonl.Value
		b.arguments.Pick([]string{"path", "offset", "limit"}, &path, &offset, &limit)
		call.File = strings.TrimPrefix(jsonl.Path(path), "@") // pi drops the sign with which users mention a file.
		call.ReadsWhole = kind == sessions.ReadTool && !offset.IsSet() && !limit.IsSet()
	}
	return call
}

// readResult reads a tool's result. Its details are not sent to the model.
func (r *reader) readResult(to *thread, m *fields) {
	var subagents, truncation, savedOutput jsonl.Value
	m.details.Pick([]string{"results", "truncation", "fullOutputPath"}, &subagents, &truncation, &savedOutput)
	call := jsonl.ID(m.callID)
	to.node.result = sessions.HashNumbers(millisecondsOf(m, to.node)).Within(call)
	if r.Detail != sessions.UsageOnly {
		result := sessions.Result{ID: to.node.result, Call: call, Failed: m.isError.IsTrue(), Ran: commandsOf(m.nestedCalls)}
		result.Text, result.Media = r.Results.Decode(m.content)
		result.Length = len(result.Text)
		result.Digest = sessions.Hash(result.Text)
		result.Gist = result.Digest
		if savedOutput.IsSet() { // The file has a random name.
			result.Gist = sessions.Hash(bytes.ReplaceAll(result.Text, savedOutput.Bytes(), nil))
			full, _ := truncation.Get("totalBytes").Count(math.MaxInt32)
			result.Cap = sessions.Truncated
			result.FullLength = int(full)
		}
		r.send(to, result)
	}
	// A tool's own usage names no model, and includes that of its subagents.
	if !r.readSubagents(to, subagents, m.hasUsage) {
		r.sendSideCall(to, m, new(setup))
	}
}

// commandsOf returns the commands that a script has run.
func commandsOf(nested jsonl.Value) (commands []string) {
	for call := range nested.Get("calls").Items {
		if command := call.Get("arguments", "command"); call.Get("name").Is("bash") && command.IsSet() {
			commands = append(commands, command.Text())
		}
	}
	return commands
}

// deepestSubagent is how many subagents may lie within one another. Each is one more pass over the line.
const deepestSubagent = 8

// readSubagents reads those that an extension has put into a result's details, and reports
// whether any has its requests there or in a file of its own.
func (r *reader) readSubagents(parent *thread, list jsonl.Value, toolHasUsage bool) (areLogged bool) {
	number := 0
	for subagent := range list.Items {
		var kind, messages, total, file jsonl.Value
		subagent.Pick([]string{"agent", "messages", "usage", "sessionFile"}, &kind, &messages, &total, &file)
		if kind == nil { // Any tool may have a list of results.
			continue
		}
		if parent.depth == deepestSubagent {
			r.outcome = jsonl.Malformed
			break
		}
		number++
		id := sessions.HashNumbers(int64(number)).Within(parent.node.result)
		child := &thread{name: fmt.Sprintf("%016x", id.Short()), depth: parent.depth + 1, node: parent.node}
		hasMessages := r.readSubagent(child, jsonl.Identifier(kind.Text()), messages)
		areLogged = areLogged || hasMessages || file.IsSet()
		if u, _ := scanUsage(jsonl.NewScanner(total)); !hasMessages && !file.IsSet() && !toolHasUsage && !u.isEmpty() {
			r.send(parent, sessions.ResponseWithoutUsage{ID: id}) // A sum shows no request to price.
		}
	}
	return areLogged
}

// readSubagent reports whether it has any messages.
func (r *reader) readSubagent(child *thread, kind string, messages jsonl.Value) (hasMessages bool) {
	current := &node{at: child.node.at, setup: new(setup)}
	for message := range messages.Items {
		m := fieldsOf(message)
		current = &node{at: m.timestamp.Time(current.at), setup: current.setup}
		child.node = current
		if !hasMessages && kind != "" {
			r.send(child, sessions.Subagent{Thread: child.name, Type: kind})
		}
		hasMessages = true
		r.readMessage(child, m)
	}
	return hasMessages
}
