package report

import (
	"math"
	"slices"
	"strings"

	"session-replay/replay/summary"
)

// adviceCard is some sections of plan or of top, laid out for the explorer's template.
type adviceCard struct {
	ID, Title string
	Blocks    []adviceBlock
}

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
		s := o.Shown(s)
		cards = append(cards, adviceCard{ID: "plan", Title: "What to change", Blocks: blocksOf(
			a.steps(s), a.linesToPaste(), a.heldBack(), a.faults(), a.limits(), a.baseline(s), a.options(math.MaxInt), a.habits(math.MaxInt),
		)})
	}
	items := itemsIn(a.m, shown(o, s, e.Profile), nil)
	items.advisor = a
	if found := items.findings(shown(o, s, e.Findings.List), math.MaxInt); !found.isEmpty() {
		cards = append(cards, adviceCard{ID: "findings", Title: found.Title, Blocks: blocksOf(found)})
	}
	return cards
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
			case n.unwrapped:
				for count < len(notes) && notes[count].unwrapped {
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

func tableBlock(t table) adviceBlock {
	block := adviceBlock{Headings: t.headings}
	for _, r := range t.rows {
		added := adviceRow{Note: wordsOf(r.note), Paste: r.place}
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
	return text.String()
}

// wordsOf takes what stands between backticks for a command.
func wordsOf(text string) (all []words) {
	for i, part := range strings.Split(text, "`") {
		all = append(all, words{Text: part, IsCode: i%2 == 1})
	}
	return slices.DeleteFunc(all, func(w words) bool { return w.Text == "" })
}
