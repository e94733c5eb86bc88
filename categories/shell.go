package categories

import (
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxCommand is how much of a command is parsed. Longer ones end in the body
	// of a here-document, and the limit also bounds the parser's recursion.
	maxCommand = 32 << 10
	// maxSource is how much of a command or a script is looked at in any way.
	maxSource = 1 << 20
	// maxWrapping is how deeply commands inside arguments are followed.
	maxWrapping = 8
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// recent remembers the labels of some commands, since agents run the same few again and again.
var recent struct {
	sync.Mutex
	labels [1 << 12]struct {
		command xxh3.Uint128
		label   Label
	}
}

func recentLabel(command string) Label {
	hash := xxh3.HashString128(command)
	entry := &recent.labels[hash.Lo%uint64(len(recent.labels))]
	recent.Lock()
	known := *entry
	recent.Unlock()
	if known.command != hash {
		if known.command, known.label = hash, shellLabel(command, 0); known.label.above+known.label.below != "" {
			return known.label // no text is kept
		}
		recent.Lock()
		*entry = known
		recent.Unlock()
	}
	return known.label
}

func commandLabel(command string, isPowerShell bool) Label {
	if len(command) > maxSource {
		return commandLabel(command[:maxSource/2]+command[len(command)-maxSource/2:], isPowerShell).viewing() // its middle could print anything
	}
	var label Label
	if isPowerShell {
		label = looseLabel(command, 0)
	} else {
		label = recentLabel(command)
	}
	if label.loud == 0 && label.quiet == 0 {
		label.quiet = 1 << ShellOther
	}
	return label
}

// shellLabel labels a command line for Bash, or else for a shell that the parser
// does not know. Depth counts the commands that it stands inside.
func shellLabel(command string, depth int) Label {
	if depth > maxWrapping {
		return loud(ShellOther).viewing()
	}
	if looksLikePowerShell(command) {
		return looseLabel(command, depth)
	}
	parser, _ := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(command[:min(len(command), maxCommand)]), "")
	parsers.Put(parser)
	if err != nil || len(command) > maxCommand {
		return looseLabel(command, depth)
	}
	return statements(file.Stmts, depth)
}

func statements(list []*syntax.Stmt, depth int) (label Label) {
	for _, stmt := range list {
		label = label.and(statement(stmt, depth).label)
	}
	return label
}

func statement(stmt *syntax.Stmt, depth int) stage {
	var s stage
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		words := make([]string, len(cmd.Args))
		for i, arg := range cmd.Args {
			words[i] = literal(arg.Parts)
		}
		if slices.ContainsFunc(stmt.Redirs, readsFile) {
			words = append(words, "<file")
		}
		s = simpleCommand(words, depth)
		if s.label.loud == 0 { // as in x=$(git log) and echo "$(cat file)"
			s.label = s.label.and(nested(cmd, depth).hushed())
		}
	case *syntax.BinaryCmd:
		left, right := statement(cmd.X, depth), statement(cmd.Y, depth)
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			s = left.pipedTo(right)
		} else {
			s.label = left.label.and(right.label)
		}
	case *syntax.DeclClause, *syntax.TestClause:
		s.label = nested(cmd, depth).hushed()
	default:
		s.label = nested(cmd, depth).unordered()
		// A loop at the end of a pipe may do nothing but echo its input.
		s.filters = s.label.loud == 0
	}
	if slices.ContainsFunc(stmt.Redirs, readsFile) && s.label.loud&^(1<<ShellOther) == 0 { // as in $(<file)
		s.label = s.label.viewing()
	}
	if slices.ContainsFunc(stmt.Redirs, writesFile) {
		s = s.silenced()
	}
	if stmt.Background {
		s.label = s.label.unordered()
	}
	return s
}

// nested labels the statements inside a node. Those of a substitution are quiet.
func nested(node syntax.Node, depth int) (label Label) {
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CmdSubst:
			label = label.and(statements(n.Stmts, depth).hushed())
			return false
		case *syntax.Stmt:
			label = label.and(statement(n, depth).label)
			return false
		}
		return true
	})
	return label
}

func readsFile(r *syntax.Redirect) bool {
	return r.Op == syntax.RdrIn && literal(r.Word.Parts) != "/dev/null"
}

func writesFile(r *syntax.Redirect) bool {
	switch r.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		target := literal(r.Word.Parts)
		return (r.N == nil || r.N.Value == "1") && target != "/dev/stdout" && target != "/dev/stderr"
	}
	return false
}

// literal returns a word without its quotes, and with $ for each expansion.
func literal(parts []syntax.WordPart) string {
	if len(parts) == 1 {
		if lit, ok := parts[0].(*syntax.Lit); ok {
			return lit.Value
		}
	}
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if part.Value == `\'` {
				b.WriteByte('\'')
			} else {
				b.WriteString(part.Value)
			}
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(quotedEscapes.Replace(literal(part.Parts)))
		default:
			b.WriteString("$x")
		}
	}
	return b.String()
}

var quotedEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, "\\`", "`")

// stage is a command, or a pipeline so far.
type stage struct {
	label Label
	// filters is set if, fed by a pipe, it only reshapes what it is given.
	filters bool
	// silent is set if its output goes to a file.
	silent bool
	// addsFile is set for a filter that is also given a file.
	addsFile bool
	// searchesFiles is set for Select-String, which opens the files that it is fed.
	searchesFiles bool
}

// pipedTo gives a pipeline to the last command that is more than a filter.
func (s stage) pipedTo(next stage) stage {
	switch {
	case !next.filters, next.searchesFiles && s.label.loud == 1<<ShellListing:
		return next
	case next.silent:
		return s.silenced()
	case next.addsFile:
		s.label = s.label.viewing()
	}
	return s
}

// silenced sends a stage's output to a file. What it would have shown is then no view.
func (s stage) silenced() stage {
	families := (s.label.loud | s.label.quiet | 1<<ShellOther) &^ (1 << ShellFileView)
	return stage{label: Label{quiet: families}, filters: s.filters, silent: true}
}
