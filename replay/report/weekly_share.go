package report

import (
	"math"
	"strings"

	"session-replay/replay/profile"
)

// describeWeeklyShares says what some savings are of the weekly limits, and what that assumes.
// It is empty if there are none.
func describeWeeklyShares(shares []profile.WeeklyShare) string {
	if len(shares) == 0 {
		return ""
	}
	var folders, parts []string
	for _, share := range shares {
		folders = append(folders, share.Account)
	}
	short := shortNames{accounts: shortPaths(folders)}
	for _, share := range shares {
		text := roughPercent(share.Percent)
		if share.Low != nil {
			text += " (" + roughPercent(*share.Low) + " to " + roughPercent(*share.High) + ")"
		}
		when := " in an average week"
		if share.Weeks < 1 {
			when = " so far"
		}
		parts = append(parts, short.account(share.Agent, share.Account)+" that is about "+text+" of the weekly limit"+when)
	}
	return "For " + strings.Join(parts, ", and for ") + ", assuming that limits go by list prices and stay as they are."
}

// roughPercent has a decimal only below ten.
func roughPercent(percent float64) string {
	if math.Abs(percent) >= 10 {
		percent = math.Round(percent)
	}
	return recordedPercent(percent)
}
