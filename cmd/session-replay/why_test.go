package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"session-replay/replay/demo"
)

func TestWhyStaysSmallAndAddsUp(t *testing.T) {
	t.Parallel()
	const requests = 3000
	u := newUser(t)
	c := demo.NewClaude("long").Say("go")
	for i := range requests {
		id := fmt.Sprint(i)
		usage := demo.Usage(0, 100, 1000+100*i, 20)
		if i%1000 == 999 {
			c.Wait(2 * time.Hour)
			usage = demo.Usage(0, 1100+100*i, 0, 20)
		}
		path := fmt.Sprint(strings.Repeat("folder/", 30), i%50, ".go")
		c.Respond(id, usage, demo.ToolCall(id, "Read", `{"file_path":"`+path+`"}`)).Result(id, strings.Repeat("word ", 50))
	}
	u.write(".claude/projects/long.jsonl", c.Text())
	sub := demo.NewClaude("long").AsSubagent("a").Say("look").Respond("sub", demo.Usage(900_000, 0, 0, 0))
	u.write(".claude/projects/long/subagents/agent-a.jsonl", sub.Text())

	type sum struct {
		Count int
		Cost  float64 `json:"cost_usd"`
	}
	var got struct {
		Requests  int
		Bill      struct{ Total float64 } `json:"bill_usd"`
		Largest   int                     `json:"largest_prompt_tokens"`
		Items     []sum
		Others    sum `json:"other_items"`
		Subagents sum
		Misses    []sum `json:"cache_misses"`
	}
	text := u.report("why", "--json")
	u.check(json.Unmarshal([]byte(text), &got))
	total := got.Others.Cost
	for _, item := range got.Items {
		total += item.Cost
	}
	if len(text) > 5000 || got.Requests != requests+1 || math.Abs(total-got.Bill.Total) > 1e-4 || got.Largest != 1000+100*requests ||
		got.Subagents.Count != 1 || got.Subagents.Cost == 0 || len(got.Misses) != 2 || got.Misses[1].Count != 3 {
		t.Errorf("%d bytes, whose items add up to %f: %s", len(text), total, text)
	}
}
