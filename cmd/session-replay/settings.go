package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/settings"
	"session-replay/sessions/agents"
)

// rootVariable names a folder that stands for the machine's root where managed settings and
// the temporary folders are looked for.
const rootVariable = "SESSION_REPLAY_ROOT"

// settingsHomes returns the folders in which an agent's client looks for the user's settings.
// The client itself knows one, but our variable may list several.
func settingsHomes(env environment, agent agents.ID) []string {
	homes := namedSettingsHomes(env, agent)
	if user, err := env.homeDir(); len(homes) == 0 && err == nil {
		homes = within(user, agent.Info().DefaultHomes)
		if client := agent.Settings(); client.ParentVariable != "" {
			homes = []string{filepath.Join(user, strings.TrimPrefix(client.Folder, "~/"))}
		}
		homes = append(existing(homes), homes...)[:1]
	}
	for i, home := range homes {
		homes[i] = agents.Absolute(home)
	}
	return homes
}

// namedSettingsHomes returns those that a variable names in place of the usual one.
func namedSettingsHomes(env environment, agent agents.ID) []string {
	client := agent.Settings()
	if client.ParentVariable == "" {
		return foldersIn(env, agent.Info().HomeVariable)
	}
	if parent := env.getenv(client.ParentVariable); parent != "" {
		return []string{filepath.Join(parent, filepath.Base(client.Folder))}
	}
	return nil
}

// isOnOwnFolders reports whether every transcript of the run is in the agents' own folders.
func (c *replayCall) isOnOwnFolders() bool {
	if c.demo || !c.in.explicit() {
		return !c.demo
	}
	var own []string
	for _, folder := range defaultFolders(c.env, agents.All()) {
		own = append(own, agents.Resolved(folder))
	}
	return !slices.ContainsFunc(c.in.givenPaths(), func(path string) bool {
		path = agents.Resolved(agents.FixedStart(path))
		return !slices.ContainsFunc(own, func(folder string) bool {
			_, isInside := agents.Below(folder, path)
			return isInside || path == filepath.Dir(folder)
		})
	})
}

// useSettings lets the plan see the settings in force, in a run on the own folders. No file is
// read until a plan is made.
func (c *replayCall) useSettings() {
	c.levers.Program = filepath.ToSlash(c.env.program) // Enough to know our own settings by. To write one, see checkProgram.
	if !c.isOnOwnFolders() {
		return
	}
	c.levers.InForce = map[agents.ID]*settings.InForce{}
	userHome, _ := c.env.homeDir() // Without one, no file is looked for there.
	for _, agent := range agents.All() {
		if agent.Info().Settings == nil {
			continue
		}
		if homes := settingsHomes(c.env, agent); len(homes) == 1 {
			machine := settings.Machine{Home: homes[0], UserHome: userHome, Root: c.env.getenv(rootVariable), Getenv: c.env.getenv}
			c.levers.InForce[agent] = settings.Open(agent.Settings(), machine)
		}
	}
}

// checkProgram gives the plan this program's lasting path. If there is none it keeps the hook
// out of the plan, and the error says what to do.
func (c *replayCall) checkProgram() error {
	program, err := lastingProgram(c.env)
	c.levers.Program, c.levers.NoHook = cmp.Or(program, c.levers.Program), err != nil
	return err
}

// warnOfNoHook passes on what checkProgram has found, if one of the agents could take the hook.
func (c *replayCall) warnOfNoHook(noProgram error, bases []plan.Basis) {
	if noProgram != nil && slices.ContainsFunc(bases, func(basis plan.Basis) bool { return basis.TakesHook }) {
		c.out.warn(c.env, "the hook is left out, because "+noProgram.Error())
	}
}

// notesOf returns where apply keeps its notes. That is apart from the store, and the same
// wherever the store is.
func notesOf(env environment) (settings.Notes, error) {
	state, err := stateFolder(env)
	if err != nil {
		return "", errors.New("there is no home folder for the note that --undo needs")
	}
	return settings.Notes(filepath.Join(state, "session-replay-apply")), nil
}

// account is what a note says of its apply.
type account struct {
	plan.Applied
	// Homes are those of the agents that it changed.
	Homes map[agents.ID]string `json:"homes"`
}

// lastApplied returns what the last apply changed in the homes that this run reads, or nil.
func (c *replayCall) lastApplied() *plan.Applied {
	notes, err := notesOf(c.env)
	if err != nil || c.levers.InForce == nil {
		return nil
	}
	var last account
	note, err := notes.Last()
	if note != nil && json.Unmarshal(note.Applied, &last) != nil {
		err = errors.New("the note of the last apply has promises that this release does not know")
	}
	if err != nil {
		c.env.warn(err.Error())
		return nil
	}
	last.Promises = slices.DeleteFunc(last.Promises, func(p plan.Promise) bool {
		inForce := c.levers.InForce[p.Agent]
		return inForce == nil || inForce.Home != last.Homes[p.Agent]
	})
	if len(last.Promises) == 0 {
		return nil
	}
	return &last.Applied
}
