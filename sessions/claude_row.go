package sessions

// claudeRow is the fields of one Claude Code line. Keys come in any order, so a
// line is taken apart first and acted on only once it has proved whole.
type claudeRow struct {
	kind, subtype, uuid, parent, timestamp, cwd    value
	session, originSession, forkedFrom             value
	requestID, agentID, sidechain, meta, isSummary value
	attachment, rendered, compaction, eviction     value

	// From message.
	messageID, model, stopReason value
	usage                        claudeUsage
	blocks                       []block

	// From a progress row's data: inner is the subagent's row that it relays.
	progress, progressAgent value
	inner                   *claudeRow
}

// block is one part of a message's content, in either agent's format.
type block struct {
	kind, text, id, name, input, callID, content value
}

func (r *claudeRow) reset() {
	*r = claudeRow{blocks: r.blocks[:0], inner: r.inner}
}

func (r *claudeRow) scan(s *scanner) {
	for key := range s.members {
		switch string(key) {
		case "type":
			r.kind = s.value()
		case "subtype":
			r.subtype = s.value()
		case "uuid":
			r.uuid = s.value()
		case "parentUuid":
			r.parent = s.value()
		case "timestamp":
			r.timestamp = s.value()
		case "cwd":
			r.cwd = s.value()
		case "sessionId":
			r.session = s.value()
		case "requestSessionId":
			r.originSession = s.value()
		case "forkedFrom":
			r.forkedFrom = s.value()
		case "requestId":
			r.requestID = s.value()
		case "agentId":
			r.agentID = s.value()
		case "isSidechain":
			r.sidechain = s.value()
		case "isMeta":
			r.meta = s.value()
		case "isCompactSummary":
			r.isSummary = s.value()
		case "attachment":
			r.attachment = s.value()
		case "rendered":
			r.rendered = s.value()
		case "compactMetadata":
			r.compaction = s.value()
		case "microcompactMetadata":
			r.eviction = s.value()
		case "message":
			r.scanMessage(s)
		case "data":
			r.scanProgress(s)
		}
	}
}

func (r *claudeRow) scanMessage(s *scanner) {
	for key := range s.members {
		switch string(key) {
		case "id":
			r.messageID = s.value()
		case "model":
			r.model = s.value()
		case "stop_reason":
			r.stopReason = s.value()
		case "usage":
			r.usage.scan(s)
		case "content":
			r.blocks = scanBlocks(s, r.blocks[:0])
		}
	}
}

func (r *claudeRow) scanProgress(s *scanner) {
	if r.inner == nil {
		return
	}
	r.inner.reset()
	for key := range s.members {
		switch string(key) {
		case "type":
			r.progress = s.value()
		case "agentId":
			r.progressAgent = s.value()
		case "message":
			r.inner.scan(s)
		}
	}
}

// scanBlocks appends the parts of content that is a string or a list.
func scanBlocks(s *scanner, blocks []block) []block {
	if s.peek() == '"' {
		return append(blocks, block{text: s.value()})
	}
	for range s.elements {
		var b block
		if s.peek() == '"' {
			blocks = append(blocks, block{text: s.value()})
			continue
		}
		for key := range s.members {
			switch string(key) {
			case "type":
				b.kind = s.value()
			case "text", "thinking":
				b.text = s.value()
			case "id":
				b.id = s.value()
			case "name":
				b.name = s.value()
			case "input":
				b.input = s.value()
			case "tool_use_id":
				b.callID = s.value()
			case "content":
				b.content = s.value()
			}
		}
		if b.kind != nil || b.text != nil {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (b *block) isMedia() bool {
	switch string(b.kind.bytes()) {
	case "image", "document", "input_image", "input_audio", "input_file":
		return true
	}
	return false
}

// appendParts appends the text of a tool result's content, a string or a list of
// parts, and counts its images and documents.
func appendParts(dst []byte, content value) (text []byte, media int) {
	if content.isString() {
		return content.appendText(dst), 0
	}
	for _, part := range scanBlocks(&scanner{b: content}, nil) {
		if part.isMedia() {
			media++
		} else {
			dst = part.text.appendText(dst)
		}
	}
	return dst, media
}
