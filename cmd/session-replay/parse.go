package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"session-replay/replay/compressor"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/pflag"
)

// newFlags returns a flag set that prints its help to standard output and leaves
// its errors to run.
func newFlags(env environment, help string) *pflag.FlagSet {
	flags := pflag.NewFlagSet("session-replay", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.Usage = func() {
		_, _ = fmt.Fprint(env.stdout, help, describeFlags(flags))
	}
	return flags
}

// largestCount bounds every flag that takes a count.
const largestCount = 1_000_000_000

func outOfRange(n int) bool { return n < 1 || n > largestCount }

// parserDetail is the end of a message that is about Go and not about the call.
var parserDetail = regexp.MustCompile(`strconv\.(Atoi|Parse[IU]\w+): .*`)

// parse reads the arguments. It also refuses a count that is out of range, and an empty value.
func parse(flags *pflag.FlagSet, args []string) error {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		// pflag would take such a word for -h.
		if word, _, _ := strings.Cut(arg, "="); strings.HasPrefix(word, "-h") && flags.Lookup(word[1:]) != nil {
			return wrongCall("unknown flag: %s; did you mean -%[1]s?", word)
		}
	}
	err := flags.Parse(args)
	if errors.Is(err, pflag.ErrHelp) {
		return err
	}
	if err != nil {
		return wrongCall("%s", explain(err, flags))
	}
	flags.Visit(func(flag *pflag.Flag) {
		if n, notInt := flags.GetInt(flag.Name); notInt == nil && outOfRange(n) {
			err = wrongCall("--%s must be from 1 to a billion", flag.Name)
		}
		if text, notText := flags.GetString(flag.Name); notText == nil && text == "" && flag.Name != "tool" && flag.Name != "command" {
			name, _ := pflag.UnquoteUsage(flag)
			err = wrongCall("--%s needs a %s", flag.Name, name)
		}
	})
	return err
}

// explain rewords an error of pflag, and suggests the flag that was probably meant.
func explain(err error, flags *pflag.FlagSet) string {
	message := parserDetail.ReplaceAllString(err.Error(), "write a whole number in digits")
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		if advice := ccusageAdvice(unknown, flags); advice != "" {
			return advice
		}
		var names []string
		flags.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				names = append(names, flag.Name)
			}
		})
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
	least := 1 + min(3, (len(typed)+2)/3)
	typed = strings.ToLower(typed[:min(len(typed), 40)])
	for _, word := range words {
		distance := levenshtein.ComputeDistance(typed, word)
		if len(typed) > 2 && (strings.HasPrefix(word, typed) || len(word) > 3 && strings.HasPrefix(typed, word)) {
			distance = min(distance, 1)
		}
		if distance < least && distance < len(typed) {
			best = word
			least = distance
		}
	}
	return best
}

// refuse returns a usage error if one of the named flags was given. They have no
// effect beside the flag or subcommand in with.
func refuse(flags *pflag.FlagSet, with string, names ...string) error {
	for _, name := range names {
		if flags.Changed(name) {
			return wrongCall("--%s does not go with %s", name, with)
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
		return 0, wrongCall("--timeout must be a time such as 30s or 500ms")
	}
	return limit, nil
}

// parseCompressors reads the values of --compressor and --timeout. It starts no process.
func parseCompressors(values []string, timeout string) ([]*compressor.Process, error) {
	limit, err := parseTimeout(timeout)
	if err != nil {
		return nil, err
	}
	processes, err := compressor.Parse(values, limit)
	if err != nil {
		return nil, usageError{err}
	}
	return processes, nil
}
