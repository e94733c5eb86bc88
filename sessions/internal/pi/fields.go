package pi

import (
	"strconv"

	"session-replay/cost"
	"session-replay/sessions/internal/jsonl"
)

// fields is what one pass finds in an entry, or in a message. They have most keys in common.
type fields struct {
	kind, id, parent, timestamp jsonl.Value
	// folder and forkedFrom belong to the header.
	folder, forkedFrom jsonl.Value

	role, content, customType                   jsonl.Value
	api, provider, model, responseModel, effort jsonl.Value
	responseID, stopReason                      jsonl.Value
	callID, isError, details, nestedCalls       jsonl.Value
	command, output, isExcluded                 jsonl.Value
	sections, toolsAdded, toolsRemoved          jsonl.Value
	summary, firstKept, firstKeptIndex, system  jsonl.Value
	isFromExtension, target, replacement        jsonl.Value

	// usage is empty if the entry has none, or if a count is impossible.
	usage                        usage
	hasUsage, hasImpossibleCount bool

	// blocks stands in for the content of a response, if its role comes first, as it does from pi.
	blocks []block
}

// scan reads the scanner's next value. The message in it, if any, goes into inner.
func (f *fields) scan(s *jsonl.Scanner, inner *fields) {
	for key := range s.Members {
		if inner != nil && string(key) == "message" {
			inner.scan(s, nil)
		} else if string(key) == "content" && f.role.Is("assistant") {
			f.blocks = appendBlocks(f.blocks[:0], s)
		} else if string(key) == "usage" {
			var isPossible bool
			f.usage, isPossible = scanUsage(s)
			f.hasUsage, f.hasImpossibleCount = true, !isPossible
		} else if field := f.named(key); field != nil {
			*field = s.Value()
		}
	}
}

func (f *fields) named(key []byte) *jsonl.Value {
	switch string(key) {
	case "type":
		return &f.kind
	case "id":
		return &f.id
	case "parentId":
		return &f.parent
	case "timestamp":
		return &f.timestamp
	case "cwd":
		return &f.folder
	case "parentSession", "branchedFrom":
		return &f.forkedFrom
	case "role":
		return &f.role
	case "content":
		return &f.content
	case "customType":
		return &f.customType
	case "api":
		return &f.api
	case "provider":
		return &f.provider
	case "model", "modelId":
		return &f.model
	case "responseModel":
		return &f.responseModel
	case "thinkingLevel":
		return &f.effort
	case "responseId":
		return &f.responseID
	case "stopReason":
		return &f.stopReason
	case "toolCallId":
		return &f.callID
	case "isError":
		return &f.isError
	case "details":
		return &f.details
	case "nestedCalls":
		return &f.nestedCalls
	case "command":
		return &f.command
	case "output":
		return &f.output
	case "excludeFromContext":
		return &f.isExcluded
	case "sections":
		return &f.sections
	case "toolsAdded":
		return &f.toolsAdded
	case "toolsRemoved":
		return &f.toolsRemoved
	case "summary":
		return &f.summary
	case "firstKeptEntryId":
		return &f.firstKept
	case "firstKeptEntryIndex":
		return &f.firstKeptIndex
	case "systemMessage":
		return &f.system
	case "fromHook":
		return &f.isFromExtension
	case "targetId":
		return &f.target
	case "replacement":
		return &f.replacement
	}
	return nil
}

func fieldsOf(message jsonl.Value) *fields {
	f := new(fields)
	f.scan(jsonl.NewScanner(message), nil)
	return f
}

// block is one part of a response.
type block struct{ kind, text, id, tool, arguments jsonl.Value }

// appendBlocks appends those of the scanner's next value.
func appendBlocks(blocks []block, s *jsonl.Scanner) []block {
	for range s.Elements {
		var b block
		for key := range s.Members {
			switch string(key) {
			case "type":
				b.kind = s.Value()
			case "text", "thinking":
				b.text = s.Value()
			case "id":
				b.id = s.Value()
			case "name":
				b.tool = s.Value()
			case "arguments":
				b.arguments = s.Value()
			}
		}
		if b.kind != nil && len(blocks) <= mostBlocks {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// usage is what a call took, and what pi says that it cost.
type usage struct {
	cost.Usage
	reasoning int64
	dollars   float64
}

// scanUsage reads the scanner's next value. If a count is impossible, it returns no usage and false.
func scanUsage(s *jsonl.Scanner) (u usage, isPossible bool) {
	var counts jsonl.TokenCounts
	var written int64
	for key := range s.Members {
		switch string(key) {
		case "input":
			u.Input = counts.Decode(s.Value())
		case "output":
			u.Output = counts.Decode(s.Value())
		case "cacheRead":
			u.CacheRead = counts.Decode(s.Value())
		case "cacheWrite":
			written = counts.Decode(s.Value())
		case "cacheWrite1h":
			u.CacheWrite1h = counts.Decode(s.Value())
		case "reasoning":
			u.reasoning = counts.Decode(s.Value())
		case "cost":
			for part := range s.Members {
				if string(part) == "total" {
					u.dollars, _ = strconv.ParseFloat(string(s.Value()), 64) // What is no number is no cost.
				}
			}
		}
	}
	if counts.Invalid {
		return usage{}, false
	}
	u.CacheWrite1h = min(u.CacheWrite1h, written)
	u.CacheWrite5m = written - u.CacheWrite1h
	return u, true
}

func (u usage) isEmpty() bool { return u.Usage == cost.Usage{} }
