package history

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// A run without a terminal closes with totals, which hold requests that this file or others
// may also report one by one. Those requests stay as they are, and what the totals have
// beyond them becomes one summed request for each model.

// run is the owned copy of one closing row.
type run struct {
	*sessions.RunTotals
	entry  *entry
	thread *Thread
	// total is as the row gives it, and sum adds that up.
	total tally
	sum   cost.Usage
	// before is the run before it in its file, if that is of the same session.
	before *run
	// continued is set once a later run of its session is known to go on from it.
	continued bool
	// printed has the requests that were printed before the row.
	printed []*entry
}

// runSession is what all files say of a session, as far as totals need it.
type runSession struct {
	runs []*run
	// recorded adds up its requests. Of those, unprinted has the ones that no run has printed,
	// and unclosed the ones that were printed with no closing row after them.
	recorded, unprinted, unclosed tally
	// isFork is set if a transcript shows that it opens with another session's requests.
	isFork bool
	// latest is the time of its last request.
	latest record.Instant
}

// settleTotals replaces each closing row by what it adds. It needs the owners to be settled.
func settleTotals(threads []*Thread) {
	runs, byName := findRuns(threads)
	if len(runs) == 0 {
		return
	}
	bySession := describeRunSessions(threads, runs, byName)
	ordered := slices.SortedFunc(maps.Keys(bySession), func(a, b record.SessionID) int { return cmp.Compare(a.Value(), b.Value()) })
	bases := findBases(threads, runs, ordered, bySession)
	remainders := map[*record.Entry][]*record.Entry{}
	for _, id := range ordered {
		bySession[id].settle(bases, remainders)
	}
	for _, t := range threads {
		t.replaceTotals(remainders)
	}
}

func (e entry) totals() *sessions.RunTotals {
	if m := e.Marker(); m != nil {
		return m.Totals
	}
	return nil
}

// findRuns returns the owned runs, and the run that each Run of a request stands for.
func findRuns(threads []*Thread) (runs []*run, byName map[sessions.ID]*run) {
	byID := map[sessions.ID]*run{}
	var copies []*entry
	for _, t := range threads {
		var last *run
		for i := range t.entries {
			e := &t.entries[i]
			if e.totals() == nil {
				continue
			}
			copies = append(copies, e)
			if !e.scope.Owned() {
				continue
			}
			r := &run{entry: e, thread: t}
			if last != nil && last.entry.Session == e.Session {
				r.before = last
			}
			last = r
			byID[e.ID] = r
			runs = append(runs, r)
		}
	}
	byName = map[sessions.ID]*run{}
	for _, e := range copies {
		r := byID[e.ID]
		if r == nil || e.origin == sessions.Inherited {
			continue
		}
		r.offer(e.totals())
		if name := e.totals().Run; name != (sessions.ID{}) {
			byName[name] = r
		}
	}
	return runs, byName
}

func tallyOf(totals *sessions.RunTotals) tally {
	total := tally{}
	for _, model := range totals.Models {
		total.add(model)
	}
	return total
}

// offer takes a copy's figures, unless those of another copy are larger.
func (r *run) offer(totals *sessions.RunTotals) {
	total := tallyOf(totals)
	if r.RunTotals == nil || size(total.sum()) > size(r.sum) {
		r.RunTotals = totals
		r.total = total
		r.sum = total.sum()
	}
}

func describeRunSessions(threads []*Thread, runs []*run, byName map[sessions.ID]*run) map[record.SessionID]*runSession {
	bySession := map[record.SessionID]*runSession{}
	sessionOf := func(e *entry) *runSession {
		if bySession[e.Session] == nil {
			bySession[e.Session] = &runSession{recorded: tally{}, unprinted: tally{}, unclosed: tally{}}
		}
		return bySession[e.Session]
	}
	for _, r := range runs {
		s := sessionOf(r.entry)
		s.runs = append(s.runs, r)
	}
	for _, t := range threads {
		for i := range t.entries {
			e := &t.entries[i]
			request := e.Request()
			if request == nil {
				continue
			}
			s := sessionOf(e)
			s.isFork = s.isFork || e.origin == sessions.Copied || e.origin == sessions.Inherited
			if !e.scope.Owned() {
				continue
			}
			s.latest = max(s.latest, e.At)
			s.recorded.addRequest(request)
			if request.Run == (sessions.ID{}) {
				s.unprinted.addRequest(request)
			} else if r := byName[request.Run]; r != nil {
				r.printed = append(r.printed, e)
			} else {
				s.unclosed.addRequest(request)
			}
		}
	}
	return bySession
}

