package categories

import (
	"strings"
)

// looksLikePowerShell reports whether a command opens with a cmdlet or with an
// assignment, either of which Bash would parse and get wrong.
func looksLikePowerShell(command string) bool {
	command = strings.TrimLeft(command, " \t\r\n(")
	first, rest, _ := strings.Cut(command[:min(len(command), 80)], " ")
	return isCmdlet(first) || first == "try" || strings.HasPrefix(first, "[") && strings.Contains(first, "]::") ||
		strings.HasPrefix(first, "$") && (strings.HasPrefix(rest, "=") || strings.Contains(first, "="))
}

func isCmdlet(word string) bool {
	verb, noun, found := strings.Cut(word, "-")
	return found && len(verb) > 1 && noun != "" && verb[0]-'A' < 26 && verb[1]-'a' < 26 && noun[0]-'A' < 26
}

// looseLabel labels PowerShell, and whatever else Bash's grammar rejects, from
// its words alone. Brackets only separate statements, so nesting costs nothing.
func looseLabel(command string, depth int) Label {
	s := looseScanner{rest: command, depth: depth}
	for s.rest != "" {
		s.step()
	}
	s.endStatement()
	return s.label.unordered()
}

type looseScanner struct {
	rest  string
	depth int

	words    []string
	pipeline stage
	piped    bool
	// assigned is set for a statement whose output goes to a variable.
	assigned bool
	// hereEnd is the line that ends the here-document which the line has opened.
	hereEnd string
	label   Label
}

func (s *looseScanner) step() {
	switch c := s.rest[0]; {
	case strings.HasPrefix(s.rest, "@'") || strings.HasPrefix(s.rest, `@"`):
		_, s.rest, _ = strings.Cut(s.rest, "\n"+s.rest[1:2]+"@")
		s.words = append(s.words, "$x")
	case strings.HasPrefix(s.rest, "<<") && !strings.HasPrefix(s.rest, "<<<"):
		s.rest = strings.TrimLeft(s.rest, "<- ")
		s.hereEnd = s.word()
	case c == '#':
		comment, _, _ := strings.Cut(s.rest, "\n")
		s.rest = s.rest[len(comment):]
	case c == '|' && !strings.HasPrefix(s.rest, "||"):
		s.endCommand()
		s.piped, s.rest = true, strings.TrimLeft(s.rest[1:], " \r\n")
	case c == '&' && len(s.words) == 0 && strings.HasPrefix(s.rest, "& "): // the call operator
		s.rest = strings.TrimLeft(s.rest[1:], " ")
		s.words = append(s.words, s.word())
	case strings.IndexByte(";\n(){}&|", c) >= 0:
		s.endStatement()
		s.rest = strings.TrimPrefix(s.rest[1:], "|")
		if c == '\n' && s.hereEnd != "" {
			_, s.rest, _ = strings.Cut(s.rest, "\n"+s.hereEnd)
			s.hereEnd = ""
		}
	case c == ' ' || c == '\t' || c == '\r':
		s.rest = s.rest[1:]
	default:
		s.addWord(c == '"' || c == '\'', s.word())
	}
}

func (s *looseScanner) addWord(quoted bool, word string) {
	switch {
	case len(s.words) == 0 && quoted: // a string on its own is printed
		s.words = append(s.words, "echo")
	case len(s.words) == 1 && word == "=" || len(s.words) == 2 && word == "in" && strings.HasPrefix(s.words[1], "$"):
		s.words, s.assigned = s.words[:0], true
	case len(s.words) == 0 && strings.HasPrefix(word, "$") && strings.Contains(word, "="):
		if _, value, _ := strings.Cut(word, "="); isCmdlet(value) {
			s.words = append(s.words, value)
		}
		s.assigned = true
	default:
		s.words = append(s.words, word)
	}
}

// word takes the next word and drops its quotes.
func (s *looseScanner) word() string {
	var b strings.Builder
	var quote byte
	i := 0
	for ; i < len(s.rest); i++ {
		c := s.rest[i]
		switch {
		case quote == 0 && c == '&' && i > 0 && s.rest[i-1] == '>': // 2>&1
			b.WriteByte(c)
		case quote == 0 && strings.IndexByte(" \t\r\n;(){}&|", c) >= 0:
			s.rest = s.rest[i:]
			return b.String()
		case c == '`' && quote != '\'' && i+1 < len(s.rest):
			i++
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote && quote != 0:
			quote = 0
		default:
			b.WriteByte(c)
		}
	}
	s.rest = ""
	return b.String()
}

func (s *looseScanner) endCommand() {
	words, toFile := s.words, false
	for len(words) > 0 && keywords[words[0]] {
		words = words[1:]
	}
	for i, word := range words {
		if strings.HasPrefix(word, ">") && !strings.HasPrefix(word, ">&") {
			words, toFile = words[:i], true
			break
		}
	}
	var next stage
	// What is left of an expression once its brackets are gone is no command.
	if len(words) > 0 && words[0] != "" && (isWordByte(words[0][0]) && words[0][0] > '9' || strings.ContainsAny(words[0], `/\`)) &&
		words[0][0] != '$' && words[0] != "for" && words[0] != "case" {
		next = simpleCommand(words, s.depth)
	} else if len(words) > 0 && strings.Contains(words[0], "File]::Read") {
		next.label = loud(ShellFileView)
	} else {
		next.filters = true
	}
	if toFile {
		next = next.silenced()
	}
	if s.piped {
		next = s.pipeline.pipedTo(next)
	}
	s.pipeline, s.words, s.piped = next, s.words[:0], false
}

func (s *looseScanner) endStatement() {
	s.endCommand()
	if s.assigned {
		s.pipeline.label = s.pipeline.label.hushed()
	}
	s.label, s.pipeline, s.assigned = s.label.and(s.pipeline.label), stage{}, false
}

var keywords = table(map[bool]string{
	true: "if then else elif elseif fi while until do done esac foreach try catch finally function param return switch !",
})
