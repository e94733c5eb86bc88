package categories

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// expansion stands in a word's value for whatever is only known when the command runs.
	expansion = "\x00"
	// variable stands for the same in a word as it is written, and substitution in a script's strings.
	variable     = "$x"
	substitution = "${x}"
)

// written returns a word without its quotes, and with $x for each expansion.
func written(parts []syntax.WordPart) string {
	return joinParts(parts, func(part syntax.WordPart) string {
		switch part := part.(type) {
		case *syntax.Lit:
			if part.Value == `\'` {
				return "'"
			}
			return part.Value
		case *syntax.SglQuoted:
			return part.Value
		case *syntax.DblQuoted:
			return unescapeQuoted(written(part.Parts))
		}
		return variable
	})
}

// value returns a word as its program gets it, with a mark for each expansion. Unescape
// resolves the escapes of the text that is in no further quotes.
func value(parts []syntax.WordPart, unescape func(string) string) string {
	return joinParts(parts, func(part syntax.WordPart) string {
		switch part := part.(type) {
		case *syntax.Lit:
			return unescape(part.Value)
		case *syntax.SglQuoted:
			text := strings.ReplaceAll(part.Value, substitution, expansion)
			if part.Dollar {
				return expansion + text
			}
			return text
		case *syntax.DblQuoted:
			return value(part.Parts, unescapeQuoted)
		}
		return expansion
	})
}

func joinParts(parts []syntax.WordPart, spell func(syntax.WordPart) string) string {
	if len(parts) == 1 { // Most words are one part, and need no copy.
		return spell(parts[0])
	}
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(spell(part))
	}
	return b.String()
}

var quotedEscapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`, "\\`", "`")

func unescapeQuoted(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return quotedEscapes.Replace(text)
}

// unescapeBare resolves escapes outside quotes, and marks globs. A backslash before a letter
// stays, since it is more likely to be part of a Windows path.
func unescapeBare(text string) string {
	if text == "[" || !strings.ContainsAny(text, `\*?[`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && !isWordByte(text[i+1]) && text[i+1] != '.' && text[i+1] != '\\':
			i++
			c = text[i]
		case c == '*' || c == '?' || c == '[':
			b.WriteString(expansion)
		}
		b.WriteByte(c)
	}
	return b.String()
}

// wordList is a short list of words with white space between them.
type wordList string

func (list wordList) has(word string) bool {
	if !strings.Contains(string(list), word) { // This is far quicker than the loop.
		return false
	}
	for listed := range strings.FieldsSeq(string(list)) {
		if listed == word {
			return true
		}
	}
	return false
}

// byWord returns a map from each word of each list to that list's value.
func byWord[V any](lists map[wordList]V) map[string]V {
	values := map[string]V{}
	for list, v := range lists {
		for word := range strings.FieldsSeq(string(list)) {
			values[word] = v
		}
	}
	return values
}

// operands drops the options at the start of args. Those that take the next word as their
// value are listed in valueOptions.
func operands(args []string, valueOptions wordList) []string {
	for len(args) > 0 && len(args[0]) > 1 && (args[0][0] == '-' || args[0][0] == '+') {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		if len(args) > 0 && valueOptions.has(option) {
			args = args[1:]
		}
	}
	return args
}

// first returns the first word, or nothing if there is none.
func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

// hasAny reports whether any argument is one of the wanted words.
func hasAny(args []string, wanted ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(wanted, arg) })
}

// containsAny reports whether any of the parts occurs in text.
func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// anyContains reports whether any of the parts occurs in any argument.
func anyContains(args []string, parts ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return containsAny(arg, parts...) })
}

// anyHasPrefix reports whether any argument starts with one of the prefixes.
func anyHasPrefix(args []string, prefixes ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}

// anyWord reports whether a test holds for any word inside any argument, such as the grep
// in docker exec web sh -c 'app | grep x'.
func anyWord(args []string, test func(string) bool) bool {
	for _, arg := range args {
		for word := range strings.FieldsSeq(arg) {
			if test(word) {
				return true
			}
		}
	}
	return false
}

// isNumber reports whether a word has nothing but digits.
func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || isLower(c) || isUpper(c) }
