package categories

import (
	"slices"
	"strings"
	"unicode"
)

// looksLikePowerShell reports whether a command opens with a cmdlet or with an
// assignment, either of which Bash would parse and get wrong.
func looksLikePowerShell(command string) bool {
	command = strings.TrimLeft(command, " \t\r\n(")
	first, rest, _ := strings.Cut(command[:min(len(command), 80)], " ")
	return isCmdlet(first) || first == "try" || strings.HasPrefix(first, "[") && strings.Contains(first, "]::") ||
		strings.HasPrefix(first, "$") && (strings.HasPrefix(rest, "=") || strings.Contains(first, "="))
}

// isCmdlet reports whether a word has the form Verb-Noun.
func isCmdlet(word string) bool {
	verb, noun, found := strings.Cut(word, "-")
	return found && len(verb) > 1 && noun != "" && isUpper(verb[0]) && isLower(verb[1]) && isUpper(noun[0])
}

// unparsed reads PowerShell, and whatever else Bash's grammar does not cover, from its words
// alone. They cannot be told from its data for sure, so only evident names are taken. Unless
// it is PowerShell, they are taken from the first line alone.
func (w *walker) unparsed(line commandLine) stage {
	start, rest, _ := strings.Cut(strings.TrimSpace(line.text), "\n")
	if line.isPowerShell {
		start, _, _ = strings.Cut(line.text, "<#") // a comment of several lines
	}
	s := w.scan(start)
	if start != line.text {
		whole := walker{labelOnly: true, depth: w.depth}
		all := whole.scan(line.text)
		s.label = all.label
		s.activity = all.activity
	}
	s.found = s.found.cautious()
	s.found.note(doubts{hidesErrors: containsAny(strings.ToLower(start), "2>$null", "2> $null", "2>nul", "2>/dev/null", "silentlycontinue")})
	if slices.ContainsFunc(s.found, func(m mention) bool { return m.Name == patchProgram }) {
		if files := patchMentions(markVariables(rest), w.folder); len(files) > 0 {
			s.found = files
		}
	}
	return s
}

func markVariables(text string) string { return strings.ReplaceAll(text, "$", expansion) }

// scan goes through a text with a scanner. Brackets only separate statements, so nesting costs nothing.
func (w *walker) scan(text string) stage {
	s := scanner{walker: w, rest: text}
	for s.rest != "" {
		s.scanToken()
	}
	s.endStatement()
	s.ended.label = s.ended.label.withoutOrder()
	return s.ended
}

// scanner splits a command line into statements, pipelines and words.
type scanner struct {
	walker *walker
	// rest is the text that has not been read yet.
	rest string

	// words are those of the current command.
	words    []string
	pipeline stage
	// piped is set if the current command reads from pipeline.
	piped bool
	// assigned is set for a statement whose output goes to a variable.
	assigned bool
	// heredocEnd is the line that ends the here-document which the line has opened.
	heredocEnd string
	// ended holds the statements that have ended.
	ended stage
}

// scanToken reads one word, operator, comment or blank.
func (s *scanner) scanToken() {
	switch c := s.rest[0]; {
	case strings.HasPrefix(s.rest, "@'") || strings.HasPrefix(s.rest, `@"`): // a here-string
		_, s.rest, _ = strings.Cut(s.rest, "\n"+s.rest[1:2]+"@")
		s.words = append(s.words, variable)
	case strings.HasPrefix(s.rest, "<<") && !strings.HasPrefix(s.rest, "<<<"):
		s.rest = strings.TrimLeft(s.rest, "<- ")
		s.heredocEnd = s.scanWord()
	case c == '#':
		comment, _, _ := strings.Cut(s.rest, "\n")
		s.rest = s.rest[len(comment):]
	case c == '|' && !strings.HasPrefix(s.rest, "||"):
		s.endCommand()
		s.piped = true
		s.rest = strings.TrimLeft(s.rest[1:], " \r\n")
	case c == '&' && len(s.words) == 0 && strings.HasPrefix(s.rest, "& "): // the call operator
		s.rest = strings.TrimLeft(s.rest[1:], " ")
		s.words = append(s.words, s.scanWord())
	case strings.IndexByte(";\n(){}&|", c) >= 0:
		s.endStatement()
		s.rest = strings.TrimPrefix(s.rest[1:], "|")
		if c == '\n' && s.heredocEnd != "" {
			_, s.rest, _ = strings.Cut(s.rest, "\n"+s.heredocEnd)
			s.heredocEnd = ""
		}
	case c == ' ' || c == '\t' || c == '\r':
		s.rest = s.rest[1:]
	default:
		s.addWord(c == '"' || c == '\'', s.scanWord())
	}
}

