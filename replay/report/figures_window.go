package report

import "session-replay/replay/profile"

// SumOfUses adds up the parts that some sessions have of a window.
func SumOfUses(sessions []profile.SessionUse) profile.Use {
	var sum profile.Use
	percent := 0.0
	for _, s := range sessions {
		sum.Bill += s.Bill
		sum.Unpriced += s.Unpriced
		if s.Percent != nil {
			percent += *s.Percent
			sum.Percent = &percent
		}
	}
	return sum
}

// UnlistedCost returns the part of a window's bill that its listed items leave.
func UnlistedCost(w profile.Window) (rest profile.WindowItem, hasRest bool) {
	const rounding = 1e-6
	rest.Cost = w.Bill
	for _, item := range w.Items {
		rest.Cost -= item.Cost
	}
	return rest, rest.Cost > rounding
}
