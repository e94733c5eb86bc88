package categories

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellNamer finds the subjects of a command line, in the order in which it runs.
type shellNamer struct {
	// folder is where cd has led: empty at the start, and an expansion if it is not known.
	folder string
	// functions are those that the command line defines.
	functions map[string]bool
	depth     int
	// hidesErrors is set once exec has sent the shell's own errors elsewhere.
	hidesErrors bool
	// mayHaveLeft is set once a command may have ended the shell with success.
	mayHaveLeft bool
}

// namedStage is one command of a pipeline, or the pipeline up to some command.
type namedStage struct {
	found mentions
	// isFilter is as for a stage. PassesAll is set if the filter drops nothing.
	isFilter, passesAll bool
	redirected          bool
	// pipesErrors is set if errors go where the output does, and passesErrors if a filter lets one through.
	pipesErrors, passesErrors bool
}

// pipedTo adds a command to a pipeline, which belongs to the command that makes its output.
func (s namedStage) pipedTo(next namedStage) namedStage {
	// An error is all that a missing command prints, but head or tail may cut it from among the output of others.
	mayCutErrors := !next.passesAll && slices.ContainsFunc(s.found, func(m mention) bool { return m.needs > noCdError })
	if s.pipesErrors && (next.redirected || !next.passesErrors || mayCutErrors) {
		s.found = s.found.withErrorsHidden()
	}
	s.found = s.found.withStatusHidden()
	switch {
	case !next.isFilter, s.found.weight() == idle && next.found.weight() > idle:
		return next
	case next.redirected:
		s.found = s.found.silenced()
	case !next.passesAll:
		s.found = s.found.inPart()
	}
	return s
}

// invocation is a simple command.
type invocation struct {
	words []string
	// input and output are the files that it is redirected from and to, if any.
	input, output string
	// heredoc is its here-document, if any.
	heredoc *syntax.Word
}

func (n *shellNamer) statements(list []*syntax.Stmt) (found mentions) {
	needs := anyResult
	for i, stmt := range list {
		next := n.statement(stmt).found.needing(needs)
		if i < len(list)-1 {
			next = next.withStatusHidden()
		}
		found = found.with(next)
		if !onlyChangesFolder(stmt) {
			needs = normalEnd
		}
	}
	return found
}

// onlyChangesFolder reports whether a statement is a cd whose error would be seen.
func onlyChangesFolder(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "cd" && len(stmt.Redirs) == 0 && !stmt.Negated
}

// leavesQuietly reports whether a statement can end the shell without a failure.
func leavesQuietly(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	if call.Args[0].Lit() == "exit" {
		return len(call.Args) == 1 || strings.Trim(call.Args[1].Lit(), "0") == ""
	}
	return call.Args[0].Lit() == "exec" && len(call.Args) > 1
}

func (n *shellNamer) statement(stmt *syntax.Stmt) namedStage {
	mayBeSkipped := n.mayHaveLeft
	s := n.bareStatement(stmt)
	n.mayHaveLeft = n.mayHaveLeft || leavesQuietly(stmt)
	if mayBeSkipped {
		s.found = s.found.needing(unprovable)
	}
	if stmt.Negated || stmt.Background {
		s.found = s.found.withStatusHidden()
	}
	joinsOutput := slices.ContainsFunc(stmt.Redirs, joinsErrorsToOutput)
	s.pipesErrors = s.pipesErrors || joinsOutput
	isHidden := slices.ContainsFunc(stmt.Redirs, divertsErrors) || joinsOutput && slices.ContainsFunc(stmt.Redirs, writesFile)
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && isHidden && len(call.Args) == 1 && call.Args[0].Lit() == "exec" {
		n.hidesErrors = true
	}
	if isHidden || n.hidesErrors {
		s.found = s.found.withErrorsHidden()
	}
	return s
}

func isOfErrors(r *syntax.Redirect) bool { return r.N != nil && r.N.Value == "2" }

func joinsErrorsToOutput(r *syntax.Redirect) bool {
	return isOfErrors(r) && r.Op == syntax.DplOut && r.Word.Lit() == "1"
}

