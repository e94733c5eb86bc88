package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// framed puts a report's own sections between the headline and the caveats. Any last sections follow those.
func framed(s summary.Summary, o Options, body []Section, last ...Section) []Section {
	return slices.Concat([]Section{opening(s)}, body, []Section{
		when(o.AllCaveats, modelCheck(s)),
		caveats(s, o, nil),
		missingPaths(o.MissingPaths),
		unknownNames(s),
	}, last)
}

// caveats says what the figures leave out, with any more that a report has of its own. That takes one
// line, unless all were asked for. What can make the bill wrong by any amount is always in full.
func caveats(s summary.Summary, o Options, more []string) Section {
	if !o.AllCaveats {
		return Paragraphs(slices.Concat([]string{caveatLine(s, len(more))}, billWarnings(s), DescribeStoreOnly(s))...)
	}
	c := Section{Title: "Caveats"}
	for _, caveat := range append(allCaveats(s), more...) {
		c.AddBullet(caveat)
	}
	return c
}

func allCaveats(s summary.Summary) []string {
	return slices.Concat([]string{describeSkipped(s)}, otherCaveats(s), DescribeStoreOnly(s))
}

// DescribeStoreOnly says how much of the bill no transcript has any more, if any.
func DescribeStoreOnly(s summary.Summary) []string {
	part := s.StoreOnly
	if part == (summary.StoreOnly{}) {
		return nil
	}
	amount := Plural(part.Requests, "request")
	if m := moneyOf(s); !m.isLeftOut() && part.Cost > 0 {
		amount = m.inWords(part.Cost)
	}
	return []string{"From the store alone: " + amount + ", in " + Plural(part.Sessions, "session") + " whose files are gone or incomplete."}
}

// caveatLine counts the caveats, and sizes as many as fit one line. There is always room
// for the unpriced requests and the skipped lines.
func caveatLine(s summary.Summary, more int) string {
	var gaps phrases
	gaps.add(s.UnpricedRequests, "unpriced request")
	gaps.add(s.Skipped.Lines, "skipped line")
	gaps.add(s.Skipped.Files, "skipped file")
	gaps.add(s.Caveats.ResponsesWithoutUsage, "response", "of unknown cost")
	count := len(gaps) + len(otherCaveats(s)) + more
	if count == 0 {
		return "No caveats: nothing was skipped, and every request has a price."
	}
	m := moneyOf(s)
	sizesWith := func(missingFormat string) phrases {
		sizes := slices.Clone(gaps)
		sizes.addIf(s.Caveats.MissingOutput > 0, fmt.Sprintf(missingFormat, m.text(s.Caveats.MissingOutput)))
		sizes.addIf(s.Caveats.AgentPriced > 0, m.text(s.Caveats.AgentPriced)+" as the agent priced it")
		sizes.addIf(s.Caveats.Declined > 0, m.text(s.Caveats.Declined)+" perhaps credited")
		return sizes
	}
	line := func(sizes []string) string {
		text := Plural(count, "caveat")
		if len(sizes) > 0 {
			text += ": " + strings.Join(sizes, ", ")
		}
		return text + ". See --caveats."
	}
	if full := line(sizesWith("about %s missing from the bill")); len(full) <= screenWidth {
		return full
	}
	sizes := sizesWith("%s missing")
	for len(line(sizes)) > screenWidth {
		sizes = sizes[:len(sizes)-1]
	}
	return line(sizes)
}

// describeSkipped says what could not be read, what could not be priced, and what has no usage.
func describeSkipped(s summary.Summary) string {
	text := fmt.Sprintf("Skipped: %s, %s. Unpriced: %s",
		Plural(s.Skipped.Lines, "line"), Plural(s.Skipped.Files, "file"), Plural(s.UnpricedRequests, "request"))
	if s.UnpricedRequests > 0 {
		if s.Costs == summary.InDollars {
			text += " (" + Share(s.Caveats.UnpricedTokens, billedTokens(s.Usage)) + " of tokens)"
		}
		text += ", not in the bill"
	}
	if count := s.Caveats.ResponsesWithoutUsage; count > 0 {
		text += ". Cost unknown: " + Plural(count, "response") + " with no usage, not in the bill"
	}
	return text + "."
}

