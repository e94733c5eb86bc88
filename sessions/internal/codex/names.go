package codex

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// nameState is what a file has said of names so far.
type nameState struct {
	// folder is the latest turn's.
	folder string
	// branch and version are those that the session started with.
	branch, version string
	// skill is the last one whose text has joined the prompt in this turn.
	skill string
	// skillsAsked has the skills whose SKILL.md each unanswered call reads. skillRead is one that
	// has been read while the usage of the request that asked for it is still to come.
	skillsAsked map[sessions.ID][]string
	skillRead   string
	// awaitsMessage is set from the start of a turn until its user's message.
	awaitsMessage bool
	hasRequest    bool
	// systemPrompt is the hash of the one that has been reported.
	systemPrompt sessions.ID
}

// readSessionNames takes the branch and the version from a session_meta, and reports a subagent's type.
func (r *reader) readSessionNames(p *payload) {
	r.names.branch = jsonl.Name(p.git.Get("branch"))
	r.names.version = jsonl.Name(p.version)
	if r.identity.isSubagent {
		r.send(sessions.Subagent{Thread: r.identity.thread, Type: subagentType(p.source.Get("subagent"))})
	}
}

// subagentType returns the purpose that a source names, or the role of a spawned agent.
func subagentType(source jsonl.Value) string {
	spawn := source.Get("thread_spawn")
	if !spawn.IsObject() {
		return jsonl.Identifier(cmp.Or(source.Text(), source.Get("other").Text()))
	}
	return jsonl.Identifier(cmp.Or(spawn.Get("agent_role").Text(), spawn.Get("agent_type").Text(), "default"))
}

// sendPrompt reports that a turn starts at the current line.
func (r *reader) sendPrompt() {
	r.names.skill = ""
	r.names.skillRead = ""
	r.names.awaitsMessage = true
	r.send(sessions.Prompt{Line: r.LineNumber()})
}

// moveTurnToMessage makes the user's message the start of its turn. The client's own
// lines come before it, and tell a reader nothing.
func (r *reader) moveTurnToMessage() {
	if r.names.awaitsMessage {
		r.names.awaitsMessage = false
		r.send(sessions.Prompt{Line: r.LineNumber()})
	}
}

func (r *reader) nameRequest(request *sessions.Request) {
	request.Branch = r.names.branch
	request.Skill = r.names.skill
	request.ClientVersion = r.names.version
	r.names.hasRequest = true
	r.names.skill = cmp.Or(r.names.skillRead, r.names.skill)
	r.names.skillRead = ""
}

var (
	// fileView matches a command that shows files, and captures its arguments.
	fileView = regexp.MustCompile(`(?:^|\\n|[^\w.-])(?i:cat|sed -n|head|nl|bat|less|type|get-content|gc) ([^|;&>\n]*)`)
	// skillFile captures the name of a skill's folder.
	skillFile = regexp.MustCompile(`([\pL\pN_.:-]+)[/\\]+SKILL\.md\b`)
	// skillError does the same where an error quotes the file.
	skillError = regexp.MustCompile(skillFile.String() + `(?:['’]|: \D)`)
)

// noteSkillCall keeps the skills that a call reads, which is how the model loads one.
func (r *reader) noteSkillCall(p *payload) {
	isIn := func(v jsonl.Value) bool { return bytes.Contains(v, []byte("SKILL.md")) }
	if !isIn(p.arguments) && !isIn(p.input) && !isIn(p.action) {
		return
	}
	call := callOf(p, sessions.UsageOnly)
	var paths []string
	for _, view := range fileView.FindAllStringSubmatch(call.Command+call.Script, -1) {
		paths = append(paths, view[1])
	}
	if call.Tool == "read_file" {
		paths = append(paths, arguments(p).Get("file_path").Text())
	}
	var skills []string
	for _, file := range skillFile.FindAllStringSubmatch(strings.Join(paths, " "), -1) {
		if name := jsonl.Identifier(file[1]); strings.Trim(name, ".") != "" {
			skills = append(skills, name)
		}
	}
	if r.names.skillsAsked == nil {
		r.names.skillsAsked = map[sessions.ID][]string{}
	}
	r.names.skillsAsked[call.ID] = skills
}

// showsNothing reports whether a call's result is empty, or only says that the call has failed.
func showsNothing(text []byte) bool {
	trimmed := bytes.TrimRight(text, " \t\r\n")
	return len(trimmed) == 0 || bytes.HasSuffix(trimmed, []byte("\nOutput:")) ||
		bytes.HasPrefix(text, []byte("failed to read file")) || bytes.HasPrefix(text, []byte("Script failed"))
}

// noteSkillOutput starts the last skill that a call has read, unless its file was not found.
func (r *reader) noteSkillOutput(p *payload) {
	if len(r.names.skillsAsked) == 0 {
		return
	}
	call := jsonl.ID(p.callID)
	skills := r.names.skillsAsked[call]
	delete(r.names.skillsAsked, call)
	if len(skills) == 0 {
		return
	}
	text, _ := r.Results.Decode(outputOf(p))
	if showsNothing(text) {
		return
	}
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("SKILL.md")) {
			continue // A skill is long, and the pattern slow.
		}
		for _, match := range skillError.FindAllSubmatch(line, -1) {
			skills = slices.DeleteFunc(skills, func(skill string) bool { return skill == string(match[1]) })
		}
	}
	switch {
	case len(skills) == 0:
	case r.usage.awaited:
		r.names.skillRead = skills[len(skills)-1]
	default:
		r.names.skill = skills[len(skills)-1]
	}
}

// sendCall reports the tool call of the current line.
func (r *reader) sendCall(p *payload) {
	call := callOf(p, r.Detail)
	nameCall(&call, p, cmp.Or(r.names.folder, r.project))
	r.send(call)
}

// nameCall fills in the names that a call's arguments give. The folder is the turn's.
func nameCall(call *sessions.Call, p *payload, folder string) {
	call.Folder = folder
	call.OutputLimit = askedLimit(arguments(p), call.Script)
	switch call.Tool {
	case "shell", "shell_command", "container.exec", "local_shell", "exec_command":
		own := cmp.Or(jsonl.Path(arguments(p).Get("workdir")), jsonl.Path(p.action.Get("working_directory")))
		call.Folder = jsonl.Within(folder, own)
	case "apply_patch":
		call.Patch = p.input.Text()
		if call.Patch == "" {
			call.Patch = arguments(p).Get("input").Text()
		}
	case "view_image":
		call.File = jsonl.Path(arguments(p).Get("path"))
	case "read_file":
		args := arguments(p)
		call.File = jsonl.Path(args.Get("file_path"))
		call.ReadsWhole = !args.Get("offset").IsSet() && !args.Get("limit").IsSet()
	}
}
