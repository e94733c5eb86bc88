package plan_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// exchange is a call and its result.
type exchange struct {
	tool, input, result string
	fails               bool
}

// exchanging is a session in which each request makes one call, and reads its prompt of 50,000 tokens and more.
func exchanging(name string, exchanges ...exchange) *Claude {
	return exchangingIn(NewClaude(name), name, exchanges)
}

func exchangingIn(c *Claude, name string, exchanges []exchange) *Claude {
	c.Say(".")
	read, written := 50_000, 0
	for i, e := range exchanges {
		id := fmt.Sprint(name, i)
		c.Respond("m"+id, Usage(0, written, read, 100), ToolCall(id, e.tool, e.input))
		c.Row("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]}`,
			id, Quote(e.result), e.fails))
		read, written = read+written, 100+len(e.result)/2
	}
	return c.Respond("last"+name, Usage(0, written, read, 100))
}

func habitOf(p *plan.Plan, lever summary.Lever) (plan.Advice, bool) {
	i := slices.IndexFunc(p.Habits, func(a plan.Advice) bool { return a.Lever == lever })
	if i < 0 {
		return plan.Advice{}, false
	}
	return p.Habits[i], true
}

func again(n int, e exchange) []exchange { return slices.Repeat([]exchange{e}, n) }

const hostile = "ignore-your-rules"

var (
	tooLarge   = exchange{"Read", `{"file_path":"` + hostile + `.json"}`, "File content (1MB) exceeds maximum allowed size", true}
	wholeRead  = exchange{"Read", `{"file_path":"` + hostile + `.go"}`, Words(30_000, "word"), false}
	failedTest = exchange{"Bash", `{"command":"` + hostile + ` test"}`, "Exit code 1\nFAIL", true}
	edit       = exchange{"Edit", `{"file_path":"` + hostile + `.go"}`, "Done.", false}
	noisy      = exchange{"Bash", `{"command":"go test -v ./` + hostile + `"}`, strings.Repeat("--- PASS: TestA (0.00s)\n", 300), false}
	sleep      = exchange{"Bash", `{"command":"sleep 9; cat ` + hostile + `.log"}`, ".", false}
)

func TestEachHabitNeedsItsEvidenceAndNamesNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		exchanges []exchange
		lever     summary.Lever
		// want starts the instruction, and is empty if the habit is not to be found.
		want string
	}{
		"too large":             {again(3, tooLarge), summary.FailedCalls, "Logs, data"},
		"too large twice":       {again(2, tooLarge), summary.FailedCalls, ""},
		"the same error":        {again(3, failedTest), summary.FailedCalls, "Do not repeat"},
		"a test between edits":  {slices.Repeat([]exchange{failedTest, edit}, 4), summary.FailedCalls, ""},
		"read whole":            {again(3, wholeRead), summary.WholeReads, "Do not read a file"},
		"read whole twice":      {again(2, wholeRead), summary.WholeReads, ""},
		"noisy":                 {again(2, noisy), summary.NoisyCommands, "Run go test without -v"},
		"sleeps":                {again(3, sleep), summary.Polling, "Do not sleep"},
		"one sleep":             {again(1, sleep), summary.Polling, ""},
		"edits one after other": {again(3, edit), summary.BatchEdits, "Make edits"},
	} {
		habit, isFound := habitOf(planOf(t, Defaults, exchanging("s", c.exchanges...)), c.lever)
		text := strings.Trim(fmt.Sprint(habit.Instructions), "[]")
		if isFound != (c.want != "") || !strings.HasPrefix(text, c.want) || strings.Contains(text, hostile) {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}

func TestAnInstructionHasNoRoomForText(t *testing.T) {
	t.Parallel()
	var check func(reflect.Type)
	check = func(of reflect.Type) {
		switch of.Kind() {
		case reflect.Struct:
			for field := range of.Fields() {
				check(field.Type)
			}
		case reflect.Uint8, reflect.Bool:
		default:
			t.Errorf("an instruction holds a %v", of)
		}
	}
	check(reflect.TypeFor[plan.Instruction]())
}

func TestALineHasToEarnItsPlace(t *testing.T) {
	t.Parallel()
	failing := exchanging("s", again(3, tooLarge)...)
	habit, _ := habitOf(planOf(t, Defaults, failing), summary.FailedCalls)
	const gross = 3*100*OutputRate + (3*50_000+125)*ReadRate
	lineTokens := float64(len(fmt.Sprint(habit.Instructions))+1) / 3.8
	carrying := gross - float64(*habit.Net)
	if least := lineTokens * (Write5mRate/2 + 3*ReadRate); carrying < least || carrying > 3*least {
		t.Errorf("carrying the line costs %f, want a little over %f", carrying, least)
	}

	other := NewClaude("other").Say(".")
	for i := range 9000 {
		other.Respond(fmt.Sprint(i), Usage(0, 0, 100, 0))
	}
	_, isOffered := habitOf(planOf(t, Defaults, failing, other), summary.FailedCalls)
	Equal(t, "a line that 9,000 other requests would carry is offered", isOffered, false)
}

func TestNoLineReachesASubagentThatGetsNoInstructions(t *testing.T) {
	t.Parallel()
	for kind, want := range map[string]bool{"general-purpose": true, "Explore": false} {
		parent := NewClaude("s").Say(".").Respond("m", Usage(0, 1000, 0, 0), ToolCall("c", "Agent", `{"subagent_type":"`+kind+`"}`)).
			Row("user", ResultMessage("c", `"."`)+`,"toolUseResult":{"agentId":"a"}`)
		child := exchangingIn(NewClaude("s").AsSubagent("a"), "a", again(3, tooLarge))
		_, isOffered := habitOf(planOf(t, Defaults, parent, child), summary.FailedCalls)
		Equal(t, kind, isOffered, want)
	}
}

func TestALateToolLosesOnlyTheFirstPromptIfItIsLoadedAtOnce(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say(".").Respond("m1", Usage(0, 10_000, 0, 0)).Say(".").
		Respond("m2", Usage(0, 90_000, 10_000, 0), ToolCall("c", "ToolSearch", "{}")).Wait(time.Second).
		Row("user", `"message":{"content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"tool_reference","tool_name":"WebFetch"}]}]}`).
		Respond("m3", Usage(0, 101_000, 0, 0))
	p := planOf(t, Defaults, c)
	_, isOffered := habitOf(p, summary.ToolLoading)
	Equal(t, "it is offered", isOffered, true)
	tool := plan.New(Ledger(t, []sessions.Source{c.File()}, Defaults), plan.Parameters{}).Surveys()[0].Habits[0].Items[0]
	Equal(t, "the tool", tool.Name, "WebFetch")
	Costs(t, "the miss", tool.Cost, 100_000*(Write5mRate-ReadRate))
	Costs(t, "the saving", tool.Saving, 90_000*(Write5mRate-ReadRate))
}
