package router

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	heading   = regexp.MustCompile(`^(.*) \((\d+) (lines|paths)\):$`)
	leading   = regexp.MustCompile(`^\[next (\d+) lines: leading "(.*)" omitted\]$`)
	repeated  = regexp.MustCompile(`^\[previous (?:line|(\d+) lines): (\d+) times in all\]$`)
	asBefore  = regexp.MustCompile(`^\[then the same (\d+) lines as after this line's first appearance\]$`)
	standsFor = regexp.MustCompile(`^\[…/ stands for (.*) below\]$`)
	hitNumber = regexp.MustCompile(`^\d+([:-])`)
)

func number(s string) int {
	n, _ := strconv.Atoi(s)
	return max(n, 1)
}

// undo does what the markers tell a reader to do.
func undo(text string) string {
	var in, out []string
	folder := folderSign
	for line := range strings.SplitSeq(text, "\n") {
		if m := standsFor.FindStringSubmatch(line); m != nil {
			folder = m[1]
		} else {
			in = append(in, strings.ReplaceAll(line, folderSign, folder))
		}
	}
	for len(in) > 0 {
		line := in[0]
		in = in[1:]
		expand := func(count string, restore func(string) string) {
			for _, l := range in[:number(count)] {
				out = append(out, restore(l))
			}
			in = in[number(count):]
		}
		if m := heading.FindStringSubmatch(line); m != nil {
			expand(m[2], func(l string) string {
				if n := hitNumber.FindStringSubmatch(l); n != nil && m[3] == "lines" {
					return m[1] + n[1] + l
				} else if l == "--" && m[3] == "lines" {
					return l
				}
				return m[1] + l
			})
		} else if m := leading.FindStringSubmatch(line); m != nil {
			expand(m[1], func(l string) string { return m[2] + l })
		} else if m := repeated.FindStringSubmatch(line); m != nil {
			out = append(out, slices.Repeat(out[len(out)-number(m[1]):], number(m[2])-1)...)
		} else if m := asBefore.FindStringSubmatch(line); m != nil {
			out = append(out, out[slices.Index(out, out[len(out)-1])+1:][:number(m[1])]...)
		} else {
			out = append(out, line)
		}
	}
	return strings.Join(out, "\n")
}

func TestLosslessCanBeUndone(t *testing.T) {
	r, changed := Router{Lossless: true}, map[string]int{}
	for _, s := range samples() {
		out := string(r.Compress(For(s.tool, s.command), []byte(s.text)).Text)
		if undo(out) != s.text {
			t.Fatalf("%s:\n%s\nbecame\n%s", s.command, s.text, out)
		}
		for _, marker := range []string{" lines):", " paths):", " omitted]", " times in all]", " first appearance]", " below]"} {
			changed[marker] += strings.Count(out, marker)
		}
	}
	for marker, n := range changed {
		if n == 0 {
			t.Errorf("no sample was given a marker ending in %q", marker)
		}
	}
}

// pieces make lines that provoke every fold, and hold all that a careless one would change.
var pieces = []string{
	"", "--", "src/shop/cart.go:1:one", "src/shop/cart.go-2-two", "src/shop/cart.go-3-two", "src/shop/cart.go:three", "5:five",
	"/home/dev/shop/src/shop/cart.go-4-four", "/home/dev/shop/src/shop/Scan  1.pdf", `C:\Users\dev\shop\src\cart.cs`, "src/shop/admin/users.go",
	"the worker has started on its next batch of the night's orders", "the worker has started on a batch that failed", "+added", "@@",
	"checkout-worker-1 | 2026-12-01T10:00:00Z ", `a "quoted" label: `, "-rw-r--r-- 1       1 Dec  1 10:00 ", "NAME   READY   AGE",
	" ", "  ", "\t", "\r", "10%\r", "\x1b[31m10\x1b[0m", "\x1b[10C", "\x1b[2K", "^[[0m", "\b", "\x00", "\xe9", "é", "7", "/", ":",
	`{"a": 1.0, "a": "\u00e9"}`, "   Compiling a v1.0", "== the file ==", "== the rest ==",
	// These are last, so that most texts can do without them.
	"…/", reminderTag, "src/shop/cart.go (2 lines):", "[previous line: 3 times in all]", "[…/ stands for /srv/ below]",
	`[next 2 lines: leading "a" omitted]`, "a/ (1 paths):\r", "[then the same 3 lines as after this line's first appearance]",
}

// awkwardText joins a few distinct lines in runs and in blocks that come again.
func awkwardText(random *rand.Rand) string {
	usable := len(pieces) - 8*min(random.IntN(5), 1)
	piece := func() string { return pieces[random.IntN(usable)] }
	var lines []string
	for range 1 + random.IntN(8) {
		start := piece()
		if random.IntN(3) == 0 {
			start += piece()
		}
		for range 1 + random.IntN(9) {
			lines = append(lines, start+[]string{"", piece(), piece() + piece()}[random.IntN(3)])
		}
		if random.IntN(3) == 0 {
			lines = append(lines, lines[random.IntN(len(lines)):]...)
		}
	}
	return strings.Join(lines, []string{"\n", "\n", "\r\n"}[random.IntN(3)]) + piece()
}

var losslessCommands = []string{
	"", "rg x", "ls", "make", "git log", "gh api x", "rg x; make", `make; echo "== the file =="; cat a; echo "== the rest =="; make`,
}

