package record

import (
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// pinned returns the record in testdata/format-1.record. It has every field, and names every
// constant of format 1 itself, so that a change to a list of codes is noticed.
func pinned() *Record {
	at := time.Date(2026, time.March, 1, 12, 0, 0, 5000, time.UTC)
	t := Transcript{
		Transcript: sessions.Transcript{
			AgentName: "codex", IsScripted: true, Digest: 1, Project: "/app", Repository: sessions.IDOf("remote"),
			SkippedLines: 45, FirstSkipped: 2, SkipCauses: sessions.SkipCauses{Salvaged: 3},
			Lineage: sessions.Lineage{Thread: "t", Session: "s", Rollout: "r", Base: "b", BaseEnd: 7, Unmarked: "u", CopiedUntil: at},
		},
		Names:         Names{Labels: []string{"main", "skill", "v1"}, Subjects: []Subject{{Tool: "Read"}}, Turns: []Turn{{Line: 4, At: at}}},
		SubagentTypes: []SubagentType{{Session: SessionNamed("s"), Thread: "child", Type: 2}},
	}
	for i, cause := range []sessions.SkipCause{
		sessions.NotJSON, sessions.CutShort, sessions.Padding, sessions.TooLong, sessions.TooDeep,
		sessions.TooManyParts, sessions.ImpossibleCount, sessions.UnreadableTime, sessions.OtherAgent,
	} {
		t.SkipCauses.Lines[cause] = 1 + i
	}
	for i, kind := range []categories.ItemKind{
		categories.FileItem, categories.CommandItem, categories.MCPItem, categories.ToolItem, categories.InstructionsItem,
		categories.SkillItem, categories.HookItem, categories.SchemaItem, categories.SystemItem, categories.UserItem,
		categories.AnswersItem, categories.SummaryItem, categories.MediaItem, categories.SideCallItem, categories.UnexplainedItem,
	} {
		t.Names.Subjects[0].Items = append(t.Names.Subjects[0].Items, Item{Kind: kind, Name: "a.go", ReadsWhole: i == 0})
	}
	var entries []Entry
	origins := []sessions.Origin{sessions.Native, sessions.Relayed, sessions.Copied, sessions.Inherited}
	for i, body := range append(append(pinnedRequests(), pinnedResults()...), pinnedMarkers(InstantOf(at))...) {
		e := Entry{Session: SessionNamed("s"), At: InstantOf(at) + Instant(i%5), Ordinal: uint32(i), Origin: origins[i%4], Body: body}
		if i%8 == 0 {
			e.ID = sessions.HashNumbers(int64(i))
		}
		entries = append(entries, e)
	}
	t.Threads = []Thread{{Entries: entries}, {Name: "child"}}
	joined := Transcript{Transcript: sessions.Transcript{IsSideFile: true}}
	return &Record{Measuring: Measuring{Tokenizer: "cl100k_base", Lossless: true, Runs: 1}, Transcripts: []Transcript{t, joined}}
}

var pinnedUsage = cost.Usage{Input: 1, CacheWrite5m: 2, CacheWrite1h: 3, CacheRead: 4, Output: 5}

func pinnedRequests() (requests []Body) {
	tiers := []cost.Tier{cost.Standard, cost.Fast, cost.Ultrafast, cost.Flex, cost.Batch, cost.OtherTier}
	vendors := []cost.Vendor{0, cost.Anthropic, cost.OpenAI, cost.OtherVendor}
	compacted := []Compacted{NotCompacted, CompactedByClient, CompactedByUser, CompactedByEither}
	for i, clue := range []sessions.Clues{
		sessions.ToolsChanged, sessions.SystemChanged, sessions.MessagesChanged, sessions.ModelChanged,
		sessions.ToolLoaded, sessions.Restarted, sessions.SettingsChanged, sessions.TimesUnreliable,
	} {
		requests = append(requests, &Request{
			RequestAttrs: &RequestAttrs{
				Model: "model", Provider: vendors[i%4], Tier: tiers[i%6],
				Stopped: i == 1, USOnly: i == 2, ThirdParty: i == 3, Compacts: i == 4, Detached: i == 5,
			},
			usage:   compactUsage{input: 1, write5m: 2, write1h: 3, read: 4, output: 5},
			Content: Content{Thinks: i == 1, Shape: Shape{NewTurn: i == 2, HasSchemas: i == 3, Clues: clue, Compacted: compacted[i%4]}},
		})
	}
	full := &Request{
		RequestAttrs: &RequestAttrs{
			Subject: "child", WebSearches: 1, VariantSession: sessions.IDOf("v"), Estimate: 2, Run: sessions.IDOf("run"),
			passes: &[]sessions.Pass{{Model: "model", Usage: pinnedUsage, Role: sessions.Answer}, {Role: sessions.Aside}, {Role: sessions.Declined}, {Role: sessions.Summed}},
		},
		Labels:  Labels{Branch: 1, Skill: 2, ClientVersion: 3, Turn: 1},
		written: 3, Totals: 4, PromptVariant: 5,
		Content: Content{
			Text: 1, Arguments: 2, Unsized: Unsized{Schemas: 3, Searches: 4, Wrappers: 5}, Shape: Shape{Positions: 6, UnusedSchemas: 7},
			Parts: &Parts{Calls: []Part{{Subject: 1, Bytes: 8}}, Schemas: []Part{{Subject: 1, Bytes: 9}}, Added: []Part{
				{Source: summary.StartupPrompt}, {Source: summary.UserText}, {Source: summary.ToolArguments},
				{Source: summary.CompactionSummaries}, {Source: summary.LoadedSchemas},
			}},
		},
	}
	for i, source := range []summary.Source{
		summary.StartupPrompt, summary.UserText, summary.AssistantText, summary.ToolArguments, summary.Media, summary.CompactionSummaries,
	} {
		full.Content.Added[source] = int32(10 + i)
	}
	return append(requests, full, &Request{RequestAttrs: full.RequestAttrs})
}

func pinnedResults() (results []Body) {
	shortenings := []Shortening{Previewed, Truncated, HookedLossless, HookedCut}
	traits := []callTraits{onlyWaits, inScript, failed, readsSavedOutput, bypassesHook}
	for i, category := range []categories.Category{
		categories.Other, categories.Read, categories.Grep, categories.Glob, categories.Edit, categories.Write,
		categories.WebFetch, categories.WebSearch, categories.Agent, categories.Todo, categories.MCP,
		categories.ShellGit, categories.ShellGH, categories.ShellSearch, categories.ShellListing, categories.ShellFileView,
		categories.ShellTest, categories.ShellLint, categories.ShellBuild, categories.ShellInstall, categories.ShellHTTP,
		categories.ShellContainers, categories.ShellRun, categories.ShellMixed, categories.ShellOther,
	} {
		compared := &Comparison{Runs: []CompressorRun{{TokensAfter: 1, Changed: i == 1, Failed: i == 2}}, IdentifiersUsed: 3, IdentifiersKept: []int64{2}}
		r := &Result{Measures: Measures{Category: category, call: traits[i%5]}, ResultExtras: &ResultExtras{Comparison: compared}}
		if i < len(shortenings) {
			r.setOriginal(shortenings[i], Original{Chars: 1, Tokens: 2, Asked: 3, HookBytesBefore: 4, HookBytesAfter: 5})
			r.Sizes = Sizes{Tokens: 600, TokensAfter: 7, LineNumberTokens: 8, HookTokens: 9, HookCutTokens: 10}
			r.Overlap = Overlap{Share: 0.5, Runs: 11, Back: 12, Near: 13}
			r.Reread = Reread{BeforeCut: 14, InContext: 15, Age: 16}
			r.Issuer = &Issuer{ID: 17, Variant: 18}
			r.Subject, r.Chars, r.Media = 1, 19, 20
			r.Call, r.Digest, r.NormalizedDigest = 21, 22, 23
		}
		results = append(results, r)
	}
	return results
}

func pinnedMarkers(at Instant) []Body {
	models := []sessions.ModelTotals{{Model: "model", Usage: pinnedUsage, WebSearches: 6}}
	reset := &sessions.WallTime{IsSet: true, Year: 2026, Month: time.March, Day: 2, Hour: 4, Minute: 5, Weekday: time.Monday, DaysAhead: 6}
	return []Body{
		&Marker{Kind: TurnStart},
		&Marker{Kind: Compaction, Results: []uint64{1, 2}, RunStart: 3},
		&Marker{Kind: Eviction, Results: []uint64{4}},
		&Marker{Kind: Rollback, Turns: 2},
		&Marker{Kind: UnloggedCall},
		&Marker{Kind: ResponseWithoutUsage},
		&Marker{Kind: RunTotals, Totals: &sessions.RunTotals{ID: sessions.IDOf("row"), Run: sessions.IDOf("run"), Models: models, Continues: true, MainOnly: true}},
		&Marker{Kind: RunTotals, Totals: &sessions.RunTotals{Added: pinnedUsage, Provider: cost.OpenAI, Tier: cost.Flex, Continues: true, HasLifetimes: true}},
		&Marker{Kind: LimitReading, Limit: &Limit{ResetsAt: at + 1000, Minutes: 300, UsedPercent: 42, Refused: sessions.UnnamedLimit}},
		&Marker{Kind: LimitReading, Limit: &Limit{Which: 1, UsedPercent: 0.25, Unrelated: true}},
		&Marker{Kind: Refusal, Limit: &Limit{Refused: sessions.FiveHourLimit, LocalReset: reset}},
		&Marker{Kind: Refusal, Limit: &Limit{Refused: sessions.WeeklyLimit}},
		&Marker{Kind: Refusal, Limit: &Limit{Refused: sessions.OtherLimit}},
	}
}

// pinned2 returns the record in testdata/format-2.record, which also has all that format 2 added.
func pinned2() *Record {
	r := pinned()
	thread := &r.Transcripts[0].Threads[1]
	add := func(body Body) {
		thread.Entries = append(thread.Entries, Entry{Session: SessionNamed("s"), Body: body})
	}
	signs := []sessions.ThinkingSign{sessions.ThinkingUnknown, sessions.NoThinking, sessions.ThinkingSeen, sessions.ThinkingCounted}
	for i, effort := range []sessions.Effort{
		sessions.UnknownEffort, sessions.DefaultEffort, sessions.OtherEffort, sessions.NoEffort, sessions.MinimalEffort,
		sessions.LowEffort, sessions.MediumEffort, sessions.HighEffort, sessions.XHighEffort, sessions.MaxEffort,
	} {
		add(&Request{RequestAttrs: &RequestAttrs{Provider: cost.Google, IsLocal: i == 1, Thinking: signs[i%4]}, Labels: Labels{Effort: effort}})
	}
	passes := []sessions.Pass{{Role: sessions.Shared}, {Role: sessions.Unrecorded}, {Role: sessions.Recovered}}
	full := &Request{RequestAttrs: &RequestAttrs{passes: &passes}, Content: Content{ThinkingText: 1, Parts: new(Parts)}}
	full.ThinkingTokens, full.RecordedUSD = 2, 0.25
	for _, kind := range []sessions.FeatureKind{
		sessions.ListedSkill, sessions.ListedPlugin, sessions.ConnectedServer, sessions.Passage, sessions.UsedSkill, sessions.ListedSubagent,
	} {
		full.Content.Parts.Features = append(full.Content.Parts.Features, Feature{Kind: kind, Subject: 1, Bytes: 3, Withheld: 4})
	}
	add(full)
	traits := []callTraits{marked, polls, asksCI}
	mistakes := []sessions.Mistake{
		sessions.TooLarge, sessions.NotRead, sessions.NoMatch, sessions.Missing, sessions.BadCommand, sessions.Blocked, sessions.SameError,
	}
	for i, noise := range []categories.Noise{
		categories.CargoNoise, categories.GoTestNoise, categories.PytestNoise, categories.RunWatchNoise, categories.MavenNoise, categories.PipNoise,
		categories.NpmNoise, categories.CommitNoise, categories.DockerNoise, categories.CurlNoise, categories.WgetNoise,
	} {
		result := &Result{Measures: Measures{call: traits[i%3]}, ResultExtras: &ResultExtras{Comparison: &Comparison{
			Runs: []CompressorRun{{TokensAfter: 1}}, IdentifiersKept: []int64{2},
		}}}
		result.Marks = Marks{Mistake: mistakes[i%7], Noise: noise, NoisePercent: 50}
		add(result)
	}
	add(&Marker{Kind: Restoration, Results: []uint64{5}})
	return r
}