// otherCaveats has a sentence for each caveat that describeSkipped leaves out.
func otherCaveats(s summary.Summary) phrases {
	m := moneyOf(s)
	c := s.Caveats
	missingOutput := "output is a lower bound."
	if c.MissingOutput != 0 {
		missingOutput = "by their text, an estimated " + m.text(c.MissingOutput) + " of output is missing from the bill."
	}
	list := phrases(billWarnings(s))
	list.add(c.AgentPricedRequests, "request", "with no list price, in the bill for the "+m.text(c.AgentPriced)+
		" that the agent recorded. How that divides among the tokens is an estimate.")
	list.add(c.UnfinishedRequests, "request", "without a final output count: "+missingOutput)
	list.add(c.UnloggedCalls, "compaction or recap call", "left no usage to bill.")
	list = append(list, neverRecorded(s)...)
	list.add(c.DeclinedRequests, "declined attempt", "in the bill for "+m.text(c.Declined)+", which may have been credited.")
	list.add(c.SurchargedRequests, "request", "went to a regional endpoint, whose surcharge is in the bill.")
	list.add(c.RegionalRequests-c.SurchargedRequests, "request", "went to a regional endpoint, whose surcharge is not in the bill.")
	list = append(list, priceCaveats(s)...)
	list.add(c.UnknownTierRequests, "request", "in a tier with no known price, priced as standard.")
	list.add(c.WebSearches, "web search fee", "left out of the bill.")
	list.add(c.Media, "image or document part", "in results, not counted as tokens.")
	list.add(c.ResultsWithoutUsage, "result", "from transcripts with no usage: cost unknown.")
	list.add(c.RunTotals, "total", "from claude -p output, in the bill at base rates: a total shows no single requests, "+
		"times, tool results or cache misses, so the number of requests is a lower bound.")
	list.add(c.SharedRequests, "request", "known only by the totals of a run, in the bill at base rates: each has an equal share, "+
		"so the split by day, turn and subagent is an estimate, and what the prompts held is unexplained.")
	return append(list, mergeCaveats(s)...)
}

// neverRecorded says which calls each of a summary's agents makes without a trace.
func neverRecorded(s summary.Summary) (caveats []string) {
	for _, agent := range agents.All() {
		_, isUsed := s.SpendByAgent[agent]
		if traits := agent.Info(); isUsed && traits.NeverRecords != "" {
			caveats = append(caveats, traits.Title+" records no usage for "+traits.NeverRecords+", so those are not in the bill.")
		}
	}
	return caveats
}

// priceCaveats says what is uncertain in the built-in prices of a summary's models.
func priceCaveats(s summary.Summary) (caveats []string) {
	for _, model := range cost.Builtin().Models() {
		if model.Caveat == "" {
			continue
		}
		_, isUsed := s.ByModel[cost.PublicName(model)]
		_, isWhatIf := s.WhatIf[cost.PublicName(model)]
		if isUsed || isWhatIf {
			caveats = append(caveats, "The built-in price of "+model.ID+" "+model.Caveat+".")
		}
	}
	return caveats
}

// mergeCaveats says what a sum lacks because one of its inputs does.
func mergeCaveats(s summary.Summary) []string {
	switch {
	case s.Merged < 2:
		return nil
	case s.Total == nil:
		return []string{"Tool results and levers are left out: not every summary has them."}
	case s.Costs == summary.LeftOut:
		return nil
	}
	var list []string
	if s.Plan == nil {
		list = append(list, "Savings do not allow for what the agent reads again, and the newer levers are left out: a summary is from an older release.")
	}
	if lostLeverSettings(s) {
		list = append(list, "Levers whose settings differ between the summaries are left out.")
	} else if s.Plan != nil && len(s.Levers) < len(summary.ReplayedLevers()) {
		list = append(list, "Levers that not every summary has are left out.")
	}
	return list
}

// lostLeverSettings reports whether a sum left out levers because their settings differed.
// Only that takes the combination away.
func lostLeverSettings(s summary.Summary) bool {
	_, hasCombined := s.Levers[summary.Combined]
	if hasCombined || s.LeverSettings == nil {
		return false
	}
	for _, value := range reflect.ValueOf(*s.LeverSettings).Fields() {
		if value.IsZero() {
			return true
		}
	}
	return false
}

