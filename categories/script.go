package categories

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"session-replay/sessions"
)

const (
	// maxScriptTools is how many of a script's tools are kept.
	maxScriptTools = 64
	// maxValueTokens is how far after a property's name its value is followed.
	maxValueTokens = 64
)

// script is what a call's JavaScript does, as far as its tokens show.
type script struct {
	jsTokens
	// kinds is the agent's table of tools.
	kinds map[string]sessions.ToolKind
	// tools are the names that follow "tools.", each once.
	tools []string
	// runsCommands is set if a shell is among them.
	runsCommands bool
	// pollTool and patchTool are those of them that poll a process and apply a patch, if any do.
	pollTool, patchTool string
	// commands are the cmd arguments that are written out.
	commands []scriptCommand
	// computesCommands is set if some command is not.
	computesCommands bool
	// candidates are the strings in arrays and first arguments, where computed commands
	// usually come from. Listed has those in arrays.
	candidates []string
	listed     map[string]bool
	// polled are the ids of the processes that it polls, and sendsInput is set if it writes to one.
	polled     []string
	sendsInput bool
	// called holds the tools that it calls, other than shells, and patched the files in its patches.
	called, patched mentions
	// workdirs gives, for the brace that opens an object, the token that names its working folder.
	workdirs map[int]int
	// constants are the variables that have been assigned a string or a number.
	constants map[string]string
	// assignments lists, for each variable, the tokens at which it is given a value of any kind.
	assignments map[string][]int
	// inOrderUntil is the first token from which statements may be skipped, repeated or put off.
	inOrderUntil int
}

// scriptCommand is a command line in a script.
type scriptCommand struct {
	text string
	// bracket is the token that opens the object, or whatever else, that it stands in.
	bracket int
}

func readScript(source string, kinds map[string]sessions.ToolKind) *script {
	s := &script{
		jsTokens:    lex(source[:min(len(source), maxSourceBytes)]),
		kinds:       kinds,
		listed:      map[string]bool{},
		workdirs:    map[int]int{},
		constants:   map[string]string{},
		assignments: map[string][]int{},
	}
	s.inOrderUntil = s.firstBranch()
	open := []int{-1} // the brackets that are open, after one that stands for none
	for i, token := range s.jsTokens {
		switch token.kind {
		case js.OpenBracketToken, js.OpenParenToken, js.OpenBraceToken:
			open = append(open, i)
		case js.CloseBracketToken, js.CloseParenToken, js.CloseBraceToken:
			open = open[:max(1, len(open)-1)]
		default:
			s.readToken(i, open[len(open)-1])
		}
	}
	if !s.runsCommands {
		s.commands = nil
	}
	if s.pollTool == "" {
		s.polled = nil
	} else if !s.runsCommands && len(s.polled) == 0 {
		s.polled = []string{""} // a process that cannot be traced
	}
	s.computesCommands = s.runsCommands && (s.computesCommands || len(s.commands) == 0)
	return s
}

// readToken takes in token i, which stands directly inside a bracket.
func (s *script) readToken(i, bracket int) {
	token, previous, next, value := s.at(i), s.at(i-1).kind, s.at(i+1).kind, s.at(i+2)
	inArray := s.at(bracket).kind == js.OpenBracketToken
	mayBeProperty := !inArray && (previous == js.OpenBraceToken || previous == js.CommaToken)
	switch {
	case token.kind == js.IdentifierToken && previous != js.DotToken && slices.Contains(assigners, next):
		s.assignments[token.text] = append(s.assignments[token.text], i)
	case mayBeProperty && token.text == "workdir" && s.at(bracket).kind == js.OpenBraceToken:
		s.workdirs[bracket] = i
	case token.kind == js.StringToken && strings.HasPrefix(strings.TrimSpace(token.text), "*** "):
		patch := token.text
		if next == js.AddToken {
			patch += substitution
		}
		s.patched.add(patchMentions(patch, "")...)
	case token.kind == js.StringToken && inArray:
		s.listed[token.text] = true
	}
	switch {
	case token.kind == js.IdentifierToken && token.text == "tools" &&
		(next == js.DotToken || next == js.OpenBracketToken && value.kind == js.StringToken):
		s.addTool(value.text, s.toolCalledAt(i) != "")
	case token.kind == js.IdentifierToken && next == js.EqToken && value.isLiteral():
		s.constants[token.text] = value.text
	case token.kind == js.StringToken && (inArray || previous == js.OpenParenToken):
		s.candidates = append(s.candidates, token.text)
	case mayBeProperty:
		s.readProperty(i, bracket)
	}
}

func (s *script) readProperty(i, bracket int) {
	switch s.at(i).text {
	case "cmd", "command":
		if text, known := s.propertyValue(i, s.lastConstant); known {
			s.commands = append(s.commands, scriptCommand{text, bracket})
		} else {
			s.computesCommands = true
		}
	case "chars":
		text, known := s.propertyValue(i, s.lastConstant)
		s.sendsInput = s.sendsInput || !known || text != ""
	case "session_id":
		if id, known := s.propertyValue(i, s.lastConstant); known {
			s.polled = append(s.polled, id)
		}
	}
}

// addTool notes a word that follows "tools.". It is only a subject if it is plainly called.
func (s *script) addTool(name string, isCalled bool) {
	if len(s.tools) < maxScriptTools && !slices.Contains(s.tools, name) {
		s.tools = append(s.tools, name)
	}
	kind := s.kinds[name]
	if kind == sessions.PatchTool {
		s.patchTool = name
	}
	switch {
	case kind == sessions.ShellOutputTool:
		s.pollTool = name
	case s.isShell(name): // Its commands say more.
		s.runsCommands = true
	case isCalled && kind == sessions.TodoTool:
		s.called.add(toolMention(name, secondaryRank))
	case isCalled:
		s.called.add(toolMention(name, primaryRank))
	}
}

