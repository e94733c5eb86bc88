package report

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"session-replay/replay/summary"
)

// printedNumber reads an amount or a share as people do. What is below the last digit counts as nothing.
func printedNumber(t *testing.T, text string) float64 {
	t.Helper()
	if strings.HasPrefix(text, "<") {
		return 0
	}
	number, err := strconv.ParseFloat(strings.NewReplacer("$", "", ",", "", "%", "").Replace(text), 64)
	if err != nil {
		t.Fatal(err)
	}
	return number
}

func TestPartsAddUpAsPrinted(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		// Whole thousandths often fall on half a cent, and some of the parts are losses.
		step := math.Pow10(-3 - random.IntN(3))
		parts := make([]summary.Dollars, 1+random.IntN(12))
		var total summary.Dollars
		for i := range parts {
			parts[i] = summary.Dollars(float64(random.IntN(3000)-300) * step)
			total += parts[i]
		}
		if math.Abs(float64(total)) < 0.0001 {
			continue
		}
		var dollars, percent float64
		shares := shareCells(parts, total, 10)
		for i, text := range dollarParts(parts, total) {
			dollars += printedNumber(t, text)
			percent += printedNumber(t, shares[i].text)
		}
		if want := Dollars(total); math.Abs(dollars-printedNumber(t, want)) > 1e-9 {
			t.Fatalf("%v is printed as %v, beside %s", parts, dollarParts(parts, total), want)
		}
		if math.Abs(percent-printedNumber(t, LayoutShare(total, 10))) > 1e-9 {
			t.Fatalf("the shares of %v come to %v%%", parts, percent)
		}
	}
}
