package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay"
	"session-replay/replay/report"
	"session-replay/sessions/agents"
)

// storeVariable names another folder for the store, or is "off".
const storeVariable = "SESSION_REPLAY_STORE"

var (
	errStoreOff = errors.New("the store is off, because " + storeVariable + " says so")
	// A relative path would put a store wherever the command is run, also for a "0" or a "false".
	errStoreRelative = errors.New("the store is not used, because " + storeVariable + " is neither off nor a folder's full path")
)

// storeFolder returns where the store lies. The error says why there is none.
func storeFolder(env environment) (string, error) {
	switch chosen := env.getenv(storeVariable); {
	case strings.EqualFold(chosen, "off"):
		return "", errStoreOff
	case filepath.IsAbs(chosen):
		return agents.Absolute(chosen), nil
	case chosen != "":
		return "", errStoreRelative
	}
	state, err := stateFolder(env)
	if err != nil {
		return "", errors.New("there is no home folder for the store; " + storeVariable + " can name a folder")
	}
	return filepath.Join(state, "session-replay"), nil
}

// stateFolder returns the system's folder for what a user's programs keep.
func stateFolder(env environment) (string, error) {
	return systemFolder(env, "XDG_STATE_HOME", ".local/state", "Library/Application Support")
}

// systemFolder returns the folder that a variable names, or else the one within the user's home.
// Windows has one folder for all that stays on the machine.
func systemFolder(env environment, variable, inHome, inHomeOnMac string) (string, error) {
	switch runtime.GOOS {
	case "darwin":
		inHome = inHomeOnMac
	case "windows":
		variable, inHome = "LOCALAPPDATA", "AppData/Local"
	}
	if folder := env.getenv(variable); filepath.IsAbs(folder) {
		return folder, nil
	}
	home, err := env.homeDir()
	return agents.Absolute(filepath.Join(home, inHome)), err
}

// openStore sets the store in some options, or says why there is none.
func openStore(env environment, options *replay.Options) error {
	folder, err := storeFolder(env)
	if err != nil {
		return err
	}
	home, err := env.homeDir()
	if err == nil {
		home = agents.Absolute(home)
	}
	own := slices.Concat(defaultFolders(env, agents.All()), appFolders(env, agents.All()))
	options.Store = replay.OpenStore(folder, buildName(env.program), home, own)
	return nil
}

// useStore gives the call the store, unless that is off or has nothing to do with the paths.
func (c *replayCall) useStore(paths []string) {
	search, err := agents.NewSearch(paths, c.in.exclude)
	if err != nil || c.noStore || openStore(c.env, &c.options) != nil {
		return // Finding the sources reports a bad glob.
	}
	if c.usesReadings() {
		_ = openReadings(c.env, &c.options) // The store has a folder. A second login's readings count too.
	}
	scope := &c.options.StoreScope
	scope.Search = search
	scope.IsDefault = !c.in.explicit()
	scope.Fills = !c.flags.Changed("bill-only")
	if !scope.IsDefault && !c.options.Store.Concerns(search) {
		c.options.Store = nil
	}
}

// storeNotes says once that there is a store, and each time that it could not be written.
func (c *replayCall) storeNotes() (notes []string) {
	kept := c.options.Store
	if _, err := storeFolder(c.env); errors.Is(err, errStoreRelative) && !c.noStore && !c.demo {
		return []string{err.Error()}
	}
	if kept == nil {
		return nil
	}
	if err := kept.WriteErr(); err != nil {
		return []string{fmt.Sprintf("cannot write the store in %s: %v. This report is complete,\n"+
			"but what is new in it is not kept", oneLine(kept.Folder), err)}
	}
	if !c.out.quiet && kept.Announce() {
		notes = append(notes, "your history now outlasts its transcripts. It is kept in\n"+
			"  "+oneLine(kept.Folder)+"\n"+
			"That store has counts, times and names such as paths and programs. It has no\n"+
			"prompt, answer or tool result, and only you can read it. To turn it off, set\n"+
			storeVariable+"=off or give --no-store. To empty it: store forget --all")
	}
	return notes
}

const storeHelp = `Usage: session-replay store [update | forget] [flags]

The store keeps counts, times and names from the agents' own folders, and no
text. It makes reports fast, and keeps history when transcripts are deleted.

  store          where it is, and what it holds
  store update   add what is new, and print nothing; for a hook or a schedule
  store forget   delete sessions from it

Set SESSION_REPLAY_STORE to the full path of another folder for it, or to off.
`

func storeCommand(ctx context.Context, args []string, env environment) error {
	switch {
	case len(args) > 0 && args[0] == "update":
		return updateStoreCommand(ctx, args[1:], env)
	case len(args) > 0 && args[0] == "forget":
		return forgetCommand(ctx, args[1:], env)
	}
	flags := newFlags(env, storeHelp)
	var out output
	flags.BoolVar(&out.json, "json", false, "print it as JSON")
	flags.BoolVar(&out.noColour, "no-color", false, noColourUsage)
	if err := parse(flags, args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return wrongCall("store takes update or forget, not %q", flags.Arg(0))
	}
	var options replay.Options
	if err := openStore(env, &options); err != nil {
		return err
	}
	survey, err := replay.SurveyStore(ctx, options)
	if err != nil {
		return inStore(options, err)
	}
	return out.print(env, report.Store(survey, env.now.Location()))
}