// base is some totals that a run may go on from.
type base struct {
	total tally
	// run is nil if they are the sum of a session's requests.
	run     *run
	session record.SessionID
}

// borrowedTotals says that a run of one session goes on from the totals of another.
type borrowedTotals struct {
	by   record.SessionID
	from base
}

// entry returns those totals as an inherited closing row, for an export that lacks their session.
func (b borrowedTotals) entry() record.Entry {
	totals := new(sessions.RunTotals)
	for _, key := range slices.Sorted(maps.Keys(b.from.total)) {
		totals.Models = append(totals.Models, b.from.total[key])
	}
	return record.Entry{Session: b.from.session, Origin: sessions.Inherited, Body: &record.Marker{Kind: record.RunTotals, Totals: totals}}
}

// findBases lists all totals by their prompt tokens, which are exact in every form.
func findBases(threads []*Thread, runs []*run, ordered []record.SessionID, bySession map[record.SessionID]*runSession) map[promptCounts]base {
	bases := map[promptCounts]base{}
	for _, id := range ordered {
		recorded := bySession[id].recorded
		bases[promptCountsOf(recorded.sum())] = base{total: recorded, session: id}
	}
	for _, t := range threads {
		for _, e := range t.entries {
			if e.totals() != nil && e.origin == sessions.Inherited {
				total := tallyOf(e.totals())
				bases[promptCountsOf(total.sum())] = base{total: total, session: e.Session}
			}
		}
	}
	for _, r := range runs {
		// A run that has added nothing repeats the totals of another.
		if r.Added.Prompt() > 0 {
			bases[promptCountsOf(r.sum)] = base{total: r.total, run: r, session: r.entry.Session}
		}
	}
	delete(bases, promptCounts{})
	return bases
}

// settle finds what each of the session's runs adds to the requests that are known.
func (s *runSession) settle(bases map[promptCounts]base, remainders map[*record.Entry][]*record.Entry) {
	s.dropRepeatedRows()
	slices.SortStableFunc(s.runs, func(a, b *run) int {
		return cmp.Or(cmp.Compare(size(a.sum), size(b.sum)), cmp.Compare(size(b.Added), size(a.Added)))
	})
	named := tally{}
	for _, r := range s.runs {
		maps.Copy(named, r.total)
	}
	rename := renamer(named, s.recorded)
	unprinted := s.unprinted.renamed(rename)
	unclosed := s.unclosed.renamed(rename)
	recorded := s.recorded.renamed(rename)

	var smaller *run
	for i, r := range s.runs {
		printed := r.printedTally(rename)
		earlier := r.earlierTotals(bases, smaller, printed)
		smaller = r
		if earlier == nil && i == 0 && s.isFork {
			continue // Its totals may hold its parent's, and its transcript has its own requests.
		}
		rest := r.total.clone()
		rest.take(earlier.clone())
		if !r.HasLifetimes {
			rest.assumeHourWrites(r.Added.CacheWrite1h)
		}
		if !r.MainOnly && !rest.coversPrompts(printed) {
			r.dropEstimates()
			printed = r.printedTally(rename)
		}
		// A run that was cut off is in no totals, but a stream may have been parted from its row.
		lacksRows := !promptCountsOf(printed.sum()).covers(promptCountsOf(r.Added))
		rest.take(printed)
		rest.take(unprinted)
		if lacksRows && rest.coversPrompts(unclosed) {
			rest.take(unclosed)
		}
		r.markTotalled()
		remainders[r.entry.Entry] = r.remainderEntries(rest, recorded, cmp.Or(r.entry.At, s.latest))
	}
}

