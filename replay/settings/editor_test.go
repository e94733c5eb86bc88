package settings

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"session-replay/sessions"
)

const inJSON, inTOML = sessions.JSONSyntax, sessions.TOMLSyntax

func set(dotted, value string) sessions.Setting {
	return sessions.Setting{Key: sessions.KeyOf(dotted), Value: json.RawMessage(value)}
}

var xLast = sessions.Setting{Key: sessions.Key{"a"}, Value: json.RawMessage(`["x"]`), GoesLast: true}

var layouts = []struct {
	name          string
	syntax        sessions.Syntax
	before, after string
	setting       sessions.Setting
}{
	{"empty file", inJSON, "", "{\n  \"a\": 1\n}\n", set("a", "1")},
	{"empty object", inJSON, "{}", "{\n  \"a\": {\n    \"b\": true\n  }\n}", set("a.b", "true")},
	{"one line", inJSON, `{"z":1}`, `{"a": 1, "z":1}`, set("a", "1")},
	{"tabs", inJSON, "{\n\t\"z\": 1\n}\n", "{\n\t\"a\": {\n\t\t\"b\": 1\n\t},\n\t\"z\": 1\n}\n", set("a.b", "1")},
	{"mark and CRLF", inJSON, "\uFEFF{\r\n    \"z\": 1\r\n}", "\uFEFF{\r\n    \"a\": 1,\r\n    \"z\": 1\r\n}", set("a", "1")},
	{"comments", inJSON, "{ // top\n  // why\n  \"z\": 1, // z\n}", "{ // top\n  \"a\": 1,\n  // why\n  \"z\": 1, // z\n}", set("a", "1")},
	{"a value", inJSON, `{"a" :  "old" /* c */}`, `{"a" :  "new" /* c */}`, set("a", `"new"`)},
	{"a key twice", inJSON, `{"a":1,"a":2}`, `{"a":1,"a":3}`, set("a", "3")},
	{"entries", inJSON, "{\"a\": [\n  \"z\"\n]}", "{\"a\": [\n  \"x\",\n  \"y\",\n  \"z\"\n]}", set("a", `["x","z","y"]`)},
	{"empty list", inJSON, `{"a": [ ]}`, `{"a": ["x", "y" ]}`, set("a", `["x","y"]`)},
	{"last", inJSON, "{\"a\": [\n  \"z\"\n]}", "{\"a\": [\n  \"z\",\n  \"x\"\n]}", xLast},
	{"last on its line", inJSON, `{"a": ["y", "z"]}`, `{"a": ["y", "z", "x"]}`, xLast},

	{"last in TOML", inTOML, "a = ['z']", `a = ['z', "x"]`, xLast},
	{"last after a comma", inTOML, "a = [\n'z', # c\n]", "a = [\n'z', # c\n\"x\"]", xLast},
	{"empty TOML", inTOML, "", "a = 1\n", set("a", "1")},
	{"only tables", inTOML, "# about t\n[t]\nz = 1\n", "a = 1\n# about t\n[t]\nz = 1\n", set("a", "1")},
	{"schema", inTOML, "#:schema x\n[t]\n", "#:schema x\na = 1\n[t]\n", set("a", "1")},
	{"after the last key", inTOML, "z = \"\"\"\n[no]\n\"\"\" # z\n\n[t]\n", "z = \"\"\"\n[no]\n\"\"\" # z\na = 1\n\n[t]\n", set("a", "1")},
	{"no last newline", inTOML, "\uFEFFz = 1\r\ny = 2", "\uFEFFz = 1\r\ny = 2\r\na = 1", set("a", "1")},
	{"in its table", inTOML, "[t]\n  z = 1\n[u]\n", "[t]\n  z = 1\n  a = 1\n[u]\n", set("t.a", "1")},
	{"above a subtable", inTOML, "[t.u]\nz = 1\n", "t.a = 1\n[t.u]\nz = 1\n", set("t.a", "1")},
	{"inline table", inTOML, "t = {z = 1}\n", "t = {a = 1, z = 1}\n", set("t.a", "1")},
	{"quoted", inTOML, "[t]\na = 1\n['u']\n\"a\"='old' # c\n", "[t]\na = 1\n['u']\n\"a\"=\"new\" # c\n", set("u.a", `"new"`)},
	{"new list", inTOML, "", "t.a = [{n = \"x\"}]\n", set("t.a", `[{"n":"x"}]`)},
	{"list of tables", inTOML, "[[t.a]]\nn = 'z'\n", "[[t.a]]\nn = 'z'\n\n[[t.a]]\nn = \"x\"\n", set("t.a", `[{"n":"x"}]`)},
}

func TestAnEditKeepsTheLayout(t *testing.T) {
	t.Parallel()
	for _, c := range layouts {
		d, err := parse(c.syntax, []byte(c.before))
		if err != nil {
			t.Fatal(c.name, err)
		}
		e := editor{document: d}
		if _, err := e.change(c.setting); err != nil || string(e.text) != c.after {
			t.Errorf("%s: got %q, %v\nwant %q", c.name, e.text, err, c.after)
		}
	}
}

func TestWhatCannotBeChangedIsRefusedWithoutItsText(t *testing.T) {
	t.Parallel()
	for text, syntax := range map[string]sessions.Syntax{
		`{"a": "SECRET"}`: inJSON, `{"a": {"b": ["SECRET"]}}`: inJSON, `{"a": SECRET}`: inJSON, `["SECRET"]`: inJSON,
		`a = "SECRET"`: inTOML, "[a.b]\nc = 'SECRET'": inTOML, "a = SECRET": inTOML, "SECRET = 1\nSECRET = 2": inTOML,
	} {
		d, err := parse(syntax, []byte(text))
		if err == nil {
			_, err = (&editor{document: d}).change(set("a.b", "1"))
		}
		if err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// FuzzEdit checks that an edit changes its key alone, and that both ways of undoing it lead back.
func FuzzEdit(f *testing.F) {
	for i, c := range layouts {
		f.Add([]byte(c.before), c.syntax == inTOML, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text []byte, isTOML bool, which uint8) {
		note := fileNote{IsTOML: isTOML}
		before, err := parse(note.syntax(), text)
		if err != nil {
			return
		}
		e := editor{document: before}
		change, err := e.change(layouts[int(which)%len(layouts)].setting)
		if err != nil || len(e.splices) == 0 {
			return
		}
		if e.isLoose && !before.isLoose {
			t.Fatalf("no longer standard: %q", e.text)
		}
		note.Digest, note.Splices, note.Changes = digestOf(e.text), e.splices, []keyChange{change}
		if back, _ := note.unspliced(e.text); string(back) != string(text) {
			t.Fatalf("undone: %q", back)
		}
		edited := Draft{before: append(e.text, '\n')}
		if _, err := edited.undo(note); err != nil {
			t.Fatalf("%q: %v", e.text, err)
		}
		after, err := parse(note.syntax(), edited.after)
		if err != nil || !reflect.DeepEqual(encoded(after.values), encoded(before.values)) {
			t.Fatalf("undone after an edit: %q, %v", edited.after, err)
		}
	})
}
