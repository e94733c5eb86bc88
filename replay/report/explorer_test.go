package report

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

func figuresOf(p profile.Profile) explorerFigures {
	return figuresOfProfile(&p)
}

// shop is a bill of $20 in two projects.
func shop() profile.Profile {
	return profile.Profile{
		Total: 20,
		ByProject: []profile.Item{
			{Project: "/code/shop", Kind: categories.FileItem, Name: "src/cart.go", Count: 4, Tokens: 100, Cost: 8, WholeReads: 3},
			{Project: "/code/shop", Kind: categories.CommandItem, Name: "go test", Count: 9, Tokens: 700, Cost: 6},
			{Project: "/code/blog", Kind: categories.FileItem, Name: "post.md", Count: 1, Tokens: 900, Cost: 4},
			{Project: "/code/shop", Kind: categories.FileItem, Name: "src/pay.go", Count: 2, Tokens: 50, Cost: 2},
		},
		Days: []profile.DayCost{
			{Day: "2026-03-01", Model: "large", Cost: 12},
			{Day: "2026-03-01", Model: "small", Cost: 3},
			{Day: "2026-03-04", Model: "small", Cost: 4},
			{Day: "unknown", Model: "small", Cost: 1},
		},
		Sessions: []profile.Session{{
			ID: "abc", Project: "/code/shop", Agent: agents.Codex, Models: []string{"large"}, Requests: 4, Cost: 15,
			First: "2026-03-01T09:00:00+08:00", Last: "2026-03-01T09:30:00+08:00",
			Threads: []profile.Thread{
				{Requests: []profile.Request{
					{At: "2026-03-01T09:00:00+08:00", Prompt: 1000, Cost: 1},
					{At: "2026-03-01T09:20:00+08:00", Prompt: 9000, Cost: 10, Pause: 1200, Miss: summary.Idle, MissCost: 7},
					{At: "2026-03-01T09:30:00+08:00", Prompt: 2000, Cost: 2, Compacted: true},
				}},
				{Kind: summary.Subagent, Type: "Explore", Requests: []profile.Request{{At: "2026-03-01T09:10:00+08:00", Prompt: 500, Cost: 2}}},
			},
		}},
	}
}

// manyItems is a bill of $5,000.05 in 100,000 files.
func manyItems() profile.Profile {
	var p profile.Profile
	for i := 100_000; i > 0; i-- {
		item := profile.Item{Project: fmt.Sprint("/p", i%30), Name: fmt.Sprintf("d%d/e%d/%d.go", i%7, i%101, i), Count: 1, Tokens: 2, Cost: summary.Dollars(i) / 1e6}
		p.ByProject = append(p.ByProject, item)
		p.Total += item.Cost
	}
	return p
}

func TestThePageInChromiumInExplorer(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"the graph by keyboard", graphByKeyboard},
		{"the graph by pointer", graphByPointer},
		{"searching and sorting", searchAndSort},
		{"days and sessions", daysAndSessions},
		{"names are text", namesAreText},
		{"the policy holds", policyHolds},
		{"folded rows add up", foldedRowsAddUp},
		{"shares", inShares},
		{"no price", noPrice},
		{"no request", noRequest},
		{"a table alone", tableAlone},
		{"rates and unknown numbers", ratesAndUnknownNumbers},
		{"a phone in the dark", phoneInTheDark},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(newTab(t)) })
	}
}

func graphByKeyboard(b browser) {
	const focused = `document.activeElement.getAttribute("aria-label")`
	b.open(figuresOf(shop()))
	b.press(kb.Tab, kb.Tab, kb.Tab)
	b.expect(focused, "All projects, $20.00")
	b.press(kb.ArrowDown, kb.ArrowRight)
	b.expect(focused, "blog, $4.00")
	b.press(kb.ArrowLeft, kb.ArrowDown, kb.Enter)
	b.expect(focused, "file, $10.00")
	b.expectTexts("#flame .readout", "file · $10.00 · 50.0% of the bill 2 items · 150 tokens · shop")
	b.expectTexts("#table tbody th button", "src/cart.go", "src/pay.go")
	b.press(kb.Escape)
	b.expectTexts("#table tfoot tr", "Total 15 850 $16.00 80.0%")
}

func graphByPointer(b browser) {
	const width = `Math.round(100 * document.querySelector("[aria-label^='cart.go']").offsetWidth / document.querySelector(".flame").offsetWidth)`
	b.open(figuresOf(shop()))
	b.expect(width, "40")
	b.click("[aria-label^='src/']")
	b.expect(width, "80")
	b.click("#flame .heading button:last-child")
	b.expect(width, "67")
	b.click("#flame .heading button")
	b.click(".legend [value=command]")
	b.expectTexts("#table tbody tr", "go test command shop 9 700 $6.00 30.0%")
}

