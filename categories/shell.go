package categories

import (
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxParsedBytes is how much of a command is parsed. Longer ones end in the body
	// of a here-document, and the limit also bounds the parser's recursion.
	maxParsedBytes = 32 << 10
	// maxSourceBytes is how much of a command or a script is looked at in any way.
	maxSourceBytes = 1 << 20
	// maxNesting is how deeply commands inside arguments are followed.
	maxNesting = 8
)

// commandLine is the text that a shell is given.
type commandLine struct {
	text         string
	isPowerShell bool
}

// description is all that a command line says of itself.
type description struct {
	label Label
	// found is shared with the cache, and must not be changed.
	found    mentions
	activity activity
}

// cache remembers the descriptions of recent commands by their hashes, since agents run
// the same few commands again and again.
var cache struct {
	sync.Mutex
	entries [1 << 12]struct {
		hash xxh3.Uint128
		description
	}
}

// describe returns what the command line of a shell tool says. It may leave out the
// subjects if only the label is wanted.
func describe(line commandLine, labelOnly bool) description {
	w := walker{labelOnly: labelOnly}
	if text := line.text; len(text) > maxSourceBytes {
		line.text = text[:maxSourceBytes/2] + text[len(text)-maxSourceBytes/2:]
		label := describe(line, true).label.withFileView() // The middle could print anything.
		return description{label: label, found: w.unparsed(commandLine{text: text[:maxSourceBytes]}).found.orUnnamed()}
	}
	hash := xxh3.HashString128(line.text)
	if line.isPowerShell {
		hash.Lo++
	}
	slot := &cache.entries[hash.Lo%uint64(len(cache.entries))]
	cache.Lock()
	entry := *slot
	cache.Unlock()
	if entry.hash == hash && (labelOnly || entry.found != nil) {
		return entry.description
	}
	entry.hash = hash
	entry.description = w.describe(line)
	if entry.label.above == "" && entry.label.below == "" { // A heading is a transcript's text, which is never kept.
		cache.Lock()
		*slot = entry
		cache.Unlock()
	}
	return entry.description
}

// walker goes through a command line once, in the order in which it runs, and works out its
// label, its subjects and its waits together. A copy of a walker stands for a subshell.
type walker struct {
	// labelOnly is set if nobody will look at the subjects.
	labelOnly bool
	// depth is how many other commands the line is nested in.
	depth int
	// folder is where cd has led: empty at the start, and an expansion if it is not known.
	folder string
	// functions are those that the command line defines.
	functions map[string]bool
	// hidesErrors is set once exec has sent the shell's own errors elsewhere.
	hidesErrors bool
	// mayHaveLeft is set once a command may have ended the shell with success.
	mayHaveLeft bool
	// nested is the last line inside an argument, as of bash -c, that was walked for its subjects.
	nested labelledLine
}

// stage is what a command, a pipeline or a list of them comes to.
type stage struct {
	output
	naming
	activity
}

// append adds commands that run after those of s.
func (s *stage) append(next stage) {
	s.label = s.label.followedBy(next.label)
	s.found.add(next.found...)
	s.activity |= next.activity
}

func (s stage) pipedTo(next stage) stage {
	return stage{s.output.pipedTo(next.output), s.naming.pipedTo(next.naming), s.activity}
}

