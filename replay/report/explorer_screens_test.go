package report

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay/demo"
	"session-replay/replay/summary"
)

// What the tests below measure. Each of these gives the elements that fail, or nothing.
const (
	// outsideCard finds what sticks out of its card, apart from the bars of a chart that scrolls.
	outsideCard = `[...document.querySelectorAll("section *:not(.scroller *, .flame *)")].filter(e => {
		const box = e.getBoundingClientRect();
		return box.width > 0 && box.right > e.closest("section").getBoundingClientRect().right;
	}).map(e => e.innerText).slice(0, 3)`

	// unreadableCells finds the cells of tables that are hidden, or too narrow for their text.
	unreadableCells = `[...document.querySelectorAll(".list td, .list th")]
		.filter(e => e.textContent && (e.offsetWidth === 0 || e.scrollWidth > e.offsetWidth)).map(e => e.textContent).slice(0, 3)`

	// overlappingDates finds the labels of an axis that run into the next one.
	overlappingDates = `["#days .tick", "#months .tick"].flatMap(kind =>
		[...document.querySelectorAll(kind)].filter((e, i, all) => e.getBoundingClientRect().right > all[i + 1]?.getBoundingClientRect().left)
	).map(e => e.innerText)`

	// paint gives the red, green and blue of some colours that lie on top of each other.
	paint = `((...colours) => {
		const pen = new OffscreenCanvas(1, 1).getContext("2d");
		for (const colour of colours) {
			pen.fillStyle = colour;
			pen.fillRect(0, 0, 1, 1);
		}
		return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
	})`

	// faintTexts finds the texts whose contrast is below 4.5 to 1, as WCAG defines it, or that shine through.
	faintTexts = `[...document.querySelectorAll("body *:not(script, :disabled, noscript)")].filter(e => {
		if (![...e.childNodes].some(node => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
			return false;
		}
		const styles = [];
		for (let above = e; above; above = above.parentElement) {
			styles.unshift(getComputedStyle(above));
		}
		const linear = value => value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4;
		const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
		const behind = styles.map(style => style.backgroundColor);
		const ratio = light(` + paint + `(...behind, styles.at(-1).color)) / light(` + paint + `(...behind));
		return Math.max(ratio, 1 / ratio) < 4.5 || styles.some(style => style.opacity !== "1");
	}).map(e => e.textContent).slice(0, 3)`

	// similarModels finds the models whose colour is close to an earlier one's.
	similarModels = `[...document.querySelectorAll("#models .dot")].map(e => ` + paint + `(getComputedStyle(e).backgroundColor))
		.filter((a, i, all) => all.slice(0, i).some(b => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < (i < 8 ? 60 : 28)))`
)

func TestTheExplorerOnEachScreen(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	b.open(year())
	b.choose("#projects", "28 more projects")
	b.onEachScreen("explorer-year", func(int64, string) {
		b.settle()
		for _, failing := range []string{outsideCard, unreadableCells, overlappingDates, faintTexts, similarModels} {
			b.expect(failing, "")
		}
		b.expect(`document.querySelectorAll("#projects tbody tr").length`, "40")
		b.expectTexts("#projects tbody tr:first-child", "a-project-with-a-rather-long-name-0 $12,440.00")
		b.expectTexts("#table thead th", "Name", "Times", "Tokens", "Cost", "Share")
		b.expect(`[...document.querySelectorAll("#days .stack")].filter(e => e.offsetWidth >= 6).length`, "39")
		b.expect(`["#days .tick", "#days .scale small"].filter((kind, i) => document.querySelectorAll(kind).length < [7, 3][i])`, "")
		b.expect(`document.querySelectorAll("#models .dot").length`, "15")
	})

	// A zoom has boxes above it, and a long name among its filters.
	b.choose("#projects", "a-project-with-a-rather-long-name-0")
	b.choose("#flame", "file")
	b.choose("#table", "src/")
	b.onEachScreen("explorer-zoomed", func(int64, string) {
		b.settle()
		b.expect(`document.querySelectorAll(".frame.above").length`, "2")
		b.expect(faintTexts, "")
	})
}

