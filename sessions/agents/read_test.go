package agents

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const claudeSample = `{"type":"summary","summary":"a title"}
{"type":"user","sessionId":"s","cwd":"/shop","timestamp":"2026-12-01T10:00:00Z","message":{"content":"hé\n"}}
{"type":"assistant","sessionId":"s","requestId":"r","message":{"id":"m","model":"x","content":[{"type":"thinking","thinking":"hm"},{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}],"usage":{"input_tokens":3,"output_tokens":4}}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"a.go"},{"type":"image"}]}}
{"type":"attachment","sessionId":"s","attachment":{"type":"date"},"rendered":[{"content":"today"}]}
`

const codexSample = `{"timestamp":"2026-12-01T10:00:00Z","type":"session_meta","payload":{"id":"t","cwd":"/shop","base_instructions":{"text":"be kind"}}}
{"type":"turn_context","payload":{"model":"x"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"<context/>"}]}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"list"}]}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"c","arguments":"{\"command\":[\"ls\",\"it's\"]}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"a.go"}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":9},"last_token_usage":{"input_tokens":9,"cached_input_tokens":2,"output_tokens":4}}}}
`

func fileOf(data []byte) sessions.Source { return InMemory("", data) }

// readWhole returns a source's first transcript, with the digests and skipped lines of all.
// It leaves out each Prompt, whose line number depends on how the file is laid out.
func readWhole(f sessions.Source, options sessions.ReadOptions, emit func(sessions.Event)) (whole sessions.Transcript, err error) {
	withoutPrompts := func(e sessions.Event) {
		if _, isPrompt := e.Body.(sessions.Prompt); !isPrompt {
			emit(e)
		}
	}
	err = f.Read(context.Background(), options, withoutPrompts, func(part sessions.Transcript) {
		if whole.AgentName == "" {
			whole = part
			return
		}
		whole.Digest += part.Digest
		whole.SkippedLines += part.SkippedLines
		whole.FirstSkipped = cmp.Or(whole.FirstSkipped, part.FirstSkipped)
		whole.SkipCauses = whole.SkipCauses.Plus(part.SkipCauses)
	})
	return whole, err
}

func readAll(f sessions.Source) (events []sessions.Event, t sessions.Transcript, err error) {
	t, err = readWhole(f, sessions.ReadOptions{}, func(e sessions.Event) {
		if r, ok := e.Body.(sessions.Result); ok {
			r.Text = slices.Clone(r.Text)
			e.Body = r
		}
		events = append(events, e)
	})
	return events, t, err
}

func describe(e sessions.Event) string {
	switch body := e.Body.(type) {
	case sessions.Request:
		return fmt.Sprint("request ", body.Passes)
	case sessions.Call:
		return fmt.Sprint("call ", body.Tool, " ", body.Command)
	case sessions.Result:
		return "result " + string(body.Text)
	case sessions.Content:
		sources := []string{"instructions", "user", "reminder", "assistant", "thinking", "media", "summary"}
		return fmt.Sprint(sources[body.Source], " ", body.Size)
	}
	return fmt.Sprintf("%T", e.Body)
}

func TestEventsComeInPromptOrder(t *testing.T) {
	t.Parallel()
	for sample, want := range map[string][]string{
		claudeSample: {"user 4", "request [{x {3 0 0 0 4} 0}]", "thinking 2", "call Bash ls", "result a.go", "media 0", "reminder 5"},
		codexSample: {
			"instructions 7", "reminder 10", "sessions.Turn", "user 4", `call shell ls 'it'\''s'`,
			"request [{x {7 0 0 2 4} 0}]", "result a.go",
		},
	} {
		events, transcript, err := readAll(fileOf([]byte(sample)))
		var got []string
		for _, e := range events {
			got = append(got, describe(e))
			if e.Time.Hour() != 10 {
				t.Errorf("%s has no time", describe(e))
			}
		}
		if err != nil || transcript.Project != "/shop" || !slices.Equal(got, want) {
			t.Errorf("got %q in %q, %v\nwant %q", got, transcript.Project, err, want)
		}
	}
}

