package main

import (
	"session-replay/replay"
	"session-replay/replay/findings"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
)

// exploration returns what the explorer shows. Its plan is that of plan, and its findings are those of top.
func (c *replayCall) exploration(r replay.Result, items *profile.Profile) *report.Exploration {
	noProgram := c.checkProgram()
	replays := plan.New(r.Ledger, c.levers)
	advice, savings := replays.Plan(c.zone)
	advice.SetWeeklyLimit(r.Ledger, c.options.Since, c.end())
	c.warnOfNoHook(noProgram, advice.Agents)
	found := findings.Find(findings.Input{Profile: *items, Surveys: replays.Surveys(), Plan: *advice})
	return &report.Exploration{
		Profile:         *items,
		Breakdown:       profile.BreakDown(r.Ledger, items, c.zone),
		Findings:        report.Findings{List: found, Plan: *advice, Setup: findSetup(c.env)},
		PlanSummary:     savings.Plan,
		InputsArePeople: r.Ledger.Files.HasExports,
	}
}
