// Package codex reads the transcripts of Codex, which calls them rollouts.
//
// It reads every generation of the format. In all but the oldest, a line is an
// envelope with a type, a time and a payload.
package codex

import (
	"bytes"
	"cmp"
	"time"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// maxNumber bounds ordinals and running totals, to keep arithmetic on them safe.
const maxNumber = 1 << 53

// importedTurnPrefix starts the id of each turn that Codex imports from another agent.
const importedTurnPrefix = "external-import-turn-"

type reader struct {
	*jsonl.Config
	// fields is the current line's.
	fields   lineFields
	boundary boundaryFinder

	identity identity
	usage    usageState
	missing  missingUsage
	limits   limitState
	tools    toolState
	names    nameState

	project    string
	repository sessions.ID
	time       time.Time
	ordinal    int64
	// model is the latest turn_context's, and settingsModel the latest setting's.
	model, settingsModel string
	tier                 cost.Tier
	effort               sessions.Effort
	// turnSettings is a hash of the latest turn_context's settings.
	turnSettings sessions.ID
	// turnOpen is set from the start of a turn until the model answers.
	turnOpen bool
	// hasTurnEvents is set once an event has marked the start of a turn.
	hasTurnEvents bool
	// isImported is set during a turn that Codex copied from another agent's transcript.
	isImported  bool
	compactions int64
}

// newReader returns a reader for one file.
func newReader(config *jsonl.Config) jsonl.Reader {
	return &reader{
		Config:   config,
		identity: identity{path: config.Path},
		usage:    usageState{requestCounts: map[sessions.ID]int64{}, turnOfCount: map[sessions.ID]int64{}},
		tools:    toolState{outputLimit: defaultOutputLimit, resultCounts: map[sessions.ID]int64{}},
	}
}

func (r *reader) LineType() []byte { return r.fields.payload.kind.Bytes() }

func (r *reader) Finish(t *sessions.Transcript) {
	r.reportFileWithoutUsage()
	t.Project = r.project
	t.Repository = r.repository
	t.Lineage = r.identity.lineage()
	t.IsScripted = r.identity.isScripted
}

func (r *reader) ReadLine(line []byte) jsonl.Outcome {
	s := jsonl.NewScanner(line)
	r.fields.scan(s)
	if !s.Done() {
		return jsonl.Malformed
	}
	if r.boundary.isCrossedBy(&r.fields, r.time) {
		return jsonl.Boundary
	}
	r.time = r.LineTime(r.fields.timestamp, r.time)
	if ordinal, ok := r.fields.ordinal.Count(maxNumber); ok && r.fields.ordinal != nil {
		r.ordinal = ordinal
	}
	isFirstLine := !r.identity.known
	if isFirstLine {
		r.identity.readFirstLine(&r.fields, r.time, line)
	} else if r.identity.copied.searching {
		r.findEndOfCopy()
	}

	p := &r.fields.payload
	switch string(r.fields.kind.Bytes()) {
	case "session_meta":
		if isFirstLine {
			r.readSessionMeta(p)
		}
	case "turn_context":
		r.project = cmp.Or(r.project, jsonl.Path(p.cwd))
		r.model = cmp.Or(jsonl.Name(p.model), r.model)
		r.effort = effortOf(p.effort)
		r.tools.outputLimit = outputLimit(p.truncation)
		r.names.folder = cmp.Or(jsonl.Path(p.cwd), r.names.folder)
		r.noteTurnSettings(line)
	case "token_usage_record":
		return r.readUsageRecord(p)
	case "compacted":
		r.readCompaction(p)
	case "event_msg":
		r.readLimits(p)
		return r.readEventMessage(p)
	case "response_item":
		return r.readResponseItem(p)
	}
	return jsonl.Used
}

// findEndOfCopy decides whether the current line is a copy of a parent's.
func (r *reader) findEndOfCopy() {
	copied := &r.identity.copied
	wasInherited := copied.inherited
	copied.readLine(&r.fields, r.time, r.ordinal)
	if wasInherited && !copied.inherited {
		r.abandonRequest() // A copied history may leave its usage out.
		r.missing.forgetCopy()
	}
}

// newEvent returns an event of the current line.
func (r *reader) newEvent(body sessions.Body) sessions.Event {
	e := sessions.Event{Session: r.identity.session, Time: r.time, Ordinal: r.ordinal, Body: body}
	if r.identity.isSubagent {
		e.Thread = r.identity.thread
	}
	// An imported turn was never sent from here, though later requests pay to carry it.
	_, isRequest := body.(sessions.Request)
	if r.identity.copied.inherited || r.isImported && !isRequest {
		e.Origin = sessions.Inherited
	}
	return e
}

func (r *reader) send(body sessions.Body) { r.Out.Send(r.newEvent(body)) }

func (r *reader) sendContent(source sessions.ContentKind, v jsonl.Value) {
	if content, ok := r.Content(source, v); ok {
		content.Early = source == sessions.AssistantText || source == sessions.Thinking
		r.send(content)
	}
}

// sendBlocks reports each part of a message's content.
func (r *reader) sendBlocks(source sessions.ContentKind, content jsonl.Value) {
	if r.Detail == sessions.UsageOnly || content == nil {
		return
	}
	jsonl.ScanBlocks(jsonl.NewScanner(content), func(b jsonl.Block) {
		r.sendContent(source, b.Text)
		if b.IsMedia() {
			r.sendContent(sessions.Media, nil)
		}
	})
}

func (r *reader) readSessionMeta(p *payload) {
	r.project = jsonl.Path(p.cwd)
	r.repository = repositoryID(p.git.Get("repository_url").Text())
	r.limits.setProvider(p.provider)
	r.readSessionNames(p)
	if p.instructions.IsString() {
		r.sendContent(sessions.Instructions, p.instructions)
	} else {
		r.sendSystemPrompt(p.instructions.Get("text"))
	}
}

// readEventMessage reads an event_msg. Those that repeat a tool's output are not results.
func (r *reader) readEventMessage(p *payload) jsonl.Outcome {
	switch string(p.kind.Bytes()) {
	case "token_count":
		return r.readTokenCount(p)
	case "task_started", "turn_started":
		r.hasTurnEvents = true
		r.endTurnsUsage()
		r.isImported = bytes.HasPrefix(p.turnID.Bytes(), []byte(importedTurnPrefix))
		r.startTurn()
	case "user_message":
		r.startTurn()
	case "task_complete", "turn_complete":
		r.turnOpen = false
		r.isImported = false
		r.missing.finished = !p.failure.IsSet()
	case "turn_aborted":
		r.turnOpen = false
		r.missing.finished = false
	case "entered_review_mode", "exited_review_mode":
		r.missing.isReview = true
	case "thread_settings_applied":
		r.settingsModel = jsonl.Name(p.settings.Get("model"))
		r.tier = tierOf(p.settings.Get("service_tier"))
	case "thread_rolled_back":
		turns, valid := p.turns.Count(sessions.MaxTokens)
		r.abandonRequest()
		r.endTurnsUsage()
		r.turnOpen = false
		r.send(sessions.Rollback{Turns: int(turns)})
		if !valid {
			return jsonl.Unusable
		}
	case "item_completed":
		r.readCompletedItem(p.item)
	}
	return jsonl.Used
}

func (r *reader) readCompletedItem(item jsonl.Value) {
	switch string(item.Get("type").Bytes()) {
	case "EnteredReviewMode", "ExitedReviewMode":
		r.missing.isReview = true
	case "CommandExecution":
		if r.Detail != sessions.UsageOnly {
			r.tools.commandsRun = append(r.tools.commandsRun, commandLine(item.Get("command")))
		}
	}
}

// effortOf reads a turn_context's, which is absent unless somebody has chosen one.
func effortOf(name jsonl.Value) sessions.Effort {
	if !name.IsSet() {
		return sessions.DefaultEffort
	}
	return sessions.EffortNamed(string(name.Bytes()))
}

func tierOf(name jsonl.Value) cost.Tier {
	switch string(name.Bytes()) {
	case "priority", "fast":
		return cost.Fast
	case "ultrafast":
		return cost.Ultrafast
	case "flex":
		return cost.Flex
	case "", "default", "auto", "standard":
		return cost.Standard
	}
	return cost.OtherTier
}

// startTurn is called for each of the lines that can open a turn. Which of them
// a client writes, and in what order, differs between generations.
func (r *reader) startTurn() {
	if !r.hasTurnEvents {
		r.endTurnsUsage() // With such events, a user's message may be in the middle of a turn.
	}
	if !r.turnOpen {
		r.turnOpen = true
		r.abandonRequest()
		r.send(sessions.Turn{})
		r.sendPrompt()
	}
}

// readResponseItem reads an item of the history. Any line that has a type and no
// envelope comes here too, so this is where another agent's lines end up.
func (r *reader) readResponseItem(p *payload) jsonl.Outcome {
	switch string(p.kind.Bytes()) {
	case "message":
		r.readMessage(p)
	case "reasoning":
		r.noteModelOutput()
		r.noteResponseItem(false)
		r.sendBlocks(sessions.Thinking, p.summary)
		r.sendBlocks(sessions.Thinking, p.content)
	case "function_call", "custom_tool_call", "local_shell_call":
		r.noteModelOutput()
		r.noteResponseItem(false)
		r.usage.awaited = true
		r.noteSkillCall(p)
		if r.Detail != sessions.UsageOnly {
			r.sendCall(p)
		}
	case "function_call_output", "custom_tool_call_output":
		r.missing.inResponse = false
		r.noteSkillOutput(p)
		if r.Detail != sessions.UsageOnly {
			r.readResult(p)
		}
	case "web_search_call":
		if action := p.action.Get("type"); !action.IsSet() || action.Is("search") { // Opening a page has no fee.
			r.usage.searches++
		}
		if r.Detail != sessions.UsageOnly {
			r.send(sessions.Content{Source: sessions.SearchResults})
		}
	case "agent_message":
		r.sendBlocks(sessions.UserText, p.content)
	case "tool_search_output":
		r.noteLoadedTools(p.tools)
		r.sendDefinitions(p.tools, false)
	case "additional_tools":
		r.sendDefinitions(p.tools, true)
		if r.Detail != sessions.UsageOnly {
			r.send(jsonl.Schemas(p.tools))
		}
	default:
		return jsonl.Unknown
	}
	return jsonl.Used
}

func (r *reader) readMessage(p *payload) {
	switch string(p.role.Bytes()) {
	case "assistant":
		r.noteModelOutput()
		r.noteResponseItem(true)
		r.sendBlocks(sessions.AssistantText, p.content)
	case "user":
		if isFromClient(p.content) {
			r.sendClientBlocks(sessions.Reminder, p.content)
		} else {
			r.startTurn()
			r.moveTurnToMessage()
			r.sendBlocks(sessions.UserText, p.content)
		}
	default:
		r.sendClientBlocks(sessions.Instructions, p.content)
	}
}

// isFromClient reports whether the client wrote a user message. It puts its own
// in a tag, or under the heading of the project's instructions.
func isFromClient(content jsonl.Value) bool {
	var quoted jsonl.Value
	isFirst := true
	jsonl.ScanBlocks(jsonl.NewScanner(content), func(b jsonl.Block) {
		if isFirst {
			quoted = b.Text
		}
		isFirst = false
	})
	start := jsonl.Opening(quoted)
	return bytes.HasPrefix(start, []byte("<")) || bytes.HasPrefix(start, []byte("# AGENTS.md ins"))
}

func (r *reader) readCompaction(p *payload) {
	r.abandonRequest()
	r.markCompactionCall(jsonl.ID(p.compactedBy))
	r.compactions++
	r.send(sessions.Compaction{ID: sessions.HashNumbers(r.compactions).Within(r.identity.scope)})
	r.sendNewHistory(p.newHistory)
}

// noteTurnSettings reports a turn_context whose settings differ from the last one's.
func (r *reader) noteTurnSettings(line []byte) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	settings := hashSettings(jsonl.Value(line).Get("payload"))
	if r.turnSettings != (sessions.ID{}) && settings != r.turnSettings {
		r.send(sessions.SettingsChanged)
	}
	r.turnSettings = settings
}

// hashSettings hashes the settings that shape a prompt, in whatever order they are written.
func hashSettings(context jsonl.Value) sessions.ID {
	var sum uint64
	s := jsonl.NewScanner(context)
	for key := range s.Members {
		switch string(key) {
		case "cwd", "workspace_roots", "effort", "summary", "personality", "collaboration_mode",
			"approval_policy", "sandbox_policy", "permission_profile", "user_instructions", "developer_instructions":
			name := sessions.Hash(key)
			sum += sessions.Hash(s.Value().AppendStrings(nil)).Within(name).Short()
		}
	}
	return sessions.HashNumbers(int64(sum))
}

// noteLoadedTools reports a search that has added definitions to the prompt.
func (r *reader) noteLoadedTools(tools jsonl.Value) {
	if r.Detail != sessions.UsageOnly && tools.IsArray() && tools.Size() > len("[]") {
		r.send(sessions.ToolLoaded)
	}
}
