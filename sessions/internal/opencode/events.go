package opencode

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// reporter turns one session into events.
type reporter struct {
	*session
	config *jsonl.Config
	// event has the fields that the current message's events share, and began is that message's time.
	event sessions.Event
	began int64
	// workFolder is where calls run, and skill the last one loaded in this turn.
	workFolder, skill string
	hasType           bool
	context           liveContext
	// asked is the part with which a 1.x client has asked for a summary, at the time askedAt.
	asked   *part
	askedAt int64
	// lastPrompt is the size of the last request's.
	lastPrompt int64
}

// report sends the session's events to the Out of a config.
func (s *session) report(config *jsonl.Config) {
	r := reporter{session: s, config: config, workFolder: s.folder, began: s.created}
	r.event.Session = cmp.Or(s.parent, s.id)
	if s.parent != "" {
		r.event.Thread = s.id
	}
	for _, m := range s.messages {
		r.begin(m)
		r.reportMessage(m)
	}
}

func (r *reporter) send(body sessions.Body) { r.sendAt(r.began, body) }

func (r *reporter) sendAt(at int64, body sessions.Body) {
	e := r.event
	if at != 0 {
		e.Time = time.UnixMilli(at).UTC()
	}
	e.Body = body
	r.config.Out.Send(e)
}

// begin moves on to a message. One that is older than its session is a fork's copy.
func (r *reporter) begin(m *message) {
	if created := millis(m.time.Get("created")); created != 0 {
		r.began = created
	} else if m.kind == "assistant" {
		r.skip(m.row, sessions.UnreadableTime)
	}
	r.event.Origin = sessions.Native
	if r.began < r.created || r.hasOriginal && !m.isNativeTo2() {
		r.event.Origin = sessions.Copied
	}
	r.workFolder = cmp.Or(jsonl.Path(m.place.Get("cwd")), jsonl.Path(m.place.Get("directory")), r.workFolder)
	r.context.mark(m.id)
	if r.parent != "" && !r.hasType && m.agent.IsSet() {
		r.hasType = true
		r.send(sessions.Subagent{Thread: r.id, Type: jsonl.Identifier(m.agent.Text())})
	}
}

func (r *reporter) reportMessage(m *message) {
	switch m.kind {
	case "user":
		r.reportUser(m)
	case "assistant":
		r.reportResponse(m)
	case "compaction":
		r.reportCompaction(m)
	case "synthetic":
		r.sendText(sessions.Reminder, m.text)
	case "system":
		r.send(sessions.SystemChanged)
		r.sendText(sessions.Reminder, m.text)
	case "skill":
		r.sendSkill(m.name, m.text)
	case "shell": // The user has run a command.
		if !m.metadata.Get("background").IsTrue() {
			r.sendText(sessions.Reminder, m.command)
			r.sendText(sessions.Reminder, m.output.Get("output"))
		}
	case "agent-switched", "location-switched":
		r.send(sessions.SettingsChanged)
	default:
		// A later client's kind of message may be a request, or a sum of others. So its cost is unknown.
		if c, _ := countsOf(m.tokens); !c.isEmpty() {
			r.send(sessions.ResponseWithoutUsage{ID: c.idAt(r.began)})
		}
	}
}

func (r *reporter) sendText(source sessions.ContentKind, text jsonl.Value) {
	r.sendContent(sessions.Content{Source: source}, text)
}

// sendContent reports some text, with the fields of a content other than the text's own.
func (r *reporter) sendContent(c sessions.Content, text jsonl.Value) {
	content, ok := r.config.Content(c.Source, text)
	if !ok {
		return
	}
	content.Label = c.Label
	content.Early = c.Early
	if c.Source != sessions.Thinking {
		r.context.retold += content.Size
	}
	r.send(content)
}

func (r *reporter) sendSkill(skill, text jsonl.Value) {
	r.skill = jsonl.Identifier(skill.Text())
	r.sendContent(sessions.Content{Source: sessions.Reminder, Label: sessions.Label{Kind: sessions.SkillText, Name: r.skill}}, text)
}

func (m *message) has(kind string) bool {
	return slices.ContainsFunc(m.parts, func(p *part) bool { return p.kind == kind })
}

// isUsers reports whether the user wrote a part, and not the client.
func (p *part) isUsers() bool { return p.kind != "compaction" && !p.synthetic.IsTrue() }

func (r *reporter) reportUser(m *message) {
	if !m.isVersion1 || slices.ContainsFunc(m.parts, (*part).isUsers) {
		r.skill = ""
		r.send(sessions.Prompt{})
	}
	for skill := range m.skills.Items {
		r.sendSkill(skill.Get("name"), skill.Get("text"))
	}
	r.sendText(sessions.UserText, m.text)
	for file := range m.files.Items {
		if isMedia(file.Get("mime")) {
			r.sendText(sessions.Media, nil)
		} else {
			r.send(sessions.Content{Source: sessions.Reminder, Size: base64.StdEncoding.DecodedLen(file.Get("data").Size())})
		}
	}
	for _, p := range m.parts {
		switch {
		case p.kind == "compaction":
			r.asked = p
			r.askedAt = r.began
		case p.kind == "file" && isMedia(p.mime): // The text of any other file follows in a part of its own.
			r.sendText(sessions.Media, nil)
		case p.kind != "text" || p.ignored.IsTrue():
		case p.synthetic.IsTrue():
			r.sendText(sessions.Reminder, p.text)
		default:
			r.sendText(sessions.UserText, p.text)
		}
	}
}

