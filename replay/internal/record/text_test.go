package record_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// bodyTypes has every type that a record.Body can be.
var bodyTypes = []reflect.Type{
	reflect.TypeFor[record.Marker](),
	reflect.TypeFor[record.Request](),
	reflect.TypeFor[record.Result](),
}

// allowedText has the only fields of a record that can hold text. None is for a
// prompt, an answer, a command or a result.
var allowedText = []string{
	"Measuring.Tokenizer", "Transcript.Project", "Transcript.AgentName",
	"Lineage.Thread", "Lineage.Session", "Lineage.Rollout", "Lineage.Base", "Lineage.Unmarked",
	"Thread.Name", "Entry.Session", "SubagentType.Session", "SubagentType.Thread",
	"RequestAttrs.Model", "Pass.Model", "ModelTotals.Model", "RequestAttrs.Subject",
	"Names.Labels", "Subject.Tool", "Item.Name", "Path.unmasked",
}

// textFields returns the fields that can hold text, in all that a type can reach.
func textFields(root reflect.Type) []string {
	found := map[string]bool{}
	seen := map[reflect.Type]bool{reflect.TypeFor[time.Time](): true}
	var walk func(field string, t reflect.Type)
	walk = func(field string, t reflect.Type) {
		switch kind := t.Kind(); {
		case t == reflect.TypeFor[record.Body]():
			for _, body := range bodyTypes {
				walk(field, body)
			}
		case t == reflect.TypeFor[record.SessionID](), isText(t):
			found[field] = true
		case kind == reflect.Map:
			walk(field, t.Key())
			walk(field, t.Elem())
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array:
			walk(field, t.Elem())
		case kind == reflect.Struct && !seen[t]:
			seen[t] = true
			for member := range t.Fields() {
				walk(t.Name()+"."+member.Name, member.Type)
			}
		}
	}
	walk("", root)
	return slices.Sorted(maps.Keys(found))
}

// isText reports whether a type is text, or can hide some.
func isText(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return true
	case reflect.Slice:
		return t.Elem().Kind() == reflect.Uint8
	}
	return false
}

func TestARecordHasNoRoomForText(t *testing.T) {
	t.Parallel()
	found := textFields(reflect.TypeFor[record.Record]())
	for _, field := range found {
		if !slices.Contains(allowedText, field) {
			t.Errorf("%s could carry a transcript's text into a record: keep a size or a digest", field)
		}
	}
	for _, field := range allowedText {
		if !slices.Contains(found, field) {
			t.Errorf("%s was not found: take it off the list", field)
		}
	}
	type leaky struct {
		Text   *[]string
		Bytes  []byte
		Keys   map[string]int
		Hidden any
		Number int
	}
	Equal(t, "leaks that the check finds", len(textFields(reflect.TypeFor[leaky]())), 4)
}

func TestEveryBodyIsChecked(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared, listed []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Name.Name == "isBody" {
				declared = append(declared, strings.TrimPrefix(types.ExprString(method.Recv.List[0].Type), "*"))
			}
		}
	}
	for _, body := range bodyTypes {
		listed = append(listed, body.Name())
	}
	slices.Sort(declared)
	slices.Sort(listed)
	if !slices.Equal(declared, listed) {
		t.Errorf("bodyTypes has %q, and needs %q", listed, declared)
	}
}

func TestPlantedTextIsNotInTheBytes(t *testing.T) {
	t.Parallel()
	const planted = "planted_secret"
	text := Quote("see " + planted)
	claude := NewClaude("s").Say(planted).
		Respond("m1", Usage(0, 1000, 0, 50), `{"type":"thinking","thinking":`+text+`}`, `{"type":"text","text":`+text+`}`,
			BashCall("a", "rg "+planted), `{"type":"tool_use","id":"b","name":"mcp__docs__find","input":{"q":`+text+`}}`).
		Result("a", "first_name\n"+planted).Result("b", strings.Repeat(planted+"\n", 200)).
		Respond("m2", Usage(0, 1000, 1000, 50), BashCall("c", planted+" --help")).Result("c", "bash: "+planted+": command not found").
		Row("system", `"subtype":"compact_boundary","content":`+text).
		Row("user", `"isCompactSummary":true,"message":{"content":`+text+`}`).
		Respond("m3", Usage(0, 1000, 0, 50))
	claude.Lines = append(claude.Lines, `{"type":"user","torn":"`+planted)
	codex := NewCodex("t", `,"instructions":`+text).Turn("1").
		Row("event_msg", `"type":"user_message","message":`+text).
		Row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":`+text+`}]`).
		Row("response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":`+text+`}]`).
		Call("a", "rg "+planted).Count(1000, 0, 50).Output("a", planted).Count(2000, 1000, 50).
		Row("compacted", `"message":`+text)
	files := []sessions.Source{claude.File(), codex.File()}

	outputs := map[string]record.Output{"with a compressor": Logs(t, files)}
	for name, billOnly := range map[string]bool{"by default": false, "for the bill only": true} {
		out, err := record.Read(t.Context(), record.Input{Files: files, UsageOnly: billOnly, Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		outputs[name] = out
	}
	for name, out := range outputs {
		all := string(slices.Concat(out.Files[0].Bytes, out.Files[1].Bytes))
		Equal(t, name+": names can be found", strings.Contains(all, "claude-sonnet-4-6") && strings.Contains(all, "gpt-5.5"), true)
		Equal(t, name+": the text can be found", strings.Contains(all, planted), false)
	}
}