// DescribeOmitted has a phrase for each kind of thing that a run or a merge has left out of the bill.
func DescribeOmitted(s summary.Summary) []string {
	var list []string
	add := func(count int64, noun string, amount summary.Dollars, why string) {
		size := Plural(count, noun)
		switch {
		case count == 0 && amount == 0:
			return
		case amount > 0 && s.Costs == summary.InDollars:
			size += " (" + Dollars(amount) + ")"
		}
		list = append(list, size+" "+why)
	}
	o := s.Omitted
	add(o.UndatedRequests, "undated request", o.Undated, "that --since, --until or --limit cannot place")
	add(o.UndatedResults, "tool result", 0, "with no time")
	add(o.RequestsWithoutProject, "request", o.WithoutProject, "with no folder, which --project cannot place")
	add(o.RequestsWithoutText, "request", o.WithoutText, "with no transcript here, which --tokenizer, --lossless, --names and --compressor need")
	add(o.EmptyFiles, "named file", 0, "with no conversation")
	add(o.UnreadSummaries, "unread file", 0, "that may hold summaries")
	return list
}

// billWarnings says what the bill leaves out, and whether it may count something twice.
func billWarnings(s summary.Summary) []string {
	var warnings []string
	if omitted := DescribeOmitted(s); len(omitted) > 0 {
		warnings = append(warnings, "Left out: "+strings.Join(omitted, "; ")+".")
	}
	if count := s.Caveats.OverlapUnchecked; count > 0 {
		warnings = append(warnings, "Overlap could not be checked for "+Plural(count, "summary")+
			" without fingerprints, so the sum may count some requests twice.")
	}
	return warnings
}

// warningOfNoUsage explains the mark that withUnknown puts on an amount.
func warningOfNoUsage(s summary.Summary) string {
	return "Not in the bill: " + Plural(s.Caveats.ResponsesWithoutUsage, "response") + " whose usage the agent did not record. " +
		"The mark " + plusUnknown + " shows which amounts are too low for that reason."
}

// DescribeUnknown says what became of the names that only a later release knows. It holds none of them.
func DescribeUnknown(unknown summary.UnknownNames) string {
	var fates phrases
	fates.add(unknown.Levers, "lever", "left out")
	fates.add(unknown.Agents, "agent", "left out")
	fates.add(unknown.Models, "model", "counted as other, or left out as a what-if")
	fates.add(unknown.Categories, "category", "counted as other")
	fates.add(unknown.Sources, "source", "of cost counted as unexplained")
	fates.add(unknown.Causes, "cause", "of cache misses counted as unknown")
	fates.add(unknown.Threads, "kind", "of conversation counted as subagents")
	return "Only a later release knows some names: " + strings.Join(fates, "; ") + ". The totals include them."
}

func hasUnknownNames(s summary.Summary) bool { return s.Unknown != summary.UnknownNames{} }

func unknownNames(s summary.Summary) Section {
	return when(hasUnknownNames(s), Paragraphs(DescribeUnknown(s.Unknown)))
}

const notFound = "Not found: "

// missingPaths names the paths that were asked for and do not exist.
func missingPaths(paths []string) Section {
	list := note{prefix: notFound, text: strings.Join(paths, ", "), unwrapped: true}
	return when(len(paths) > 0, Section{notes: []note{list}, Continues: true})
}

// notForPublishing is what every file with dates, ids or names says of itself, and so does JSON.
const notForPublishing = "Not for publishing: this report holds names, ids or dates. --summary-json and --html hold none."

// caveatFields has the caveats for programs: what is left out of the bill, what only the store
// has, and what was not found.
func caveatFields(s summary.Summary, o Options) summary.Object {
	var fields summary.Object
	if warnings := billWarnings(s); len(warnings) > 0 {
		fields.Add("warnings", warnings)
		if s.Omitted != (summary.Omitted{}) {
			fields.Add("left_out", summary.JSONObject(s.Omitted, s.Costs))
		}
	}
	if s.StoreOnly != (summary.StoreOnly{}) {
		fields.Add("store_only", summary.JSONObject(s.StoreOnly, s.Costs))
	}
	if len(o.MissingPaths) > 0 {
		fields.Add("missing_paths", o.MissingPaths)
	}
	return fields
}

// closingFields ends the JSON of a report that holds names, and does not include the summary.
func closingFields(s summary.Summary, o Options) summary.Object {
	fields := member("unpriced_requests", s.UnpricedRequests)
	fields.Add("skipped", s.Skipped)
	if count := s.Caveats.ResponsesWithoutUsage; count > 0 {
		fields.Add("responses_without_usage", count)
	}
	if s.Synthetic {
		fields.Add("synthetic", true)
	}
	return slices.Concat(fields, caveatFields(s, o), member("notice", notForPublishing))
}
