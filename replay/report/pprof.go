package report

import (
	"cmp"
	"io"
	"maps"
	"slices"

	pprof "github.com/google/pprof/profile"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// writePprof writes every item as a sample in pprof's format, with its cost and its tokens.
// That format has only whole numbers, so a cost is in millionths of a dollar, or of the bill.
func writePprof(w io.Writer, p *profile.Profile, comments []string) error {
	unit := "microdollars"
	factor := 1e6
	if p.Costs != summary.InDollars {
		unit = "ppm"
		factor = 1e4 // from percent
	}
	out := &pprof.Profile{
		SampleType:        []*pprof.ValueType{{Type: "cost", Unit: unit}, {Type: "tokens", Unit: "count"}},
		DefaultSampleType: "cost",
		Comments:          comments,
		Mapping:           []*pprof.Mapping{{ID: 1, File: "session-replay", HasFunctions: true}},
	}
	if p.Total == 0 {
		out.DefaultSampleType = "tokens"
	}
	labels := labelProjects(p.ByProject, p.Sessions)
	locations := map[string]*pprof.Location{}
	var cost runningSum
	for _, item := range p.ByProject {
		sample := &pprof.Sample{Value: []int64{cost.round(float64(item.Cost) * factor), item.Tokens}}
		for _, name := range slices.Backward(stackOf(item, labels)) {
			if locations[name] == nil {
				locations[name] = addLocation(out, name)
			}
			sample.Location = append(sample.Location, locations[name])
		}
		out.Sample = append(out.Sample, sample)
	}
	return out.Write(w)
}

// stackOf returns an item's frames from the project down. pprof adds up the frames that have
// the same name, so a name says its kind, and a path says its project if there are several.
func stackOf(item profile.Item, labels projectLabels) []string {
	project := labels[item.Project]
	stack := []string{"project: " + project, item.Kind.String()}
	prefix := item.Kind.String() + ": "
	suffix := ""
	if item.Kind.IsPerProject() && len(labels) > 1 {
		suffix = " in " + project
	}
	folders, _ := item.SplitPath()
	path := ""
	for _, folder := range folders {
		path += Printable(folder)
		stack = append(stack, "folder: "+path+suffix)
	}
	return append(stack, prefix+itemTitle(item.Kind, item.Name)+suffix)
}

func addLocation(p *pprof.Profile, name string) *pprof.Location {
	id := uint64(len(p.Location) + 1)
	// With no SystemName, pprof does not take the name for a symbol that it should shorten.
	function := &pprof.Function{ID: id, Name: name}
	location := &pprof.Location{ID: id, Mapping: p.Mapping[0], Line: []pprof.Line{{Function: function}}}
	p.Function = append(p.Function, function)
	p.Location = append(p.Location, location)
	return location
}

// projectLabels has a short name for each project: as much of its path's end as tells it from the others.
type projectLabels map[string]string

// labelProjects returns the labels of the projects of some items and sessions.
func labelProjects(items []profile.Item, sessions []profile.Session) projectLabels {
	projects := map[string]bool{}
	for _, item := range items {
		projects[item.Project] = true
	}
	for _, session := range sessions {
		projects[session.Project] = true
	}
	labels := projectLabels{}
	for project, short := range shortPaths(slices.Collect(maps.Keys(projects))) {
		labels[project] = Printable(cmp.Or(short, "(no project)"))
	}
	return labels
}