func TestEveryDateOfAnAxisCanBeRead(t *testing.T) {
	t.Parallel()
	// misread finds the labels that are not their bar's date, with the last year that was written.
	const misread = `["#days", "#months"].flatMap(chart => {
		let year;
		return [...document.querySelectorAll(chart + " .tick")].filter(e => {
			const [, day, month, written] = e.textContent.match(/^(?:(\d+)\s)?([A-Z]\w\w)(?:\s(\d{4}))?$/);
			year = written ?? year;
			return Date.parse([day ?? 1, month, year, "UTC"].join(" ")) !== Date.parse(e.parentElement.dataset.key);
		});
	}).map(e => e.textContent)`
	const latestIsCut = `[...document.querySelectorAll(".bar:last-child .tick")]
		.some(e => e.getBoundingClientRect().right > e.closest(".scroller").getBoundingClientRect().right + 1)`

	// Months with one active day surround a busy one.
	item := paidFor("/shop", categories.FileItem, "a.go", 1, 1, 1)
	var payments []payment
	for month := 1; month <= 12; month++ {
		payments = append(payments, payment{"a", fmt.Sprintf("2025-%02d-18", month), "large", "", item})
	}
	for day := 1; day < 30; day++ {
		payments = append(payments, payment{"a", fmt.Sprintf("2026-01-%02d", day), "large", "", item})
	}
	payments = append(payments, payment{"a", "2027-01-04", "large", "", item})
	b := newTab(t)
	for _, width := range []int64{390, 768, 1280} {
		b.screen(width, "light")
		b.open(explorationOf(payments...))
		b.expectTexts(".bar:last-child .tick", "Jan 2027", "4 Jan 2027")
		b.expect(misread, "")
		b.expect(overlappingDates, "")
		b.expect(latestIsCut, "false")
	}
}

func TestTheFiltersLeaveRoomOnAPhone(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	b.screen(390, "light")
	b.open(year())
	b.choose("#projects", "a-project-with-a-rather-long-name-0")
	b.choose("#flame .legend", "file")
	b.choose("#table", "src/")
	b.choose("#days", "2026-01-01")
	b.expect(`document.querySelector("#filters").offsetHeight <= 100`, "true")
	b.expect(`document.querySelector(".chips .link").getBoundingClientRect().right <= innerWidth`, "true")
	b.expectTexts(".chips .link", "Clear all 4")
	b.look("explorer-filters")
	b.choose("#filters", "Remove the filter Day")
	b.expectTexts(".chips .link", "Clear all 3")
}

func TestNoLineEndsInsideAFlag(t *testing.T) {
	t.Parallel()
	// cutFlags counts the flags whose letters are on two lines.
	const cutFlags = `[...document.querySelectorAll("code, code span")].map(e => e.firstChild).filter(text => {
		const flag = text.data?.match(/--\w+/);
		if (!flag) {
			return false;
		}
		const range = new Range();
		range.setStart(text, flag.index);
		range.setEnd(text, flag.index + flag[0].length);
		return range.getClientRects().length > 1;
	}).length`

	// The command starts at every place in a line.
	var card adviceCard
	for i := range 60 {
		card.Blocks = append(card.Blocks, adviceBlock{Words: wordsOf(strings.Repeat("i ", i) + "`apply --with polling`")})
	}
	b := newTab(t)
	b.screen(390, "light")
	table := explorerTable{Texts: []explorerColumn{{}}, Numbers: []explorerColumn{{Sorts: true}}, Rows: []explorerRow{}, Noun: "input"}
	b.visit(b.savePage(explorerPage{Figures: explorerFigures{Table: table}, Advice: []adviceCard{card}}.write))
	b.expect(cutFlags, "0")

	e := shop()
	e.Breakdown.Sessions[0].ID = "c6533991-5707-4094-a756-614132c9eb65"
	b.visit(b.savePage(explored{e, summary.Summary{Synthetic: true}}.writer(Options{})))
	for width := int64(340); width <= 420; width += 5 {
		b.screen(width, "light")
		b.expect(cutFlags, "0")
	}
}

func TestTheExplorersCardsHoldAtEveryWidth(t *testing.T) {
	t.Parallel()
	pages := []func(b browser){
		func(b browser) { b.open(year()) },
		func(b browser) {
			b.visit(b.savePage(explore(t, demo.Tour()).writer(Options{})))
			b.expect(`document.querySelectorAll("details").forEach(e => { e.open = true })`, "undefined")
			b.expect(faintTexts, "")
		},
	}
	b := newTab(t)
	for _, open := range pages {
		open(b)
		for _, width := range []int64{320, 390, 560, 600, 705, 768, 900, 992, 1280} {
			b.screen(width, "light")
			b.settle()
			b.expect(outsideCard, "")
			b.expect(unreadableCells, "")
			b.expect(`document.documentElement.scrollWidth > document.documentElement.clientWidth`, "false")
		}
	}
}