func searchAndSort(b browser) {
	const names = "#table tbody th button"
	b.open(figuresOf(shop()))
	b.expectTexts(names, "src/cart.go", "go test", "post.md", "src/pay.go")
	b.focus("thead th:nth-child(5) button")
	b.press(kb.Enter)
	b.expectTexts(names, "post.md", "go test", "src/cart.go", "src/pay.go")
	b.press(kb.Enter, "/", kb.Backspace, "SHOP .go") // The driver types the slash too, which a browser does not.
	b.expectTexts(names, "src/pay.go", "src/cart.go")
	b.expectTexts("#table tfoot tr", "Total 6 150 $10.00 50.0%")
	b.expectTexts(".frame.dimmed", "command$6.00", "go test$6.00", "blog$4.00", "file$4.00", "post.md$4.00")
}

func daysAndSessions(b browser) {
	b.open(figuresOf(shop()))
	b.expectTexts("#days .readout", "2026-03-01 · $15.00 · 75.0% of the bill large $12.00 · small $3.00")
	b.expectTexts("#days .legend > span", "large $12.00", "small $8.00")
	b.focus("#days .plot")
	b.press(kb.End)
	b.expectTexts("#days .readout b", "unknown")

	b.expectTexts("summary", "shop abc 2026-03-01 09:00 · 4 requests · 1 compaction · 1 cache miss $15.00")
	b.expectTexts("#sessions li", "2026-03-01 09:20 · Cache expired · after a pause of 20 minutes · $7.00 more than a read")
	b.focus("#sessions .plot")
	b.press(kb.ArrowLeft)
	b.expectTexts("#sessions .readout", "2026-03-01 09:10 · prompt of 500 tokens · $2.00 subagent Explore")
}

func namesAreText(b browser) {
	const name = `</script><img src=x onerror="document.title='run'"><!--<script>&amp;'`
	p := shop()
	p.ByProject[0] = profile.Item{Project: name, Kind: categories.ToolItem, Name: name + "\u202e\x1b", Cost: 8}
	p.Days[0].Model = name
	p.Sessions[0].ID = name
	p.Sessions[0].Models[0] = name
	p.Sessions[0].Threads[0].Requests[1].Largest = &p.ByProject[0]
	b.open(figuresOf(p))
	b.expectTexts("#table tbody tr:first-child button", name+"??")
	b.expect(`[document.title, document.images.length, document.scripts.length, document.querySelector("code")]`, "Test · session-replay,0,2,")
}

func policyHolds(b browser) {
	b.open(figuresOf(shop()))
	b.expect(`performance.getEntriesByType("resource").length`, "0")
	b.expect(`fetch("data:,x").then(() => "fetched", () => "refused")`, "refused")
	b.expect(`(async () => { document.body.innerHTML = "<b>" })().then(() => "parsed", () => "refused")`, "refused")
}

func foldedRowsAddUp(b browser) {
	b.open(figuresOf(manyItems()))
	b.expectTexts("#table tfoot tr:last-child", "Total 100,000 200,000 $5,000.05 100.0%")
	b.expectTexts("#table .heading small", "100,000 items")
	b.click("tfoot button")
	b.expect(`[document.querySelectorAll("tbody tr").length, document.querySelectorAll("*").length < 5000]`, "115,true")
	b.expect(`[...document.querySelectorAll("tbody tr, tfoot tr:first-child")].reduce((n, row) => n + Number(row.cells[3].innerText.replace(",", "")), 0)`, "100000")
	b.focus("input")
	b.press("/100000.go")
	b.expectTexts("#table .heading small", "1 item · the names of 95,000 small items are not on this page")
	b.click("tbody button")
	b.expectTexts("#flame .readout b", "d5/e10/100000.go")
}

func inShares(b browser) {
	b.open(figuresOf(shop().WithoutCost()))
	b.expectTexts("#table tfoot tr", "Total 16 1,750 100.0%")
	b.expectTexts("#sessions .readout b, summary > b", "75.0%", "2026-03-01 09:20")
	b.expect(`/\$|prompt/i.test(document.body.innerText)`, "false")
}

func noPrice(b browser) {
	figures := figuresOf(profile.Profile{
		ByProject: []profile.Item{{Kind: categories.AnswersItem, Name: "answers", Count: 1, Tokens: 12}},
		Days:      []profile.DayCost{{Day: "unknown", Model: "local"}},
		Sessions:  []profile.Session{{ID: "a", Requests: 1, Threads: []profile.Thread{{Requests: []profile.Request{{Prompt: 30}}}}}},
	})
	figures.SomeUnpriced = true
	b.open(figures)
	b.expectTexts(".frame", "(no project)12", "answers12", "answers12")
	b.expectTexts("summary", "(no project) a 1 request unpriced")
	b.expect(`document.body.innerText.includes("$")`, "false")
}

func noRequest(b browser) {
	b.open(figuresOf(profile.Profile{}))
	b.expectTexts("h2, tfoot th", "Items", "Nothing found")
}

