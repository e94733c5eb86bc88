package categories

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	// leadingFlags may come before any subcommand, and take no value.
	leadingFlags wordList = "--no-pager --no-optional-locks --silent --quiet --offline --locked -q"
	// usualSubcommands are those that verbs does not have.
	usualSubcommands wordList = `status diff log show branch grep blame commit push pull checkout switch stash merge rebase remote
		rev-parse ls-files worktree pr issue api compose ps logs exec`
	// proseWords give away a sentence that was run as a command.
	proseWords wordList = `the an is are was were be been this that these those it its i you we my your our please
		of and but not with for from should would could will can have has what why how here there`
)

var (
	plainWord = regexp.MustCompile(`^[a-z]+[0-9]{0,2}[a-z]*([-_][a-z]+[0-9]{0,2}[a-z]*){0,4}$`)
	// scriptFile has words that may start with a capital, and a script's or a program's ending.
	scriptFile = regexp.MustCompile(`^([A-Z]?[a-z]+[0-9]{0,2}[-_.]?){1,6}\.(sh|bash|zsh|py|js|mjs|cjs|ts|rb|pl|php|ps1|exe|cmd|bat)$`)
	// builtProgram has a path that shows it to be a program, however its name is spelled.
	builtProgram = regexp.MustCompile(`(^\.\.?/(.*/)?|/bin/)\w[\w.+-]*$`)
	// packageVersion ends the name of a program that npx and the like fetch.
	packageVersion = regexp.MustCompile(`@(latest|next|[0-9]{1,3}(\.[0-9]+){0,2})$`)
	// keyPrefix is how the usual access keys start.
	keyPrefix = regexp.MustCompile(`^(sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm)[-_]`)
)

// isPlainWord reports whether a word looks like one that people choose, and not like a key.
func isPlainWord(word string) bool {
	const longest, longestPart = 32, 16
	if len(word) > longest || !plainWord.MatchString(word) || keyPrefix.MatchString(word) {
		return false
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' })
	return !slices.ContainsFunc(parts, func(part string) bool { return len(part) > longestPart })
}

// mention names the command's program, with its subcommand.
func (c command) mention() mention {
	m := mention{Subject: Subject{Kind: CommandItem}, rank: primaryRank}
	if !c.isWellKnown() {
		m.Name = strings.Clone(c.ownName())
		m.isEvident = strings.ContainsAny(c.path, `/\`) && scriptFile.MatchString(m.Name)
		return m
	}
	m.Name = strings.Clone(c.name)
	m.program = m.Name
	m.isEvident = true
	m.noise = c.noise()
	switch {
	case c.is(quiet):
		m.rank = secondaryRank
	case c.is(ignored):
		m.rank = ignoredRank
	}
	if word := c.subcommand(); word != "" {
		m.Name += " " + word
		m.isEvident = isUsualSubcommand(word)
	}
	return m
}

// ownName returns the base name of a program that is not well known, or nothing if the words
// may be something else that was pasted into a shell.
func (c command) ownName() string {
	const longestFile = 48
	word := strings.ReplaceAll(c.path, `\`, "/")
	base := packageVersion.ReplaceAllString(path.Base(word), "")
	switch {
	case !isPath(c.path):
		return ""
	case len(base) <= longestFile && scriptFile.MatchString(base):
		return base
	case len(base) <= longestFile && builtProgram.MatchString(word) && !keyPrefix.MatchString(base):
		return base
	case !isPlainWord(base):
		return ""
	case base == word && (isProse(word) || slices.ContainsFunc(c.args, isProse)):
		return ""
	}
	return base
}

// IsListedCommand reports whether every word of a CommandItem's name is on a list that is compiled
// in, as with "git diff". A project's own program, script or target is on none.
func IsListedCommand(name string) bool {
	name, word, hasSubcommand := strings.Cut(name, " ")
	p := programNamed(name)
	return p.isWellKnown() && (!hasSubcommand || isUsualSubcommand(word) || p.reportVerbs.has(word))
}

func isProse(word string) bool { return proseWords.has(strings.ToLower(word)) }

func isUsualSubcommand(word string) bool { return verbs[word] != Other || usualSubcommands.has(word) }

// subcommand returns the subcommand of a program that is known to take one, or nothing.
func (c command) subcommand() string {
	if !c.is(takesVerb | takesTarget) {
		return ""
	}
	for args := c.args; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case len(args) > 1 && c.verbOptions.has(arg):
			args = args[1:]
		case leadingFlags.has(arg), c.verbFlags.has(arg):
		case strings.HasPrefix(arg, "+"), strings.HasPrefix(arg, "--") && strings.Contains(arg, "="):
		case isUsualSubcommand(arg), c.is(takesVerb) && isPlainWord(arg):
			return arg
		default:
			return ""
		}
	}
	return ""
}
