package replaytest

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"testing"

	"session-replay/replay/summary"
)

// Equal checks that two values are equal.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// Costs checks an amount, to within a billionth of a dollar.
func Costs(t *testing.T, what string, got summary.Dollars, want float64) {
	t.Helper()
	if math.IsNaN(float64(got)) || math.Abs(float64(got)-want) > 1e-9 {
		t.Errorf("%s: got $%.9f, want $%.9f", what, got, want)
	}
}

// SameNumbers compares the numbers of two JSON texts, to within a slack.
func SameNumbers(t *testing.T, what string, got, want []byte, slack float64) {
	t.Helper()
	number := regexp.MustCompile(`:-?[\d.]+(e-?\d+)?`)
	if g, w := number.ReplaceAll(got, nil), number.ReplaceAll(want, nil); !slices.Equal(g, w) {
		t.Fatalf("%s: other keys:\n%s\n%s", what, got, want)
	}
	wanted := number.FindAll(want, -1)
	for i, at := range number.FindAllIndex(got, -1) {
		var g, w float64
		if json.Unmarshal(got[at[0]+1:at[1]], &g) != nil || json.Unmarshal(wanted[i][1:], &w) != nil || math.Abs(g-w) > slack {
			t.Errorf("%s: %s, want %v", what, got[max(0, at[0]-60):at[1]], w)
		}
	}
}

// CostsAbout checks an amount. It allows for the message that opens a session, which is a quarter of a token.
func CostsAbout(t *testing.T, what string, got summary.Dollars, want float64) {
	t.Helper()
	if d := float64(got) - want; !(d > -5e-6 && d < 5e-6) {
		t.Errorf("%s: got $%.6f, want $%.6f", what, got, want)
	}
}

// AttributionAddsUp checks the attribution as it is written, in whole millionths.
func AttributionAddsUp(t *testing.T, s summary.Summary) {
	t.Helper()
	sum := 0.0
	for source, part := range s.Attribution {
		sum += math.Round(float64(part) * 1e6)
		if !(part >= 0) {
			t.Errorf("%v is $%v", source, part)
		}
	}
	total := math.Round(float64(s.Bill.Total) * 1e6)
	// The output and the results are rounded on their own, and may be all there is.
	if sum != total && (sum != total+1 || s.Attribution[summary.StartupPrompt] > 0) {
		t.Errorf("the parts come to %.0f millionths of %.0f", sum, total)
	}
	Equal(t, "tool results", s.Attribution[summary.ToolResults], s.Total.Cost)
}
