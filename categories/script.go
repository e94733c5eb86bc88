package categories

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// script is what the text of a Codex code-mode call shows of what it does.
type script struct {
	// tools are the names that follow "tools.", each once.
	tools []string
	// commands are the cmd arguments that are written out.
	commands []string
	// sessions are the processes that it polls.
	sessions []string
	// dynamic is set if some command is computed. Such commands usually come from
	// an array, whose strings are in listed.
	dynamic bool
	listed  []string
}

type jsToken struct {
	kind js.TokenType
	// text is a string's value, with $x for each substitution, or else the source.
	text string
}

func readScript(source string) script {
	var s script
	tokens := lex(source[:min(len(source), maxSource)])
	at := func(i int) jsToken {
		if i < 0 || i >= len(tokens) {
			return jsToken{}
		}
		return tokens[i]
	}
	constants := map[string]string{}
	var open []js.TokenType
	runs, polls := false, false
	for i, token := range tokens {
		next, value := at(i+1).kind, at(i+2)
		inList := len(open) > 0 && open[len(open)-1] == js.OpenBracketToken
		switch {
		case token.kind == js.OpenBracketToken || token.kind == js.OpenParenToken || token.kind == js.OpenBraceToken:
			open = append(open, token.kind)
		case token.kind == js.CloseBracketToken || token.kind == js.CloseParenToken || token.kind == js.CloseBraceToken:
			open = open[:max(0, len(open)-1)]
		case token.kind == js.IdentifierToken && token.text == "tools" &&
			(next == js.DotToken || next == js.OpenBracketToken && value.kind == js.StringToken):
			if len(s.tools) < 64 && !slices.Contains(s.tools, value.text) {
				s.tools = append(s.tools, value.text)
			}
			polls = polls || value.text == "write_stdin"
			runs = runs || value.text != "write_stdin" && tools[value.text] == ShellOther
		case token.kind == js.IdentifierToken && next == js.EqToken && (value.kind == js.StringToken || js.IsNumeric(value.kind)):
			constants[token.text] = value.text
		case token.kind == js.StringToken && (inList || at(i-1).kind == js.OpenParenToken):
			s.listed = append(s.listed, token.text)
		case token.text == "cmd" || token.text == "command" || token.text == "session_id":
			if inList || at(i-1).kind != js.OpenBraceToken && at(i-1).kind != js.CommaToken {
				continue
			}
			if next != js.ColonToken {
				value = token // the shorthand {cmd}
			}
			text, known := value.text, value.kind == js.StringToken || js.IsNumeric(value.kind)
			if !known {
				text, known = constants[value.text]
			}
			if value.text == "String" && at(i+4).text == "raw" && at(i+5).kind == js.StringToken {
				text, known = at(i+5).text, true
			}
			for j := i + 3; known && j < i+64 && at(j).kind == js.AddToken; j += 2 {
				if at(j+1).kind == js.StringToken {
					text += at(j + 1).text
				} else {
					text += "${x}"
				}
			}
			switch {
			case known && token.text == "session_id":
				s.sessions = append(s.sessions, text)
			case known:
				s.commands = append(s.commands, text)
			case token.text != "session_id":
				s.dynamic = true
			}
		}
	}
	if !runs {
		s.commands = nil
	}
	if !polls {
		s.sessions = nil
	} else if !runs && len(s.sessions) == 0 {
		s.sessions = []string{""} // a process that cannot be traced
	}
	s.dynamic = runs && (s.dynamic || len(s.commands) == 0)
	return s
}

// lex returns the tokens that matter, up to the first fault. A template becomes
// one string, followed by the tokens of its substitutions.
func lex(source string) []jsToken {
	lexer := js.NewLexer(parse.NewInputString(source))
	tokens := make([]jsToken, 0, min(len(source)/3, 256))
	type template struct {
		at    int
		parts []string
	}
	var templates []template
	for previous := js.SemicolonToken; ; {
		kind, raw := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !endsOperand(previous) {
			kind, raw = lexer.RegExp()
		}
		inner := func(cut int) string { return unquote(string(raw[1:max(1, len(raw)-cut)])) }
		switch kind {
		case js.ErrorToken:
			return tokens
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		case js.StringToken, js.TemplateToken:
			tokens = append(tokens, jsToken{js.StringToken, inner(1)})
		case js.TemplateStartToken:
			templates = append(templates, template{len(tokens), []string{inner(2)}})
			tokens = append(tokens, jsToken{kind: js.StringToken})
		case js.TemplateMiddleToken, js.TemplateEndToken:
			if len(templates) == 0 {
				return tokens
			}
			t := &templates[len(templates)-1]
			if kind == js.TemplateMiddleToken {
				t.parts = append(t.parts, inner(2))
				break
			}
			tokens[t.at].text = strings.Join(append(t.parts, inner(1)), "${x}")
			templates = templates[:len(templates)-1]
		default:
			tokens = append(tokens, jsToken{kind, string(raw)})
		}
		previous = kind
	}
}

// endsOperand reports whether a slash after the token divides. Otherwise it
// opens a regular expression, which may hold quotes.
func endsOperand(kind js.TokenType) bool {
	switch kind {
	case js.CloseParenToken, js.CloseBracketToken, js.StringToken, js.TemplateToken, js.TemplateEndToken, js.IncrToken, js.DecrToken:
		return true
	}
	return js.IsIdentifier(kind) || js.IsNumeric(kind)
}

// unquote resolves the escapes of a JavaScript string.
func unquote(s string) string {
	var b strings.Builder
	for {
		before, escaped, found := strings.Cut(s, `\`)
		if b.WriteString(before); !found {
			return b.String()
		}
		r, _, rest, err := strconv.UnquoteChar(s[len(before):], 0)
		if err != nil { // the next character stands for itself
			s = strings.TrimPrefix(escaped, "\n")
			continue
		}
		b.WriteRune(r)
		s = rest
	}
}
