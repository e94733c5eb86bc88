package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// thing is something that a start-up prompt can offer.
type thing struct {
	kind thingKind
	name string
}

type thingKind uint8

const (
	toolThing thingKind = iota + 1
	skillThing
	pluginThing
	serverThing
	// textThing is a text of the client's own, or the list of skills.
	textThing
	// subagentThing is a type of subagent.
	subagentThing
)

var skillList = thing{textThing, categories.SkillList}

// thingOf returns what an item of a prompt or of a call stands for, or the zero value.
func thingOf(item record.Item) thing {
	switch item.Kind {
	case categories.SchemaItem, categories.ToolItem:
		if server, isServer := strings.CutPrefix(item.Name, categories.ServerPrefix); isServer {
			return thing{serverThing, server}
		}
		return thing{toolThing, item.Name}
	case categories.MCPItem:
		server, _, _ := strings.Cut(item.Name, "/")
		return thing{serverThing, server}
	case categories.SkillItem:
		if item.Name == categories.SkillList {
			return skillList
		}
		return thing{skillThing, item.Name}
	case categories.SystemItem, categories.UserItem:
		return thing{textThing, item.Name}
	}
	return thing{}
}

// piece is a thing's part of one start-up prompt, in bytes. Withheld is as in sessions.Feature.
type piece struct {
	thing
	bytes, withheld float64
	// isShared is set if it is among the tools or in the system prompt. Those come first, and
	// sessions read them from each other's cache.
	isShared bool
}