func divertsErrors(r *syntax.Redirect) bool {
	isOfBoth := r.Op == syntax.RdrAll || r.Op == syntax.AppAll || r.Op == syntax.DplOut && r.N == nil && r.Word.Lit() != "2"
	return isOfBoth || isOfErrors(r) && !joinsErrorsToOutput(r)
}

// bareStatement is statement without regard to where errors go.
func (n *shellNamer) bareStatement(stmt *syntax.Stmt) (s namedStage) {
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s = n.command(invocationOf(cmd, stmt.Redirs))
		if s.found.weight() == idle {
			s.found = s.found.with(n.nested(cmd))
		}
		return s
	case *syntax.BinaryCmd:
		left := n.statement(cmd.X)
		right := n.statement(cmd.Y)
		switch cmd.Op {
		case syntax.Pipe, syntax.PipeAll:
			left.pipesErrors = left.pipesErrors || cmd.Op == syntax.PipeAll
			s = left.pipedTo(right)
		case syntax.OrStmt:
			s.found = left.found.withStatusHidden().with(right.found.needing(unprovable)).conditional()
		default:
			needs := ownSuccess
			if onlyChangesFolder(cmd.X) {
				needs = noCdError
			}
			s.found = left.found.with(right.found.needing(needs))
		}
	case *syntax.Subshell:
		inner := *n
		s.found = inner.statements(cmd.Stmts)
	case *syntax.FuncDecl:
		if n.functions == nil {
			n.functions = map[string]bool{}
		}
		if cmd.Name != nil {
			n.functions[cmd.Name.Value] = true
		}
		inner := *n
		s.found = inner.nested(cmd).conditional().needing(unprovable)
	default:
		s.found = n.compound(cmd).conditional()
		s.isFilter = s.found.weight() < loud
	}
	if slices.ContainsFunc(stmt.Redirs, writesFile) {
		s.found = s.found.silenced()
	}
	return s
}

// compound returns the subjects of a group, a branch or a loop.
func (n *shellNamer) compound(cmd syntax.Command) mentions {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		return n.statements(cmd.Stmts)
	case *syntax.TimeClause:
		return n.nested(cmd)
	}
	return n.nested(cmd).needing(unprovable)
}

// nested returns the subjects of the statements inside a node.
func (n *shellNamer) nested(node syntax.Node) (found mentions) {
	syntax.Walk(node, func(child syntax.Node) bool {
		switch child := child.(type) {
		case *syntax.CmdSubst: // backquotes in a message make one by mistake
			inner := *n
			found = found.with(inner.statements(child.Stmts).evident().silenced())
			return false
		case *syntax.Stmt:
			found = found.with(n.statement(child).found)
			return false
		}
		return true
	})
	return found
}

func invocationOf(call *syntax.CallExpr, redirects []*syntax.Redirect) invocation {
	c := invocation{words: make([]string, len(call.Args))}
	for i, arg := range call.Args {
		c.words[i] = wordValue(arg.Parts, false)
	}
	for _, r := range redirects {
		switch {
		case r.Hdoc != nil:
			c.heredoc = r.Hdoc
		case readsFile(r):
			c.input = wordValue(r.Word.Parts, false)
		case writesFile(r):
			c.output = wordValue(r.Word.Parts, false)
		}
	}
	return c
}

// wordValue returns a word as its program gets it, with a mark for each expansion.
func wordValue(parts []syntax.WordPart, isQuoted bool) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if isQuoted {
				b.WriteString(quotedEscapes.Replace(part.Value))
			} else {
				writeUnquoted(&b, part.Value)
			}
		case *syntax.SglQuoted:
			if part.Dollar {
				b.WriteString(expansion)
			}
			b.WriteString(strings.ReplaceAll(part.Value, substitution, expansion))
		case *syntax.DblQuoted:
			b.WriteString(wordValue(part.Parts, true))
		default:
			b.WriteString(expansion)
		}
	}
	return b.String()
}

// writeUnquoted resolves escapes and marks globs. A backslash before a letter stays,
// since it is more likely to be part of a Windows path.
func writeUnquoted(b *strings.Builder, text string) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && !isWordByte(text[i+1]) && text[i+1] != '.' && text[i+1] != '\\':
			i++
			c = text[i]
		case c == '*' || c == '?' || c == '[' && text != "[":
			b.WriteString(expansion)
		}
		b.WriteByte(c)
	}
}
