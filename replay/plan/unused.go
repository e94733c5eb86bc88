package plan

import (
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/settings"
	"session-replay/sessions"
)

// unit is what one setting takes out of the start-up prompt.
type unit struct {
	kind UnusedKind
	// name is as the client knows it.
	name   string
	things []thing
	// settings is empty if an export has replaced the name.
	settings []sessions.Setting
	// isDenied is set if it goes by a rule that denies tools.
	isDenied bool
	history  History
}

// UnusedKind is what sort of thing the plan turns off.
type UnusedKind string

// The kinds of unused thing.
const (
	UnusedTool   UnusedKind = "tool"
	UnusedSkill  UnusedKind = "skill"
	UnusedPlugin UnusedKind = "plugin"
	UnusedServer UnusedKind = "mcp"
)

// findUnused finds the units that are still on offer, and have gone unused for long enough.
// If there are none for want of history, it notes the longest history that one has.
func (p *planner) findUnused() {
	if len(p.client.Trimming.Switches) == 0 {
		return
	}
	p.seen = p.usageSeen()
	var ripe []unit
	var longest History
	for _, u := range slices.Concat(p.unusedSwitches(), p.unusedSkills(), p.unusedPlugins(), p.unusedServers()) {
		if u.history.isEnough() || p.isOffEverywhere(u) {
			ripe = append(ripe, u)
		} else if u.history.Sessions > longest.Sessions {
			longest = u.history
		}
	}
	p.toTurnOff = p.newTrim(ripe, canGo)
	p.turnedOff = p.newTrim(ripe, isGone)
	p.unused = p.toTurnOff
	if len(p.turnedOff.units) > 0 {
		p.unused = p.newTrim(ripe, canGo, isGone)
		p.settingsDiffer = true
	}
	if !p.hasUnused() && (longest.Sessions > 0 || len(p.seen.openings) == 0) {
		p.unusedSoFar = &longest
	}
}

// isOffEverywhere reports whether some session has carried a unit that the settings now turn off.
// The baseline is then without it, however short its history.
func (p *planner) isOffEverywhere(u unit) bool {
	for _, at := range p.places {
		if slices.ContainsFunc(at.stacks, func(s *settings.Stack) bool { return p.stateOf(u, s) != isGone }) {
			return false
		}
	}
	return slices.ContainsFunc(u.things, func(t thing) bool { return slices.Contains(p.seen.offered(t.kind), t.name) })
}

// unitOf returns the unit of one of the client's switches.
func (p *planner) unitOf(s sessions.Switch) unit {
	u := unit{kind: UnusedTool, name: s.Name, settings: []sessions.Setting{p.client.TurnOff(s)}, isDenied: s.Key == ""}
	add := func(kind thingKind, names []string) {
		for _, name := range names {
			u.things = append(u.things, thing{kind, name})
		}
	}
	add(toolThing, s.Tools)
	add(skillThing, s.Skills)
	add(textThing, s.Texts)
	if s.ListsSkills {
		u.kind = UnusedSkill
		u.things = append(u.things, skillList)
	}
	return u
}

func (p *planner) unusedSwitches() (units []unit) {
	for _, s := range p.client.Trimming.Switches {
		isUsed := p.seen.usedNamed(slices.Concat(s.Tools, s.Skills, s.NeededBy)) ||
			s.StartsSubagents && p.seen.usedAny(subagentThing, "") || s.ListsSkills && p.seen.usedAny(skillThing, "")
		if isUsed {
			continue
		}
		u := p.unitOf(s)
		u.history = p.seen.historyOf(u.things...)
		if s.ListsSkills {
			u.history = p.seen.historyOfNewest(skillThing, u.history)
		}
		if s.StartsSubagents {
			u.history = p.seen.historyOfNewest(subagentThing, u.history)
		}
		units = append(units, u)
	}
	return units
}

