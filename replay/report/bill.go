package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// This file has the ways to divide a summary's bill that several reports show: by the kind of
// token, by what it paid for, and by the cause of a cache miss.

func hasBill(s summary.Summary) bool { return s.Bill.Total > 0 }

func hasAttribution(s summary.Summary) bool { return hasBill(s) && s.Attribution != nil }

func billedTokens(u cost.Usage) int64 { return u.Prompt() + u.Output }

func cacheWrites(u cost.Usage) int64 { return u.CacheWrite5m + u.CacheWrite1h }

// billPartTitles name the amounts of billParts. Programs look for them in a comparison.
var billPartTitles = []string{"Cache reads", "Cache writes", "Uncached input", "Output"}

func billParts(b summary.Bill) []summary.Dollars {
	return []summary.Dollars{b.CacheRead, b.CacheWrite, b.Input, b.Output}
}

const tokensHeading = "Billed tokens"

// billTable has a row for each of some parts that add up to the bill.
func billTable(m money, heading string, names []string, amounts []summary.Dollars) Section {
	c := NewTable(heading, "Cost", m.shareHeading())
	costs := m.partCells(amounts, m.bill)
	shares := shareCells(amounts, m.bill, m.bill)
	for i, name := range names {
		c.addBarRow(amounts[i], textCell(name), costs[i], shares[i])
	}
	return c
}

// billWithTotal divides the bill and the usage by the kind of token.
func billWithTotal(s summary.Summary) Section {
	m := moneyOf(s)
	c := billTable(m, "The bill (recorded)", billPartTitles, billParts(s.Bill))
	c.addRow(textCell("Total"), m.asTotal(m.cell(m.bill)), shareCell(m.bill, m.bill))
	c.headings = append(c.headings, only(m.inDollars(), tokensHeading))
	u := s.Usage
	for i, tokens := range []int64{u.CacheRead, cacheWrites(u), u.Input, u.Output, billedTokens(u)} {
		c.rows[i].cells = append(c.rows[i].cells, tokensCell(tokens))
	}
	// A kind of token that was never billed has no row.
	for i, tokens := range slices.Backward([]int64{u.CacheRead, cacheWrites(u), u.Input, u.Output}) {
		if tokens == 0 && c.rows[i].bar == 0 {
			c.rows = slices.Delete(c.rows, i, i+1)
		}
	}
	c.hasTotal = true
	return c
}

// billSentence divides the bill in one sentence, which follows the headline.
func billSentence(s summary.Summary) Section {
	costs := moneyOf(s).partCells(billParts(s.Bill), s.Bill.Total)
	var parts phrases
	for i, amount := range billParts(s.Bill) {
		parts.addIf(amount > 0, lowerFirst(billPartTitles[i])+" "+costs[i].text)
	}
	c := Paragraphs(upperFirst(strings.Replace(strings.Join(parts, ", "), ", cache writes", " and writes", 1)) + ".")
	c.Continues = true
	return c
}

// sourceTitles name what a bill paid for. Programs look for them in a comparison, so they never change.
// People see sourceTitle.
var sourceTitles = map[summary.Source]string{
	summary.StartupPrompt:       "Start-up prompt and tool schemas",
	summary.UserText:            "User text and reminders",
	summary.AssistantText:       "Earlier answers and thinking",
	summary.ToolArguments:       "Tool-call arguments",
	summary.ToolResults:         "Tool results",
	summary.Media:               "Images and documents",
	summary.CompactionSummaries: "Compaction summaries",
	summary.SideCalls:           "Advisors and declined attempts",
	summary.Output:              "Output",
	summary.Unexplained:         "Unexplained",
	summary.LoadedSchemas:       "Schemas loaded by a tool search",
	summary.ReattachedFiles:     "Files resent after a compaction",
	summary.WebSearchResults:    "Web searches by the server",
	summary.ModelSwitches:       "Growth at a model switch",
	summary.Framing:             "Framing of messages",
}

// smallBill is one of which cents would hide most parts.
const smallBill = 1

const resentNote = "Every request resends the conversation, so each part is paid for many times."

