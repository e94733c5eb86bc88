package categories

import (
	"bytes"
	"regexp"
	"slices"

	"session-replay/sessions"
)

// errorBytes is how much of a result's start may hold the message of an error.
const errorBytes = 400

// These match what shells and programs say of a command that is wrong.
var (
	badCommand = regexp.MustCompile(`(?i)command not found|: not found\n|is not recognized as|missing script|` +
		`(?:unknown|unrecogni[sz]ed|illegal|invalid|unexpected|no such) (?:option|flag|(?:sub)?command|argument '|arguments:)|flag provided but not`)
	missingFile = regexp.MustCompile(`(?i)no such file or directory|cannot find path`)
)

// Failure is what a result shows of why its call failed.
type Failure struct {
	// Failed is set unless the call succeeded, only waited, or was cancelled.
	Failed bool
	// Mistake is never SameError, which takes more than one result to see.
	Mistake sessions.Mistake
	// LacksTool is set if the client does not know the call's tool. LacksFile is set if it says,
	// without marking that as an error, that the file is not there.
	LacksTool, LacksFile bool
}

// isWordBetween reports whether the first sentence of a message is one word between two phrases, and nothing else.
func isWordBetween(message []byte, phrases [2]string) bool {
	rest, starts := bytes.CutPrefix(message, []byte(phrases[0]))
	word, after, ends := bytes.Cut(rest, []byte(phrases[1]))
	ends = ends && (len(after) == 0 || after[0] == '.')
	return phrases[0] != "" && starts && ends && !bytes.ContainsAny(word, " \n")
}

// Failure returns why a call failed, if it did.
func (t *Tracker) Failure(p Pending, outcome *Outcome) Failure {
	phrases := &p.agent.Info().Phrases
	message := outcome.Text[:min(len(outcome.Text), errorBytes)]
	for _, tag := range phrases.ErrorTags {
		message = bytes.TrimPrefix(message, []byte(tag))
	}
	f := Failure{LacksTool: startsWithAny(message, phrases.NoSuchTool), LacksFile: startsWithAny(message, phrases.NoSuchFile)}
	f.LacksTool = f.LacksTool || outcome.Failed && isWordBetween(message, phrases.NoSuchToolAround)
	status := ""
	if p.kind != otherCall {
		status = exitStatusIn(message)
	}
	exitedBadly := status != "" && status != "0"
	switch {
	case f.LacksTool, f.LacksFile && p.kind == otherCall:
		f.Failed = true
		f.Mistake = sessions.Missing
	case !outcome.Failed && !exitedBadly, startsWithAny(message, phrases.Cancelled):
	case exitedBadly && p.activity.wait() != NoWait: // A status other than zero may only mean "not yet".
	case exitedBadly:
		f.Failed = true
		f.Mistake = commandsMistake(p, message, len(outcome.Text))
	default:
		f.Failed = true
		for mistake := sessions.NoMistake + 1; mistake < sessions.SameError && f.Mistake == sessions.NoMistake; mistake++ {
			if containsAny(string(message), phrases.Mistakes[mistake]...) {
				f.Mistake = mistake
			}
		}
	}
	return f
}

// commandsMistake goes by short results alone. A command that printed much has run, and the
// same words may be those of a test that failed.
func commandsMistake(p Pending, message []byte, size int) sessions.Mistake {
	const longest = 1500
	switch category := p.work.label.Category(); {
	case size > longest:
	case badCommand.Match(message) && (category != ShellTest || !bytes.Contains(message, []byte("FAIL"))):
		return sessions.BadCommand
	case category == ShellFileView && missingFile.Match(message):
		return sessions.Missing
	}
	return sessions.NoMistake
}

// exitStatusIn returns the first exit status that the start of a result gives, or nothing.
func exitStatusIn(header []byte) string {
	i := bytes.Index(header, []byte("xit")) // This is far quicker than the pattern.
	if i < 0 {
		return ""
	}
	if match := exitStatus.FindSubmatch(header[i:]); match != nil {
		return string(match[1])
	}
	return ""
}

func startsWithAny(text []byte, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
}
