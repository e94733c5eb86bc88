package profile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// Key is what a view groups by. It is the index of a row in groupings.
type Key uint8

// The keys that other code names. A new key needs no constant, only a last row in groupings.
const (
	ByCategory Key = iota
	ByAgent
	ByModel
	ByDay
	ByWeek
	ByMonth
	ByProject
	BySession
	ByHour
	ByBlock
	ByBranch
	ByTurn
	BySubagent
	BySkill
	ByTool
	ByMCP
	ByCommand
	ByFile
	ByInput
	ByRequest
	ByEffort
)

// grouping is all that is known of one key.
type grouping struct {
	name string
	// groupOf returns the group of a fact, or nothing if that is unknown.
	groupOf func(*viewer, *fact) string
	// describe, if set, adds to a row what only this key has.
	describe func(*viewer, *Row, *extent)
	// inSummary is set if ViewOfSummary knows the key.
	inSummary bool
	// isDate is set if the groups are spans of time.
	isDate bool
	// resultsOnly is set if only results have a group, and requests do not.
	resultsOnly bool
	// ofItem is set if the groups are items of the profile, of one kind. A result that
	// belongs to several items is shared among them.
	ofItem bool
	// perProject is set if one name in two projects makes two groups.
	perProject bool
}

var groupings = []grouping{
	ByCategory: {name: "category", groupOf: (*viewer).category, resultsOnly: true, inSummary: true},
	ByAgent:    {name: "agent", groupOf: (*viewer).agent, inSummary: true},
	ByModel:    {name: "model", groupOf: (*viewer).model, inSummary: true},
	ByDay:      {name: "day", groupOf: dateIn(time.DateOnly), isDate: true},
	ByWeek:     {name: "week", groupOf: (*viewer).week, isDate: true},
	ByMonth:    {name: "month", groupOf: dateIn("2006-01"), isDate: true},
	ByProject:  {name: "project", groupOf: (*viewer).project},
	BySession:  {name: "session", groupOf: (*viewer).session, describe: (*viewer).describeSession},
	ByHour:     {name: "hour", groupOf: dateIn(hourLayout), isDate: true},
	ByBlock:    {name: "block", groupOf: (*viewer).block, isDate: true, describe: (*viewer).describeBlock},
	ByBranch:   {name: "branch", groupOf: (*viewer).branch},
	ByTurn:     {name: "turn", groupOf: (*viewer).turn, describe: (*viewer).describeTurn},
	BySubagent: {name: "subagent", groupOf: (*viewer).subagent},
	BySkill:    {name: "skill", groupOf: (*viewer).skill},
	ByTool:     {name: "tool", groupOf: (*viewer).tool, resultsOnly: true},
	ByMCP:      {name: "mcp", groupOf: (*viewer).server, resultsOnly: true, ofItem: true},
	ByCommand:  {name: "command", groupOf: itemOfKind(categories.CommandItem), resultsOnly: true, ofItem: true},
	ByFile:     {name: "file", groupOf: itemOfKind(categories.FileItem), resultsOnly: true, ofItem: true, perProject: true},
	ByInput:    {name: "input", groupOf: (*viewer).input},
	ByRequest:  {name: "request"}, // Its rows are not groups: see requests.go.
	ByEffort:   {name: "effort", groupOf: (*viewer).effort},
}

var keyList = func() summary.ClosedList[Key] {
	var names []string
	for _, g := range groupings {
		names = append(names, g.name)
	}
	return summary.ClosedList[Key]{Names: names, Unknown: "use " + strings.Join(names, ", ")}
}()

// Keys returns every key, in order.
func Keys() []Key { return keyList.Values() }

// String returns the key's name.
func (k Key) String() string { return keyList.Name(k) }

// MarshalText returns the key's name.
func (k Key) MarshalText() ([]byte, error) { return keyList.Marshal(k) }

// UnmarshalText accepts a key's name.
func (k *Key) UnmarshalText(text []byte) error { return keyList.Unmarshal(k, text) }

// IsDate reports whether the key is a span of time.
func (k Key) IsDate() bool { return groupings[k].isDate }

// InSummary reports whether a summary can be grouped by the key, without the transcripts.
// A view by any other key shows dates, ids or names.
func (k Key) InSummary() bool { return groupings[k].inSummary }

