package categories

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

type jsToken struct {
	kind js.TokenType
	// text is a string's value, with ${x} for each substitution, or else the source.
	text string
}

func (t jsToken) isLiteral() bool { return t.kind == js.StringToken || js.IsNumeric(t.kind) }

// jsTokens is a script without its white space and comments.
type jsTokens []jsToken

// at returns a token, or the zero token beyond either end.
func (tokens jsTokens) at(i int) jsToken {
	if i < 0 || i >= len(tokens) {
		return jsToken{}
	}
	return tokens[i]
}

// firstBranch returns the first token from which statements may not run once each and in order,
// or the number of tokens if there is none.
func (tokens jsTokens) firstBranch() int {
	first := len(tokens)
	for i, token := range tokens {
		switch token.kind {
		case js.FunctionToken: // It can be called before it is declared.
			return 0
		case js.IfToken, js.ForToken, js.WhileToken, js.DoToken, js.SwitchToken, js.TryToken, js.ArrowToken,
			js.QuestionToken, js.AndToken, js.OrToken, js.NullishToken:
			first = min(first, i)
		}
	}
	return first
}

// lex returns the tokens up to the first error. A template becomes one string,
// followed by the tokens of its substitutions.
func lex(source string) jsTokens {
	lexer := js.NewLexer(parse.NewInputString(source))
	tokens := make(jsTokens, 0, min(len(source)/3, 256))
	type template struct {
		tokenIndex int
		parts      []string
	}
	var templates []template
	previous := js.SemicolonToken
	for {
		kind, raw := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && !endsOperand(previous) {
			kind, raw = lexer.RegExp()
		}
		// inner drops the opening delimiter, and a closing one of some bytes.
		inner := func(closing int) string { return unquote(string(raw[1:max(1, len(raw)-closing)])) }
		switch kind {
		case js.ErrorToken:
			return tokens
		case js.WhitespaceToken, js.LineTerminatorToken, js.CommentToken, js.CommentLineTerminatorToken:
			continue
		case js.StringToken, js.TemplateToken:
			tokens = append(tokens, jsToken{js.StringToken, inner(1)})
		case js.TemplateStartToken:
			templates = append(templates, template{tokenIndex: len(tokens), parts: []string{inner(2)}})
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
			tokens[t.tokenIndex].text = strings.Join(append(t.parts, inner(1)), substitution)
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
		b.WriteString(before)
		if !found {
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
