package report

import (
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// View returns a replay or a merge in groups, as text, CSV or JSON. A view of one session is
// explained request by request, and by name if there is a profile, which may be nil.
func View(s summary.Summary, view profile.View, p *profile.Profile, o Options) Document {
	return viewReport(s, view, p, o, func(s summary.Summary, g groups, one oneSession) []Section {
		return slices.Concat(g.sections(s), one.sections(s), comparisons(s, o))
	})
}

// viewReport returns a report of a view, whose sections may differ but whose CSV and JSON do not.
func viewReport(s summary.Summary, view profile.View, p *profile.Profile, o Options,
	body func(summary.Summary, groups, oneSession) []Section,
) Document {
	view = shown(o, s, view)
	if p != nil {
		p = new(shown(o, s, *p))
	}
	s = o.Shown(s)
	g := groupsIn(s, view)
	one := oneSessionIn(g, p)
	return Document{
		Sections: framed(s, o, body(s, g, one)),
		csv:      func() table { return records(view.Rows, g.describe) },
		json: func() summary.Object {
			fields := slices.Concat(view.JSONObject(), one.fields(), caveatFields(s, o))
			if g.isNamed() {
				fields.Add("notice", notForPublishing)
			}
			return slices.Concat(fields, latencyFields(o.Latency), member("summary", s))
		},
	}
}

// groups is a view, and what it takes to write its amounts and names.
type groups struct {
	view  profile.View
	m     money
	short shortNames
}

func groupsIn(s summary.Summary, view profile.View) groups {
	g := groups{view: view, m: moneyOf(s)}
	var projects, sessions, accounts []string
	for _, r := range view.Rows {
		projects = append(projects, r.Project, g.groupUnder(profile.ByProject, r))
		sessions = append(sessions, r.Session, g.groupUnder(profile.BySession, r))
		accounts = append(accounts, orZero(r.Block).Account)
	}
	g.short = shortNames{projects: shortPaths(projects), sessions: shortIDs(sessions), accounts: shortPaths(accounts)}
	return g
}

func (g groups) has(key profile.Key) bool { return slices.Contains(g.view.Keys(), key) }

// isBy reports whether the view is by this key alone.
func (g groups) isBy(key profile.Key) bool { return g.view.By == key && g.view.ThenBy == nil }

// hasRequests is false if the view groups only tool results.
func (g groups) hasRequests() bool { return g.view.Total.Spend != nil }

// isNamed reports whether the view shows dates, ids or names.
func (g groups) isNamed() bool {
	return slices.ContainsFunc(g.view.Keys(), func(key profile.Key) bool { return !key.InSummary() })
}

// groupUnder returns a row's group under a key, or nothing if the view lacks the key. A row that
// stands for several has its name under the first.
func (g groups) groupUnder(key profile.Key, r profile.Row) string {
	i := slices.Index(g.view.Keys(), key)
	switch {
	case i >= 0 && r.Keys != nil:
		return r.Keys.Groups[i]
	case i == 0:
		return r.Key
	}
	return ""
}
