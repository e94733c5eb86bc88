package report

import (
	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// sections is the one list of sections. A report shows the rows that name it, in this order.
//
// To add a section, write a function from input to content in a file section_NAME.go,
// and give it a row here.
var sections = []section{
	{content: headlineSection, in: summaryText | planText | verifyText | page},
	{content: keyFactsSection, in: page, when: hasKeyFacts},
	{content: billSentenceSection, in: overview, when: hasAttribution, drop: dropLast},
	{content: attributionSection, in: overview | page, when: hasAttribution},
	{content: attributionSection, in: leversText},
	{content: missesSentenceSection, in: overview, when: hasCostlyMisses, drop: dropLast},
	{content: billSection, in: overview, when: hasOnlyBill},
	{content: billSection, in: page, when: hasBill},
	{content: missesSection, in: leversText | page, when: hasBill},

	{content: itemsSection, in: topText, when: hasProfile},
	{content: findingsSection, in: topText, when: hasFindings},
	{content: itemRowsSection, in: topCSV, when: hasProfile},
	{content: itemFieldsSection, in: topJSON, when: hasProfile},

	{content: inputsSection, in: inputsText},
	{content: inputRowsSection, in: inputsCSV},
	{content: inputFieldsSection, in: inputsJSON},
	{content: namedSection, in: inputsJSON},
	{content: agentsSection, in: agentsText},
	{content: agentRowsSection, in: agentsCSV},
	{content: agentFieldsSection, in: agentsJSON},
	{content: summarySection, in: inputsJSON | agentsJSON},

	{content: noPlanSection, in: planText, when: lacksPlan},
	{content: baselineSection, in: planText, when: hasPlan},
	{content: stepsSection, in: planText, when: hasPlan},
	{content: optionsSection, in: planText, when: hasOptions},
	{content: habitsSection, in: planText, when: hasHabits},
	{content: pasteSection, in: planText, when: hasSettings},
	{content: planLimitsSection, in: planText, when: hasPlan},
	{content: planFieldsSection, in: planJSON, when: func(in input) bool { return in.plan != nil }},

	{content: topResultsSection, in: overview, when: hasCategories},
	{content: resultsSection, in: viewText, when: isResultsView},
	{content: billSection, in: viewText, when: isResultsViewWithCosts},
	{content: resultsByCostSection, in: page, when: hasBill},
	{content: resultsByTokensSection, in: page},
	{content: hookSection, in: overview | leversText | page, when: hasHookSaving, drop: dropLast},

	{content: leversSection, in: leversText, when: hasAdvice},
	{content: leversSection, in: page, when: hasLeversAlone},
	{content: leversSection, in: leversCSV | leversJSON},
	{content: sweepSection, in: leversText, when: hasSweep},
	{content: effectiveInputSection, in: leversText, when: hasEffectiveInput},
	{content: modelCheckSection, in: page, when: hasModelCheck},

	{content: topModelsSection, in: overview, when: hasOnlyModels},
	{content: modelsSection, in: page},
	{content: spendingSection, in: viewText, when: isSpendingView},
	{content: sessionsSection, in: viewText, when: isSessionsView},
	{content: turnsSection, in: viewText, when: isTurnsView},
	{content: usageSection, in: usageText, when: isRequestsView},
	{content: smallChartSection, in: overview, when: hasSeveralRequests, drop: dropFirst},
	{content: sessionFactsSection, in: viewText, when: hasSessionProfile},
	{content: sessionItemsSection, in: viewText, when: hasSessionProfile},
	{content: findingsSection, in: viewText, when: hasSessionFindings},
	{content: chartSection, in: viewText, when: hasTimeline},
	{content: jumpsSection, in: viewText, when: hasJumps},
	{content: sessionMissesSection, in: viewText, when: hasTimeline},
	{content: subagentsSection, in: viewText, when: hasSubagents},
	{content: costliestResultsSection, in: viewText, when: hasCostliestResults},
	{content: viewRowsSection, in: viewCSV},
	{content: viewFieldsSection, in: viewJSON},
	{content: sessionFieldsSection, in: viewJSON, when: hasSessionProfile},

	{content: namesSection, in: overview | viewText | leversText, when: hasNames, onRequest: true},
	{content: compressorsSection, in: overview | viewText | leversText, when: hasCompressors, onRequest: true},
	{content: whatIfSection, in: overview | viewText | leversText | page, when: hasWhatIfs, onRequest: true},
	{content: whatIfSection, in: whatIfCSV},

	{content: coverageSection, in: limitsOpening},
	{content: windowSection, in: windowText, when: hasWindow},
	{content: windowItemsSection, in: windowText, when: hasWindowItems},
	{content: earlierWindowsSection, in: limitsText, when: hasEarlierWindows},
	{content: refusalsSection, in: limitsText, when: hasRefusals},
	{content: limitsNotesSection, in: limitsText, when: hasLimits},
	{content: limitsFieldsSection, in: limitsJSON, when: hasLimits},

	{content: verifyLeadSection, in: verifyText, when: hasVerification},
	{content: changesSection, in: verifyText, when: hasChanges},
	{content: verifyNotesSection, in: verifyText, when: hasVerification},
	{content: verifyFieldsSection, in: verifyJSON, when: hasVerification},

	{content: assumptionsSection, in: leversText},
	{content: nothingToRankSection, in: noLeversText},
	{content: firstStepsSection, in: overview | page, when: hasAdvice},
	{content: modelCheckSection, in: summaryText | planText | verifyText, when: wantsModelCheck},
	{content: caveatsSection, in: summaryText | limitsText | planText | verifyText | page},
	{content: billWarningsSection, in: summaryJSON, when: hasBillWarnings},
	{content: missingPathsSection, in: summaryText | limitsText | planText | verifyText, when: hasMissingPaths},
	{content: missingPathsSection, in: limitsJSON | viewJSON | leversJSON | topJSON | planJSON | verifyJSON, when: hasMissingPaths},
	{content: unknownNamesSection, in: summaryText | page, when: hasUnknownNames},
	{content: namedSection, in: inputsText},
	{content: namedSection, in: limitsText | limitsJSON},
	{content: namedSection, in: viewText | usageText | viewJSON, when: isNamedView},
	{content: namedSection, in: topText | topJSON | planText | planJSON | verifyText | verifyJSON},
	{content: nextSection, in: overview, when: hasNext},
	{content: latencySection, in: viewJSON | leversJSON, when: hasLatency},
	{content: summarySection, in: viewJSON | leversJSON},

	{content: diffHeadlineSection, in: diffText},
	{content: billCausesSection, in: diffText, when: hasBillCauses},
	{content: movesSection, in: diffText},
	{content: billChangeFieldsSection, in: diffJSON, when: hasBothBills},
	{content: diffRowsSection, in: diffCSV | diffJSON},
	{content: mismatchSection, in: diffText | diffJSON, when: hasMismatches},

	{content: pricesDateSection, in: pricesText},
	{content: pricesSection, in: pricesText},
	{content: linesSection, in: pricesText},
}

// section is one part of one or more reports.
type section struct {
	// content says what the section holds.
	content func(input) content
	// in is the reports that show it.
	in reportSet
	// when says whether there is anything to show. If it is nil, there always is.
	when func(input) bool
	// onRequest marks what a flag asks for. It comes on top of the overview's one screen.
	onRequest bool
	// drop marks what the overview can do without.
	drop dropOrder
}

// reportSet is a set of reports, with one bit for each.
type reportSet uint64

// The reports. Each has an exported function in report.go, which names its renderer.
const (
	overview reportSet = 1 << iota
	viewText
	usageText
	limitsOpening
	windowText // is written once for each recent window, before limitsText
	limitsText
	limitsJSON
	viewCSV
	viewJSON
	leversText
	noLeversText // stands in for leversText when there is nothing to rank
	leversCSV
	leversJSON
	whatIfCSV
	page
	diffText
	diffCSV
	diffJSON
	inputsText
	inputsCSV
	inputsJSON
	agentsText
	agentsCSV
	agentsJSON
	pricesText
	topText
	topCSV
	topJSON
	planText
	planJSON
	verifyText
	verifyJSON

	// summaryText is every report of one summary for a terminal.
	summaryText = overview | viewText | usageText | leversText | noLeversText | topText | inputsText | agentsText
	// summaryJSON is every report of one summary for a program.
	summaryJSON = viewJSON | leversJSON | topJSON | inputsJSON | agentsJSON | limitsJSON | planJSON | verifyJSON
)

// input is everything that a section can be made from.
type input struct {
	// report is the one report that is being written.
	report  reportSet
	summary summary.Summary
	view    profile.View
	latency []compressor.Latency
	// profile may be nil. kind, if set, keeps its items of one kind.
	profile *profile.Profile
	kind    *categories.ItemKind
	// plan may be nil. program is the path of the command, for its hook.
	plan    *plan.Plan
	program string
	// verification may be nil.
	verification *plan.Verification
	// width is the terminal's, or zero.
	width int
	// allCaveats asks text for every caveat, and for the model check.
	allCaveats bool
	short      shortNames
	// limits has the window that windowText shows.
	limits *profile.Limits
	window *profile.Window
	// missingPaths come from the command line, and never reach the page.
	missingPaths []string
	pathsGiven   bool
	// before is what a diff compares the summary with.
	before summary.Summary
	prices *cost.Table
	// team has the inputs of a merge, with their names.
	team InputTable

	// The overview sets these to fit the screen. maxRows is the most rows of a ranking,
	// and dropped is the last of the optional sections to be left out.
	maxRows int
	dropped dropOrder
}

// textOrPage chooses between the wording for a terminal and the wording for the page.
func (in input) textOrPage(inText, onPage string) string {
	if in.report == page {
		return onPage
	}
	return inText
}

func (s section) isPresent(in input) bool {
	isDropped := s.drop != neverDrop && s.drop <= in.dropped
	return s.in&in.report != 0 && !isDropped && (s.when == nil || s.when(in))
}

// build returns the content of those sections of a list that the input's report shows.
func build(list []section, in input) []content {
	var contents []content
	for _, s := range list {
		if s.isPresent(in) {
			c := s.content(in)
			c.width = max(c.width, in.width)
			contents = append(contents, c)
		}
	}
	return contents
}
