package opencode

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// exportOf returns the export of a session that began at second 10.
func exportOf(version string, messages ...string) string {
	return fmt.Sprintf(`{"info": {"id": "ses_a", "directory": "/app", "version": %q, "time": {"created": 1790000010000}}, "messages": [%s]}`,
		version, strings.Join(messages, ","))
}

func at(second int) string { return fmt.Sprint(1790000000000 + 1000*second) }

// message1 returns a message of 1.x, whose id is its second.
func message1(role string, second int, fields string, parts ...string) string {
	return fmt.Sprintf(`{"info": {"id": "%d", "role": %q, "time": {"created": %s} %s}, "parts": [%s]}`,
		second, role, at(second), fields, strings.Join(parts, ","))
}

func tool1(output, times string) string {
	return fmt.Sprintf(`{"type": "tool", "tool": "read", "callID": "0", "state": {"status": "completed", "output": %q, "time": {%s}}}`, output, times)
}

const someTokens = `, "tokens": {"input": 10, "output": 5}`

// told returns a source's events in short. Results are named by their text.
func told(t *testing.T, source sessions.Source) string {
	t.Helper()
	var words []string
	texts := map[sessions.ID]string{}
	named := func(ids []sessions.ID) (names []string) {
		for _, id := range ids {
			names = append(names, texts[id])
		}
		return names
	}
	emit := func(e sessions.Event) {
		switch body := e.Body.(type) {
		case sessions.Request:
			words = append(words, fmt.Sprint(map[sessions.Origin]string{sessions.Copied: "copied "}[e.Origin], "output:", body.Passes[0].Usage.Output))
			if body.Passes[0].Role == sessions.Aside {
				words = append(words, "aside")
			}
		case sessions.ResponseWithoutUsage:
			words = append(words, "unknown")
		case sessions.Result:
			texts[body.ID] = string(body.Text)
			words = append(words, string(body.Text))
			if !utf8.Valid(body.Text) {
				t.Errorf("a result is %q", body.Text)
			}
		case sessions.Eviction:
			words = append(words, fmt.Sprint("prunes", named(body.Results)))
		case sessions.Compaction:
			words = append(words, fmt.Sprint("keeps", named(body.Kept)))
		case sessions.Content:
			if body.Source == sessions.Summary {
				words = append(words, fmt.Sprint("summary:", body.Size))
			}
		}
	}
	_ = source.Read(t.Context(), sessions.ReadOptions{Detail: sessions.AllText}, emit, func(facts sessions.Transcript) {
		if facts.SkippedLines > 0 {
			words = append(words, fmt.Sprint("skipped:", facts.SkippedLines))
		}
	})
	return strings.Join(words, " ")
}

func fileOf(text string) sessions.Source {
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return &jsonl.File{Formats: jsonl.Formats{&exportFormat}, Open: open}
}

func reasoning(version, more string) string {
	return exportOf(version, message1("assistant", 11, `, "tokens": {"input": 10, "output": 5, "reasoning": 2`+more+`}`))
}