// inStore puts the store's folder before an error, if there is one.
func inStore(options replay.Options, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", oneLine(options.Store.Folder), err)
}

const updateStoreHelp = `Usage: session-replay store update

Adds what is new in the agents' own folders to the store. It prints nothing
unless the store cannot be written, and does nothing if the store is off.

session-replay apply --with history has Claude Code and Codex run it for you.
`

func updateStoreCommand(ctx context.Context, args []string, env environment) error {
	c := &replayCall{env: env, flags: newFlags(env, updateStoreHelp)}
	c.flags.IntVar(&c.options.Jobs, "jobs", 0, jobsUsage)
	background := c.flags.Bool("background", false, "return at once, and go on alone with one worker; for a hook")
	c.flags.BoolP("quiet", "q", false, "changes nothing, since it is quiet anyway")
	if err := parse(c.flags, args); err != nil {
		return err
	}
	if c.flags.NArg() > 0 {
		return wrongCall("store update takes no path: the store only keeps the agents' own folders")
	}
	switch _, err := storeFolder(env); {
	case errors.Is(err, errStoreOff):
		return nil // A hook has to stay quiet for a user who has turned the store off.
	case err != nil:
		return err
	case *background:
		return startAlone(env.program, "store", "update", "--jobs", strconv.Itoa(max(1, c.options.Jobs)))
	}
	sources, err := c.findSources()
	if err != nil {
		return err
	}
	c.options.Describe = nil // Nothing is reported.
	return inStore(c.options, replay.Fill(ctx, sources, c.options))
}

const forgetHelp = `Usage: session-replay store forget [flags]

Deletes whole sessions from the store, and never a transcript. It first says
what cannot be rebuilt and what will come back, and then asks. The page that
explore has left in the cache folder is deleted too.

Examples:
  session-replay store forget --project secret-client
  session-replay store forget --until 2025-12
  session-replay store forget --all --yes
`

func forgetCommand(ctx context.Context, args []string, env environment) error {
	var options replay.Options
	flags := newFlags(env, forgetHelp)
	flags.StringArrayVar(&options.Sessions, "session", nil, "the session whose id starts with `ID`")
	flags.StringArrayVar(&options.Projects, "project", nil, "the sessions started in a folder whose path holds `TEXT`")
	until := flags.String("until", "", "the sessions that had ended by the end of `DAY`")
	timezone := flags.String("timezone", "", "`ZONE` of that day (default: this machine's)")
	all := flags.Bool("all", false, "everything")
	yes := flags.BoolP("yes", "y", false, "do not ask")
	if err := parse(flags, args); err != nil {
		return err
	}
	isChosen := len(options.Sessions)+len(options.Projects) > 0 || *until != ""
	switch {
	case flags.NArg() > 0 || isChosen == *all:
		return wrongCall("say what to forget: --session, --project or --until, or else --all")
	case slices.Contains(options.Sessions, "") || slices.Contains(options.Projects, ""):
		return wrongCall("an empty --session or --project would choose everything; use --all for that")
	}
	zone, err := loadZone(*timezone, env.now)
	if err != nil {
		return err
	}
	if _, options.Until, err = dateRange("", *until, env.now.In(zone)); err != nil {
		return err
	}
	if err := openStore(env, &options); err != nil {
		return err
	}
	survey, err := replay.SurveyStore(ctx, options)
	if err != nil {
		return inStore(options, err)
	}
	switch {
	case survey.Ambiguous != "":
		return wrongCall("the ids of several sessions start with %q: give more of the id, as in --by session --csv", survey.Ambiguous)
	case survey.IsEmpty() && !*all:
		return errors.New("the store has no such session" + goingOnNote(survey))
	}
	if err := new(output).print(env, report.Forgetting(survey, *all, zone)); err != nil {
		return err
	}
	forget := survey.Forget
	if *all {
		forget = options.Store.ForgetAll
	}
	if !*yes {
		if err := env.confirm("Forget them?"); err != nil {
			return fmt.Errorf("nothing was forgotten: %w", err)
		}
	}
	if err := removeCachedPage(env); err != nil {
		return fmt.Errorf("nothing was forgotten, because the page of explore would keep the names: %w", err)
	}
	if err := forget(); err != nil {
		return inStore(options, err)
	}
	_, err = fmt.Fprintln(env.stdout, "Forgotten.")
	return err
}

func goingOnNote(survey *replay.Survey) string {
	if survey.GoingOn == 0 {
		return ""
	}
	return "; only whole ones are forgotten, and those that had begun by then go on past that day"
}

// confirm asks a question, and returns an error unless the answer is yes.
func (env environment) confirm(question string) error {
	if !env.readsTerminal() {
		return errors.New("there is no terminal to ask on, so give --yes")
	}
	_, err := fmt.Fprint(env.stderr, question+" [y/N] ")
	answer, _ := bufio.NewReader(env.stdin).ReadString('\n') // No answer is a no.
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return cmp.Or(err, errors.New("the answer was not yes"))
	}
	return nil
}
