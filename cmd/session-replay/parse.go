package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"
)

// newFlags returns a flag set that prints its help to standard output and leaves
// its errors to run.
func newFlags(w world, help string) *pflag.FlagSet {
	flags := pflag.NewFlagSet("session-replay", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.Usage = func() {
		const optional = "[=true|false]" // which pflag shows after every switch
		usages := strings.ReplaceAll(flags.FlagUsagesWrapped(80), optional, strings.Repeat(" ", len(optional)))
		_, _ = fmt.Fprint(w.stdout, help, "\nFlags:\n", usages)
	}
	return flags
}

// largestCount bounds every flag that takes a count.
const largestCount = 1_000_000_000

func outOfRange(n int) bool { return n < 1 || n > largestCount }

// parserDetail is the end of a message that is about Go and not about the call.
var parserDetail = regexp.MustCompile(`strconv\.(Atoi|Parse[IU]\w+): .*`)

// parse also refuses a count out of range, and a flag that was given nothing.
func parse(flags *pflag.FlagSet, args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		// pflag would take such a word for -h.
		if word, _, _ := strings.Cut(arg, "="); strings.HasPrefix(word, "-h") && flags.Lookup(word[1:]) != nil {
			return wrongCall(errors.New("unknown flag: " + word + "; did you mean -" + word + "?"))
		}
	}
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return err
	}
	if err != nil {
		return wrongCall(errors.New(explain(err, flags)))
	}
	flags.Visit(func(flag *pflag.Flag) {
		if n, notInt := flags.GetInt(flag.Name); notInt == nil && outOfRange(n) {
			err = wrongCall(fmt.Errorf("--%s must be from 1 to a billion", flag.Name))
		}
		if text, notText := flags.GetString(flag.Name); notText == nil && text == "" && flag.Name != "tool" && flag.Name != "command" {
			name, _ := pflag.UnquoteUsage(flag)
			err = wrongCall(fmt.Errorf("--%s needs a %s", flag.Name, name))
		}
	})
	return err
}

func explain(err error, flags *pflag.FlagSet) string {
	message := parserDetail.ReplaceAllString(err.Error(), "write a whole number in digits")
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		typed, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=") // -json is read as four short flags
		if typed == "" {
			typed = unknown.GetSpecifiedName()
		}
		if name := nearest(typed, names); name != "" {
			return message + "; did you mean --" + name + "?"
		}
	}
	return message + "; see --help"
}

// nearest returns the word that was probably meant, or nothing.
func nearest(typed string, words []string) (best string) {
	typed, least := strings.ToLower(typed[:min(len(typed), 40)]), 1+min(3, (len(typed)+2)/3)
	for _, word := range words {
		distance := levenshtein.ComputeDistance(typed, word)
		if len(typed) > 2 && (strings.HasPrefix(word, typed) || len(word) > 3 && strings.HasPrefix(typed, word)) {
			distance = min(distance, 1)
		}
		if distance < least && distance < len(typed) {
			best, least = word, distance
		}
	}
	return best
}

// refuse is a wrong call if one of some flags was given with what leaves it unused.
func refuse(flags *pflag.FlagSet, with string, names ...string) error {
	for _, name := range names {
		if flags.Changed(name) {
			return wrongCall(fmt.Errorf("--%s does not go with %s", name, with))
		}
	}
	return nil
}

func parseTimeout(text string) (time.Duration, error) {
	limit, err := time.ParseDuration(text)
	if err != nil {
		limit, err = time.ParseDuration(text + "s")
	}
	if err != nil || limit <= 0 {
		return 0, wrongCall(errors.New("--timeout must be a time such as 30s or 500ms"))
	}
	return limit, nil
}
