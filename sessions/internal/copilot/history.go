package copilot

import (
	"bytes"
	"cmp"
	"slices"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// history is what a thread's context holds.
type history struct {
	// messages counts the user's, the model's and the tools' so far.
	messages int64
	results  []heldResult
	// summarised is how many messages there were when a compaction began, if one isCompacting.
	summarised   int64
	isCompacting bool
	// systemPrompt has no Text, and systemPromptID is the hash of that.
	systemPrompt   sessions.Content
	systemPromptID sessions.ID
}

// heldResult is a result with the number of its message, from 1.
type heldResult struct {
	id      sessions.ID
	message int64
}

func (h *history) addResult(id sessions.ID) {
	h.messages++
	h.results = append(h.results, heldResult{id: id, message: h.messages})
}

// dropUpTo takes out the results among the first messages, and returns them.
func (h *history) dropUpTo(message int64) []sessions.ID {
	count, _ := slices.BinarySearchFunc(h.results, message+1, func(r heldResult, n int64) int { return cmp.Compare(r.message, n) })
	dropped := idsOf(h.results[:count])
	h.results = h.results[count:]
	return dropped
}

func idsOf(results []heldResult) (ids []sessions.ID) {
	for _, result := range results {
		ids = append(ids, result.id)
	}
	return ids
}

// startCompaction notes what the summary will replace. The work goes on while it is written.
func (h *history) startCompaction() {
	h.summarised = h.messages
	h.isCompacting = true
}

// readCompaction reads the end of a compaction. Its usage is in no record and in no totals.
func (r *reader) readCompaction(data object) jsonl.Outcome {
	t := r.thread()
	h := &t.history
	if !h.isCompacting {
		h.startCompaction()
	}
	h.isCompacting = false
	succeeded := data.get("success").IsTrue()
	usage := objectOf(data.get("compactionTokensUsed"))
	var tokens jsonl.TokenCounts
	if c := countsOf(usage, &tokens); c.input+c.output > 0 && !tokens.Invalid {
		request := r.newRequest(t, r.eventID(), jsonl.Name(usage.get("model")), sessions.Aside, c)
		if succeeded {
			request.Passes[0].Role = sessions.Answer
			request.Compacts = true
			request.Detached = true // It was not sent the results that came while it ran.
			request.Subject = t.name
		}
		r.send(t, request)
	}
	if succeeded {
		h.dropUpTo(h.summarised)
		trigger := data.get("trigger")
		isManual := trigger.Is("manual")
		r.send(t, sessions.Compaction{ID: r.eventID(), Kept: idsOf(h.results), Manual: isManual, Automatic: trigger.IsSet() && !isManual})
		if h.systemPrompt.Size > 0 {
			r.send(t, h.systemPrompt)
		}
		r.sendContent(t, sessions.Summary, data.get("summaryContent"), sessions.Label{})
	}
	if tokens.Invalid {
		return jsonl.Unusable
	}
	return jsonl.Used
}

// readTruncation takes out the results of all but the newest messages. The client says only how many it keeps.
func (r *reader) readTruncation(messagesKept jsonl.Value) {
	kept, ok := messagesKept.Count(sessions.MaxTokens)
	if !ok || messagesKept == nil {
		return
	}
	t := r.thread()
	if dropped := t.history.dropUpTo(t.history.messages - kept); len(dropped) > 0 {
		r.send(t, sessions.Eviction{Results: dropped})
	}
}

var notification = sessions.Label{Kind: sessions.ClientText, Name: "system_notification"}

func (r *reader) sendContent(t *thread, source sessions.ContentKind, text jsonl.Value, label sessions.Label) {
	if content, ok := r.Content(source, text); ok {
		content.Label = label
		r.send(t, content)
	}
}

func (r *reader) readUserMessage(data object) {
	sent := data.get("transformedContent")
	if !sent.IsSet() {
		sent = data.get("content")
	}
	t := r.thread()
	t.response = response{}
	t.history.messages++
	if skill, isSkill := bytes.CutPrefix(data.get("source").Bytes(), []byte("skill-")); isSkill {
		r.sendSkill(t, string(skill), sent)
		return
	}
	t.skill = ""
	if t.name == "" {
		r.send(t, sessions.Prompt{Line: r.LineNumber()})
	}
	r.sendContent(t, sessions.UserText, sent, sessions.Label{})
}

// readSkill reads a skill that has been loaded. Old clients log its text once more, as a user's message.
func (r *reader) readSkill(data object) {
	r.sendSkill(r.thread(), data.get("name").Text(), data.get("content"))
}

func (r *reader) sendSkill(t *thread, name string, text jsonl.Value) {
	name = jsonl.Identifier(name)
	isRepeat := name == t.skill && r.line.kind.Is("user.message")
	t.skill = name
	switch {
	case isRepeat:
	case name == "":
		r.sendContent(t, sessions.Reminder, text, sessions.Label{})
	default:
		r.sendContent(t, sessions.Reminder, text, sessions.Label{Kind: sessions.SkillText, Name: name})
	}
}

// readSystemMessage reads the system prompt. A later one takes the place of the first.
func (r *reader) readSystemMessage(text jsonl.Value) {
	content, ok := r.Content(sessions.Instructions, text)
	if !ok {
		return
	}
	t := r.thread()
	h := &t.history
	plain, _ := r.Results.Decode(text)
	id := sessions.Hash(plain)
	content.Label = sessions.Label{Kind: sessions.SystemPrompt}
	content.Sections = []sessions.Section{
		// The client does not say which files these come from.
		{Label: sessions.Label{Kind: sessions.InstructionsFile, Name: "custom_instructions"}, Size: sizeWithin(plain, "custom_instruction")},
		{Label: sessions.Label{Kind: sessions.SkillText}, Size: sizeWithin(plain, "available_skills")},
	}
	if h.systemPrompt.Size == 0 {
		r.send(t, content)
	} else if id != h.systemPromptID {
		r.send(t, sessions.SystemChanged)
	}
	content.Text = nil
	h.systemPrompt = content
	h.systemPromptID = id
}

// sizeWithin returns how much of a text lies between lines that open and close a tag.
func sizeWithin(text []byte, tag string) (size int) {
	opening, closing := []byte("\n<"+tag+">\n"), []byte("\n</"+tag+">")
	for {
		_, rest, _ := bytes.Cut(text, opening)
		inside, after, isClosed := bytes.Cut(rest, closing)
		if !isClosed {
			return size
		}
		size += len(inside)
		text = after
	}
}