// attribution divides the bill by what it paid for, in at most some lines, of which there have to
// be two. What is unexplained has its own. A source that cost nothing is left out.
func attribution(s summary.Summary, lines int) Section {
	sources := largestFirst(s.Attribution, func(d summary.Dollars) summary.Dollars { return d })
	sources = slices.DeleteFunc(sources, func(source summary.Source) bool {
		return s.Attribution[source] <= 0 || source == summary.Unexplained
	})
	var names []string
	var amounts []summary.Dollars
	add := func(name string, sources ...summary.Source) {
		var sum summary.Dollars
		for _, source := range sources {
			sum += s.Attribution[source]
		}
		names = append(names, name)
		amounts = append(amounts, sum)
	}
	isAllExplained := s.Attribution[summary.Unexplained] <= 0
	if !isAllExplained {
		lines--
	}
	listed, rest := splitTop(sources, lines)
	for _, source := range listed {
		add(sourceTitle(s, source), source)
	}
	if len(rest) > 0 {
		add("All smaller parts", rest...)
	}
	if !isAllExplained {
		add(sourceTitles[summary.Unexplained], summary.Unexplained)
	}
	m := moneyOf(s)
	c := billTable(m, "What it paid for (estimated)", names, amounts)
	if m.inDollars() && m.bill < smallBill {
		for i, amount := range amounts {
			c.rows[i].cells[1] = cell{text: cmp.Or(only(amount < 0.00005, Dollars(amount)), fixedDollars(amount, 4))}
		}
	}
	c.addAside(resentNote)
	return c
}

var causeTitles = map[summary.MissCause]string{
	summary.Idle:             "Cache expired",
	summary.Switch:           "Model or speed switch",
	summary.Compaction:       "Compaction",
	summary.ColdSubagent:     "New subagent",
	summary.ChangedOrUnknown: "Cause unknown",
	summary.ToolLoaded:       "A tool was loaded",
	summary.ToolsChanged:     "Tools changed",
	summary.SystemChanged:    "System prompt changed",
	summary.MessagesChanged:  "Earlier messages changed",
	summary.Restart:          "Agent restarted",
	summary.SettingsChanged:  "Settings changed",
	summary.PromptShrank:     "Conversation got shorter",
	summary.NewTurn:          "Your next message",
	summary.TimesUnreliable:  "Unknown: pauses not logged",
	summary.NoChangeVisible:  "Lost, though nothing changed",
}

// causeMisses is the cache misses that have one cause, in each kind of thread and in both.
type causeMisses struct {
	title                string
	main, subagents, all summary.Misses
}

// missesByCause returns the causes that occurred, the most expensive first, and what they cost together.
func missesByCause(s summary.Summary) (causes []causeMisses, total summary.Dollars) {
	for _, cause := range summary.MissCauses() {
		main := s.CacheMisses[summary.MainThread][cause]
		subagents := s.CacheMisses[summary.Subagent][cause]
		all := summary.Misses{Count: main.Count + subagents.Count, Cost: main.Cost + subagents.Cost}
		if all.Count > 0 {
			causes = append(causes, causeMisses{title: causeTitles[cause], main: main, subagents: subagents, all: all})
			total += all.Cost
		}
	}
	slices.SortStableFunc(causes, func(a, b causeMisses) int { return cmp.Compare(b.all.Cost, a.all.Cost) })
	return causes, total
}

func costOfMisses(s summary.Summary) summary.Dollars {
	_, total := missesByCause(s)
	return total
}

// missesByThread lists the cache misses by cause, and tells main threads from subagents.
func missesByThread(s summary.Summary) Section {
	causes, _ := missesByCause(s)
	if len(causes) == 0 {
		return Section{Title: "No cache misses."}
	}
	m := moneyOf(s)
	c := NewTable("Cause", "Main", "Extra cost", "Subagents", "Extra cost", "Share")
	c.Title = "Cache misses (estimated; their cost beyond a cache read, included above)"
	for _, cause := range causes {
		c.addRow(textCell(cause.title), countCell(cause.main.Count), m.cell(cause.main.Cost),
			countCell(cause.subagents.Count), m.cell(cause.subagents.Cost), shareCell(cause.all.Cost, m.bill))
	}
	c.addAside("Main and Subagents count the misses in main conversations and in subagents. Share is of the bill.")
	return c
}

// missesSentence has the cache misses in one sentence, which follows the attribution.
func missesSentence(s summary.Summary) Section {
	c := Section{Continues: true}
	if causes, total := missesByCause(s); len(causes) > 0 && causes[0].all.Cost > 0 {
		m := moneyOf(s)
		c.AddNote(fmt.Sprintf("Cache misses make up %s of these costs (%s: %s).", m.text(total), strings.ToLower(causes[0].title), m.text(causes[0].all.Cost)))
	}
	return c
}
