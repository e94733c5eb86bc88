package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"session-replay/replay"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

// errOverBudget gives exit status 3.
var errOverBudget = errors.New("over budget")

const budgetUsage = "exit with status 3 if the bill is over `USD`, and with 1 if that cannot be checked"

// budgetFlag is the value of --budget.
type budgetFlag struct {
	limit summary.Dollars
	isSet bool
}

func (b *budgetFlag) Type() string { return "dollars" }

func (b *budgetFlag) String() string {
	if !b.isSet {
		return ""
	}
	return exactDollars(b.limit)
}

func (b *budgetFlag) Set(text string) error {
	limit, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || limit < 0 || math.IsNaN(limit) || math.IsInf(limit, 0) {
		return errors.New("write an amount in US dollars, such as 5 or 0.50")
	}
	*b = budgetFlag{limit: summary.Dollars(limit), isSet: true}
	return nil
}

// exactDollars writes the cents of an amount, and as many of a summary's six decimals as it needs.
func exactDollars(amount summary.Dollars) string {
	text := fmt.Sprintf("$%.6f", float64(amount))
	afterCents := len(text) - 4
	return text[:afterCents] + strings.TrimRight(text[afterCents:], "0")
}

// checkBudget returns an error unless the bill is known to be within the budget, or there is none.
func (c *replayCall) checkBudget(r replay.Result, s summary.Summary) error {
	var gaps []string
	for _, path := range c.out.shown.MissingPaths {
		gaps = append(gaps, path+", which was not found")
		s.Skipped.Files--
	}
	for _, path := range c.emptyFiles(r) {
		gaps = append(gaps, maskedPath(path)+", which holds no conversation")
		s.Omitted.EmptyFiles--
	}
	gaps = withGap(gaps, int64(len(profile.Unpriced(r.Ledger))), "models with no price")
	return c.budget.check(s, s.Bill.Total, gaps, c.out.shown)
}

// check is checkBudget for any bill. Gaps lists what that leaves out, beside what its summary counts.
func (b *budgetFlag) check(s summary.Summary, bill summary.Dollars, gaps []string, shown report.Options) error {
	if !b.isSet {
		return nil
	}
	if bill > b.limit && exactDollars(bill) != b.String() {
		if shown.NoCost {
			return errOverBudget
		}
		return fmt.Errorf("%w: the bill is %s, and the budget %s", errOverBudget, exactDollars(bill), b)
	}
	if gaps = append(gaps, gapsInBill(shown.Shown(s))...); len(gaps) > 0 {
		return errors.New("the budget cannot be checked, because the bill leaves out:\n  " + strings.Join(firstFew(gaps), "\n  "))
	}
	return nil
}

// withGap adds to a list of gaps, unless the count is zero.
func withGap(gaps []string, count int64, what string) []string {
	if count <= 0 {
		return gaps
	}
	return append(gaps, fmt.Sprintf("%s: %d", what, count))
}

// gapsInBill lists what may have cost any amount and is not in the bill, apart from unpriced requests.
func gapsInBill(s summary.Summary) []string {
	gaps := report.DescribeOmitted(s)
	gaps = withGap(gaps, s.Skipped.Files, "files that could not be read to their end")
	gaps = withGap(gaps, s.Skipped.Lines, "lines that were skipped")
	gaps = withGap(gaps, s.Caveats.ResponsesWithoutUsage, "responses with no usage")
	return withGap(gaps, s.Caveats.ResultsWithoutUsage, "tool results from transcripts with no usage")
}

// emptyFiles returns the files that the command line names, and that hold no conversation.
func (c *replayCall) emptyFiles(r replay.Result) []string {
	return slices.DeleteFunc(slices.Clone(r.Ledger.Files.Others), func(path string) bool { return !c.in.isGivenPath(path) })
}

// isGivenPath reports whether the command line names a file, by its path or by a glob.
func (in *inputs) isGivenPath(path string) bool {
	return slices.ContainsFunc(in.paths, func(given string) bool {
		matches, _ := doublestar.PathMatch(filepath.Clean(given), filepath.Clean(path)) // A bad pattern matches nothing.
		return matches || filepath.Clean(given) == filepath.Clean(path)
	})
}
