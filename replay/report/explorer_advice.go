package report

import (
	"math"
	"slices"
	"strings"

	"session-replay/replay/findings"
	"session-replay/replay/summary"
)

// adviceCard is some sections of plan or of top, laid out for the explorer's template.
type adviceCard struct {
	ID, Title string
	Blocks    []adviceBlock
	// Folds follow the blocks, and show only their titles at first.
	Folds []adviceCard
}

// openFindings is how many findings are shown at first.
const openFindings = 4

// adviceBlock is a table, a paragraph or some lines to paste.
type adviceBlock struct {
	Headings []string
	Rows     []adviceRow
	Words    []words
	// StartsEntry is set on the first paragraph of an entry of a list.
	StartsEntry, IsAside bool
	Paste                string
}

type adviceRow struct {
	Cells []string
	Note  []words
	Paste string
}

// words are a run of prose, or a command within it.
type words struct {
	Text   string
	IsCode bool
}

// adviceCards has the plan and the findings in the terminal's words, and leaves none out for lack of room.
func adviceCards(s summary.Summary, e Exploration, o Options) (cards []adviceCard) {
	a := advisor{plan: withSettingsFiles(shown(o, s, e.Findings.Plan), e.Findings.Setup.Homes), m: moneyOf(o.Shown(s))}
	if len(a.plan.Agents) > 0 {
		cards = append(cards, a.card(o.Shown(s)))
	}
	items := itemsIn(a.m, shown(o, s, e.Profile), nil)
	items.advisor = a
	if found := shown(o, s, e.Findings.List); len(found) > 0 {
		cards = append(cards, items.findingsCard(found))
	}
	return cards
}

func (a advisor) card(s summary.Summary) adviceCard {
	card := adviceCard{ID: "plan", Title: "What to change"}
	card.Blocks = blocksOf(a.steps(s), a.baseline(s), a.linesToPaste(), a.heldBack(), a.faults(), a.limits())
	for _, c := range []Section{a.options(math.MaxInt), a.habits(math.MaxInt)} {
		if len(c.rows) > 0 {
			title := c.headings[0] + ": " + Count(len(c.rows))
			c.headings[0] = ""
			card.Folds = append(card.Folds, adviceCard{Title: title, Blocks: blocksOf(c)})
		}
	}
	return card
}

func (l itemList) findingsCard(all findings.List) adviceCard {
	open := first(all, openFindings)
	c := l.findings(open, len(open))
	card := adviceCard{ID: "findings", Title: c.Title, Blocks: blocksOf(c)}
	if rest := all[len(open):]; len(rest) > 0 {
		card.Folds = []adviceCard{{Title: Plural(len(rest), "more finding"), Blocks: blocksOf(l.findings(rest, len(rest)))}}
	}
	return card
}

func blocksOf(sections ...Section) (blocks []adviceBlock) {
	for _, s := range sections {
		if len(s.rows) > 0 {
			blocks = append(blocks, tableBlock(s.visible()))
		}
		for notes := s.notes; len(notes) > 0; {
			n := notes[0]
			count := 1
			switch {
			case isToPaste(n):
				for count < len(notes) && isToPaste(notes[count]) {
					count++
				}
				blocks = append(blocks, adviceBlock{Paste: pasteOf(notes[:count])})
			case n.text != "":
				blocks = append(blocks, adviceBlock{Words: wordsOf(n.text), StartsEntry: strings.TrimSpace(n.prefix) != "", IsAside: n.aside})
			}
			notes = notes[count:]
		}
	}
	return blocks
}

// isToPaste reports whether a note is a line of settings, or an entry of a list of instructions.
func isToPaste(n note) bool { return n.unwrapped || strings.HasSuffix(n.prefix, " - ") }

func tableBlock(t table) adviceBlock {
	block := adviceBlock{Headings: t.headings}
	for _, r := range t.rows {
		added := adviceRow{Note: wordsOf(r.note), Paste: withoutMarks.Replace(r.place)}
		for _, c := range r.cells {
			added.Cells = append(added.Cells, c.text)
		}
		block.Rows = append(block.Rows, added)
	}
	return block
}

// pasteOf joins some lines, without the indentation that the first one has in a terminal.
func pasteOf(lines []note) string {
	indent, _, _ := strings.Cut(lines[0].prefix, "-")
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimPrefix(line.prefix, indent) + line.text + "\n")
	}
	return withoutMarks.Replace(text.String())
}

// wordsOf takes what stands between backticks for a command.
func wordsOf(text string) (all []words) {
	for i, part := range strings.Split(withoutMarks.Replace(text), "`") {
		all = append(all, words{Text: part, IsCode: i%2 == 1})
	}
	return slices.DeleteFunc(all, func(w words) bool { return w.Text == "" })
}