func isMedia(mime jsonl.Value) bool {
	return mime.IsSet() && !strings.HasPrefix(mime.Text(), "text/") && !mime.Is("application/x-directory")
}

// reportResponse reports a message's requests, each with what it wrote and the results of its calls.
func (r *reporter) reportResponse(m *message) {
	if pruned := r.context.prune(r.began); len(pruned) > 0 {
		r.send(sessions.Eviction{Results: pruned})
	}
	for _, s := range m.steps() {
		if r.sendRetoldSummary(m, s) {
			continue
		}
		id, isBilled := r.sendRequest(m, s)
		for _, p := range s.parts {
			switch p.kind {
			case "text":
				r.sendContent(sessions.Content{Source: sessions.AssistantText, Early: !isBilled}, p.text)
			case "reasoning":
				r.sendContent(sessions.Content{Source: sessions.Thinking, Early: !isBilled}, p.text)
			}
		}
		r.reportTools(s.parts, id, isBilled)
	}
	if m.summary.IsTrue() && m.finish.IsSet() && !m.failure.IsSet() {
		r.reportSummary(m)
	}
}

// sendRetoldSummary reports a summary's call of 1.x that carried no context, and whether the step
// is one. Newer clients send it a short retelling, so its prompt is smaller than the last.
func (r *reporter) sendRetoldSummary(m *message, s step) bool {
	if !m.summary.IsTrue() {
		return false
	}
	c, isPossible := countsOf(s.tokens)
	if !isPossible || c.isEmpty() || c.prompt() >= r.lastPrompt {
		return false
	}
	request := r.request(m, c.idAt(r.began), c, s.cost)
	request.Passes[0].Role = sessions.Aside
	r.send(request)
	return true
}

// sendRequest reports a step's request, or that its usage was lost. It returns an ID for the
// step, and whether it has usage.
func (r *reporter) sendRequest(m *message, s step) (id sessions.ID, isBilled bool) {
	c, isPossible := countsOf(s.tokens)
	id = c.idAt(r.began)
	switch {
	case !isPossible:
		r.skip(m.row, sessions.ImpossibleCount)
	case !c.isEmpty():
		r.send(r.request(m, id, c, s.cost))
		r.lastPrompt = c.prompt()
		return id, true
	case m.time.Has("streamed") || slices.ContainsFunc(s.parts, (*part).showsResponse):
		r.send(sessions.ResponseWithoutUsage{ID: id})
	}
	return id, false
}

// showsResponse reports whether a model has begun to answer. A tool's part does not show that:
// the client also saves a command of the user's as one.
func (p *part) showsResponse() bool {
	return p.kind == "step-start" || p.kind == "text" || p.kind == "reasoning"
}

func compactionID(at int64) sessions.ID { return sessions.HashNumbers(at).Within(sessions.IDOf(name)) }

// reportSummary ends a context of 1.x. The messages of its tail go on as they are.
func (r *reporter) reportSummary(m *message) {
	compaction := sessions.Compaction{KeepsRun: true}
	var tailStart string
	at := r.began
	if r.asked != nil {
		at = r.askedAt // An upgrade's copy has this time.
		tailStart = jsonl.Name(r.asked.tailStart)
		compaction.Automatic = r.asked.auto.IsTrue()
		compaction.Manual = string(r.asked.auto) == "false"
	}
	r.asked = nil
	compaction.Kept = r.context.keepFrom(tailStart)
	compaction.ID = compactionID(at)
	r.sendAt(at, compaction)
	for _, p := range m.parts {
		if p.kind == "text" {
			r.sendText(sessions.Summary, p.text)
		}
	}
}

// reportCompaction ends a context of 2.x. No result goes on: the tail is retold in the summary.
func (r *reporter) reportCompaction(m *message) {
	_, isBilled := r.sendRequest(m, step{tokens: m.tokens, cost: m.cost})
	if !m.status.Is("completed") {
		return
	}
	summary, _ := r.config.Content(sessions.Summary, m.summary)
	if isBilled {
		r.send(sessions.Content{Source: sessions.AssistantText, Size: summary.Size})
	}
	r.send(sessions.Compaction{ID: compactionID(r.began), Automatic: m.reason.Is("auto"), Manual: m.reason.Is("manual")})
	summary.Size += cmp.Or(r.context.retoldFrom(jsonl.Name(m.metadata.Get("keepID"))), m.metadata.Get("recent").Size())
	r.context.keepFrom("")
	r.send(summary)
}
