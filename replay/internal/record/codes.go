package record

import (
	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// A constant is stored as its place in one of these lists, so each may only grow at its end.
var (
	originCodes = []sessions.Origin{sessions.Native, sessions.Relayed, sessions.Copied, sessions.Inherited}
	roleCodes   = []sessions.Role{sessions.Answer, sessions.Aside, sessions.Declined, sessions.Summed, sessions.Shared, sessions.Unrecorded, sessions.Recovered}
	tierCodes   = []cost.Tier{cost.Standard, cost.Fast, cost.Ultrafast, cost.Flex, cost.Batch, cost.OtherTier}
	limitCodes  = []sessions.LimitKind{sessions.UnnamedLimit, sessions.FiveHourLimit, sessions.WeeklyLimit, sessions.OtherLimit}
	skipCodes   = []sessions.SkipCause{
		sessions.NotJSON, sessions.CutShort, sessions.Padding, sessions.TooLong, sessions.TooDeep,
		sessions.TooManyParts, sessions.ImpossibleCount, sessions.UnreadableTime, sessions.OtherAgent,
	}
	clueCodes = []sessions.Clues{
		sessions.ToolsChanged, sessions.SystemChanged, sessions.MessagesChanged, sessions.ModelChanged,
		sessions.ToolLoaded, sessions.Restarted, sessions.SettingsChanged, sessions.TimesUnreliable,
	}
	categoryCodes = []categories.Category{
		categories.Other, categories.Read, categories.Grep, categories.Glob, categories.Edit, categories.Write,
		categories.WebFetch, categories.WebSearch, categories.Agent, categories.Todo, categories.MCP,
		categories.ShellGit, categories.ShellGH, categories.ShellSearch, categories.ShellListing, categories.ShellFileView,
		categories.ShellTest, categories.ShellLint, categories.ShellBuild, categories.ShellInstall, categories.ShellHTTP,
		categories.ShellContainers, categories.ShellRun, categories.ShellMixed, categories.ShellOther,
	}
	itemCodes = []categories.ItemKind{
		categories.FileItem, categories.CommandItem, categories.MCPItem, categories.ToolItem, categories.InstructionsItem,
		categories.SkillItem, categories.HookItem, categories.SchemaItem, categories.SystemItem, categories.UserItem,
		categories.AnswersItem, categories.SummaryItem, categories.MediaItem, categories.SideCallItem, categories.UnexplainedItem,
	}
	sourceCodes = []summary.Source{
		summary.StartupPrompt, summary.UserText, summary.ToolArguments, summary.CompactionSummaries, summary.LoadedSchemas,
	}
	markerCodes = []MarkerKind{
		TurnStart, Compaction, Eviction, Rollback, UnloggedCall, ResponseWithoutUsage, RunTotals, LimitReading, Refusal,
		Restoration,
	}
	compactedCodes  = []Compacted{NotCompacted, CompactedByClient, CompactedByUser, CompactedByEither}
	shorteningCodes = []Shortening{NotShortened, Previewed, Truncated, HookedLossless, HookedCut}
	traitCodes      = []callTraits{onlyWaits, inScript, failed, readsSavedOutput, bypassesHook, marked, polls, asksCI}
	vendorCodes     = []cost.Vendor{0, cost.Anthropic, cost.OpenAI, cost.OtherVendor, cost.Google}
	effortCodes     = []sessions.Effort{
		sessions.UnknownEffort, sessions.DefaultEffort, sessions.OtherEffort, sessions.NoEffort, sessions.MinimalEffort,
		sessions.LowEffort, sessions.MediumEffort, sessions.HighEffort, sessions.XHighEffort, sessions.MaxEffort,
	}
	featureCodes = []sessions.FeatureKind{
		sessions.ListedSkill, sessions.ListedPlugin, sessions.ConnectedServer, sessions.Passage, sessions.UsedSkill, sessions.ListedSubagent,
	}
	thinkingCodes = []sessions.ThinkingSign{sessions.ThinkingUnknown, sessions.NoThinking, sessions.ThinkingSeen, sessions.ThinkingCounted}
	mistakeCodes  = []sessions.Mistake{
		sessions.NoMistake, sessions.TooLarge, sessions.NotRead, sessions.NoMatch, sessions.Missing, sessions.BadCommand,
		sessions.Blocked, sessions.SameError,
	}
	noiseCodes = []categories.Noise{
		categories.NoNoise, categories.CargoNoise, categories.GoTestNoise, categories.PytestNoise, categories.RunWatchNoise,
		categories.MavenNoise, categories.PipNoise, categories.NpmNoise, categories.CommitNoise, categories.DockerNoise,
		categories.CurlNoise, categories.WgetNoise,
	}
)
