package claudecode

import (
	"session-replay/sessions/internal/jsonl"
)

// lineFields is the fields of one line. Keys come in any order, so a
// line is taken apart first and acted on only once it has proved whole.
type lineFields struct {
	kind, subtype, uuid, parent, timestamp, cwd        jsonl.Value
	session, originSession, forkedFrom                 jsonl.Value
	requestID, agentID, isSidechain, isMeta, isSummary jsonl.Value
	attachment, rendered, compaction, eviction         jsonl.Value

	// These come from the line's message.
	messageID, model, stopReason jsonl.Value
	usage                        usageFields
	blocks                       []jsonl.Block

	// These tell why a request missed the cache.
	version, diagnostics, progressHook jsonl.Value
	// entrypoint says how the client was started.
	entrypoint jsonl.Value
	effort     jsonl.Value

	// These give names.
	branch, skill, agentType, origin, sourceCall, parentCall, toolResult jsonl.Value

	// isPrinted is set on a row of the output of "claude -p".
	isPrinted bool
	printed   printedFields

	// These come from the data of a progress line, which repeats a subagent's line.
	progressKind, progressAgent jsonl.Value
	relayed                     *lineFields
}

func (f *lineFields) reset() {
	*f = lineFields{blocks: f.blocks[:0], relayed: f.relayed}
}

func (f *lineFields) scan(s *jsonl.Scanner) {
	for key := range s.Members {
		switch string(key) {
		case "type":
			f.kind = s.Value()
		case "subtype":
			f.subtype = s.Value()
		case "uuid":
			f.uuid = s.Value()
		case "parentUuid":
			f.parent = s.Value()
		case "timestamp":
			f.timestamp = s.Value()
		case "cwd":
			f.cwd = s.Value()
		case "sessionId":
			f.session = s.Value()
		case "requestSessionId":
			f.originSession = s.Value()
		case "forkedFrom":
			f.forkedFrom = s.Value()
		case "requestId", "request_id":
			f.requestID = s.Value()
		case "agentId", "agent_id":
			f.agentID = s.Value()
		case "version":
			f.version = s.Value()
		case "entrypoint":
			f.entrypoint = s.Value()
		case "effort":
			f.effort = s.Value()
		case "isSidechain":
			f.isSidechain = s.Value()
		case "isMeta":
			f.isMeta = s.Value()
		case "isCompactSummary":
			f.isSummary = s.Value()
		case "attachment":
			f.attachment = s.Value()
		case "rendered":
			f.rendered = s.Value()
		case "compactMetadata":
			f.compaction = s.Value()
		case "microcompactMetadata":
			f.eviction = s.Value()
		case "gitBranch":
			f.branch = s.Value()
		case "attributionSkill":
			f.skill = s.Value()
		case "attributionAgent":
			f.agentType = s.Value()
		case "origin":
			f.origin = s.Value()
		case "sourceToolUseID":
			f.sourceCall = s.Value()
		case "parentToolUseID":
			f.parentCall = s.Value()
		case "toolUseResult":
			f.toolResult = s.Value()
		case "message":
			f.scanMessage(s)
		case "data":
			f.scanProgress(s)
		default:
			f.printed.scanMember(key, s)
		}
	}
}

func (f *lineFields) scanMessage(s *jsonl.Scanner) {
	for key := range s.Members {
		switch string(key) {
		case "id":
			f.messageID = s.Value()
		case "model":
			f.model = s.Value()
		case "stop_reason":
			f.stopReason = s.Value()
		case "diagnostics":
			f.diagnostics = s.Value()
		case "usage":
			f.usage.scan(s)
		case "content":
			f.scanContent(s)
		}
	}
}

func (f *lineFields) scanProgress(s *jsonl.Scanner) {
	if f.relayed == nil {
		return
	}
	f.relayed.reset()
	for key := range s.Members {
		switch string(key) {
		case "type":
			f.progressKind = s.Value()
		case "agentId":
			f.progressAgent = s.Value()
		case "hookName":
			f.progressHook = s.Value()
		case "message":
			f.relayed.scan(s)
		}
	}
}

// MaxBlocks is the most parts that a message may have.
const MaxBlocks = 100_000

func (f *lineFields) scanContent(s *jsonl.Scanner) {
	f.blocks = f.blocks[:0]
	jsonl.ScanBlocks(s, func(b jsonl.Block) {
		f.blocks = append(f.blocks, b)
		if len(f.blocks) > MaxBlocks {
			s.Fail()
		}
	})
}