// dropRepeatedRows leaves out a row that stands alone, and has the totals of one that closes a stream.
func (s *runSession) dropRepeatedRows() {
	streamed := map[cost.Usage]bool{}
	for _, r := range s.runs {
		if len(r.printed) > 0 {
			streamed[r.sum] = true
		}
	}
	s.runs = slices.DeleteFunc(s.runs, func(r *run) bool { return len(r.printed) == 0 && streamed[r.sum] })
}

func (r *run) printedTally(rename func(string) string) tally {
	printed := tally{}
	for _, e := range r.printed {
		printed.addRequest(e.Request())
	}
	return printed.renamed(rename)
}

// earlierTotals returns the totals that the run's go on from, or nil if they start at zero.
// Clients differ in that, so it takes earlier totals which leave room for what the run added.
func (r *run) earlierTotals(bases map[promptCounts]base, smaller *run, printed tally) tally {
	added := promptCountsOf(r.Added)
	if len(printed) > 0 && r.total.coversPrompts(printed) && printed.sum().Prompt() > 0 {
		added = promptCountsOf(printed.sum())
	}
	all := promptCountsOf(r.sum)
	for _, own := range []promptCounts{promptCountsOf(r.Added), added} {
		b, found := bases[all.minus(own)]
		isOtherRun := b.run != nil && b.run != r
		if !found || !isOtherRun && b.session == r.entry.Session || !r.total.coversPrompts(b.total) {
			continue
		}
		if b.session != r.entry.Session {
			r.thread.borrowed = append(r.thread.borrowed, borrowedTotals{by: r.entry.Session, from: b})
			return b.total
		}
		if !b.run.continued {
			b.run.continued = true
			return b.total
		}
	}
	for _, earlier := range []*run{r.before, smaller} {
		if earlier == nil || earlier.continued || !r.total.coversPrompts(earlier.total) {
			continue
		}
		if r.Continues || all.minus(promptCountsOf(earlier.sum)).covers(added) {
			earlier.continued = true
			return earlier.total
		}
	}
	return nil
}

// dropEstimates takes the usage off the printed requests that never stopped. It is for a run
// whose requests add up to more than its totals, as a gateway's estimates can.
func (r *run) dropEstimates() {
	for _, e := range r.printed {
		if request := e.Request(); !request.Stopped {
			request.DropUsage()
		}
	}
}

func (r *run) markTotalled() {
	for _, e := range r.printed {
		if request := e.Request(); !request.Stopped {
			request.RequestAttrs = new(*request.RequestAttrs) // Other requests share these.
			request.Totalled = true
		}
	}
}

// remainderEntries returns a summed request for each model that has tokens left. It counts
// as one request if none is known of its model, and otherwise as none.
func (r *run) remainderEntries(rest, recorded tally, at record.Instant) []*record.Entry {
	var entries []*record.Entry
	mainModel := r.total.largest()
	for _, key := range slices.Sorted(maps.Keys(rest)) {
		model := rest[key]
		if model.Usage == (cost.Usage{}) && model.WebSearches == 0 {
			continue
		}
		_, isRecorded := recorded[key]
		attrs := record.RequestAttrs{Provider: r.Provider, USOnly: r.USOnly, Supplements: isRecorded}
		if key == mainModel {
			attrs.Tier = r.Tier
		}
		summed := *r.entry.Entry
		summed.ID = summed.ID.Within(sessions.IDOf(key))
		summed.At = at
		summed.Body = record.NewSummedRequest(model, attrs)
		entries = append(entries, &summed)
	}
	return entries
}

// replaceTotals puts the summed requests in the place of the owned closing rows, and drops the others.
func (t *Thread) replaceTotals(remainders map[*record.Entry][]*record.Entry) {
	if !slices.ContainsFunc(t.entries, func(e entry) bool { return e.totals() != nil }) {
		return
	}
	var entries []entry
	for _, e := range t.entries {
		if e.totals() == nil {
			entries = append(entries, e)
		} else if e.scope.Owned() {
			for _, summed := range remainders[e.Entry] {
				e.Entry = summed
				entries = append(entries, e)
			}
		}
	}
	t.entries = entries
}