func (w *walker) describe(line commandLine) description {
	s := w.line(line)
	d := description{label: s.label, activity: s.activity}
	if d.label.primary == 0 && d.label.secondary == 0 {
		d.label.secondary = setOf(ShellOther)
	}
	if !w.labelOnly {
		d.found = s.found.orUnnamed()
	}
	return d
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parseBash returns nil for a text that is too long, or that Bash's grammar does not cover.
func parseBash(text string) *syntax.File {
	if len(text) > maxParsedBytes {
		return nil
	}
	parser, _ := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return file
}

func (w *walker) line(line commandLine) stage {
	if w.depth > maxNesting {
		return stage{output: output{label: primary(ShellOther).withFileView()}}
	}
	line.isPowerShell = line.isPowerShell || looksLikePowerShell(line.text)
	if !line.isPowerShell {
		if file := parseBash(line.text); file != nil {
			return w.statements(file.Stmts)
		}
	}
	return w.unparsed(line)
}

func (w *walker) statements(list []*syntax.Stmt) (all stage) {
	needs := anyResult
	for i, stmt := range list {
		s := w.statement(stmt)
		s.found.note(doubts{needs: needs, hidesStatus: i < len(list)-1})
		if !onlyChangesFolder(stmt) {
			needs = normalEnd
		}
		all.append(s)
	}
	return all
}

func (w *walker) statement(stmt *syntax.Stmt) (s stage) {
	r := redirectionsOf(stmt)
	d := doubts{hidesStatus: stmt.Negated || stmt.Background}
	if w.mayHaveLeft {
		d.needs = unprovable
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s = w.call(cmd, r)
	case *syntax.BinaryCmd:
		s = w.binary(cmd)
	default:
		s = w.compound(cmd)
	}
	if r.readsFile && !s.label.isRecognised() { // as in $(<file)
		s.label = s.label.withFileView()
	}
	if r.writesFile {
		s.output = s.redirectedToFile()
		if _, isCall := stmt.Cmd.(*syntax.CallExpr); !isCall { // A simple command may be about that file.
			s.found.silence()
		}
	}
	if stmt.Background {
		s.label = s.label.withoutOrder()
	}
	if s.activity&works == 0 {
		for _, redirect := range stmt.Redirs {
			s.activity |= w.subshell().inside(redirect).activity
		}
	}
	s.pipesErrors = s.pipesErrors || r.joinsErrors
	d.hidesErrors = r.hidesErrors || w.hidesErrors
	s.found.note(d)
	return s
}

func (w *walker) subshell() *walker { return new(*w) }

// call walks a simple command, and any commands that are substituted into it.
func (w *walker) call(call *syntax.CallExpr, r redirections) stage {
	count := len(call.Args)
	both := make([]string, 2*count+1)
	c := simpleCommand{values: both[:count:count], words: both[count : 2*count], redirections: r}
	for i, arg := range call.Args {
		c.words[i] = written(arg.Parts)
		c.values[i] = value(arg.Parts, unescapeBare)
	}
	activity := activityOf(c.words)
	if r.writesFile && activity == looks {
		activity = works
	}
	if r.readsFile {
		c.words = append(c.words, "<file")
	}
	s := w.simple(c)
	s.activity = activity
	if len(call.Assigns) > 0 || anyContains(c.values, expansion) {
		inner := w.subshell().inside(call)
		s.activity |= inner.activity
		if !s.label.hasPrimary() { // as in x=$(git log) and echo "$(cat file)"
			s.label = s.label.followedBy(inner.label.asSecondary())
		}
		if s.found.highestRank() == ignoredRank {
			s.found.add(inner.found...)
		}
	}
	switch name := first(c.words); {
	case name == "exec" && count == 1:
		w.hidesErrors = w.hidesErrors || r.hidesErrors
	case name == "exec", name == "exit" && (count == 1 || strings.Trim(call.Args[1].Lit(), "0") == ""):
		w.mayHaveLeft = true
	}
	return s
}

// binary walks two statements that are joined by a pipe, by && or by ||.
func (w *walker) binary(cmd *syntax.BinaryCmd) stage {
	left := w.statement(cmd.X)
	right := w.statement(cmd.Y)
	switch {
	case cmd.Op == syntax.Pipe, cmd.Op == syntax.PipeAll:
		left.pipesErrors = left.pipesErrors || cmd.Op == syntax.PipeAll
		return left.pipedTo(right)
	case cmd.Op == syntax.OrStmt:
		left.found.note(doubts{hidesStatus: true, mayNotRun: true})
		right.found.note(doubts{needs: unprovable, mayNotRun: true})
	case onlyChangesFolder(cmd.X):
		right.found.note(doubts{needs: noCdError})
	default:
		right.found.note(doubts{needs: ownSuccess})
	}
	left.pipesErrors = false
	left.append(right)
	return left
}

// onlyChangesFolder reports whether a statement is a cd whose error would be seen.
func onlyChangesFolder(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && len(stmt.Redirs) == 0 && !stmt.Negated && call.Args[0].Lit() == "cd"
}

// compound walks a group, a branch, a loop, a function or a declaration.
func (w *walker) compound(cmd syntax.Command) (s stage) {
	d := doubts{mayNotRun: true, needs: unprovable}
	mayPassOn := true
	switch cmd := cmd.(type) {
	case *syntax.Subshell:
		s = w.subshell().statements(cmd.Stmts)
		d = doubts{}
		mayPassOn = false
	case *syntax.FuncDecl:
		if w.functions == nil {
			w.functions = map[string]bool{}
		}
		if cmd.Name != nil {
			w.functions[cmd.Name.Value] = true
		}
		s = w.subshell().inside(cmd)
		mayPassOn = false
	case *syntax.Block:
		s = w.statements(cmd.Stmts)
		d.needs = anyResult
	case *syntax.TimeClause:
		s = w.inside(cmd)
		d.needs = anyResult
	default:
		s = w.inside(cmd)
	}
	s.found.note(d)
	// A loop at the end of a pipe may do nothing but echo its input.
	s.naming.isFilter = mayPassOn && s.found.highestRank() < primaryRank
	switch cmd.(type) {
	case *syntax.DeclClause, *syntax.TestClause:
		s.label = s.label.asSecondary()
	default:
		s.label = s.label.withoutOrder()
		s.output.isFilter = !s.label.hasPrimary()
	}
	return s
}

// inside walks the statements inside a node. The output of a substitution is secondary.
func (w *walker) inside(node syntax.Node) (all stage) {
	syntax.Walk(node, func(child syntax.Node) bool {
		switch child := child.(type) {
		case *syntax.CmdSubst:
			s := w.subshell().statements(child.Stmts)
			s.label = s.label.asSecondary()
			s.found = s.found.evident() // Backquotes in a message make a substitution by mistake.
			s.found.silence()
			all.append(s)
			return false
		case *syntax.Stmt:
			all.append(w.statement(child))
			return false
		}
		return true
	})
	return all
}

// redirections says where a statement's input, output and errors go.
type redirections struct {
	readsFile, writesFile bool
	// input and output are the values of the words that name those files.
	input, output string
	heredoc       *syntax.Word
	// joinsErrors is set if errors go where the output does, and hidesErrors if the model does not get them.
	joinsErrors, hidesErrors bool
}

func redirectionsOf(stmt *syntax.Stmt) (all redirections) {
	for _, r := range stmt.Redirs {
		target := written(r.Word.Parts)
		stream := "1"
		if r.N != nil {
			stream = r.N.Value
		}
		switch r.Op {
		case syntax.RdrIn:
			if target != "/dev/null" {
				all.readsFile = true
				all.input = value(r.Word.Parts, unescapeBare)
			}
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			if stream == "1" && target != "/dev/stdout" && target != "/dev/stderr" {
				all.writesFile = true
				all.output = value(r.Word.Parts, unescapeBare)
			}
		}
		if r.Hdoc != nil {
			all.heredoc = r.Hdoc
		}
		switch {
		case stream == "2" && r.Op == syntax.DplOut && target == "1":
			all.joinsErrors = true
		case stream == "2", r.Op == syntax.RdrAll, r.Op == syntax.AppAll, r.Op == syntax.DplOut && r.N == nil && target != "2":
			all.hidesErrors = true
		}
	}
	all.hidesErrors = all.hidesErrors || all.joinsErrors && all.writesFile
	return all
}