// checkLossless fails unless a reader gets a text back from what each lossless route and the
// hook make of it. It returns those outputs.
func checkLossless(t *testing.T, text string) (outputs string) {
	t.Helper()
	r := Router{Lossless: true, Count: func(b []byte) int { return len(b) }}
	for _, command := range losslessCommands {
		route := For("", command)
		for _, out := range []string{string(r.Compress(route, []byte(text)).Text), string(r.Hook(route, []byte(text)))} {
			if out == text {
				continue
			}
			outputs += out
			back := undo(out)
			if back != text && (!isJSON(text) || !slices.Equal(untabulate(jsonTokens(back)), jsonTokens(text))) {
				t.Fatalf("%s: %q\nbecame %q\nwhich reads as %q", command, text, out, back)
			}
		}
	}
	return outputs
}

func TestAwkwardTextComesBackByteForByte(t *testing.T) {
	t.Parallel()
	var outputs strings.Builder
	for seed := range uint64(1500) {
		outputs.WriteString(checkLossless(t, awkwardText(rand.New(rand.NewPCG(seed, 0)))))
	}
	for _, marker := range []string{" lines):", " paths):", " omitted]", " times in all]", " first appearance]", " below]"} {
		if n := strings.Count(outputs.String(), marker); n < 20 {
			t.Errorf("only %d markers end in %q", n, marker)
		}
	}
}

func FuzzLossless(f *testing.F) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		f.Add(awkwardText(random), seed)
		f.Add(randomJSON(random, 0), seed)
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		// Codex's wrappers keep their value and not their bytes, and have a test of their own.
		if !strings.Contains(text, `"output"`) && !strings.Contains(text, `"text"`) && !strings.Contains(text, `"std`) {
			checkLossless(t, text)
		}
		checkLossless(t, awkwardText(rand.New(rand.NewPCG(seed, 0))))
	})
}

// randomJSON returns a document with what a decoder would not give back as it was written.
func randomJSON(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	object := func(key string) string {
		return fmt.Sprintf("{\n  \"identifier\": %s,\r\n\t%s : %s }", randomJSON(random, depth+2), key, randomJSON(random, depth+1))
	}
	switch n := random.IntN(8); {
	case depth > 3 || depth > 0 && n < 3:
		return pick("null", "true", "1.0", "-0", "1E+2", "12345678901234567890123", `"two  spaces "`, `"\u00e9\/\ud800\\"`, `"failed"`, `"{\"a\": 1}"`, "{ }", "[ ]")
	case n < 6:
		objects := make([]string, 1+random.IntN(8))
		key := pick(`"key"`, `"identifier"`, `"k\u0065y"`)
		for i := range objects {
			objects[i] = object(pick(key, key, key, key, key, key, `"other"`))
		}
		if depth == 0 && n < 2 {
			return strings.Join(objects, "\n")
		}
		return "[ " + strings.Join(objects, ",\n") + " ]"
	}
	return object(`"key"`)
}

var jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\[\]{}:,]|[^\[\]{}:," \t\r\n]+|"`)

func jsonTokens(text string) []string { return jsonToken.FindAllString(text, -1) }

// isJSON reports whether a text is nothing but objects and arrays.
func isJSON(text string) bool {
	tokens := jsonTokens(text)
	for len(tokens) > 0 && (tokens[0] == "{" || tokens[0] == "[") {
		_, tokens = members(tokens)
	}
	return len(tokens) == 0
}

// members splits the object or array that starts tokens at its commas.
func members(tokens []string) (list [][]string, rest []string) {
	depth, start := 0, 1
	for i, token := range tokens {
		switch token {
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		}
		if depth == 0 || depth == 1 && token == "," {
			list = append(list, tokens[start:i])
			start = i + 1
		}
		if depth == 0 {
			return list, tokens[i+1:]
		}
	}
	return nil, []string{"not closed"}
}

// untabulate turns each table back into its objects.
func untabulate(tokens []string) (out []string) {
	for len(tokens) > 0 {
		var table [][]string
		var rest []string
		if len(tokens) > 1 && tokens[0] == "{" && tokens[1] == `"columns"` {
			table, rest = members(tokens)
		}
		if len(table) != 2 || table[1][0] != `"rows"` && table[1][0] != `"lines"` {
			out = append(out, tokens[0])
			tokens = tokens[1:]
			continue
		}
		columns, _ := members(table[0][2:])
		rows, _ := members(table[1][2:])
		for i, row := range rows {
			if i > 0 && table[1][0] == `"rows"` {
				out = append(out, ",")
			}
			cells, _ := members(row)
			opening := "{"
			for j, cell := range cells {
				out = append(append(out, opening, columns[j][0], ":"), untabulate(cell)...)
				opening = ","
			}
			out = append(out, "}")
		}
		tokens = rest
	}
	return out
}

func TestJSONKeepsEveryToken(t *testing.T) {
	t.Parallel()
	tables := 0
	for seed := range uint64(100) {
		tables += strings.Count(checkLossless(t, randomJSON(rand.New(rand.NewPCG(seed, 0)), 0)), columnsKey)
	}
	if tables < 100 {
		t.Errorf("only %d tables were made", tables)
	}
}

func TestWrappedOutputCanBeUndone(t *testing.T) {
	r := Router{Lossless: true}
	const opening = "Script completed\nWall time 0.1 seconds\nOutput:\n" + `{"chunk_id":"a1","exit_code":0,"output":`
	unwrapped := 0
	for _, s := range samples() {
		quoted, _ := json.Marshal(s.text)
		out := string(r.Compress(For("exec", s.command), []byte(opening+string(quoted)+"}")).Text)
		if inner, ok := strings.CutPrefix(out, opening+openQuote); ok {
			if unwrapped++; undo(strings.TrimSuffix(inner, closeQuote+"}")) != s.text {
				t.Fatalf("%s\nbecame\n%s", quoted, out)
			}
		}
	}
	if unwrapped < 500 {
		t.Errorf("only %d outputs were unwrapped", unwrapped)
	}
}
