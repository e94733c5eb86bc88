package report

import (
	"fmt"
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/settings"
)

// ReadingsSetup is what decides how a report could come by the status line's readings.
type ReadingsSetup struct {
	IsDemo bool
	// HasSettings is set if the transcripts are those of the one config folder that apply would
	// change, and StatusLine is what that has.
	HasSettings bool
	StatusLine  settings.Presence
}

// explainNoReadings says why an account has no percentages. It only names a step that would bring some.
func (u subscription) explainNoReadings(account profile.Account) string {
	const install = "`session-replay apply --only statusline`"
	text := u.short.account(account.Agent, account.Folder) + " gives percentages only to its status line. "
	switch setup := u.o.Readings; {
	case setup.IsDemo:
		return text + "The demo has none."
	case !setup.HasSettings || account.Folder != "":
		return text + "None are kept for these transcripts. If they are in a config folder of yours, set " +
			account.Agent.Info().HomeVariable + " to that alone, and run " + install + "."
	case setup.StatusLine == settings.Installed:
		return text + "Ours is installed, and gets them with the next response in an interactive session. An API key has none."
	case setup.StatusLine == settings.Taken:
		return text + "To keep them, have yours pass its input on to `session-replay statusline` too."
	case setup.StatusLine == settings.Blocked:
		return text + "Your settings turn off hooks, and with them any status line."
	}
	return text + "To keep them, run " + install + "."
}

// DescribeOver names a limit of which more than a percentage is used. It is empty if none is known.
func DescribeOver(limits profile.Limits, percent float64) string {
	u := subscriptionOf(money{}, limits)
	for _, w := range limits.Windows {
		switch {
		case !w.IsOver(percent):
		case w.UsedUpAt != "":
			return u.wholeName(w) + " is used up"
		default:
			return u.wholeName(w) + " is at " + recordedPercent(w.To)
		}
	}
	for _, r := range limits.Refusals {
		if r.IsOver(percent) {
			return u.short.account(r.Agent, r.Account) + " refuses requests until " + reformat(r.ResetsAt, minuteLayout)
		}
	}
	return ""
}

// DescribeUnchecked says what lacks a fresh reading. It is empty if windows are open, and none does.
func DescribeUnchecked(limits profile.Limits) string {
	lately := fmt.Sprintf("reading from the last %.0f minutes", profile.FreshFor.Minutes())
	if !slices.ContainsFunc(limits.Windows, profile.Window.IsFresh) {
		return "no open window has a " + lately
	}
	w, found := limits.Unchecked()
	if !found {
		return ""
	}
	isOfAnotherAgent := func(other profile.Window) bool { return other.IsFresh() && other.Agent != w.Agent }
	return subscriptionOf(money{}, limits).wholeName(w) + " has no " + lately +
		only(slices.ContainsFunc(limits.Windows, isOfAnotherAgent), "; --agent checks one agent alone")
}

func (u subscription) wholeName(w profile.Window) string {
	return u.short.account(w.Agent, w.Account) + "'s " + windowName(w)
}
