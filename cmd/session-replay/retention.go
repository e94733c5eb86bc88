package main

import (
	"fmt"
	"time"

	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

// retentionWarnings says so if the period that was asked for reaches back to days whose
// transcripts an agent may have deleted.
func (f *replayFlags) retentionWarnings(notes findings) (warnings []string) {
	o := &f.options
	for _, agent := range agents.All() {
		traits := agent.Info()
		oldest, wasRead := notes.Oldest[agent]
		if !wasRead || traits.RetentionDays == 0 || f.demo {
			continue
		}
		oldest = oldest.In(o.Zone)
		firstDay := dayStart(oldest.Year(), oldest.Month(), oldest.Day(), o.Zone)
		asked := f.earliestAskedFor(oldest)
		if asked.IsZero() || !asked.Before(firstDay) || !asked.Before(o.Now.AddDate(0, 0, -traits.RetentionDays)) {
			continue
		}
		warnings = append(warnings, fmt.Sprintf("%s's transcripts only go back to %s; by default it\n"+
			"deletes them after %d days. To keep the figures, export each month:\n"+
			"  session-replay --since %[4]s --until %[4]s --summary-json %[4]s.json",
			traits.Title, oldest.Format(time.DateOnly), traits.RetentionDays, o.Now.In(o.Zone).Format("2006-01")))
	}
	return warnings
}

// earliestAskedFor returns the earliest time that the report is expected to cover, or zero.
// A view of the agents' own folders by month is expected to cover the whole of its first month.
func (f *replayFlags) earliestAskedFor(oldest time.Time) time.Time {
	o := &f.options
	switch {
	case !o.Since.IsZero():
		return o.Since
	case !o.Until.IsZero() && o.Until.Before(oldest):
		return o.Until.Add(-time.Microsecond)
	case o.By == profile.ByMonth && !f.explicit():
		return dayStart(oldest.Year(), oldest.Month(), 1, o.Zone)
	}
	return time.Time{}
}
