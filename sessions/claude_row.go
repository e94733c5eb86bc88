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
			r.scanContent(s)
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

// maxBlocks is the most parts that a Claude Code message may have.
const maxBlocks = 100_000

func (r *claudeRow) scanContent(s *scanner) {
	r.blocks = r.blocks[:0]
	for b := range s.blocks {
		if r.blocks = append(r.blocks, b); len(r.blocks) > maxBlocks {
			s.fail()
		}
	}
}
