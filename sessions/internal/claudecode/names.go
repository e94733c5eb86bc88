package claudecode

import (
	"cmp"
	"regexp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// nameState is what a file has said of names so far.
type nameState struct {
	// branch and version are the latest that a line gave.
	branch, version string
	// skillOfCall has the skill that each call loads. The other two have the type of
	// subagent that each call asks for, by its id and by a hash of its prompt.
	skillOfCall, typeOfCall, typeOfPrompt map[sessions.ID]string
	// labelled is the first text of the current line's attachment, which may have many.
	labelled sessions.Content
}

func newNameState() nameState {
	return nameState{skillOfCall: map[sessions.ID]string{}, typeOfCall: map[sessions.ID]string{}, typeOfPrompt: map[sessions.ID]string{}}
}

// taskOutput matches the file to which a command or a subagent in the background prints.
var taskOutput = regexp.MustCompile(`[/\\]tasks[/\\]\w+\.output$`)

// nameCall fills in the names that a call's input gives.
func nameCall(call *sessions.Call, input, folder jsonl.Value) {
	call.Folder = jsonl.Path(folder)
	switch call.Tool {
	case "Read":
		call.File = jsonl.Path(input.Get("file_path"))
		call.ReadsWhole = !input.Get("offset").IsSet() && !input.Get("limit").IsSet() && !input.Get("pages").IsSet()
		call.Polls = strings.HasSuffix(call.File, ".output") && taskOutput.MatchString(call.File)
	case "Edit", "MultiEdit", "Write":
		call.File = jsonl.Path(input.Get("file_path"))
	case "NotebookRead", "NotebookEdit":
		call.File = jsonl.Path(input.Get("notebook_path"))
	case "Skill":
		call.Skill = skillOfCall(input)
	}
}

func skillOfCall(input jsonl.Value) string {
	return cmp.Or(skillName(input.Get("skill").Text()), skillName(input.Get("command").Text()))
}

// skillName returns the name of a skill or a slash command, or nothing if the text is not one.
func skillName(text string) string {
	return jsonl.Identifier(strings.TrimPrefix(strings.TrimSpace(text), "/"))
}

// threadNames is what a thread has said of names so far.
type threadNames struct {
	// skill is the last one whose text has joined the prompt in this turn. lineIsSkill is
	// set if the current line holds that text.
	skill       string
	lineIsSkill bool
	// asked is the skill whose text is due, and askedByCall is set if the model asked for it.
	asked       string
	askedByCall bool
	// afterUser is set if no response has followed the last user's line.
	afterUser bool
	// isKnown is set from the thread's first line on, and hasType once its type is reported.
	isKnown, hasType bool
}

// readNames reports the turn and the subagent's type that a line gives, and follows the
// branch and the skill. It works at every level of detail.
func (r *reader) readNames(fields *lineFields, t *thread, e sessions.Event) {
	r.names.labelled = sessions.Content{}
	if branch := r.fields.branch; branch.IsString() && !jsonl.IsName(branch, r.names.branch) {
		r.names.branch = jsonl.Name(branch)
	}
	if version := r.fields.version; version.IsString() && !jsonl.IsName(version, r.names.version) {
		r.names.version = jsonl.Name(version)
	}
	if t.name != "" && !t.names.hasType {
		r.findOwnType(fields, t, e)
	}
	t.names.lineIsSkill = false
	switch string(fields.kind.Bytes()) {
	case "assistant":
		r.readResponseNames(fields, t)
	case "user":
		r.readUserNames(fields, t, e)
	case "attachment":
		if fields.attachment.Get("type").Is("queued_command") && !isQueuedNotification(fields.attachment) {
			r.send(e, sessions.Prompt{Line: r.LineNumber()})
		}
	}
}

func (r *reader) readResponseNames(fields *lineFields, t *thread) {
	if t.names.afterUser {
		t.names.asked = ""
		t.names.afterUser = false
	}
	for _, b := range fields.blocks {
		switch string(b.Name.Bytes()) {
		case "Skill":
			t.names.asked = skillOfCall(b.Input)
			t.names.askedByCall = true
			r.names.skillOfCall[jsonl.ID(b.ID)] = t.names.asked
		case "Task", "Agent":
			r.noteSubagentCall(b)
		}
	}
}

func (r *reader) readUserNames(fields *lineFields, t *thread, e sessions.Event) {
	names := &t.names
	names.afterUser = true
	if !isPrompt(fields) {
		r.findTypeInResult(fields, e)
		return
	}
	var text jsonl.Value
	if len(fields.blocks) > 0 {
		text = fields.blocks[0].Text
	}
	label := labelOfText(text, fields.isMeta.IsTrue())
	command := commandOf(text)
	if command != "" && r.Detail != sessions.UsageOnly {
		r.send(e, sessions.Feature{Kind: sessions.UsedSkill, Name: command})
	}
	switch {
	case label.Name == localCommand, label.Name == shellOutput, label.Name == interruption:
		names.asked = "" // The client has dealt with the command itself.
	case fields.isMeta.IsTrue() && !fields.origin.IsSet():
		skill := cmp.Or(r.names.skillOfCall[jsonl.ID(fields.sourceCall)], names.asked)
		if skill != "" && command == "" && label == (sessions.Label{}) {
			names.skill = skill
			names.lineIsSkill = true
			names.asked = ""
		}
	case names.askedByCall && command != "" && command == names.asked:
		// An older client logs a skill's call as a command too.
	default:
		names.skill = ""
		names.asked = command
		names.askedByCall = false
		r.send(e, sessions.Prompt{Line: r.LineNumber()})
	}
}

// commandOpening matches the start of the message that stands for a slash command.
var commandOpening = regexp.MustCompile(`^(?:<command-message>[^<]*</command-message>\s*)?<command-name>([^<]*)</command-name>`)

// commandOf returns the slash command that a text stands for, if any.
func commandOf(text jsonl.Value) string {
	match := commandOpening.FindSubmatch(jsonl.Opening(text))
	if match == nil {
		return ""
	}
	return skillName(string(match[1]))
}

// nameRequest fills in the branch and the skill. Only a recent client logs the skill itself.
func (r *reader) nameRequest(request *sessions.Request, fields *lineFields, t *thread) {
	request.Branch = r.names.branch
	request.ClientVersion = r.names.version
	request.Skill = t.names.skill
	if fields.skill.IsSet() {
		request.Skill = skillName(fields.skill.Text())
	}
}
