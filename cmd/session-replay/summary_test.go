package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// export writes a summary of the generated sessions, and returns its path.
func export(t *testing.T, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "summary.json")
	sessionreplayCall(t, append(flags, "--demo", "--summary-json", path)...)
	return path
}

func TestSummariesFitTheirSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../docs/summary.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	const stored = "../../replay/testdata/summary-1.json"
	calls := [][]string{
		{"--demo", "--model", "all", "--lossless", "--compressor", "a=exit"}, {"--demo", "--no-cost", "--model", "gpt-5.5"},
		{"testdata/transcripts", "--bill-only"}, {"testdata/transcripts", "--since", "2030-01-01"},
		{"merge", stored}, {"merge", stored, export(t, "--limit", "1")}, {"merge", stored, export(t, "--no-cost")},
	}
	if shared := os.Getenv("SESSION_REPLAY_SHARED"); shared != "" {
		calls = append(calls, []string{filepath.Join(shared, "corpus"), "--names"})
	}
	for _, args := range calls {
		text, _ := sessionreplayCall(t, append(args, "--summary-json", "-")...)
		if err := validate(text); err != nil {
			t.Errorf("%q: %v", args, err)
		}
		if validate(strings.Replace(text, `"lines"`, `"path": "a", "lines"`, 1)) == nil {
			t.Errorf("%q: the schema admits a path", args)
		}
	}
}

func TestNoCostShowsNoAmountAnywhere(t *testing.T) {
	// The generated sessions cost $8.30, and their prompts have millions of tokens.
	giveaway := regexp.MustCompile(`\$|usd|"usage"|prompt_tokens|cache_write_5m|\b8\.29\d{4}|\dM\b|[^.\d]\d{7}`)
	before, after := export(t, "--agent", "claude-code", "--model", "all"), export(t, "--agent", "codex", "--model", "all")
	calls := [][]string{{"levers", "--demo"}, {"--demo", "--model", "all"}, {"--demo", "--session", "demo-1"}, {"merge", before, after}, {"merge", "--diff", before, after}}
	for _, key := range strings.Fields("category agent model day week month project session") {
		calls = append(calls, []string{"--demo", "--by", key})
	}
	all := [][]string{{"--demo"}, {"--demo", "--bill-only"}, {"--demo", "--html", "-"}}
	for _, args := range calls {
		all = append(all, args, slices.Concat(args, []string{"--json"}), slices.Concat(args, []string{"--csv"}))
	}
	for _, args := range all {
		if out, _ := sessionreplayCall(t, append(args, "--no-cost")...); giveaway.MatchString(out) || len(out) < 50 {
			t.Errorf("%q shows %q", args, giveaway.FindString(out))
		}
	}
}
