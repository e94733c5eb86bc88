package agents

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
	"session-replay/sessions/internal/codex"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// manyLines is how many lines and events of an archive are read whatever its size.
const manyLines = 1 << 19

const byteOrderMark = "\ufeff"

var (
	errBomb    = errors.New("the archive unpacks to more lines and messages than it has bytes, as no transcript does")
	errNotJSON = errors.New("not a file of JSON lines")
)

// fileReader is the state of reading one file, which is one transcript or several
// joined together. Each of them is a part.
type fileReader struct {
	lines  *jsonl.LineReader
	config format.Config
	// end receives each part after its events.
	end func(sessions.Transcript)

	// part is the one that is being read. Its reader is nil until a line shows which agent wrote it.
	part        sessions.Transcript
	agentReader format.Reader

	// digest is that of all the file's records and damaged pieces.
	digest uint64
	// linesAndEvents measures the work so far, which an archive's size has to justify.
	linesAndEvents int64
	// lastSkipped is the number of the last line that was counted as skipped.
	lastSkipped int
	// looksLikeJSON is set once a line has started with a brace or held a record.
	looksLikeJSON bool
	// hasExecOutput is set once a line was one that `codex exec --json` prints.
	hasExecOutput bool
	// hasUnknownRecord is set once a record before the first of a conversation was no bookkeeping.
	hasUnknownRecord bool
}

func (f *fileReader) read() error {
	err := f.readLines()
	if f.agentReader == nil {
		if err == nil && f.isSideFile() {
			f.end(sessions.Transcript{Digest: f.digest, IsSideFile: true})
			return nil
		}
		f.part.Digest = f.digest
	}
	f.endPart()
	switch {
	case err != nil:
		return err
	case f.hasExecOutput:
		return codex.ErrExecOutput
	case !f.looksLikeJSON && f.lastSkipped > 0:
		return errNotJSON
	}
	return nil
}

// readLines reads to the end of the file, or to the first fault that is more than one bad line.
func (f *fileReader) readLines() error {
	for {
		line, err := f.lines.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if errors.Is(err, jsonl.ErrLongLine) {
			f.skip(nil, sessions.TooLong)
			continue
		}
		if err != nil {
			return err
		}
		if len(line) > 0 {
			f.linesAndEvents++
		}
		if !f.isBomb() {
			f.readLine(line)
		}
		if f.isBomb() {
			return errBomb
		}
	}
}

func (f *fileReader) isBomb() bool { return f.linesAndEvents > max(manyLines, f.lines.StoredBytes()) }

func (f *fileReader) readLine(line []byte) {
	// Files get joined, so any line may start with a byte-order mark.
	line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte(byteOrderMark))
	if len(line) == 0 {
		return
	}
	if line[0] == '{' {
		f.looksLikeJSON = true
		if f.readRecord(line) {
			return
		}
	}
	f.salvage(line)
}

// salvage reads the whole records of a line that is not just one, and counts the rest.
func (f *fileReader) salvage(line []byte) {
	var hasRecord, hasDamage bool
	jsonl.Salvage(line, standsAlone, func(piece []byte, damage jsonl.Damage) {
		switch {
		case damage != jsonl.Whole:
			hasDamage = true
			f.skip(piece, causeOfDamage[damage])
		case !f.isBomb():
			f.linesAndEvents++
			f.readRecord(piece)
			hasRecord = f.agentReader != nil
			f.looksLikeJSON = f.looksLikeJSON || hasRecord
		}
	})
	if hasRecord && hasDamage {
		f.part.SkipCauses.Salvaged++
	}
}

// readRecord reads a text that starts with a brace. If that is not one JSON object, it
// does nothing and reports false.
func (f *fileReader) readRecord(record []byte) bool {
	if f.agentReader == nil {
		if !jsonl.WellFormed(record) {
			return false
		}
		row := detectAgent(record)
		if row == nil {
			f.hasExecOutput = f.hasExecOutput || codex.IsExecOutput(record)
			f.hasUnknownRecord = f.hasUnknownRecord || !isBookkeeping(record)
			f.ignore(record)
			return true
		}
		f.startPart(row)
	}

	f.config.Times.Invalid = false
	switch f.agentReader.ReadLine(record) {
	case format.Used:
		if f.config.Times.Invalid {
			f.skip(record, sessions.UnreadableTime)
		} else {
			f.addToDigests(record)
		}
	case format.Unusable:
		f.skip(record, sessions.ImpossibleCount)
	case format.Malformed:
		if !jsonl.WellFormed(record) {
			return false
		}
		f.skip(record, sessions.TooManyParts)
	case format.Boundary:
		f.readInNewPart(Named(f.part.AgentName).row(), record)
	case format.Unknown:
		f.readUnknown(record)
	}
	return true
}

// readUnknown deals with a record that the agent's reader has no use for.
func (f *fileReader) readUnknown(record []byte) {
	lineType := f.agentReader.LineType()
	row := detectOtherAgent(Named(f.part.AgentName), record)
	switch {
	case row != nil:
		f.readInNewPart(row, record)
	case belongsToOther(Named(f.part.AgentName), lineType):
		f.skip(record, sessions.OtherAgent)
	default:
		f.hasExecOutput = f.hasExecOutput || codex.IsExecLineType(lineType)
		f.ignore(record)
	}
}

func (f *fileReader) readInNewPart(row *agentRow, record []byte) {
	f.endPart()
	f.config.Path = "" // The file's name can only tell of its first part.
	f.startPart(row)
	f.readRecord(record)
}

func (f *fileReader) startPart(row *agentRow) {
	f.part.AgentName = row.Name
	f.agentReader = row.newReader(f.config)
}

func (f *fileReader) endPart() {
	if f.agentReader != nil {
		info := f.agentReader.Finish()
		f.part.Project = info.Project
		f.part.Repository = info.Repository
		f.part.Lineage = info.Lineage
		f.part.IsScripted = info.IsScripted
	}
	f.config.Out.Flush()
	f.end(f.part)
	f.part = sessions.Transcript{}
}

// skip counts the current line as skipped, once however many of its pieces are.
func (f *fileReader) skip(piece []byte, cause sessions.SkipCause) {
	f.addToDigests(piece)
	if f.lastSkipped == f.lines.Number() {
		return
	}
	f.lastSkipped = f.lines.Number()
	f.part.SkippedLines++
	f.part.SkipCauses.Lines[cause]++
	if f.part.SkippedLines == 1 {
		f.part.FirstSkipped = f.lastSkipped
	}
}

// ignore adds a record to the file's digest, but not to the part's.
func (f *fileReader) ignore(record []byte) { f.digest = extend(f.digest, xxh3.Hash(record)) }

func (f *fileReader) addToDigests(piece []byte) {
	hash := xxh3.Hash(piece)
	f.digest = extend(f.digest, hash)
	f.part.Digest = extend(f.part.Digest, hash)
}

// extend returns the digest of a sequence after one more hash.
func extend(digest, hash uint64) uint64 {
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:], digest)
	binary.LittleEndian.PutUint64(pair[8:], hash)
	return xxh3.Hash(pair[:])
}

var causeOfDamage = map[jsonl.Damage]sessions.SkipCause{
	jsonl.NotJSON:  sessions.NotJSON,
	jsonl.CutShort: sessions.CutShort,
	jsonl.TooDeep:  sessions.TooDeep,
	jsonl.Padding:  sessions.Padding,
}
