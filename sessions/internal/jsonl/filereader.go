package jsonl

import (
	"encoding/binary"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
)

// ManyLines is how many lines and events of an archive are read whatever its size.
const ManyLines = 1 << 19

// The errors for a file that is no transcript.
var (
	ErrBomb    = errors.New("the archive unpacks to more lines and messages than it has bytes, as no transcript does")
	ErrNotJSON = errors.New("not a file of JSON lines")
)

// fileReader is the state of reading one file, which is one transcript or several
// joined together. Each of them is a part.
type fileReader struct {
	formats Formats
	lines   *LineReader
	config  Config
	// end receives each part after its events.
	end func(sessions.Transcript)

	// part is the one that is being read. Its format and reader are nil until a line shows which agent wrote it.
	part        sessions.Transcript
	format      *Format
	agentReader Reader

	// digest is that of all the file's records and damaged pieces.
	digest uint64
	// linesAndEvents measures the work so far, which an archive's size has to justify.
	linesAndEvents int64
	// lastSkipped is the number of the last line that was counted as skipped.
	lastSkipped int
	// looksLikeJSON is set once a line has started with a brace or held a record.
	looksLikeJSON bool
	// unreadable is the error for an agent's Unreadable output, once a line was that.
	unreadable error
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
	case f.config.Err != nil:
		return f.config.Err
	case f.unreadable != nil:
		return f.unreadable
	case !f.looksLikeJSON && f.lastSkipped > 0:
		return ErrNotJSON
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
		if errors.Is(err, ErrLongLine) {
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
			return ErrBomb
		}
	}
}

func (f *fileReader) isBomb() bool { return f.lines.isBomb(f.linesAndEvents) }

func (f *fileReader) readLine(line []byte) {
	line = trimLine(line)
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
	standsAlone := func(object, torn []byte) bool {
		return f.formats.some(func(format *Format) bool { return format.StandsAlone != nil && format.StandsAlone(object, torn) })
	}
	whole := func(record []byte) {
		if !f.isBomb() {
			f.linesAndEvents++
			f.readRecord(record)
			hasRecord = f.agentReader != nil
			f.looksLikeJSON = f.looksLikeJSON || hasRecord
		}
	}
	salvage(line, standsAlone, whole, func(piece []byte, cause sessions.SkipCause) {
		hasDamage = true
		f.skip(piece, cause)
	})
	if hasRecord && hasDamage {
		f.part.SkipCauses.Salvaged++
	}
}

// readRecord reads a text that starts with a brace. If that is not one JSON object, it
// does nothing and reports false.
func (f *fileReader) readRecord(record []byte) bool {
	if f.agentReader == nil {
		outline, isWellFormed := withoutArrays(record)
		if !isWellFormed {
			return false
		}
		format := f.formats.detect(outline, nil)
		if format == nil {
			f.readBeforeConversation(record)
			return true
		}
		f.startPart(format)
	}

	f.config.hasInvalidTime = false
	switch f.agentReader.ReadLine(record) {
	case Used:
		if f.config.hasInvalidTime {
			f.skip(record, sessions.UnreadableTime)
		} else {
			f.addToDigests(record)
		}
	case Unusable:
		f.skip(record, sessions.ImpossibleCount)
	case Malformed:
		if !WellFormed(record) {
			return false
		}
		f.skip(record, sessions.TooManyParts)
	case Boundary:
		f.readInNewPart(f.format, record)
	case Unknown:
		f.readUnknown(record)
	}
	return true
}

// readBeforeConversation deals with a record while no line has shown an agent.
func (f *fileReader) readBeforeConversation(record Value) {
	f.noteUnreadable(record.Get("type").Text(), record)
	isBookkeeping := func(format *Format) bool { return format.IsBookkeeping != nil && format.IsBookkeeping(record) }
	f.hasUnknownRecord = f.hasUnknownRecord || !f.formats.some(isBookkeeping)
	f.ignore(record)
}

// readUnknown deals with a record that the agent's reader has no use for.
func (f *fileReader) readUnknown(record []byte) {
	lineType := string(f.agentReader.LineType())
	ownsLine := func(other *Format) bool { return other != f.format && slices.Contains(other.LineTypes, lineType) }
	switch other := f.formats.detect(record, f.format); {
	case other != nil:
		f.readInNewPart(other, record)
	case f.formats.some(ownsLine):
		f.skip(record, sessions.OtherAgent)
	default:
		f.noteUnreadable(lineType, nil)
		f.ignore(record)
	}
}

// noteUnreadable looks whether a line is some agent's Unreadable output. The line itself
// is nil if only its type is to count.
func (f *fileReader) noteUnreadable(lineType string, line Value) {
	for _, format := range f.formats {
		if u := format.Unreadable; u != nil && (slices.Contains(u.LineTypes, lineType) || lineType == "" && u.Detect(line)) {
			f.unreadable = u.Err
		}
	}
}

// isSideFile reports whether a file that held no conversation is one that an agent is known
// to leave among its transcripts. Any other may be a transcript that could not be understood.
func (f *fileReader) isSideFile() bool {
	name := FoldedName(f.config.Path)
	switch {
	case f.formats.some(func(format *Format) bool { return slices.Contains(format.SideFiles, name) }):
		return true
	case f.lastSkipped > 0 || f.unreadable != nil:
		return false
	case !f.looksLikeJSON: // A session may end before its first message.
		return f.formats.some(func(format *Format) bool { return format.SessionFile != nil && format.SessionFile.MatchString(name) })
	}
	return !f.hasUnknownRecord || f.formats.InOtherFolder(filepath.Dir(f.config.Path))
}

func (f *fileReader) readInNewPart(format *Format, record []byte) {
	f.endPart()
	f.config.Path = "" // The file's name can only tell of its first part.
	f.startPart(format)
	f.readRecord(record)
}

func (f *fileReader) startPart(format *Format) {
	f.format = format
	f.part.AgentName = format.AgentName
	f.agentReader = format.NewReader(&f.config)
}

func (f *fileReader) endPart() {
	if f.agentReader != nil {
		f.agentReader.Finish(&f.part)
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