func tableAlone(b browser) {
	b.open(explorerFigures{Total: 4, Table: explorerTable{
		Title:   "Inputs",
		Noun:    "input",
		Texts:   []explorerColumn{{Heading: "Input"}},
		Numbers: []explorerColumn{{Heading: "Cost", Format: asMoney, Sorts: true}},
		Rows:    []explorerRow{{Texts: []string{"may"}, Numbers: []float64{1}}, {Texts: []string{"june"}, Numbers: []float64{3}}},
	}})
	b.expectTexts("h2, tbody tr, tfoot tr", "Inputs", "june $3.00", "may $1.00", "Total $4.00")
}

func phoneInTheDark(b browser) {
	const background = "getComputedStyle(document.body).backgroundColor"
	p := shop()
	p.ByProject[0].Name = fmt.Sprintf("src/%0200d.go", 1)
	p.Days[0].Model = p.ByProject[0].Name
	b.open(figuresOf(p))
	b.expect(background, "rgb(246, 247, 249)")
	b.screen(320, "dark")
	defer b.screen(1280, "light")
	b.expect(background, "rgb(14, 17, 22)")
	b.expect("document.documentElement.scrollWidth", "320")
	b.expect(`[...document.querySelectorAll("section")].some(e => e.scrollWidth > e.clientWidth)`, "false")
}

func TestALongSessionHasFewerBarsThatAddUp(t *testing.T) {
	t.Parallel()
	requests := slices.Repeat([]profile.Request{{Prompt: 10, Cost: 1}}, 5000)
	requests[1234] = profile.Request{Prompt: 99, Cost: 1}
	requests[1235] = profile.Request{Prompt: 5, Cost: 1, Compacted: true, Miss: summary.Compaction, MissCost: 0.5}
	s := figuresOf(profile.Profile{Sessions: []profile.Session{{Threads: []profile.Thread{{Requests: requests}}}}}).Sessions[0]
	var cost summary.Dollars
	var marked []int64
	for _, bar := range s.Bars {
		cost += bar.Cost
		if bar.Compacted && bar.Miss != nil {
			marked = append(marked, bar.Prompt)
		}
	}
	if len(s.Bars) > 600 || cost != 5000 || !slices.Equal(marked, []int64{99}) {
		t.Errorf("%d bars cost %v, and those with a compaction and a miss have prompts of %v", len(s.Bars), cost, marked)
	}
}

func TestASessionsMissesAddUp(t *testing.T) {
	t.Parallel()
	missed := func(cost summary.Dollars) profile.Request {
		return profile.Request{Prompt: 10, Cost: 100, Miss: summary.Idle, MissCost: cost}
	}
	// There are more misses than are listed, and the first two share a bar.
	main := slices.Repeat([]profile.Request{{Prompt: 10, Cost: 1}}, 1000)
	main[0], main[1], main[500] = missed(2), missed(16), missed(1)
	threads := []profile.Thread{{Requests: main}, {Kind: summary.Subagent, Requests: []profile.Request{missed(4), missed(8)}}}
	s := figuresOf(profile.Profile{Sessions: []profile.Session{{Threads: threads}}}).Sessions[0]
	if s.Misses != 5 || s.MissCost != 31 {
		t.Errorf("%d misses cost %v, want 5 that cost 31", s.Misses, s.MissCost)
	}
	var listed []summary.Dollars
	for _, miss := range s.TopMisses {
		listed = append(listed, miss.Cost)
	}
	if want := []summary.Dollars{16, 8, 4}; !slices.Equal(listed, want) {
		t.Errorf("the listed misses cost %v, want %v", listed, want)
	}
}

// BenchmarkOpening100000Items is the time from asking for the page until it has been painted.
func BenchmarkOpening100000Items(b *testing.B) {
	tab := newTab(b)
	address := tab.save(figuresOf(manyItems()))
	for b.Loop() {
		tab.do(chromedp.Navigate(address))
		tab.expect(`new Promise(done => requestAnimationFrame(() => setTimeout(() => done(document.querySelectorAll("tbody tr").length))))`, "15")
	}
}

func ratesAndUnknownNumbers(b browser) {
	b.open(explorerFigures{Total: 5, Table: explorerTable{
		Noun:  "input",
		Texts: []explorerColumn{{Heading: "Input"}},
		Numbers: []explorerColumn{
			{Heading: "Rate", Format: asRate},
			{Heading: "Saving", Format: asMoney},
			{Heading: "Bill", Format: asMoney, Sorts: true},
		},
		Rows: []explorerRow{
			{Texts: []string{"ann"}, Numbers: []float64{0.5, 1, 2}, Weight: 0.25},
			{Texts: []string{"bob"}, Numbers: []float64{0.9, 0, 3}, Weight: 0.75, Unknown: []int{1}},
		},
	}})
	b.expectTexts("#table tbody tr", "bob 90.0% unknown $3.00", "ann 50.0% $1.00 $2.00")
	b.expectTexts("#table tfoot tr", "Total 80.0% unknown $5.00")
}
