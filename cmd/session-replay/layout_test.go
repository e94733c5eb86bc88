package main

import (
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

// layers is the picture of docs/development.md. Outside its tests, a package may import only
// those on an earlier line. A star stands for any folder that has no line of its own.
var layers = []string{
	"categories/mask cost/jsonfile replay/internal/tokens",
	"cost",
	"sessions",
	"sessions/internal/jsonl sessions/internal/database",
	"sessions/internal/*",
	"sessions/agents",
	"categories replay/settings",
	"replay/router replay/summary replay/compressor replay/demo",
	"replay/internal/record",
	"replay/internal/history replay/internal/store",
	"replay/internal/ledger replay/internal/export",
	"replay/internal/levers replay/profile",
	"replay/plan replay",
	"replay/findings",
	"replay/report",
	"replay/bench replay/internal/replaytest",
	"cmd/*",
}

// layerOf returns the line of layers that a package is on, or -1.
func layerOf(folder string) int {
	for _, name := range []string{folder, path.Dir(folder) + "/*"} {
		if i := slices.IndexFunc(layers, func(line string) bool { return slices.Contains(strings.Fields(line), name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// seesText has the packages that may work on a transcript's text, and so count or compress it.
var seesText = strings.Fields("replay/internal/record replay/router replay/bench replay/demo cmd/session-replay")

// onlyInCmd is what prints, exits or reads the environment.
var onlyInCmd = strings.Fields(`os.Exit os.Getenv os.LookupEnv os.Environ os.ExpandEnv os.UserHomeDir
	os.Args os.Stdin os.Stdout os.Stderr fmt.Print fmt.Printf fmt.Println time.Local`)

// importIsAllowed judges one import of a file in some folder.
func importIsAllowed(folder, imported string, isTest bool) bool {
	ours, isOurs := strings.CutPrefix(imported, "session-replay/")
	switch {
	case imported == "net", strings.HasPrefix(imported, "net/"), strings.HasPrefix(imported, "golang.org/x/net"), imported == "C":
		return false
	case isTest:
		return true
	case imported == "testing", ours == "replay/internal/replaytest":
		return folder == "replay/internal/replaytest"
	case imported == "log", imported == "log/slog":
		return strings.HasPrefix(folder, "cmd/")
	case ours == "replay/router", ours == "replay/internal/tokens":
		return slices.Contains(seesText, folder) && layerOf(ours) < layerOf(folder)
	}
	return !isOurs || layerOf(ours) < layerOf(folder)
}

// breachesOf returns how one file breaks the rules.
func breachesOf(name string, file *ast.File) (breaches []string) {
	folder, isTest := path.Dir(name), strings.HasSuffix(name, "_test.go")
	if !isTest && layerOf(folder) < 0 {
		return []string{"is in a package that has no place in layers"}
	}
	for _, spec := range file.Imports {
		if imported := strings.Trim(spec.Path.Value, `"`); !importIsAllowed(folder, imported, isTest) {
			breaches = append(breaches, "imports "+imported)
		}
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			if !isTest && node.Assign.IsValid() {
				breaches = append(breaches, "has the alias "+node.Name.Name)
			}
		case *ast.SelectorExpr:
			pkg, isName := node.X.(*ast.Ident)
			mayUse := isTest || strings.HasPrefix(folder, "cmd/") || folder == "replay/internal/replaytest"
			if isName && !mayUse && slices.Contains(onlyInCmd, pkg.Name+"."+node.Sel.Name) {
				breaches = append(breaches, "uses "+pkg.Name+"."+node.Sel.Name)
			}
		}
	}
	return breaches
}

// checkLayout returns how a tree breaks the rules, and how many files it has.
func checkLayout(t *testing.T, root fs.FS) (breaches []string, checked int) {
	t.Helper()
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata") {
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
		for _, breach := range breachesOf(name, parsed) {
			breaches = append(breaches, name+" "+breach)
		}
		checked++
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return breaches, checked
}

func TestTheLayout(t *testing.T) {
	t.Parallel()
	breaches, checked := checkLayout(t, os.DirFS("../.."))
	for _, breach := range breaches {
		t.Error(breach)
	}
	if checked < 100 {
		t.Errorf("checked only %d files", checked)
	}
}

func TestTheLayoutsRulesCanFail(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, source, want string }{
		{"cost/a.go", `import "session-replay/sessions"`, "imports"},
		{"sessions/internal/toy/a.go", `import "session-replay/sessions/internal/codex"`, "imports"},
		{"replay/summary/a.go", `import "session-replay/replay/internal/record"`, "imports"},
		{"replay/internal/ledger/a.go", `import "session-replay/replay/internal/tokens"`, "imports"},
		{"replay/internal/levers/a.go", `import "session-replay/replay/report"`, "imports"},
		{"replay/demo/a.go", `import "testing"`, "imports testing"},
		{"cmd/devtool/a.go", `import "net/http"`, "imports net/http"},
		{"sessions/a_test.go", `import "net"`, "imports net"},
		{"cost/a.go", `import "log"`, "imports log"},
		{"replay/a.go", `var _ = os.Getenv("HOME")`, "uses os.Getenv"},
		{"replay/a.go", `type A = int`, "alias"},
		{"util/a.go", ``, "no place"},
	} {
		found, _ := checkLayout(t, fstest.MapFS{c.name: {Data: []byte("package p\n" + c.source)}})
		if len(found) != 1 || !strings.Contains(found[0], c.want) {
			t.Errorf("%s with %s: found %q, want only %q", c.name, c.source, found, c.want)
		}
	}
}