// piecesOf returns those of a context's first prompt. The entries of a list, and the passages
// of a text, are there beside the whole.
func piecesOf(first *ledger.Request, names *record.Names) (pieces []piece) {
	if first.Parts == nil {
		return nil
	}
	named := func(subject record.SubjectID) thing { return thingOf(names.Subject(subject).Items[0]) }
	for _, part := range first.Parts.Schemas {
		pieces = append(pieces, piece{thing: named(part.Subject), bytes: float64(part.Bytes), isShared: true})
	}
	for _, part := range first.Parts.Added {
		if part.Subject == 0 || part.Source != summary.StartupPrompt && part.Source != summary.UserText {
			continue
		}
		if t := named(part.Subject); t.kind != skillThing { // That would be a skill's own text.
			pieces = append(pieces, piece{thing: t, bytes: float64(part.Bytes)})
		}
	}
	for _, f := range first.Parts.Features {
		p := piece{thing: named(f.Subject), bytes: float64(f.Bytes), withheld: float64(f.Withheld), isShared: f.Kind == sessions.Passage}
		switch f.Kind {
		case sessions.UsedSkill:
			continue
		case sessions.ListedPlugin:
			p.kind = pluginThing
		case sessions.ListedSubagent:
			p.kind = subagentThing
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// opening is how one session started.
type opening struct {
	at            record.Instant
	project       string
	isInteractive bool
	offers        map[thing]bool
}

// usageSeen is what all of an agent's sessions were offered, and what they used. That includes
// the sessions which a filter leaves out, since a setting would reach those too.
type usageSeen struct {
	// openings has those that record any offer, the newest first. Those that a program started
	// come last, since they mostly have settings of their own.
	openings []opening
	// offerSets has each set of offers once, since most sessions start alike.
	offerSets map[string]map[thing]bool
	used      map[thing]bool
	// serverSettings has the name in the settings of each server that has shown it.
	serverSettings map[string]string
}

func (p *planner) usageSeen() usageSeen {
	names := p.ledger.Names
	u := usageSeen{offerSets: map[string]map[thing]bool{}, used: map[thing]bool{}, serverSettings: map[string]string{}}
	uses := uses{called: map[record.SubjectID]bool{}, added: map[record.SubjectID]bool{}, skills: map[record.NameID]bool{}}
	isOpened := map[record.SessionID]bool{}
	for _, t := range p.everyThread {
		if t.Agent != p.agent || len(t.Requests) == 0 {
			continue
		}
		for i := range t.Requests {
			uses.add(&t.Requests[i])
			u.addFeatures(&t.Requests[i], names)
		}
		first := &t.Requests[0]
		if t.Kind == summary.Subagent {
			u.used[thing{subagentThing, names.Name(t.Type)}] = true
			continue
		}
		if offers := u.offersOf(first, names); len(offers) > 0 && first.Scope.Owned() && first.At != 0 && !isOpened[first.Session] {
			isOpened[first.Session] = true
			u.openings = append(u.openings, opening{first.At, p.ledger.Projects[first.Session], !t.IsScripted, offers})
		}
	}
	uses.addTo(u.used, names)
	slices.SortStableFunc(u.openings, func(a, b opening) int { return cmp.Compare(b.at, a.at) })
	scripted := slices.DeleteFunc(slices.Clone(u.openings), func(o opening) bool { return o.isInteractive })
	u.openings = append(slices.DeleteFunc(u.openings, func(o opening) bool { return !o.isInteractive }), scripted...)
	return u
}

// offersOf returns what a thread started with, or nothing if it records neither tools nor skills.
func (u *usageSeen) offersOf(first *ledger.Request, names *record.Names) map[thing]bool {
	isListed := func(f record.Feature) bool { return f.Kind != sessions.UsedSkill }
	if first.Parts == nil || len(first.Parts.Schemas) == 0 && !slices.ContainsFunc(first.Parts.Features, isListed) {
		return nil
	}
	pieces := piecesOf(first, names)
	var key []byte
	for _, piece := range pieces {
		key = append(append(key, piece.name...), byte(piece.kind))
	}
	offers := u.offerSets[string(key)]
	if offers == nil {
		offers = map[thing]bool{}
		for _, piece := range pieces {
			offers[piece.thing] = true
		}
		u.offerSets[string(key)] = offers
	}
	return offers
}

func (u *usageSeen) addFeatures(r *ledger.Request, names *record.Names) {
	if r.Parts == nil {
		return
	}
	for _, f := range r.Parts.Features {
		switch items := names.Subject(f.Subject).Items; f.Kind {
		case sessions.UsedSkill:
			u.used[thingOf(items[0])] = true
		case sessions.ConnectedServer:
			u.serverSettings[thingOf(items[0]).name] = thingOf(items[len(items)-1]).name
		}
	}
}

// uses collects numbers, so that each name is looked at once.
type uses struct {
	called, added map[record.SubjectID]bool
	skills        map[record.NameID]bool
}

func (u uses) add(r *ledger.Request) {
	if r.Skill != 0 {
		u.skills[r.Skill] = true
	}
	if r.Parts == nil {
		return
	}
	for _, call := range r.Parts.Calls {
		u.called[call.Subject] = true
	}
	for _, part := range r.Parts.Added {
		if part.Source == summary.ToolArguments {
			u.called[part.Subject] = true
		} else {
			u.added[part.Subject] = true
		}
	}
}

func (u uses) addTo(used map[thing]bool, names *record.Names) {
	for id := range u.skills {
		used[thing{skillThing, names.Name(id)}] = true
	}
	for id := range u.called {
		subject := names.Subject(id)
		used[thing{toolThing, subject.Tool}] = true
		for _, item := range subject.Items {
			used[thingOf(item)] = true
		}
	}
	for id := range u.added {
		for _, item := range names.Subject(id).Items {
			if t := thingOf(item); t.kind == skillThing || t.kind == textThing {
				used[t] = true
			}
		}
	}
}

// usedAny reports whether something of some kind was used whose name starts with a prefix.
func (u *usageSeen) usedAny(kind thingKind, prefix string) bool {
	for t := range u.used {
		if t.kind == kind && strings.HasPrefix(t.name, prefix) {
			return true
		}
	}
	return false
}

// usedNamed reports whether a tool, a skill or a text with one of some names was used.
func (u *usageSeen) usedNamed(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return u.used[thing{toolThing, name}] || u.used[thing{skillThing, name}] || u.used[thing{textThing, name}]
	})
}

// History is for how long something has been on offer.
type History struct {
	Sessions int64 `json:"sessions" figure:"count"`
	Days     int64 `json:"days" figure:"count"`
}

// EnoughHistory is for how long a thing has to go unused before the plan turns it off.
var EnoughHistory = History{Sessions: 20, Days: 14}

func (h History) isEnough() bool {
	return h.Sessions >= EnoughHistory.Sessions && h.Days >= EnoughHistory.Days
}

// historyOf returns for how long any of some things has been on offer. That is zero if they no
// longer are, going by the newest session of the projects that have had them.
func (u *usageSeen) historyOf(things ...thing) (h History) {
	offers := func(o opening) bool { return slices.ContainsFunc(things, func(t thing) bool { return o.offers[t] }) }
	projects := map[string]bool{}
	var first, last record.Instant
	for _, o := range u.openings {
		if offers(o) {
			h.Sessions++
			projects[o.project] = true
			first = min(cmp.Or(first, o.at), o.at)
			last = max(last, o.at)
		}
	}
	// The client's own tools are the same in every project.
	isOwn := things[0].kind == toolThing
	newest := slices.IndexFunc(u.openings, func(o opening) bool { return isOwn || projects[o.project] })
	if newest < 0 || !offers(u.openings[newest]) {
		return History{}
	}
	const day = 24 * time.Hour
	h.Days = max(1, int64(math.Ceil(float64(last-first)/float64(day.Microseconds()))))
	return h
}

// offered returns the names of all the things of some kind that any session was offered, sorted.
func (u *usageSeen) offered(kind thingKind) []string {
	var names []string
	for _, offers := range u.offerSets {
		for t := range offers {
			if t.kind == kind {
				names = append(names, t.name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
