package replay

import (
	"cmp"
	"errors"
	"runtime"
	"time"

	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/needed"
	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Options adjust a replay. The zero value replays everything at built-in prices.
type Options struct {
	// Prices is the built-in table if nil.
	Prices *cost.Table
	// WhatIf lists the models to price the same requests at.
	WhatIf []*cost.Model

	// Since and Until keep what happened at or after the one and before the
	// other. A zero time is no limit. Files that cannot matter to those dates are not
	// parsed, so their skipped lines are not counted.
	Since, Until time.Time
	// Agent, if set, leaves out the other agents' transcripts, as if they were not there.
	Agent agents.ID
	// Projects keeps the sessions whose folder holds one of these, in any case.
	Projects []string
	// Sessions keeps those with one of these ids, or else with an id that starts so.
	Sessions []string
	// Limit, if above zero, keeps that many sessions: the last to be active.
	Limit int

	Tokenizer summary.Tokenizer
	// Unscaled takes a counted token for a billed one.
	Unscaled bool
	// BillOnly leaves tool results untouched.
	BillOnly bool
	// Lossless keeps the router to rewrites that drop no information.
	Lossless bool
	// Names measures how many of the names that the agent went on to use survive
	// compression. Compressors implies it.
	Names bool
	// Compressors are replayed beside the router. They receive transcript text.
	Compressors []compressor.Compressor
	// Levers and Windows, the prompt sizes at which compacting is tried, default
	// to those of plan.Defaults.
	Levers  summary.LeverSettings
	Windows []int

	// By is what Notes.View is grouped by, with days in Zone, or in UTC if that is nil.
	By   profile.Key
	Zone *time.Location
	// Now tells which block is active. If it is zero, none is. Its zone is the machine's,
	// in which a reset is read whose words name none.
	Now time.Time
	// ThenBy, if set, divides each group by a second key.
	ThenBy *profile.Key
	// Profile asks for Notes.Profile, the bill as named items.
	Profile bool
	// Plan asks for Notes.Plan: the steps of the summary's plan, with options and habits.
	Plan bool
	// NoHook keeps the hook out of the plan, for a program that has no lasting path to paste.
	NoHook bool
	// Changed, if set, asks for Notes.Verification: what changed at that time, and what it has
	// saved since. The summary then has no levers.
	Changed time.Time
	// OnlySteps is for a caller that shows no lever on its own. The summary has its plan,
	// and neither levers nor a backtest.
	OnlySteps bool
	// NoSavings is for a caller that shows only costs. Nothing is compressed or searched for
	// overlap, so the summary's figures for those are not measured, and it has no levers.
	NoSavings bool
	// Subscription asks for Notes.Limits. OpenFrom and OpenUntil, if set, keep the windows
	// that were open at some time from the one and before the other.
	Subscription        bool
	OpenFrom, OpenUntil time.Time
	// Progress, if set, is told of stored bytes as they are read, from several goroutines.
	Progress func(bytes int)
	// Jobs is how many workers read files and measure results; zero means one per
	// processor, up to 16.
	Jobs int

	// readsAll is for tests. It has every file read in full, whatever the dates.
	readsAll bool
}

// The limits on workers, by default and on request, bound the open files and the buffers.
const defaultMaxJobs, maxJobs = 16, 64

// Check returns an error if the options do not go together. Run checks them too.
func (o *Options) Check() error {
	if o.Profile && (o.BillOnly || o.Unscaled) {
		return errors.New("a profile has to add up to the bill, and cannot without tool results or without the token scale")
	}
	if o.Plan && (o.BillOnly || o.NoSavings) {
		return errors.New("a plan needs the tool results, and the savings on them")
	}
	if !o.Changed.IsZero() && (o.BillOnly || o.NoSavings || o.Plan) {
		return errors.New("a change is verified in a run of its own, which needs the tool results and the savings on them")
	}
	if o.NoSavings && (o.Names || len(o.Compressors) > 0) {
		return errors.New("compressors cannot be compared in a run without savings")
	}
	if o.ThenBy != nil {
		return profile.CheckPair(o.By, *o.ThenBy)
	}
	return nil
}

// nameTable returns the two sides of a table of names, or nil if the run shows no names.
func (o *Options) nameTable() (*record.NameWriter, *record.NameReader) {
	showsItems := o.Profile || o.Plan || !o.Changed.IsZero() || o.Subscription && !o.BillOnly
	if showsItems || profile.NeedsNames(o.By) || o.ThenBy != nil && profile.NeedsNames(*o.ThenBy) {
		return record.NewNameTable()
	}
	return nil, nil
}

func (o Options) withDefaults() Options {
	if o.Jobs <= 0 {
		o.Jobs = min(runtime.GOMAXPROCS(0), defaultMaxJobs)
	}
	o.Jobs = min(o.Jobs, maxJobs)
	o.Names = o.Names || len(o.Compressors) > 0
	o.Prices = cmp.Or(o.Prices, cost.Builtin())
	return o
}

// The methods below give each stage its input: the last stage's output, and its own options.

func (o *Options) forNeeded(files []sessions.Source, names *record.NameWriter) needed.Input {
	in := needed.Input{Ingest: o.forIngest(files, names)}
	if o.readsAll {
		return in
	}
	in.Since = o.Since
	in.Until = o.Until
	in.Agent = o.Agent
	in.Blocks = o.groupsBy(profile.ByBlock)
	in.Windows = o.Subscription
	in.Projects = names != nil || o.groupsBy(profile.ByProject) || o.groupsBy(profile.BySession)
	// Sessions are chosen among all, a tool is unused only if no session has called it, and
	// a plan must not change the line of models that the sessions of other dates start on.
	in.AllAsBackground = len(o.Projects)+len(o.Sessions) > 0 || o.Limit > 0 || o.Profile || !o.BillOnly && !o.NoSavings
	return in
}

func (o *Options) groupsBy(key profile.Key) bool {
	return o.By == key || o.ThenBy != nil && *o.ThenBy == key
}

func (o *Options) forIngest(files []sessions.Source, names *record.NameWriter) record.Input {
	return record.Input{
		Files:            files,
		Tokenizer:        o.Tokenizer,
		BillOnly:         o.BillOnly,
		CountOnly:        o.NoSavings,
		OnlySteps:        o.OnlySteps,
		Lossless:         o.Lossless,
		TrackIdentifiers: o.Names,
		Compressors:      o.Compressors,
		Names:            names,
		Limits:           o.Subscription || o.groupsBy(profile.ByBlock),
		Progress:         o.Progress,
		Workers:          o.Jobs,
	}
}

func (o *Options) forHistory(logs record.Output) history.Input {
	filter := history.Filter{Since: o.Since, Until: o.Until, Projects: o.Projects, Sessions: o.Sessions, Limit: o.Limit}
	return history.Input{Files: logs.Files, Agent: o.Agent, Filter: filter}
}

func (o *Options) forLedger(h history.History) ledger.Input {
	return ledger.Input{
		History:     h,
		Prices:      o.Prices,
		WhatIf:      o.WhatIf,
		Unscaled:    o.Unscaled,
		KeepHistory: o.Subscription,
		BillOnly:    o.BillOnly,
	}
}

func (o *Options) forPlan(l *ledger.Ledger) plan.Input {
	in := levers.Input{
		Ledger:      l,
		Prices:      o.Prices,
		Lossless:    o.Lossless,
		Settings:    o.Levers,
		Windows:     o.Windows,
		Compressors: len(o.Compressors),
		Workers:     o.Jobs,
	}
	return plan.Input{Input: in, ByProject: len(o.Projects) > 0, NoHook: o.NoHook}
}

func (o *Options) forSums(l *ledger.Ledger, savings profile.Savings) profile.SumsInput {
	return profile.SumsInput{
		Ledger:      l,
		Savings:     savings,
		Tokenizer:   o.Tokenizer,
		Lossless:    o.Lossless,
		Identifiers: o.Names,
		Compressors: len(o.Compressors),
		Zone:        o.Zone,
		Filters: summary.Filters{
			Date:    !o.Since.IsZero() || !o.Until.IsZero(),
			Agent:   o.Agent != 0,
			Project: len(o.Projects) > 0,
			Session: len(o.Sessions) > 0,
			Limit:   o.Limit > 0,
		},
	}
}

func (o *Options) forLimits(l *ledger.Ledger, names *record.NameReader) profile.LimitsInput {
	return profile.LimitsInput{Ledger: l, Names: names, Zone: o.Zone, Now: o.Now, OpenFrom: o.OpenFrom, OpenUntil: o.OpenUntil}
}

func (o *Options) forViews(l *ledger.Ledger, s summary.Summary, names *record.NameReader) profile.ViewInput {
	return profile.ViewInput{Ledger: l, Summary: s, Names: names, By: o.By, ThenBy: o.ThenBy, Zone: o.Zone, Now: o.Now}
}
