package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	module = "session-replay/"
	// testSupport is test code, although its files are not named so.
	testSupport = "replay/internal/replaytest"
	// maxReplayFiles keeps package replay a list of its stages.
	maxReplayFiles = 8
)

// These are lists of packages, separated by spaces. Each stage may import what the one
// before it may, and that stage itself.
const (
	basics    = "categories categories/mask cost sessions "
	helpers   = "replay/internal/closed replay/internal/quantity replay/internal/jsonfile replay/internal/jsonobject "
	libraries = basics + "replay replay/summary replay/profile replay/bench replay/compressor replay/demo replay/report replay/router "

	anyStage     = basics + helpers + "replay/summary replay/profile replay/internal/nametable "
	afterIngest  = anyStage + "replay/internal/ingest "
	afterHistory = afterIngest + "replay/internal/history "
	afterLedger  = afterHistory + "replay/internal/ledger "
	afterLevers  = afterLedger + "replay/internal/backtest replay/internal/levers "
	afterSums    = afterLevers + "replay/internal/sums replay/internal/itemize "
	afterViews   = afterSums + "replay/internal/limits replay/internal/views "

	// Reports take the levers' wording and the views' types from those two stages.
	presentation = basics + helpers + "replay replay/summary replay/profile replay/internal/clients replay/internal/layout " +
		"replay/internal/levers replay/internal/views "
)

// mayImport is the picture of docs/architecture.md: which of our packages each one may
// import, outside its tests. A star stands for any one folder without a row of its own.
var mayImport = map[string]string{
	"categories":      "",
	"categories/mask": "",
	"cost":            "categories/mask",

	"sessions":                 "sessions/internal/*",
	"sessions/internal/event":  "",
	"sessions/internal/jsonl":  "",
	"sessions/internal/format": "sessions/internal/event sessions/internal/jsonl",
	"sessions/internal/*":      "sessions/internal/event sessions/internal/jsonl sessions/internal/format",

	"replay/summary":            basics + helpers,
	"replay/profile":            basics + helpers + "replay/summary",
	"replay/internal/nametable": "categories/mask replay/profile",
	"replay/internal/itemize":   afterLedger,
	"replay/internal/ingest":    anyStage + "replay/router replay/internal/tokens replay/internal/names replay/internal/overlap",
	"replay/internal/history":   afterIngest,
	"replay/internal/needed":    afterHistory,
	"replay/internal/ledger":    afterHistory,
	"replay/internal/backtest":  afterLedger,
	"replay/internal/changes":   afterLedger + "replay/internal/clients",
	"replay/internal/levers": afterLedger + "replay/internal/backtest replay/internal/changes replay/internal/clients " +
		"replay/internal/layout replay/internal/overlap",
	"replay/internal/clients": basics,
	"replay/internal/sums":    afterLevers,
	"replay/internal/views":   afterSums + "replay/internal/limits",
	"replay/internal/limits":  afterViews,
	"replay":                  afterViews + "replay/internal/needed ",

	"replay/internal/figures":  presentation,
	"replay/internal/flame":    "replay/summary replay/profile replay/internal/layout",
	"replay/internal/explorer": "replay/summary replay/profile replay/internal/layout replay/internal/flame",
	"replay/report":            presentation + "replay/internal/explorer replay/internal/flame replay/internal/figures",

	"replay/router":     "categories replay/internal/tokens",
	"replay/compressor": "replay/internal/child",
	"replay/demo":       "sessions replay/internal/tokens",
	"replay/bench": basics + helpers + "replay replay/summary replay/router replay/bench/internal/samples " +
		"replay/internal/child replay/internal/layout replay/internal/tokens",
	"replay/bench/internal/samples": "",

	"replay/internal/child":      "",
	"replay/internal/closed":     "",
	"replay/internal/jsonfile":   "",
	"replay/internal/jsonobject": "",
	"replay/internal/layout":     "",
	"replay/internal/names":      "",
	"replay/internal/overlap":    "",
	"replay/internal/quantity":   "cost replay/internal/closed replay/internal/jsonobject",
	"replay/internal/tokens":     "",

	"cmd/session-replay":      libraries + "cmd/internal/hook cmd/internal/statusline",
	"cmd/internal/statusline": "cost sessions replay/carried replay/profile",
	"replay/carried":          afterHistory,
	"cmd/internal/hook":       "replay/router",
	"cmd/bench-docs":          libraries,
	"cmd/release":             "",
}

