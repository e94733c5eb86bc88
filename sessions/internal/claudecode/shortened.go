package claudecode

import (
	"bytes"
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
	result.Length = jsonl.UTF16Length(text)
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