func (s *scanner) addWord(quoted bool, word string) {
	if strings.Contains(word, "$(") { // a command inside a string is not followed
		s.ended.label.unknownOutput = true
	}
	switch {
	case len(s.words) == 0 && quoted: // a string on its own is printed
		s.words = append(s.words, "echo")
	case len(s.words) == 1 && word == "=" || len(s.words) == 2 && word == "in" && strings.HasPrefix(s.words[1], "$"):
		s.words = s.words[:0]
		s.assigned = true
	case len(s.words) == 0 && strings.HasPrefix(word, "$") && strings.Contains(word, "="):
		if _, value, _ := strings.Cut(word, "="); isCmdlet(value) {
			s.words = append(s.words, value)
		}
		s.assigned = true
	default:
		s.words = append(s.words, word)
	}
}

// scanWord reads the next word and drops its quotes.
func (s *scanner) scanWord() string {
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

func (s *scanner) endCommand() {
	c := simpleCommand{words: s.words}
	for keywords.has(first(c.words)) {
		c.words = c.words[1:]
	}
	isRedirection := func(word string) bool { return strings.HasPrefix(word, ">") && !strings.HasPrefix(word, ">&") }
	if i := slices.IndexFunc(c.words, isRedirection); i >= 0 {
		c.writesFile = true
		c.output = expansion
		if i+1 < len(c.words) && strings.Trim(c.words[i], ">") == "" {
			c.output = markVariables(c.words[i+1])
		}
		c.words = c.words[:i]
	}
	next := stage{naming: naming{isFilter: true}}
	switch name := first(c.words); {
	case canBeProgram(name):
		for _, word := range c.words {
			c.values = append(c.values, markVariables(word))
		}
		next = s.walker.simple(c)
		next.activity = activityOf(c.words)
	case strings.Contains(name, "File]::Read"):
		next.label = primary(ShellFileView)
		next.activity = works
	default:
		next.output = output{label: Label{unknownOutput: mayPrintAnything(name)}, isFilter: true}
	}
	if c.writesFile {
		next.output = next.redirectedToFile()
	}
	if s.piped {
		next = s.pipeline.pipedTo(next)
	}
	s.pipeline = next
	s.words = s.words[:0]
	s.piped = false
}

// mayPrintAnything reports whether a word that is not taken for a program is a variable,
// a call of .NET or a name such as 7z. $_ is only what was piped.
func mayPrintAnything(word string) bool {
	isName := word != "" && isDigit(word[0]) && strings.ContainsFunc(word, unicode.IsLetter)
	return isName || containsAny(word, "$", "::") && !strings.HasPrefix(word, "$_")
}

// canBeProgram tells a program's name from what is left of an expression once its
// brackets are gone.
func canBeProgram(word string) bool {
	if word == "" || word[0] == '$' || word == "for" || word == "case" {
		return false
	}
	return isWordByte(word[0]) && !isDigit(word[0]) || strings.ContainsAny(word, `/\`)
}

func (s *scanner) endStatement() {
	s.endCommand()
	if s.assigned {
		s.pipeline.label = s.pipeline.label.asSecondary()
	}
	s.ended.append(s.pipeline)
	s.pipeline = stage{}
	s.assigned = false
}

// keywords can stand before a command, in Bash or in PowerShell.
const keywords wordList = "if then else elif elseif fi while until do done esac foreach try catch finally function param return switch !"