// onlyInCmd is what prints, exits or reads the environment.
var onlyInCmd = strings.Fields(`os.Exit os.Getenv os.LookupEnv os.Environ os.ExpandEnv os.UserHomeDir
	os.Args os.Stdin os.Stdout os.Stderr fmt.Print fmt.Printf fmt.Println time.Local`)

var agentConstants = []string{"sessions.ClaudeCode", "sessions.Codex"}

// sourceFile is a parsed file, and its place in the layout.
type sourceFile struct {
	*ast.File
	// folder is its package, and top the first part of that.
	folder, top string
	isTest      bool
}

func (f sourceFile) breaches() []string {
	if !slices.Contains([]string{"cmd", "sessions", "categories", "cost", "replay"}, f.top) {
		return []string{"is outside the five folders"}
	}
	allowed, hasRow := mayImport[f.folder]
	if !hasRow {
		allowed, hasRow = mayImport[path.Dir(f.folder)+"/*"]
	}
	if !hasRow && !f.isTest {
		return []string{"is in a package that has no row in mayImport"}
	}
	var found []string
	for _, spec := range f.Imports {
		if imported := strings.Trim(spec.Path.Value, `"`); !f.allows(imported, strings.Fields(allowed)) {
			found = append(found, "imports "+imported)
		}
	}
	if f.isTest {
		return found
	}
	return append(found, f.forbiddenNames()...)
}

func (f sourceFile) allows(imported string, allowed []string) bool {
	ours, isOurs := strings.CutPrefix(imported, module)
	switch {
	case imported == "net", strings.HasPrefix(imported, "net/"), strings.HasPrefix(imported, "golang.org/x/net"), imported == "C":
		return false
	case imported == "log", imported == "log/slog":
		return f.isTest || f.top == "cmd"
	case !isOurs:
		return true
	case f.isTest:
		return !strings.HasPrefix(ours, "cmd/")
	}
	return slices.Contains(allowed, ours) || slices.Contains(allowed, path.Dir(ours)+"/*")
}

func (f sourceFile) forbiddenNames() []string {
	mayNameAgents := f.top == "sessions"
	var found []string
	isKey := map[ast.Expr]bool{}
	for node := range ast.Preorder(f.File) {
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			isKey[node.Key] = true
		case *ast.SelectorExpr:
			name := qualifiedName(node)
			if slices.Contains(onlyInCmd, name) && f.top != "cmd" {
				found = append(found, "uses "+name)
			}
			if slices.Contains(agentConstants, name) && !mayNameAgents && !isKey[node] {
				found = append(found, "names "+name+" other than as the key of a table's row")
			}
		}
	}
	return found
}

// qualifiedName returns a name such as os.Exit, or nothing for a longer expression.
func qualifiedName(selector *ast.SelectorExpr) string {
	if pkg, ok := selector.X.(*ast.Ident); ok {
		return pkg.Name + "." + selector.Sel.Name
	}
	return ""
}

