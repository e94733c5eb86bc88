package sessions

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"
)

// maxTokens is the largest count that one request may report, a hundred times a
// large context. Beyond it, or below zero, the line's usage is left out and the
// line counted as skipped.
const maxTokens = 100_000_000

// manyLines is how many lines and events of an archive are read whatever its size.
const manyLines = 1 << 19

var (
	errDamaged = errors.New("the archive is cut short or damaged")
	errWindow  = errors.New("the archive is damaged, or needs a window over 512 MiB, as zstd --long=30 does: unpack it first")
	errBomb    = errors.New("the archive unpacks to more lines and messages than it has bytes, as no transcript does")
	errNotJSON = errors.New("not a file of JSON lines")
)

// Detail is how much of a transcript is decoded.
type Detail uint8

// The levels of detail.
const (
	// ResultText gives the text of results, and the sizes of all else.
	ResultText Detail = iota
	// UsageOnly leaves out every Call, Result and Content, and the work they take.
	UsageOnly
	// AllText also gives the text of each Call and Content.
	AllText
)

// content returns the event for some strings or other values, unless there is
// nothing to report.
func (d Detail) content(source Source, values ...value) (Content, bool) {
	c := Content{Source: source}
	if d == UsageOnly {
		return c, false
	}
	for _, v := range values {
		if c.Size += v.size(); d == AllText {
			c.Text = v.appendStrings(c.Text)
		}
	}
	return c, c.Size > 0 || source == Media
}

// Reader reads transcripts one after another, reusing its buffers. The zero
// value is ready to use. It is not safe for concurrent use.
type Reader struct {
	Detail Detail

	lines lineReader
	out   sequencer
}

// format turns one agent's lines into events.
type format interface {
	// line reports whether the line could be used.
	line(b []byte) bool
	finish(t *Transcript)
}

// Read passes the events of f to emit. It tells the agents apart by content. An
// error means that the file could not be read to its end; what came before the
// fault has been emitted and is described by the Transcript.
func (r *Reader) Read(f File, emit func(Event)) (Transcript, error) {
	var t Transcript
	if err := r.lines.open(f); err != nil {
		return t, cause(err)
	}
	defer r.lines.close()

	var linesAndEvents int64
	out := &r.out
	out.emit = func(e Event) {
		linesAndEvents++
		emit(e)
	}
	var reader format
	var err error
	looksLikeJSON := false
	for {
		var line []byte
		if line, err = r.lines.next(); err != nil && !errors.Is(err, errLongLine) {
			break
		}
		if linesAndEvents += int64(min(len(line), 1)); linesAndEvents > max(manyLines, r.lines.main.stored.bytes) {
			err = errBomb
			break
		}
		line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte("\ufeff")) // files get concatenated
		if len(line) == 0 && err == nil {
			continue
		}
		t.Digest = xxh3.HashSeed(line, t.Digest)
		ok := len(line) > 0 && line[0] == '{'
		looksLikeJSON = looksLikeJSON || ok
		if ok && reader == nil {
			switch t.Agent, ok = recognise(line); t.Agent {
			case ClaudeCode:
				reader = newClaudeReader(out, r.Detail)
			case Codex:
				reader = newCodexReader(out, r.Detail, f.Path)
			}
		}
		if !ok || reader != nil && !reader.line(line) {
			if t.SkippedLines++; t.SkippedLines == 1 {
				t.FirstSkipped = r.lines.number
			}
		}
	}
	out.giveUp()
	if reader != nil {
		reader.finish(&t)
	}
	switch {
	case errors.Is(err, errBomb):
		return t, err
	case !errors.Is(err, io.EOF):
		return t, cause(err)
	case !looksLikeJSON && t.SkippedLines > 0:
		return t, errNotJSON
	}
	return t, nil
}

// cause returns what went wrong, without the path and without a decoder's own
// message, which may quote its input.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return errWindow
	}
	return errDamaged
}

// recognise tells which agent wrote a line, if the line shows it, and whether it
// is well-formed.
func recognise(line []byte) (Agent, bool) {
	var kind []byte
	has := map[string]bool{}
	s := scanner{b: line}
	for key := range s.members {
		switch string(key) {
		case "type":
			kind = s.value().bytes()
		case "payload", "message", "sessionId", "uuid", "record_type", "id", "timestamp", "instructions", "call_id":
			has[string(key)] = true
		}
	}
	if !s.done() {
		return 0, false
	}
	if isCodexEnvelope(kind) && has["payload"] {
		return Codex, true
	}
	switch string(kind) {
	case "function_call", "function_call_output":
		if has["call_id"] {
			return Codex, true
		}
	case "user", "assistant", "progress", "attachment", "system":
		if has["message"] || has["sessionId"] || has["uuid"] {
			return ClaudeCode, true
		}
	case "":
		if has["record_type"] || has["id"] && has["timestamp"] && has["instructions"] {
			return Codex, true
		}
	}
	return 0, true
}

// isCodexEnvelope reports whether a line's type is one of Codex's. A file is of
// one agent, so the other's lines in it count as skipped.
func isCodexEnvelope(kind []byte) bool {
	switch string(kind) {
	case "session_meta", "turn_context", "response_item", "event_msg", "compacted", "token_usage_record":
		return true
	}
	return false
}
