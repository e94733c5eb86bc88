package replay

import (
	"cmp"
	"context"
	"slices"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/internal/store"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// OpenStore returns the store in a folder, for Options. It writes nothing. Release names the
// program's build, home is the user's folder, and own lists those of the agents. Call it before
// the sources are found.
func OpenStore(folder, release, home string, own []string) *store.Store {
	return store.Open(folder, release, home, own)
}

// Fill adds to the store of some options what is new in the sources, and makes no ledger.
func Fill(ctx context.Context, files []sessions.Source, opts Options) error {
	opts.BillOnly = true // The details then need not stay in memory.
	opts.StoreScope.Fills = true
	_, err := read(ctx, files, opts.withDefaults())
	return cmp.Or(err, opts.Store.Unusable(), opts.Store.WriteErr())
}

// leaveOutGone takes out the records of gone transcripts if the run has to measure the text of
// their results. It returns what the bill then lacks.
func leaveOutGone(records *record.Output, opts Options) summary.StoreOnly {
	if store.CanServe(opts.reading()) || !slices.ContainsFunc(records.Files, isGone) {
		return summary.StoreOnly{}
	}
	all := history.Settle(history.Input{Files: records.Files, Agent: opts.Agent, Filter: opts.filter()})
	records.Files = slices.DeleteFunc(records.Files, isGone)
	return profile.StoreOnly(ledger.Price(ledger.Input{History: all, Prices: opts.Prices, BillOnly: true}), nil)
}

func isGone(r record.Encoded) bool { return r.IsGone }

// Survey describes a store, and some or all of the sessions in it.
type Survey struct {
	Folder string
	// Bytes is the size of all its files, and Faults lists those that cannot be read.
	Bytes  int64
	Faults []agents.Fault

	// Sessions counts those that were chosen. As in a report, one with no request or result of its
	// own does not count, unless all are such. First and Last are their times, or zero.
	Sessions    int
	First, Last time.Time
	// StoreOnly is what no transcript has of them. WithTranscript counts those that a report
	// on the transcripts alone has.
	StoreOnly      summary.StoreOnly
	WithTranscript int
	// GoingOn counts the sessions that were not chosen only because they go on past Until.
	GoingOn int
	// Ambiguous is one of the options' Sessions that starts the ids of several, or is empty.
	Ambiguous string
	// Readings counts those that the status line has kept in the chosen sessions.
	Readings int

	store    *store.Store
	readings []store.SessionReadings
	// ids has every id under which the records know the chosen sessions.
	ids map[record.SessionID]bool
}

// SurveyStore describes the store of some options, and changes nothing. It chooses whole
// sessions, by Projects and Sessions, and by whether they had ended before Until.
func SurveyStore(ctx context.Context, opts Options) (*Survey, error) {
	kept := opts.Store
	contents := kept.Contents()
	if err := kept.Unusable(); err != nil {
		return nil, err
	}
	// Only the transcripts can show which requests they still have.
	whole := Options{BillOnly: true, Store: kept, StoreScope: contents.Scope, Jobs: opts.Jobs}.withDefaults()
	records, err := read(ctx, kept.Sources(), whole)
	if err != nil {
		return nil, err
	}
	all := history.Settle(history.Input{Files: records.Files})
	transcripts := history.Settle(history.Input{Files: slices.DeleteFunc(slices.Clone(records.Files), isGone)})

	s := &Survey{Folder: kept.Folder, Bytes: contents.Bytes, store: kept, ids: map[record.SessionID]bool{}}
	listed := history.List(contents.Records, history.Filter{Projects: opts.Projects, Sessions: opts.Sessions})
	for _, id := range opts.Sessions {
		if len(listed) > 1 && len(history.List(contents.Records, history.Filter{Projects: opts.Projects, Sessions: []string{id}})) > 1 {
			s.Ambiguous = id
		}
	}
	chosen := s.choose(listed, opts.Until)
	s.chooseReadings(records.Files, opts)
	s.Sessions = cmp.Or(s.countChosen(all), chosen)
	s.WithTranscript = s.countChosen(transcripts)
	s.Faults = slices.DeleteFunc(all.Files.Faults, func(f agents.Fault) bool { return !kept.Holds(f.Path) })
	s.StoreOnly = profile.StoreOnly(ledger.Price(ledger.Input{History: all, Prices: whole.Prices, BillOnly: true}), s.ids)
	return s, nil
}

// choose takes the sessions that had ended before a time, and returns how many those are.
func (s *Survey) choose(listed map[record.SessionID]*history.Listed, until time.Time) (count int) {
	end := record.InstantOf(until)
	var first, last record.Instant
	for _, session := range listed {
		if end != 0 && (session.Last == 0 || session.Last >= end) {
			if session.First != 0 && session.First < end {
				s.GoingOn++
			}
			continue
		}
		count++
		for _, id := range session.Aliases {
			s.ids[id] = true
		}
		if session.First != 0 {
			first = min(cmp.Or(first, session.First), session.First)
			last = max(last, session.Last)
		}
	}
	s.First = first.Time()
	s.Last = last.Time()
	return count
}

// countChosen counts the chosen sessions that a report on a history would count.
func (s *Survey) countChosen(h history.History) (count int) {
	for id := range h.Projects {
		if s.ids[id] {
			count++
		}
	}
	return count
}

// Forget deletes the chosen sessions from the store.
func (s *Survey) Forget() error {
	// The readings go first, since only the records know their projects.
	if err := s.store.Readings().Forget(s.readings); err != nil {
		return err
	}
	return s.store.Forget(s.ids)
}

// IsEmpty reports whether nothing was chosen.
func (s *Survey) IsEmpty() bool { return s.Sessions == 0 && len(s.readings) == 0 }