// ResultsOnly reports whether the key groups tool results alone, and no requests.
func (k Key) ResultsOnly() bool { return groupings[k].resultsOnly }

func (k Key) isOfItem() bool { return groupings[k].ofItem }

// CheckPair returns why a view by two keys has no meaning, or nil if it has one.
func CheckPair(a, b Key) error {
	var reason string
	switch {
	case a == b:
		return errors.New("the two keys are the same: give " + a.String() + " once")
	case a == ByRequest || b == ByRequest:
		reason = "each request is a row already, with its time, model, session, project and input, so write --by request alone"
	case a.IsDate() && b.IsDate():
		reason = "both are spans of time, so give the shorter one alone"
	case a.isOfItem() && b.isOfItem():
		reason = "a result belongs to a file, a command or an MCP server, and never to two of them"
	default:
		return nil
	}
	return fmt.Errorf("%s and %s do not go together: %s", a, b, reason)
}

// The groups that no transcript names.
const (
	// unknownGroup has what lacks a time, a model, a folder, a branch or a type.
	unknownGroup = "unknown"
	mainThread   = "main"
	noSkill      = "(none)"
	// OtherResults has the results that belong to no file, command or server, whichever
	// the view is by.
	OtherResults = "(other results)"
	// OtherRequests has those that a view by request does not list.
	OtherRequests = "(other requests)"
	// NoSubscription has, in a view by block, the use that drew on none.
	NoSubscription = "(no subscription)"
	// UnknownLimits has, in such a view, the agents of whose subscriptions nothing is known.
	UnknownLimits = "(limits unknown)"
)

const (
	// hourLayout has the zone's offset, which tells apart the two hours of a night when clocks go back.
	hourLayout = "2006-01-02T15:00:00Z07:00"
	// turnLayout is RFC 3339 with the milliseconds that transcripts record.
	turnLayout = "2006-01-02T15:04:05.999Z07:00"
)

func (*viewer) category(f *fact) string { return f.result.Category.String() }

func (*viewer) agent(f *fact) string { return f.thread.Agent.String() }

func (*viewer) input(f *fact) string { return f.thread.Input }

func (*viewer) effort(f *fact) string { return f.labels.Effort.String() }

func (*viewer) model(f *fact) string {
	if f.model == nil {
		return ""
	}
	return f.model.Name.String()
}

// dateIn groups by one way of writing a time, which shows no minutes.
func dateIn(layout string) func(*viewer, *fact) string {
	return func(v *viewer, f *fact) string {
		if f.at == 0 {
			return ""
		}
		at := f.at.Time().In(v.Zone)
		_, offset := at.Zone()
		hour := writtenHour{layout, (int64(f.at)/1e6 + int64(offset)) / 3600, offset}
		if hour != v.lastHour {
			v.lastHour = hour
			v.lastDate = at.Format(layout)
		}
		return v.lastDate
	}
}

// writtenHour is an hour on the zone's clock, in a layout. All times in it are written alike.
type writtenHour struct {
	layout string
	number int64
	offset int
}

func (v *viewer) week(f *fact) string {
	if f.at == 0 {
		return ""
	}
	year, number := f.at.Time().In(v.Zone).ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, number)
}

func (v *viewer) project(f *fact) string { return v.ledger.Projects[f.session] }

func (*viewer) session(f *fact) string { return f.session.Value() }

func (v *viewer) describeSession(row *Row, e *extent) {
	row.Project = v.ledger.Projects[e.last.session]
	row.Agent = e.last.thread.Agent.String()
	row.FirstDay = formatTime(e.first.at, v.Zone, time.DateOnly)
	row.LastDay = formatTime(e.last.at, v.Zone, time.DateOnly)
}

func (v *viewer) branch(f *fact) string { return v.ledger.Names.Name(f.labels.Branch) }

func (v *viewer) skill(f *fact) string { return cmp.Or(v.ledger.Names.Name(f.labels.Skill), noSkill) }

func (v *viewer) subagent(f *fact) string {
	if f.thread.Kind == summary.MainThread {
		return mainThread
	}
	return v.ledger.Names.Name(f.thread.Type)
}

