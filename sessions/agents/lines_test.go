package agents

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/internal/claudecode"
	"session-replay/sessions/internal/codex"
	"session-replay/sessions/internal/jsonl"
)

func TestASkippedLineHasOneCause(t *testing.T) {
	t.Parallel()
	tooMany := `{"type":"user","message":{"content":[` + strings.Repeat(`"a",`, claudecode.MaxBlocks) + `"a"]}}`
	for _, c := range []struct{ line, want string }{
		{`plain words`, "not JSON"},
		{`{"type":"user","mess`, "cut short"},
		{"\x00\x00\x00", "NUL bytes"},
		{`{"a":` + strings.Repeat("[", 2000), "nested too deep"},
		{tooMany, "a message of too many parts"},
		{`{"type":"assistant","message":{"usage":{"input_tokens":-1}}}`, "an impossible token count"},
		{`{"type":"user","timestamp":"noon"}`, "a timestamp that cannot be read, though the rest of the line is used"},
		{`{"type":"event_msg"}`, "a stray line of another agent"},
		{"\x00" + `{"type":"user"}`, "NUL bytes; whole records on the same line were read"},
		{"{\"a\nwords\nwords", "not JSON: 2; cut short: 1"},
	} {
		_, transcript, err := readAll(fileOf([]byte(claudeSample + c.line)))
		if got := transcript.SkipCauses.String(); got != c.want || transcript.FirstSkipped != 6 || err != nil {
			t.Errorf("%.40q: %q on line %d, %v", c.line, got, transcript.FirstSkipped, err)
		}
	}
}

// TestAWholeRecordBesideATornOne tears each line at every byte, and puts the piece beside each line.
func TestAWholeRecordBesideATornOne(t *testing.T) {
	t.Parallel()
	var options sessions.ReadOptions
	read := func(text string) (events []string, skipped int) {
		transcript, err := readWhole(fileOf([]byte(text)), options, func(e sessions.Event) { events = append(events, describe(e)) })
		if err != nil {
			t.Fatal(err)
		}
		return events, transcript.SkippedLines
	}
	for _, sample := range []string{claudeSample, codexSample} {
		want, _ := read(sample)
		lines := strings.Split(strings.TrimSpace(sample), "\n")
		for _, line := range lines {
			for cut := 1; cut < len(line); cut++ {
				torn := line[:cut]
				for _, whole := range lines[1:] {
					for _, damaged := range []string{torn + whole, whole + torn, torn + "\x00\x00" + whole} {
						got, skipped := read(strings.Replace(sample, whole, damaged, 1))
						if skipped != 1 || !reflect.DeepEqual(got, want) {
							t.Fatalf("%q: %d lines skipped\ngot  %q\nwant %q", damaged, skipped, got, want)
						}
					}
				}
			}
		}
	}
}

func TestWholeRecordsOnOneLine(t *testing.T) {
	t.Parallel()
	for _, sample := range []string{claudeSample, codexSample} {
		want, _, _ := readAll(fileOf([]byte(sample)))
		for _, separator := range []string{"", " ", "\r"} {
			got, transcript, err := readAll(fileOf([]byte(strings.ReplaceAll(sample, "\n", separator))))
			if err != nil || transcript.SkippedLines > 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("%q: other events, or %d lines skipped, or %v", separator, transcript.SkippedLines, err)
			}
		}
	}
}

func TestTheOutputOfCodexExecIsNamed(t *testing.T) {
	t.Parallel()
	const output = `{"type":"thread.started","thread_id":"t"}` + "\n" + `{"type":"turn.completed","usage":{"input_tokens":9}}` + "\n"
	for _, text := range []string{output, `{"id":"0","msg":{"type":"task_started"}}`, claudeSample + output, codexSample + output} {
		if _, _, err := readAll(fileOf([]byte(text))); !errors.Is(err, codex.Agent.Storage.(*jsonl.Format).Unreadable.Err) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func TestArchivesAreNamed(t *testing.T) {
	t.Parallel()
	var tarred, zipped bytes.Buffer
	tarWriter := tar.NewWriter(&tarred)
	headerErr := tarWriter.WriteHeader(&tar.Header{Name: "s.jsonl", Size: int64(len(claudeSample))})
	_, writeErr := tarWriter.Write([]byte(claudeSample))
	zipWriter := zip.NewWriter(&zipped)
	_, createErr := zipWriter.Create("s.jsonl")
	if err := errors.Join(headerErr, writeErr, createErr, tarWriter.Close(), zipWriter.Close()); err != nil {
		t.Fatal(err)
	}
	for want, archives := range map[string][][]byte{
		"tar":   {tarred.Bytes(), packed(t, "gzip", tarred.Bytes()), packed(t, "zstd", tarred.Bytes())},
		"zip":   {zipped.Bytes()},
		"xz":    {[]byte("\xfd7zXZ\x00\x00\x04")},
		"bzip2": {[]byte("BZh91AY&SY")},
		"7z":    {[]byte("7z\xbc\xaf\x27\x1c\x00\x04")},
	} {
		for _, archive := range archives {
			events, transcript, err := readAll(fileOf(archive))
			if len(events) > 0 || transcript.SkippedLines > 0 || !errors.Is(err, jsonl.PackedError{Format: want}) {
				t.Errorf("%s: %d events, %d lines skipped, %v", want, len(events), transcript.SkippedLines, err)
			}
		}
	}
}

func TestOverlongNamesAreShortenedAndStayApart(t *testing.T) {
	t.Parallel()
	for _, sample := range []string{claudeSample, codexSample} {
		want, _, _ := readAll(fileOf([]byte(sample)))
		sessions := map[string]bool{}
		for _, ending := range []string{"1", "2"} {
			long := strings.Repeat("é", jsonl.MaxPath) + ending + `"`
			text := strings.NewReplacer(
				`"sessionId":"s"`, `"agentId":"`+long+`,"sessionId":"`+long, `{"id":"t","cwd":"/shop"`, `{"id":"`+long+`,"cwd":"/`+long,
				`"/shop"`, `"/`+long, `"model":"x"`, `"model":"`+long, `"Bash"`, `"`+long, `"shell"`, `"`+long,
			).Replace(sample)
			events, transcript, err := readAll(fileOf([]byte(text)))
			if len(events) != len(want) || err != nil {
				t.Fatalf("%d events, %v", len(events), err)
			}
			for _, e := range events {
				sessions[e.Session] = true
				if size := len(transcript.Project + e.Session + e.Thread + describe(e)); size > jsonl.MaxName {
					t.Errorf("%T has names of %d bytes", e.Body, size)
				}
			}
		}
		if len(sessions) != 2 {
			t.Errorf("%d sessions, want 2", len(sessions))
		}
	}
}

// FuzzReadParts checks that a line is skipped at most once, wherever the parts end.
func FuzzReadParts(f *testing.F) {
	f.Add([]byte(claudeSample + claudeSample[:200] + codexSample + codexSample))
	f.Add([]byte("PK\x03\x04"))
	var options sessions.ReadOptions
	f.Fuzz(func(t *testing.T, data []byte) {
		parts, lastSkipped := 0, 0
		_ = fileOf(data).Read(t.Context(), options, func(sessions.Event) {}, func(part sessions.Transcript) {
			parts++
			if part.SkippedLines > 0 && part.FirstSkipped <= lastSkipped {
				t.Errorf("line %d is skipped after line %d", part.FirstSkipped, lastSkipped)
			}
			lastSkipped = max(lastSkipped, part.FirstSkipped+part.SkippedLines-1)
		})
		if parts == 0 {
			t.Error("no part ended")
		}
	})
}
