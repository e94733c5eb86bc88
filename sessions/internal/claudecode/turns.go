package claudecode

import (
	"cmp"
	"regexp"

	"session-replay/sessions"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// threadNames is what is only known of a thread if names are read.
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
	if branch := r.fields.branch; branch.IsString() && !format.IsName(branch, r.names.branch) {
		r.names.branch = format.Name(branch)
	}
	if version := r.fields.version; version.IsString() && !format.IsName(version, r.names.version) {
		r.names.version = format.Name(version)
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
			r.names.skillOfCall[format.ID(b.ID)] = t.names.asked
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
	switch {
	case label.Name == localCommand, label.Name == shellOutput, label.Name == interruption:
		names.asked = "" // The client has dealt with the command itself.
	case fields.isMeta.IsTrue() && !fields.origin.IsSet():
		skill := cmp.Or(r.names.skillOfCall[format.ID(fields.sourceCall)], names.asked)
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
	match := commandOpening.FindSubmatch(format.Opening(text))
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
