package summary

import (
	"math"
	"reflect"
)

// Estimate is a modelled saving after rework, with its 90% range. A negative one is a loss.
type Estimate struct {
	// Net is nil in a summary of the first release, and in a sum that includes one.
	Net *Dollars `json:"net_usd,omitzero" figure:"signed"`
	// Low and High are nil where there were too few sessions to resample.
	Low  *Dollars `json:"low_usd,omitzero" figure:"signed"`
	High *Dollars `json:"high_usd,omitzero" figure:"signed"`
}

// HasRange reports whether the saving and both ends of its range are known.
func (e Estimate) HasRange() bool { return e.Net != nil && e.Low != nil && e.High != nil }

var estimateType = reflect.TypeFor[Estimate]()

// addEstimates adds the estimates of separate sessions. Their errors are independent, so
// the distances to the ends of the ranges add as squares.
func (d *adder) addEstimates(a, b Estimate) Estimate {
	if (a.Net == nil) != (b.Net == nil) {
		d.missing = append(d.missing, "net_usd")
	}
	if a.Net == nil || b.Net == nil {
		return Estimate{}
	}
	net := (*a.Net + *b.Net).rounded()
	if a.HasRange() != b.HasRange() {
		d.missing = append(d.missing, "low_usd", "high_usd")
	}
	if !a.HasRange() || !b.HasRange() {
		return Estimate{Net: &net}
	}
	below := Dollars(math.Hypot(float64(*a.Net-*a.Low), float64(*b.Net-*b.Low)))
	above := Dollars(math.Hypot(float64(*a.High-*a.Net), float64(*b.High-*b.Net)))
	return Estimate{Net: &net, Low: new((net - below).rounded()), High: new((net + above).rounded())}
}
