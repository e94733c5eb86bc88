package claudecode

import "session-replay/sessions/internal/jsonl"

// SidecarName is the name of the file in which Claude Code logs the calls that
// it makes beside a session.
const SidecarName = "calls.jsonl.record"

// Detect reports whether a well-formed line shows that Claude Code wrote its file.
func Detect(line []byte) bool {
	var lineType []byte
	hasKnownKey := false
	hasSessionID := false
	hasPrintedKey := false
	s := jsonl.NewScanner(line)
	for key := range s.Members {
		switch string(key) {
		case "type":
			lineType = s.Value().Bytes()
		case "message", "sessionId", "uuid":
			hasKnownKey = true
		case "subtype", "modelUsage":
			hasPrintedKey = true
		case "session_id":
			hasSessionID = true
		}
	}
	switch string(lineType) {
	case "user", "assistant", "progress", "attachment", "system":
		return hasKnownKey || hasSessionID && string(lineType) == "system" && hasPrintedKey
	case "result":
		return hasSessionID && hasPrintedKey
	}
	return false
}

// OwnsLineType reports whether a line of this type, found in another agent's
// file, is a part of a Claude Code conversation.
func OwnsLineType(lineType []byte) bool {
	return string(lineType) == "user" || string(lineType) == "assistant"
}

// IsBookkeeping reports whether a well-formed line is one of the notes that Claude Code keeps
// about a session, such as its title. A session that ends before its first message has only those.
func IsBookkeeping(line []byte) bool {
	var hasType, namesSession, hasMessage bool
	s := jsonl.NewScanner(line)
	for key := range s.Members {
		switch string(key) {
		case "type":
			hasType = true
		case "sessionId", "leafUuid", "messageId":
			namesSession = true
		case "message", "usage":
			hasMessage = true
		}
	}
	return hasType && namesSession && !hasMessage
}