func packed(t *testing.T, format string, text []byte) []byte {
	t.Helper()
	var b bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&b)
	if format == "zstd" {
		w, _ = zstd.NewWriter(&b)
	}
	_, err := w.Write(text)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	for _, sample := range []string{claudeSample, codexSample} {
		want, _, _ := readAll(fileOf([]byte(sample)))
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
		for name, text := range map[string]string{
			"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
			"byte-order mark": "\ufeff" + sample,
			"UTF-16":          wide,
			"blank lines":     "\n" + strings.ReplaceAll(sample, "\n", "\n \t\n"),
			"no last newline": strings.TrimSpace(sample),
			"spaces":          strings.ReplaceAll(strings.ReplaceAll(sample, `"type":`, ` "type" : `), `"usage":{`, `"usage": { `),
			"laid out":        strings.NewReplacer(`{"`, `{ "`, `":"`, `": "`, `,"`, `, "`, `"ls"`, `"\u006cs"`).Replace(sample),
			"escaped keys":    strings.ReplaceAll(sample, `"type"`, `"\u0074ype"`),
			"gzip":            string(packed(t, "gzip", []byte(sample))),
			"zstd":            string(packed(t, "zstd", []byte(sample))),
		} {
			got, transcript, err := readAll(fileOf([]byte(text)))
			if err != nil || transcript.SkippedLines > 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: other events, or %d lines skipped, or %v", name, transcript.SkippedLines, err)
			}
		}
	}
}

func TestCutArchiveKeepsWhatCameBefore(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	text := []byte(claudeSample)
	for range 40_000 {
		text = fmt.Appendf(text, `{"type":"note","secret":"%x"}`+"\n", random.Uint64())
	}
	for _, format := range []string{"gzip", "zstd"} {
		archive := packed(t, format, text)
		events, _, err := readAll(fileOf(archive[:len(archive)/2]))
		if len(events) != 7 || !errors.Is(err, jsonl.ErrDamaged) {
			t.Errorf("%s: %d events, %v", format, len(events), err)
		}
	}
}

