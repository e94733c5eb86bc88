package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

var english = message.NewPrinter(language.English)

// Count writes a number in full as long as it fits a column: 16,329.
func Count[N ~int | ~int64](n N) string {
	if n >= 1e8 {
		return Short(n)
	}
	return english.Sprintf("%d", int64(n))
}

// Short writes a number to be taken in at a glance: 9,248, 59.0K, 1.2M.
func Short[N ~int | ~int64 | ~float64](n N) string {
	f := float64(n)
	if math.Abs(f) < 9999.5 {
		return english.Sprintf("%.0f", f)
	}
	units := "KMBTQ"
	for f /= 1000; math.Abs(f) >= 999.5 && len(units) > 1; f /= 1000 {
		units = units[1:]
	}
	if math.Abs(f) >= 99.95 {
		return fmt.Sprintf("%.0f%c", f, units[0])
	}
	return fmt.Sprintf("%.1f%c", f, units[0])
}

// BriefCount is Short with two digits where those will do, for a status line: 9.2K, 59K, 1.2M.
func BriefCount(n float64) string {
	switch {
	case n < 999.5:
		return fmt.Sprintf("%.0f", n)
	case n < 9950:
		return fmt.Sprintf("%.1fK", n/1e3)
	case n < 999_500:
		return fmt.Sprintf("%.0fK", n/1e3)
	}
	return fmt.Sprintf("%.1fM", n/1e6)
}

// Plural writes a count with its noun.
func Plural[N ~int | ~int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// phrases is a list that leaves out whatever there is none of.
type phrases []string

// add appends a count with its noun, and any words that follow it, unless the count is zero.
func (p *phrases) add(count int64, noun string, words ...string) {
	if count > 0 {
		*p = append(*p, strings.Join(append([]string{Plural(count, noun)}, words...), " "))
	}
}

// addIf appends a text on some condition.
func (p *phrases) addIf(isTrue bool, text string) {
	if isTrue {
		*p = append(*p, text)
	}
}

// Dollars keeps four decimals of an amount that would otherwise show as nothing.
func Dollars[N ~float64](d N) string {
	switch {
	case d < -0.00005:
		return "-" + Dollars(-d)
	case d <= 0:
		return "$0.00"
	case d < 0.00005:
		return "<$0.0001"
	case d < 0.00995:
		return fmt.Sprintf("$%.4f", float64(d))
	case d >= 1e6:
		return "$" + Short(d)
	}
	return english.Sprintf("$%.2f", float64(d))
}

// BriefDollars is Dollars with three decimals at most, for a status line.
func BriefDollars(d float64) string {
	if d > 0 && d < 0.0095 {
		return fmt.Sprintf("$%.3f", max(d, 0.001))
	}
	return fmt.Sprintf("$%.2f", d)
}

// fixedDollars writes an amount with a set number of decimals, for a column that has to add up.
func fixedDollars[N ~float64](d N, decimals int) string {
	if d < 0 {
		return "-" + fixedDollars(-d, decimals)
	}
	return "$" + english.Sprint(number.Decimal(math.Abs(float64(d)), number.Scale(decimals)))
}

// Share writes a part of a whole in percent.
func Share[N ~int | ~int64 | ~float64](part, whole N) string {
	if whole == 0 {
		return "-"
	}
	percent := math.Round(1000*float64(part)/float64(whole))/10 + 0 // adding zero drops its sign
	if math.Abs(percent) >= 1000 {
		return Short(percent) + "%"
	}
	return strconv.FormatFloat(percent, 'f', 1, 64) + "%"
}

// Change writes how far a figure is from another, with its sign.
func Change[N ~int | ~int64 | ~float64](figure, from N) string {
	if figure > from && from != 0 {
		return "+" + Share(figure-from, from)
	}
	return Share(figure-from, from)
}

// keptShare writes a share with two decimals. It rounds down, so that it is 100% only
// if nothing at all was lost.
func keptShare(kept, all int64) string {
	if all == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", math.Floor(10_000*float64(kept)/float64(all))/100)
}

// formatPoints writes a difference between two percentages, with its sign.
func formatPoints(difference float64) string {
	return fmt.Sprintf("%+.1f pt", math.Round(10*difference)/10+0)
}

// recordedPercent writes a percentage that an agent recorded, with a decimal only if it has one.
func recordedPercent(percent float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(percent, 'f', 1, 64), ".0") + "%"
}

// Duration writes a time with two or three digits.
func Duration(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return fmt.Sprintf("%dus", max(1, d.Microseconds()))
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1fms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1fs", d.Seconds())
}

// formatSeconds writes some seconds in their two largest units: 45s, 12m 5s, 3h 20m, 2d 4h.
func formatSeconds(seconds int64) string {
	const minute, hour, day = 60, 3600, 86400
	switch {
	case seconds < minute:
		return fmt.Sprintf("%ds", seconds)
	case seconds < hour:
		return fmt.Sprintf("%dm %ds", seconds/minute, seconds%minute)
	case seconds < day:
		return fmt.Sprintf("%dh %dm", seconds/hour, seconds%hour/minute)
	}
	return fmt.Sprintf("%dd %dh", seconds/day, seconds%day/hour)
}

// formatMinutes is formatSeconds for a time that is known to the minute.
func formatMinutes(minutes int64) string {
	if minutes < 60 {
		return fmt.Sprintf("%dm", minutes)
	}
	return formatSeconds(60 * minutes)
}

// The layouts of times.
const (
	clockLayout  = "15:04"
	minuteLayout = "2006-01-02 15:04"
	zonedLayout  = minuteLayout + " -07:00"
)

// reformat writes a time of RFC 3339 in another layout, in its own zone. It leaves any other text as it is.
func reformat(text, layout string) string {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return at.Format(layout)
}

func sixDecimals(f float64) float64 {
	// Adding zero turns a negative zero into a plain one.
	return math.Round(f*1e6)/1e6 + 0
}
