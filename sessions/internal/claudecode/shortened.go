package claudecode

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"regexp"
	"strconv"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

var (
	previewSize = regexp.MustCompile(`^<persisted-output>\nOutput too large \((\d{1,6}(?:\.\d+)?) ?(KB|MB|GB|bytes)\)`)
	unitBytes   = map[string]float64{"bytes": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}
	cutMiddle   = regexp.MustCompile(`^\n\n\.\.\. \[(\d{1,9}) characters truncated\] \.\.\.\n\n`)
)

// measureCap sets a result's length, and what its text shows of a cap.
func measureCap(result *sessions.Result) {
	text := result.Text
	result.Length = utf16Length(text)
	switch {
	case bytes.HasPrefix(text, []byte("<persisted-output>")):
		result.Cap = sessions.Previewed
		if match := previewSize.FindSubmatch(text[:min(len(text), 80)]); match != nil {
			size, _ := strconv.ParseFloat(string(match[1]), 64) // The pattern admits only numbers.
			result.FullLength = int(min(size*unitBytes[string(match[2])], maxLength))
		}
	case bytes.HasSuffix(text, []byte(" lines truncated] ...")): // Clients before the preview kept the start.
		result.Cap = sessions.Truncated
	case result.Failed:
		start := bytes.Index(text, []byte("\n\n... ["))
		if match := cutMiddle.FindSubmatch(text[max(start, 0):]); match != nil {
			cut, _ := strconv.Atoi(string(match[1]))
			result.Cap = sessions.Truncated
			result.FullLength = result.Length - len(match[0]) + cut
		}
	}
}

// maxLength bounds a recorded size.
const maxLength = 1 << 30

// highBits has the bit of each of eight bytes that is only set beyond ASCII.
const highBits = 0x8080808080808080

func isASCII(b *[32]byte) bool {
	order := binary.LittleEndian
	return (order.Uint64(b[0:])|order.Uint64(b[8:])|order.Uint64(b[16:])|order.Uint64(b[24:]))&highBits == 0
}

// utf16Length returns the length that JavaScript gives a text, which is valid UTF-8.
func utf16Length(text []byte) int {
	length := len(text)
	for len(text) > 0 {
		for len(text) >= 32 && isASCII((*[32]byte)(text)) {
			text = text[32:]
		}
		var word uint64
		if len(text) >= 8 {
			word = binary.LittleEndian.Uint64(text)
			text = text[8:]
		} else {
			var last [8]byte
			copy(last[:], text)
			word = binary.LittleEndian.Uint64(last[:])
			text = nil
		}
		if high := word & highBits; high != 0 {
			// A byte 10xxxxxx continues a character, and 1111xxxx starts one that counts twice.
			length -= bits.OnesCount64(high &^ (word << 1))
			length += bits.OnesCount64(high & (word << 1) & (word << 2) & (word << 3))
		}
	}
	return length
}

// readHookAnswer reports the counts that our own hook puts at the start of its answer.
func (r *reader) readHookAnswer(attachment jsonl.Value, e sessions.Event) {
	stdout := attachment.Get("stdout")
	if !bytes.Contains(stdout[:min(len(stdout), 32)], []byte("sessionReplay")) {
		return
	}
	counts := jsonl.Value(stdout.Bytes()).Get("sessionReplay")
	count := func(key string) int {
		n, _ := counts.Get(key).Count(maxLength)
		return int(n)
	}
	record := sessions.HookRecord{
		Call:        jsonl.ID(attachment.Get("toolUseID")),
		Lossless:    counts.Get("lossless").IsTrue(),
		BytesBefore: count("bytesBefore"),
		BytesAfter:  count("bytesAfter"),
	}
	if record.Call != (sessions.ID{}) && record.BytesAfter < record.BytesBefore {
		r.send(e, record)
	}
}