// historyOfNewest cuts the history of a list of some kind of thing down to that of its latest entry.
func (u *usageSeen) historyOfNewest(kind thingKind, h History) History {
	for _, name := range u.offered(kind) {
		if own := u.historyOf(thing{kind, name}); own.Sessions > 0 {
			h = History{Sessions: min(h.Sessions, own.Sessions), Days: min(h.Days, own.Days)}
		}
	}
	return h
}

// canBeNamed reports whether a name is as the transcript had it, or a pseudonym of that.
func canBeNamed(name string) bool { return name != categories.UnknownName && !mask.IsMasked(name) }

// namedUnit returns the unit of one thing, whose setting has its name.
func (p *planner) namedUnit(kind UnusedKind, t thing, setting sessions.Setting) unit {
	u := unit{kind: kind, name: t.name, things: []thing{t}, history: p.seen.historyOf(t)}
	if !mask.IsPseudonym("skill", t.name) && !mask.IsPseudonym("server", t.name) {
		u.settings = []sessions.Setting{setting}
	}
	return u
}

func (p *planner) unusedSkills() (units []unit) {
	trimming := &p.client.Trimming
	if trimming.Skills == "" {
		return nil
	}
	for _, name := range p.seen.offered(skillThing) {
		hasSwitch := slices.ContainsFunc(trimming.Switches, func(s sessions.Switch) bool { return slices.Contains(s.Skills, name) })
		if skill := (thing{skillThing, name}); !p.seen.used[skill] && !hasSwitch && canBeNamed(name) {
			units = append(units, p.namedUnit(UnusedSkill, skill, p.client.HideSkill(name)))
		}
	}
	return units
}

// unusedPlugins needs the agent's home, since no transcript has a plugin's id or shows all that it does.
func (p *planner) unusedPlugins() (units []unit) {
	find, offered := p.client.Trimming.PassivePlugins, p.seen.offered(pluginThing)
	if find == nil || p.inForce == nil || len(offered) == 0 {
		return nil
	}
	ids := find(p.inForce.Home)
	servers := p.seen.offered(serverThing)
	for _, name := range offered {
		inServers := "plugin_" + strings.ReplaceAll(name, ".", "_") + "_"
		isUsedServer := func(server string) bool { return strings.HasPrefix(server, inServers) && p.usesServer(server) }
		isUsed := p.seen.usedAny(skillThing, name+":") || p.seen.usedAny(subagentThing, name+":") ||
			p.seen.usedAny(serverThing, inServers) || slices.ContainsFunc(servers, isUsedServer)
		if ids[name] != "" && !isUsed {
			units = append(units, p.namedUnit(UnusedPlugin, thing{pluginThing, name}, p.client.DisablePlugin(ids[name])))
		}
	}
	return units
}

func (p *planner) unusedServers() (units []unit) {
	if p.client.Trimming.Servers == "" {
		return nil
	}
	for _, name := range p.seen.offered(serverThing) {
		setting, isKnown := p.seen.serverSettings[name]
		if p.usesServer(name) || !canBeNamed(name) || !canBeNamed(setting) {
			continue
		}
		// A tool's name has an underscore for any odd character of its server's. Only a server's
		// instructions show what that was, and where it has none, denying its tools takes all.
		isDenied := !isKnown && strings.Contains(name, "_")
		turnOff := p.client.DenyServer(name)
		if isKnown {
			turnOff = p.client.DenyServer(setting)
		} else if isDenied {
			turnOff = p.client.DenyTools(sessions.ServerToolPrefix + name)
		}
		u := p.namedUnit(UnusedServer, thing{serverThing, name}, turnOff)
		u.name = sessions.ServerToolPrefix + name
		u.isDenied = isDenied
		units = append(units, u)
	}
	return units
}

// usesServer also holds if one of the server's prompts was typed as a slash command.
func (p *planner) usesServer(name string) bool {
	trimming := &p.client.Trimming
	return p.seen.used[thing{serverThing, name}] || p.seen.usedAny(skillThing, sessions.ServerToolPrefix+name+"__") ||
		slices.Contains(trimming.OwnServers, name) || p.seen.usedNamed(trimming.UsesAnyServer)
}