var quirks = map[string]struct{ export, want string }{
	"reasoning beside the output":     {reasoning("1.3.13", `, "total": 17`), "output:7"},
	"reasoning within the output":     {reasoning("1.4.1", `, "total": 15`), "output:5"},
	"reasoning with no total":         {reasoning("1.19.5", ""), "output:7"},
	"reasoning with no total, of old": {reasoning("1.0.1", ""), "output:5"},
	"two exports in one file":         {reasoning("1.19.5", "") + "\n" + reasoning("1.0.1", ""), "output:7 output:5"},
	"a fork's copy": {
		exportOf("1.19.5", message1("assistant", 9, someTokens), message1("assistant", 11, someTokens)), "copied output:5 output:5",
	},
	"several steps in one message": {
		exportOf("0.9.0", message1("assistant", 11, someTokens,
			tool1("a", ""), `{"type": "step-finish", "tokens": {"output": 8}}`, `{"type": "step-finish"`+someTokens+`}`)),
		"output:8 a output:5",
	},
	"an unknown kind of message": {exportOf("", `{"type": "later"`+someTokens+`}`, `{"type": "later"}`), "unknown"},
	"a killed client":            {exportOf("1.19.5", message1("assistant", 11, "", `{"type": "step-start"}`)), "unknown"},
	"a command of the user's":    {exportOf("1.19.5", message1("assistant", 11, "", tool1("a", ""))), "a"},
	"an impossible count":        {exportOf("1.19.5", message1("assistant", 11, `, "tokens": {"input": -1}`)), "skipped:1"},
	"pruning": {
		exportOf("1.19.5", message1("assistant", 11, someTokens, tool1("a", `"compacted": `+at(13)), tool1("b", "")),
			message1("assistant", 12, someTokens), message1("assistant", 14, someTokens)),
		"output:5 a b output:5 prunes[a] output:5",
	},
	"a compaction of 1.x": {
		exportOf("1.19.5", message1("assistant", 11, someTokens, tool1("a", "")), message1("assistant", 12, someTokens, tool1("b", "")),
			message1("user", 13, "", `{"type": "compaction", "tail_start_id": "12"}`),
			message1("assistant", 14, someTokens+`, "summary": true, "finish": "error", "error": {}`),
			message1("assistant", 15, someTokens+`, "summary": true, "finish": "stop"`, `{"type": "text", "text": "four"}`)),
		"output:5 a output:5 b output:5 output:5 keeps[b] summary:4",
	},
	"a summary of 1.x from a retelling": {
		exportOf("1.19.5", message1("assistant", 11, `, "tokens": {"input": 11, "output": 5}`, tool1("a", "")),
			message1("assistant", 15, someTokens+`, "summary": true, "finish": "stop"`, `{"type": "text", "text": "four"}`)),
		"output:5 a output:5 aside keeps[] summary:4",
	},
	"a compaction of 2.x": {
		exportOf("", `{"type": "user", "id": "1", "text": "dropped"}`, `{"type": "user", "id": "2", "text": "retold"}`,
			`{"type": "compaction", "status": "completed", "summary": "four", "metadata": {"keepID": "2"}`+someTokens+`}`),
		"output:5 keeps[] summary:10",
	},
	"an error of 2.x": {
		exportOf("", `{"type": "assistant", "time": {"created": `+at(11)+`}, "content": [
			{"type": "tool", "name": "read", "state": {"status": "error", "error": {"message": "no"}}},
			{"type": "tool", "name": "read", "state": {"status": "running"}}]`+someTokens+`}`),
		`output:5 {"error":{"message":"no"},"content":[]}`,
	},
}

func TestQuirks(t *testing.T) {
	t.Parallel()
	for name, quirk := range quirks {
		if got := told(t, fileOf(strings.ReplaceAll(quirk.export, "\n\t", ""))); got != quirk.want {
			t.Errorf("%s: got %s, want %s", name, got, quirk.want)
		}
	}
}

func TestFilesOfOldClients(t *testing.T) {
	t.Parallel()
	root := filepath.Join(t.TempDir(), filesFolder)
	for path, text := range map[string]string{
		"session/app/ses_a.json": `{"directory": "/app"}`,
		// The ids have wrapped round.
		"message/ses_a/msg_f.json": `{"role": "assistant", "time": {"created": ` + at(1) + `}, "tokens": {"output": 1}}`,
		"message/ses_a/msg_0.json": "\ufeff" + `{"role": "assistant", "time": {"created": ` + at(2) + `}, "tokens": {"output": 2}}`,
		"part/msg_f/prt_1.json":    tool1("a", ""),
		"part/msg_f/prt_2.json":    `{"type": "to`,
	} {
		path = filepath.Join(root, path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	sources, err := storage{}.Find(root)
	if err != nil || len(sources) != 1 || !(storage{}).Holds(root, true) {
		t.Fatalf("%d sources: %v", len(sources), err)
	}
	if got, want := told(t, sources[0]), "output:1 a output:2 skipped:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzSession reads a text as an export, and its lines as the rows of a database.
func FuzzSession(f *testing.F) {
	for _, quirk := range quirks {
		f.Add([]byte(strings.ReplaceAll(quirk.export, "\n\t", "")))
	}
	f.Add([]byte(`{"role": "assistant"` + someTokens + "}\n" + tool1("a", "")))
	f.Fuzz(func(t *testing.T, text []byte) {
		told(t, fileOf(string(text)))
		loaded := &source{header: header{id: "ses_a"}}
		loaded.load = func(_ context.Context, s *session) error {
			var m *message
			for row := range bytes.Lines(text) {
				if m == nil || bytes.Contains(row, []byte("role")) {
					m = s.addMessage("1", "assistant", row)
				} else if p := s.newPart(row); p != nil {
					m.parts = append(m.parts, p)
				}
			}
			return nil
		}
		if first := told(t, loaded); told(t, loaded) != first {
			t.Error("two readings differ")
		}
	})
}
