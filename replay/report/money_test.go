package report

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"session-replay/replay/summary"
)

func TestWording(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{Count(16_329), "16,329"}, {Short(9999), "9,999"}, {Short(59_049), "59.0K"}, {Short(999_500), "1.0M"}, {Short(1_234_567), "1.2M"},
		{Dollars(1234.561), "$1,234.56"}, {Dollars(-0.004), "-$0.0040"}, {Dollars(1e-9), "<$0.0001"}, {Dollars(-1e-9), "$0.00"},
		{Share(1, 3), "33.3%"}, {Share(-1, 1e6), "0.0%"}, {Share(1, 0), "-"}, {Change(3, 2), "+50.0%"}, {Change(1, 2), "-50.0%"},
		{Plural(1, "miss"), "1 miss"}, {Plural(2, "miss"), "2 misses"}, {Plural(2, "summary"), "2 summaries"},
		{keptShare(99_999, 100_000), "99.99%"}, {keptShare(0, 0), "-"}, {formatPoints(1.26), "+1.3 pt"}, {formatPoints(-0.01), "+0.0 pt"},
		{formatMinutes(45), "45m"}, {formatMinutes(125), "2h 5m"}, {formatSeconds(725), "12m 5s"}, {formatSeconds(187_200), "2d 4h"},
		{BriefCount(9248), "9.2K"}, {BriefCount(59_049), "59K"}, {BriefDollars(0.0002), "$0.001"},
		{Printable("a\x1b[2J\u202e\n\xff"), "a?[2J??\ufffd"},
		{Cut("abcdefghij", 8), "abcde..."}, {Cut(`C:\code\shop`, 8), `...\shop`}, {Cut("日本語のなまえ", 8), "日本..."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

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
		for i, part := range (money{}).partCells(parts, total) {
			dollars += printedNumber(t, part.text)
			percent += printedNumber(t, shares[i].text)
		}
		if want := Dollars(total); math.Abs(dollars-printedNumber(t, want)) > 1e-9 {
			t.Fatalf("%v is printed as %v, beside %s", parts, money{}.partCells(parts, total), want)
		}
		if math.Abs(percent-printedNumber(t, Share(total, 10))) > 1e-9 {
			t.Fatalf("the shares of %v come to %v%%", parts, percent)
		}
	}
}

func TestARankingAddsUpAsPrinted(t *testing.T) {
	t.Parallel()
	const listed = 25
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var exact []summary.Dollars // the listed costs, and the sum of the rest
		var total summary.Dollars
		cost := math.Pow(10, 5*random.Float64()-3)
		for i := range 1 + random.IntN(40) {
			if i <= listed {
				exact = append(exact, 0)
			}
			exact[min(i, listed)] += summary.Dollars(cost)
			total += summary.Dollars(cost)
			cost *= math.Sqrt(random.Float64())
		}
		amounts := money{}.ranking(first(exact, listed), total, total, len(exact) > listed)
		whole := amounts[len(exact)].cost.text
		unit := math.Pow10(strings.Index(whole, ".") + 1 - len(whole))
		var dollars, percent float64
		for i, amount := range amounts[:len(exact)] {
			cost, share := printedNumber(t, amount.cost.text), printedNumber(t, amount.share.text)
			if cost < 0 || share < 0 || i < listed && math.Abs(cost-float64(exact[i])) > unit || math.Abs(share-float64(100*exact[i]/total)) > 0.1 {
				t.Fatalf("row %d of %v is %v", i, exact, amount)
			}
			dollars += cost
			percent += share
		}
		printed := printedNumber(t, whole)
		if math.Abs(dollars-printed) > 1e-9 || math.Abs(float64(total)-printed) > unit/2 || math.Abs(percent-100) > 1e-9 {
			t.Fatalf("%v does not add up to %v", amounts, total)
		}
	}
}

func TestATotalAtHalfACentIsRoundedAsTheHeadlineIs(t *testing.T) {
	t.Parallel()
	expect(t, money{}.ranking([]summary.Dollars{1, 0.125}, 1.125, 1.125, false)[2].cost.text, Dollars(1.125))
}

func TestAnUnknownCostIsNotNothing(t *testing.T) {
	t.Parallel()
	noPrices := moneyOf(summary.Summary{Requests: 2, UnpricedRequests: 2})
	for _, c := range []cell{noPrices.cell(0), money{}.costCell(0, true), noPrices.partCells([]summary.Dollars{0}, 0)[0]} {
		expect(t, [2]string{c.text, csvField(c)}, [2]string{"unpriced", ""})
	}
	expect(t, csvField(money{}.cell(0)), "0.000000")
}
