package report

import (
	"testing"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func sampleTimeline() *profile.Timeline {
	return &profile.Timeline{Threads: []profile.TimelineThread{
		{Kind: summary.MainThread, Requests: []profile.TimelineRequest{
			{Prompt: 10, Cost: 2, Miss: summary.Idle, MissCost: 1.5},
			{Prompt: 30, Cost: 64},
			{Prompt: 20, Cost: 8, Miss: summary.Switch, MissCost: 1},
		}},
		{Kind: summary.Subagent, Requests: []profile.TimelineRequest{
			{Cost: 4, Miss: summary.ColdSubagent, MissCost: 3},
			{Cost: 1, Compacted: true},
		}},
	}}
}

func TestMissesAreRankedByTheirExcessAndNotByTheirRequest(t *testing.T) {
	t.Parallel()
	timeline := sampleTimeline()
	misses := RankMisses(timeline, 2, 79)
	expect(t, misses.Costliest, []Miss{
		{Place: Place{Thread: 1, Request: 1}, TimelineRequest: timeline.Threads[1].Requests[0]},
		{Place: Place{Thread: 0, Request: 1}, TimelineRequest: timeline.Threads[0].Requests[0]},
	})
	expect(t, misses.Rest, Remainder{Count: 1, Cost: 1})
	expect(t, misses.All, Remainder{Count: 3, Cost: 5.5})
	expect(t, Compactions(timeline), []Place{{Thread: 1, Request: 2}})
	expect(t, timeline, sampleTimeline())
}

func TestTimelineSums(t *testing.T) {
	t.Parallel()
	threads := sampleTimeline().Threads
	expect(t, LargestPrompt(threads[0]), 30)
	expect(t, SumRequests(threads), Remainder{Count: 5, Cost: 79})
	costliest := []profile.CostlyResult{{Cost: 4}, {Cost: 3}}
	expect(t, OtherResults(summary.Tally{Results: 7, Cost: 10}, costliest), Remainder{Count: 5, Cost: 3})
}

func TestSubagentsCountFromOneWithOrWithoutAMainThread(t *testing.T) {
	t.Parallel()
	timeline := sampleTimeline()
	expect(t, SubagentNumber(timeline, 0), 0)
	expect(t, SubagentNumber(timeline, 1), 1)
	expect(t, SubagentNumber(&profile.Timeline{Threads: timeline.Threads[1:]}, 0), 1)
}
