package main

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// inputs is the flags that say where transcripts are.
type inputs struct {
	paths, exclude []string
	homes          []*agentHomes
	agent          agentFlag
}

// agentHomes is the folders that one agent's flag was given.
type agentHomes struct {
	traits  *sessions.Agent
	folders []string
}

// defineHomeFlags defines a flag for each agent that has one, such as --codex-dir.
func (in *inputs) defineHomeFlags(flags *pflag.FlagSet) {
	for _, agent := range agents.All() {
		homes := &agentHomes{traits: agent.Info()}
		usage := "read " + homes.traits.Title + "'s `FOLDER` in place of the defaults"
		if homes.traits.HomeFlag != "" {
			flags.StringArrayVar(&homes.folders, homes.traits.HomeFlag, nil, usage)
		}
		in.homes = append(in.homes, homes)
	}
}

// givenPaths returns the paths on the command line, as arguments or as an agent's home.
func (in *inputs) givenPaths() []string {
	paths := slices.Clone(in.paths)
	for _, homes := range in.homes {
		paths = append(paths, homes.folders...)
	}
	return paths
}

// explicit reports whether the command line says where to look, in place of the default folders.
func (in *inputs) explicit() bool { return len(in.givenPaths()) > 0 }

// roots returns where to look for transcripts, and those of the places to search. A default
// folder that does not exist is no fault.
func (in *inputs) roots(env environment) (looked, searched []string) {
	if in.explicit() {
		looked = slices.Clone(in.paths)
		for _, homes := range in.homes {
			looked = append(looked, agentFolders(homes.folders, homes.traits.Subfolders)...)
		}
		return looked, looked
	}
	looked = slices.Concat(defaultFolders(env, in.agent.chosen()), existing(appFolders(env, in.agent.chosen())))
	return looked, existing(looked)
}

// missingPaths returns the paths on the command line that lead to nothing, ready to be shown.
func (in *inputs) missingPaths(faults []agents.Fault) (missing []string) {
	notFound := map[string]bool{}
	for _, fault := range faults {
		notFound[fault.Path] = errors.Is(fault.Err, fs.ErrNotExist) || errors.Is(fault.Err, syscall.ENOTDIR)
	}
	for _, path := range in.givenPaths() {
		if notFound[path] {
			missing = append(missing, printable(maskedPath(path)))
			delete(notFound, path)
		}
	}
	return missing
}

// agentFolders takes each folder as an agent's home if it has the agent's
// subfolders, and otherwise as a folder of transcripts.
func agentFolders(homes, subfolders []string) (folders []string) {
	for _, home := range homes {
		inside := existing(within(home, subfolders))
		if len(inside) == 0 {
			inside = []string{home}
		}
		folders = append(folders, inside...)
	}
	return folders
}

func (in *inputs) nothingFound(looked []string) error {
	message := "no transcripts found"
	if in.agent != 0 {
		message = "no " + agents.ID(in.agent).Info().Title + " transcripts found"
	}
	if len(in.exclude) > 0 {
		message += " outside --exclude"
	}
	switch {
	case len(looked) == 0:
		message += ": there is no home folder to look in."
	case in.explicit():
		message += ". Looked in:\n  " + strings.Join(firstFew(looked), "\n  ")
	default:
		message += ". Looked in:\n  " + strings.Join(looked, "\n  ")
		if slices.ContainsFunc(in.agent.chosen(), isInApps) {
			message += "\n  and wherever the desktop app, Xcode and JetBrains IDEs keep theirs"
		}
	}
	if len(looked) > 0 && (strings.HasSuffix(looked[0], ".json") || slices.ContainsFunc(in.paths, isFolderOfSummaries)) {
		return errors.New(message + "\nTo report on summaries, use: session-replay merge FILE...")
	}
	if slices.ContainsFunc(in.paths, isFolder) {
		message += "\nA folder is searched for *.jsonl, *.export and the names that agents give their sessions.\n" +
			"For the saved output of claude -p or opencode export, give a glob such as 'FOLDER/*.json'."
	}
	return errors.New(message + "\nGive a PATH, or try --demo to see a report of generated sessions.")
}

func isInApps(agent agents.ID) bool {
	return len(agent.Info().AppFolders)+len(agent.Info().AppDataFolders) > 0
}

func isFolderOfSummaries(path string) bool { return isFolder(path) && mayHoldSummaries(path) }

// agentFlag is the value of --agent. It is zero until that is given.
type agentFlag agents.ID

func (a *agentFlag) Type() string { return "agent" }

func (a *agentFlag) String() string {
	if *a == 0 {
		return ""
	}
	return agents.ID(*a).String()
}

// Set accepts an agent's name, or the first word of it.
func (a *agentFlag) Set(text string) error {
	for _, agent := range agents.All() {
		firstWord, _, _ := strings.Cut(agent.String(), "-")
		if strings.EqualFold(text, agent.String()) || strings.EqualFold(text, firstWord) {
			*a = agentFlag(agent)
			return nil
		}
	}
	return errors.New("use " + agentNames())
}

// chosen returns the agents whose transcripts are wanted.
func (a *agentFlag) chosen() []agents.ID {
	if *a == 0 {
		return agents.All()
	}
	return []agents.ID{agents.ID(*a)}
}

func agentNames() string {
	var names []string
	for _, agent := range agents.All() {
		names = append(names, agent.String())
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
