package report

import (
	"strings"
	"testing"

	"session-replay/replay/internal/levers"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// sampleVerification has two changes in one project, which save $3 together.
func sampleVerification(project string) *plan.Verification {
	window := plan.Change{
		Lever: summary.CompactEarlier, Agent: agents.ClaudeCode, Project: project,
		Estimate: summary.Estimate{Net: new(summary.Dollars(4))}, Alone: new(summary.Dollars(5)),
		Before: plan.Setting{Tokens: 300_000, AtLeast: true, Sessions: 4, Showing: 5},
		After:  plan.Setting{Tokens: 117_000, Sessions: 3, Showing: 3},
		Rework: &levers.Rework{Compactions: 2, Requests: 7, Tokens: 20_000},
	}
	hook := window
	hook.Lever = summary.Compress
	hook.Net = new(summary.Dollars(-1))
	hook.Rework = nil
	return &plan.Verification{Changed: "2026-06-15T00:00:00Z", Compared: 1, Baseline: 30, Estimate: summary.Estimate{Net: new(summary.Dollars(3))}, Changes: []plan.Change{window, hook}}
}

func TestVerifyTextSaysHowChangesRelateAndKeepsNamesText(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	if err := Verify(summary.Summary{}, *sampleVerification("/srv/\x1b[2Jshop"), Options{}).WriteText(&out, Terminal{}); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{
		"was over 300", "$4.00 $5.00", "caused: 2 compactions, 7 extra requests",
		"Hook removed -$1.00", "A loss.", "Saved in all: $3.00, 10.0%", "so they add up",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, &out)
		}
	}
	if strings.Contains(text, "\x1b") {
		t.Errorf("an escape code reaches the terminal: %q", text)
	}
}