func (v *viewer) tool(f *fact) string { return v.ledger.Names.Subject(f.result.Subject).Tool }

// itemOfKind groups by the names of one kind of item.
func itemOfKind(kind categories.ItemKind) func(*viewer, *fact) string {
	return func(_ *viewer, f *fact) string {
		if f.name.kind != kind {
			return OtherResults
		}
		return f.name.name
	}
}

func (*viewer) server(f *fact) string {
	if f.name.kind != categories.MCPItem {
		return OtherResults
	}
	return serverOf(f.name.name)
}

// block names a five-hour block by its start.
func (v *viewer) block(f *fact) string {
	block, isKnown := v.blocks().of(f.origin)
	switch {
	case !f.thread.Agent.Info().HasKnownLimits():
		return UnknownLimits
	case !isKnown:
		return ""
	case block == nil:
		return NoSubscription
	}
	return formatTime(block.start, v.Zone, time.RFC3339)
}

func (v *viewer) describeBlock(row *Row, e *extent) {
	block, _ := v.blocks().of(e.first)
	if block == nil {
		return
	}
	row.Agent = block.agent.String()
	row.Block = &Block{
		Account:   block.folder,
		ResetsAt:  formatTime(block.reset, v.Zone, time.RFC3339),
		Guessed:   block.guessed,
		Separate:  block.which != 0,
		RefusedAt: formatTime(block.refusedAt(), v.Zone, time.RFC3339),
	}
	if !block.current || row.Spend == nil {
		return
	}
	elapsed := max(v.Now.Sub(e.first.at.Time()), time.Minute)
	left := block.reset.Time().Sub(v.Now)
	hourly := row.Bill.Total / summary.Dollars(elapsed.Hours())
	row.Active = &ActiveBlock{
		EndsAt:          row.ResetsAt,
		MinutesLeft:     int64(math.Ceil(left.Minutes())),
		Hourly:          hourly,
		TokensPerMinute: int64(math.Round(float64(row.Usage.Prompt()+row.Usage.Output) / elapsed.Minutes())),
		Projected:       row.Bill.Total + hourly*summary.Dollars(left.Hours()),
	}
}

// turn names a turn by its session and its time, or by its line if it has no time.
func (v *viewer) turn(f *fact) string {
	turn := v.turnOf(f.origin)
	return f.session.Value() + " " + cmp.Or(v.timeOfTurn(turn), "line "+strconv.Itoa(turn.Line))
}

func (v *viewer) describeTurn(row *Row, e *extent) {
	turn := v.turnOf(e.first)
	row.Project = v.ledger.Projects[e.first.session]
	row.Session = e.first.session.Value()
	row.At = v.timeOfTurn(turn)
	row.File = turn.File.String()
	row.Line = turn.Line
}

func (v *viewer) timeOfTurn(turn record.Turn) string {
	if turn.At.IsZero() {
		return ""
	}
	return turn.At.In(v.Zone).Format(turnLayout)
}

// turnOf returns where a fact's turn starts. What a subagent does belongs to the turn
// that its session's main thread was in, if that thread was read.
func (v *viewer) turnOf(o origin) record.Turn {
	if o.thread.Kind != summary.MainThread {
		turns := v.turns()[o.session]
		later := sort.Search(len(turns), func(i int) bool { return turns[i].At.After(o.at.Time()) })
		if later > 0 {
			return turns[later-1]
		}
	}
	return v.ledger.Names.Turn(o.labels.Turn)
}

// mainTurns returns the turns of each session's main thread that have a time, in order.
func mainTurns(l *ledger.Ledger) map[record.SessionID][]record.Turn {
	turns := map[record.SessionID][]record.Turn{}
	for _, t := range l.Threads {
		if t.Kind != summary.MainThread {
			continue
		}
		var last record.TurnID
		for r := range t.OwnedRequests {
			turn := l.Names.Turn(r.Turn)
			if r.Turn != last && !turn.At.IsZero() {
				turns[r.Session] = append(turns[r.Session], turn)
			}
			last = r.Turn
		}
	}
	for _, list := range turns {
		slices.SortStableFunc(list, func(a, b record.Turn) int { return a.At.Compare(b.At) })
	}
	return turns
}
