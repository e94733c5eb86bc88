package report

import (
	"strings"

	"session-replay/replay/summary"
)

// coverageSection opens a report that has no headline with what it covers.
func coverageSection(in input) content {
	var c content
	if in.summary.Synthetic {
		c.addNote(syntheticWarning)
	}
	c.addAside(strings.TrimSpace("From " + describeSessions(in.summary) + ". " + describeCoverage(in.summary)))
	return c
}

// describeSessions counts the sessions, and says so if they were chosen for being the newest.
func describeSessions(s summary.Summary) string {
	count := Plural(s.Sessions, "session")
	switch {
	case !s.Coverage.Filters.Limit || s.Merged > 1 || s.Sessions == 0:
		return count
	case s.Sessions == 1:
		return "the newest session"
	}
	return "the newest " + count
}

// describeCoverage says how many days a summary covers, and which kinds of filter were
// set. It is empty if the summary has neither.
func describeCoverage(s summary.Summary) string {
	var sentences []string
	days := Plural(s.Coverage.ActiveDays, "active day")
	switch {
	case s.Coverage.ActiveDays == 0:
	case s.Merged > 1:
		sentences = append(sentences, "Covers at least "+days+".")
	default:
		sentences = append(sentences, "Covers "+days+".")
	}
	filters := strings.Join(filterNames(s), ", ")
	switch {
	case filters == "":
	case s.Merged > 1:
		sentences = append(sentences, "One or more were filtered by "+filters+".")
	default:
		sentences = append(sentences, "Filtered by "+filters+".")
	}
	return strings.Join(sentences, " ")
}

func filterNames(s summary.Summary) []string {
	var names []string
	add := func(isSet bool, name string) {
		if isSet {
			names = append(names, name)
		}
	}
	filters := s.Coverage.Filters
	add(filters.Date, "date")
	add(filters.Agent, "agent")
	add(filters.Project, "project")
	add(filters.Session, "session")
	add(filters.Exclude, "path")
	add(filters.Limit, "recency")
	return names
}