// isShell reports whether a tool runs commands, or fetches their output.
func (s *script) isShell(tool string) bool { return kindCategories[s.kinds[tool]] == ShellOther }

func toolMention(name string, r rank) mention {
	return mention{Subject: Subject{Kind: ToolItem, Name: name}, rank: r}
}

// propertyValue returns the value of the property whose name is token i, if the script
// spells it out. Whatever is appended to it and is not a string becomes ${x}.
func (s *script) propertyValue(i int, variable func(name string, at int) (string, bool)) (text string, known bool) {
	value := s.at(i + 2)
	if s.at(i+1).kind != js.ColonToken {
		value = s.at(i) // the shorthand {cmd}
	}
	switch {
	case value.text == "String" && s.at(i+4).text == "raw" && s.at(i+5).kind == js.StringToken:
		text = s.at(i + 5).text
	case value.isLiteral():
		text = value.text
	default:
		text, known = variable(value.text, i)
		if !known {
			return "", false
		}
	}
	return s.withAppended(text, i), true
}

// withAppended adds to a text whatever is appended to the value of the property or variable at token i.
func (s *script) withAppended(text string, i int) string {
	for j := i + 3; j < i+maxValueTokens && s.at(j).kind == js.AddToken; j += 2 {
		if operand := s.at(j + 1); operand.kind == js.StringToken {
			text += operand.text
		} else {
			text += substitution
		}
	}
	return text
}

// lastConstant returns the latest string or number that has been read for a variable. That is
// good enough to tell what sort of command it holds.
func (s *script) lastConstant(name string, _ int) (text string, known bool) {
	text, known = s.constants[name]
	return text, known
}

// assigners follow a variable that is given a value, also as that of a loop or a function.
var assigners = []js.TokenType{js.EqToken, js.AddEqToken, js.OrEqToken, js.AndEqToken, js.NullishEqToken, js.OfToken, js.ArrowToken}

// certainValue returns the string that a variable is sure to hold at a token, once the whole
// script has been read. Of several assignments it takes the last before that token, unless
// they may run in another order than they are written in.
func (s *script) certainValue(name string, at int) (text string, known bool) {
	all := s.assignments[name]
	if len(all) > 1 && all[len(all)-1] < s.inOrderUntil {
		earlier, _ := slices.BinarySearch(all, at)
		all = all[max(0, earlier-1):earlier]
	}
	if len(all) != 1 || s.at(all[0]+1).kind != js.EqToken || s.at(all[0]+2).kind != js.StringToken {
		return "", false
	}
	return s.withAppended(s.at(all[0]+2).text, all[0]), true
}

// arrayMethods follow "tools." where a script has a list of its own by that name.
const arrayMethods wordList = "map filter find forEach some every slice join push includes sort reduce flatMap concat"

// toolCalledAt returns the name in tools.name( or tools["name"]( if that starts at token i.
func (s *script) toolCalledAt(i int) string {
	if s.at(i).kind != js.IdentifierToken || s.at(i).text != "tools" || s.at(i-1).kind == js.DotToken {
		return ""
	}
	name := s.at(i + 2)
	switch {
	case s.at(i+1).kind == js.DotToken && s.at(i+3).kind == js.OpenParenToken && !arrayMethods.has(name.text):
		return name.text
	case s.at(i+1).kind == js.OpenBracketToken && name.kind == js.StringToken && s.at(i+4).kind == js.OpenParenToken:
		return name.text
	}
	return ""
}

// isForShell reports whether a bracket opens an object that is not the argument of another tool.
func (s *script) isForShell(bracket int) bool {
	name := cmp.Or(s.toolCalledAt(bracket-4), s.toolCalledAt(bracket-5))
	isForAnother := name != "" && s.at(bracket-1).kind == js.OpenParenToken && !s.isShell(name)
	return s.at(bracket).kind == js.OpenBraceToken && !isForAnother
}

// folderOf returns the working folder that an object gives, if it gives one.
func (s *script) folderOf(brace int) (folder string, isGiven bool) {
	token, isGiven := s.workdirs[brace]
	if !isGiven {
		return "", false
	}
	if folder, known := s.propertyValue(token, s.certainValue); known && isPath(folder) {
		return folder, true
	}
	return expansion, true
}

// onlyFolder returns the folder in which all commands run, or an expansion if there are several.
func (s *script) onlyFolder() (only string) {
	for brace := range s.workdirs {
		folder, _ := s.folderOf(brace)
		if only != "" && folder != only {
			return expansion
		}
		only = folder
	}
	return only
}

// toolMentions returns the tools that the script calls, with the files that it patches in place of that tool.
func (s *script) toolMentions() mentions {
	if len(s.patched) == 0 || s.patchTool == "" {
		return s.called
	}
	found := s.called.keeping(func(m mention) bool { return m.Name != s.patchTool })
	found.add(s.patched.patchedBy(s.patchTool)...)
	return found
}

// activity returns what the script does apart from its written-out commands.
func (s *script) activity() (all activity) {
	for _, tool := range s.tools {
		if kind := s.kinds[tool]; kind == sessions.ShellOutputTool || !s.isShell(tool) {
			all |= toolActivity(kind, s.sendsInput)
		}
	}
	if slices.ContainsFunc(s.jsTokens, func(t jsToken) bool { return t.kind == js.IdentifierToken && t.text == "setTimeout" }) {
		all |= sleeps
	}
	if s.computesCommands {
		all |= works
	}
	return all
}