// checkLayout returns how a tree breaks the rules, and how many files it has.
func checkLayout(t *testing.T, root fs.FS) (breaches []string, checked int) {
	t.Helper()
	replayFiles := 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.ContainsAny(entry.Name()[:1], "._") {
			return fs.SkipDir // as the go command does
		}
		if err != nil || path.Ext(name) != ".go" {
			return err
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
		if err != nil {
			return err
		}
		file := sourceFile{File: parsed, folder: path.Dir(name)}
		file.top, _, _ = strings.Cut(name, "/")
		file.isTest = strings.HasSuffix(name, "_test.go") || file.folder == testSupport
		for _, breach := range file.breaches() {
			breaches = append(breaches, name+" "+breach)
		}
		if file.folder == "replay" && !file.isTest {
			replayFiles++
		}
		checked++
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if replayFiles > maxReplayFiles {
		breaches = append(breaches, fmt.Sprintf("replay has %d source files, and may have %d", replayFiles, maxReplayFiles))
	}
	return breaches, checked
}

func TestImportRules(t *testing.T) {
	t.Parallel()
	breaches, checked := checkLayout(t, os.DirFS("../.."))
	for _, breach := range breaches {
		t.Error(breach)
	}
	if checked < 20 {
		t.Errorf("checked only %d files", checked)
	}
}

func goFile(source string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte("package p\n" + source)}
}

func TestImportRulesCanFail(t *testing.T) {
	t.Parallel()
	expect := func(tree fstest.MapFS, want string) {
		t.Helper()
		if found, _ := checkLayout(t, tree); len(found) != 1 || !strings.Contains(found[0], want) {
			t.Errorf("found %q, want only %q", found, want)
		}
	}
	for folder, forbidden := range map[string]string{
		"categories":               "cost",
		"cost":                     "sessions",
		"sessions":                 "cost",
		"sessions/internal/event":  "sessions/internal/jsonl",
		"sessions/internal/jsonl":  "sessions/internal/event",
		"sessions/internal/format": "sessions/internal/codex",
		"sessions/internal/toy":    "sessions/internal/codex sessions",
		"replay/summary":           "replay/internal/ingest replay/internal/views replay",
		"replay/internal/ingest":   "replay/internal/history replay",
		"replay/internal/history":  "replay/internal/ledger replay/router replay",
		"replay/internal/ledger":   "replay/internal/levers replay/internal/backtest replay/internal/tokens replay",
		"replay/internal/backtest": "replay/internal/levers replay",
		"replay/internal/levers":   "replay/internal/sums replay/internal/names replay",
		"replay/internal/sums":     "replay/internal/views replay",
		"replay/internal/views":    "replay/report replay",
		"replay/internal/figures":  "replay/internal/ledger replay/internal/ingest",
		"replay/report":            "replay/internal/sums replay/internal/history",
		"replay":                   testSupport + " cmd/release",
	} {
		for imported := range strings.FieldsSeq(forbidden) {
			expect(fstest.MapFS{folder + "/a.go": goFile(`import "` + module + imported + `"`)}, folder+"/a.go imports")
		}
	}
	for _, c := range []struct{ name, source, want string }{
		{"cmd/release/a.go", `import "net/http"`, "imports net/http"},
		{"sessions/a.go", `import "net"`, "imports net"},
		{"sessions/a_test.go", `import "net"`, "imports net"},
		{"cost/a.go", `import "log"`, "imports log"},
		{"cost/a_test.go", `import "session-replay/cmd/release"`, "imports session-replay/cmd"},
		{"replay/a.go", `var _ = os.Getenv("HOME")`, "uses os.Getenv"},
		{"util/a.go", ``, "outside the five folders"},
		{"replay/internal/util/a.go", ``, "no row"},
		{"replay/a.go", `var _ = agent == sessions.Codex`, "names sessions.Codex"},
		{"cmd/release/a.go", `var _ = table{sessions.Codex: sessions.ClaudeCode}`, "names sessions.ClaudeCode"},
	} {
		expect(fstest.MapFS{c.name: goFile(c.source)}, c.want)
	}
	crowded := fstest.MapFS{"replay/a_test.go": goFile("")}
	for i := range maxReplayFiles + 1 {
		crowded[fmt.Sprintf("replay/%d.go", i)] = goFile("")
	}
	expect(crowded, "replay has 9 source files")
}