func TestFilesThatAreNoTranscripts(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]error{"": nil, `{"session_id":"s","text":"history"}`: nil, "plain words\n": jsonl.ErrNotJSON} {
		if events, transcript, err := readAll(fileOf([]byte(text))); len(events) > 0 || Named(transcript.AgentName) != 0 || !errors.Is(err, want) {
			t.Errorf("%q: %d events from %v, %v", text, len(events), Named(transcript.AgentName), err)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

// This test measures what the whole process allocates, so it does not run in parallel.
func TestLineOverTheLimitIsNotHeld(t *testing.T) {
	f := NewFile("", 0, func() (io.ReadCloser, error) {
		return io.NopCloser(io.MultiReader(
			strings.NewReader(`{"a":"`), io.LimitReader(endless('x'), jsonl.MaxLine), strings.NewReader("\"}\n"+claudeSample))), nil
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	events, transcript, err := readAll(f)
	runtime.ReadMemStats(&after)
	if len(events) != 7 || transcript.SkippedLines != 1 || transcript.FirstSkipped != 1 || err != nil {
		t.Errorf("%d events, %+v, %v", len(events), transcript, err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2*jsonl.BufferSize {
		t.Errorf("allocated %d bytes", allocated)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(claudeSample))
	f.Add([]byte(codexSample))
	f.Add([]byte(`{"type":"event_msg","payload":{"type":"token_count","rate_limits":{"primary":{"used_percent":1,"resets_in_seconds":9}}}}`))
	f.Add([]byte(`{"type":"assistant","error":"rate_limit","message":{"model":"<synthetic>","content":"You've hit your limit"}}`))
	f.Add([]byte(claudeSample + `
{"type":"user","agentId":"a","gitBranch":"b","message":{"content":"<command-name>/c</command-name>"}}
{"type":"user","agentId":"a","isMeta":true,"message":{"content":"d"}}
{"type":"attachment","attachment":{"type":"instructions","files":[{"path":"e","content":"f"},{"content":""}]}}
{"type":"attachment","attachment":{"type":"mcp_instructions_delta","addedNames":["g"],"addedBlocks":["h","i"]}}
{"type":"attachment","attachment":{"type":"prompt_snapshot","systemPrompt":["j"],"tools":[{"name":"k"}]}}`))
	f.Add([]byte(codexSample + `
{"type":"response_item","payload":{"type":"message","role":"user","content":"# AGENTS.md instructions\n--- project-doc ---\n"}}
{"type":"response_item","payload":{"type":"tool_search_output","tools":[{"name":"mcp__a","tools":[{"name":"b"}]}]}}
{"type":"compacted","payload":{"replacement_history":[{"content":"<user_instructions>"},1]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = readWhole(fileOf(data), sessions.ReadOptions{}, func(e sessions.Event) {
			if r, ok := e.Body.(sessions.Request); ok {
				for _, p := range r.Passes {
					if u := p.Usage; min(u.Input, u.CacheWrite5m, u.CacheWrite1h, u.CacheRead, u.Output) < 0 || u.Prompt() > 4*sessions.MaxTokens {
						t.Errorf("usage %+v", u)
					}
				}
			} else if r, ok := e.Body.(sessions.Result); ok && !utf8.Valid(r.Text) {
				t.Error("a result is not UTF-8")
			}
		})
	})
}

func ExampleInMemory() {
	emit := func(e sessions.Event) {
		if request, ok := e.Body.(sessions.Request); ok {
			fmt.Println("prompt:", request.Passes[0].Usage.Prompt())
		}
	}
	end := func(t sessions.Transcript) { fmt.Println("agent:", t.AgentName) }
	source := InMemory("rollout.jsonl", []byte(codexSample))
	if err := source.Read(context.Background(), sessions.ReadOptions{}, emit, end); err != nil {
		fmt.Println(err)
	}
	// Output:
	// prompt: 9
	// agent: codex
}

func TestARequestCarriesItsProvider(t *testing.T) {
	t.Parallel()
	for sample, want := range map[string]cost.Vendor{claudeSample: cost.Anthropic, codexSample: cost.OpenAI} {
		events, _, _ := readAll(fileOf([]byte(sample)))
		var got []cost.Vendor
		for _, e := range events {
			if request, ok := e.Body.(sessions.Request); ok {
				got = append(got, request.Provider)
			}
		}
		if !slices.Equal(got, []cost.Vendor{want}) {
			t.Errorf("got the providers %v, want %v", got, want)
		}
	}
}

func TestARunAddsWhatAllItsModelsUsed(t *testing.T) {
	t.Parallel()
	const models = `{"a":{"inputTokens":1,"outputTokens":20},"b":{"inputTokens":300,"cacheReadInputTokens":4000}}`
	row := `{"type":"result","session_id":"s","modelUsage":` + models + `,"model_usage_since_last_result":` + models + `}`
	events, _, err := readAll(fileOf([]byte(row)))
	if err != nil || len(events) != 1 {
		t.Fatalf("%d events, %v", len(events), err)
	}
	totals, _ := events[0].Body.(sessions.RunTotals)
	if totals.Added != (cost.Usage{Input: 301, CacheRead: 4000, Output: 20}) || totals.Provider != cost.Anthropic {
		t.Errorf("got %+v", totals)
	}
}

func TestAStampChangesWithTheFile(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	stamp := func() string {
		sources, _ := Discover([]string{path}, nil)
		return sources[0].Info().Stamp
	}
	var stamps []string
	for _, text := range []string{claudeSample, claudeSample + claudeSample} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		stamps = append(stamps, stamp(), stamp())
	}
	if len(slices.Compact(stamps)) != 2 {
		t.Errorf("got the stamps %q", stamps)
	}
}
