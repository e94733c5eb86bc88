package report

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// The selectors of what most tests look at.
const (
	itemNames   = "#table tbody button"
	itemTotal   = "#table tfoot tr:last-child"
	sessionRows = "#sessions tbody tr"
	dayBars     = "#days .bar"
	monthBars   = "#months .bar"
	focused     = "document.activeElement.ariaLabel"
)

func TestTheExplorerInChromium(t *testing.T) {
	t.Parallel()
	ctx := newTab(t).ctx
	for _, c := range []struct {
		name string
		test func(browser)
	}{
		{"the graph by keyboard", graphByKeyboard},
		{"the graph by pointer", graphByPointer},
		{"searching and sorting", searchAndSort},
		{"days and sessions follow the zoom", daysFollowTheZoom},
		{"a day leads to its sessions", dayLeadsToSessions},
		{"months and people", monthsAndPeople},
		{"a session request by request", sessionByRequest},
		{"no filter is silent", noFilterIsSilent},
		{"a zoom keeps the kind", zoomKeepsTheKind},
		{"Escape and Zoom out do the same", escapeZoomsOut},
		{"back, forward and reload", backForwardAndReload},
		{"an old or a broken address", oldAndBrokenAddresses},
		{"a table keeps its order and its length", tableIsKept},
		{"a command names its input", commandNamesItsInput},
		{"responses with no usage", noUsage},
		{"an id finds its session", idFindsItsSession},
		{"an agent can be chosen", agentIsChosen},
		{"files outside the project", filesOutside},
		{"names are text", namesAreText},
		{"the policy holds", policyHolds},
		{"every item of many can be found", everyItemIsFound},
		{"shares", inShares},
		{"no price", noPrice},
		{"no request", noRequest},
		{"a table alone", tableAlone},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(browser{t, ctx}) })
	}
}

func graphByKeyboard(b browser) {
	b.open(shop())
	b.press(kb.Tab, kb.Tab, kb.Tab, kb.Tab)
	b.expect(focused, "All projects, $20.00")
	b.press(kb.ArrowDown, kb.ArrowRight)
	b.expect(focused, "blog, $4.00")
	b.press(kb.ArrowLeft, kb.ArrowDown, kb.Enter)
	b.expect(focused, "file, $10.00")
	b.expectTexts("#flame .readout", "file · $10.00 · 50.0% of the bill 2 items · 150 tokens · shop")
	b.expectTexts(itemNames, "src/cart.go", "src/pay.go")
	b.press(kb.Escape)
	b.expect(focused, "shop, $16.00")
	b.expectTexts(itemTotal, "Total 15 850 $16.00 80.0%")
}

func graphByPointer(b browser) {
	const width = `Math.round(100 * document.querySelector("[aria-label^='cart.go']").offsetWidth / document.querySelector(".flame").offsetWidth)`
	b.open(shop())
	b.expect(width, "40")
	b.choose("#flame", "src/")
	b.expect(width, "80")
	b.choose("#flame", "Tokens")
	b.expect(width, "67")
}

func searchAndSort(b browser) {
	b.open(shop())
	b.expectTexts("#table tbody tr:first-child", "src/cart.go file · shop read whole 3 times 4 100 $8.00 40.0%")
	b.expectTexts(itemNames, "src/cart.go", "go test", "post.md", "src/pay.go")
	b.focus("#table thead th:nth-child(3) button")
	b.press(kb.Enter)
	b.expectTexts(itemNames, "post.md", "go test", "src/cart.go", "src/pay.go")
	b.press(kb.Enter, "/", kb.Backspace, "SHOP .go") // The driver types the slash too, which a browser does not.
	b.expectTexts(itemNames, "src/pay.go", "src/cart.go")
	b.expectTexts(itemTotal, "Total 6 150 $10.00 50.0%")
	b.expectTexts("#flame .readout b, #filters .total", "$10.00 · 50.0% of the bill", "All projects")
	b.expectLabels(dayBars, "2026-03-01, $5.00 | 2026-03-02, $5.00")
	b.press(kb.Escape)
	b.expectFilters()
}

func daysFollowTheZoom(b browser) {
	b.open(shop())
	b.expectLabels(dayBars, "2026-03-01, $11.00 | 2026-03-02, $5.00 | 2026-05-04, $4.00")
	b.expectTexts("#days .readout", "2026-03-01 · $11.00 · 55.0% of the bill 1 session · small $6.00 · large $5.00")
	b.choose("#flame", "src/")
	b.expectLabels(dayBars, "2026-03-01, $5.00 | 2026-03-02, $5.00")
	b.expectTexts("#models button", "large $8.00", "small $2.00")
	b.expectTexts(sessionRows, "shop abc · ann · Codex 2026-03-01 $8.00", "shop ghi · bob · Codex 2026-03-02 $2.00")
	b.expectTexts("#session .whole", "The whole session: $14.00 for 4 requests")
	b.choose("#projects", "blog")
	b.expectLabels(dayBars, "2026-05-04, $4.00")
	b.expectTexts("#sessions tfoot tr", "Total $4.00")
}

func dayLeadsToSessions(b browser) {
	b.open(shop())
	b.focus(dayBars + "[tabindex='0']")
	b.press(kb.ArrowRight, kb.Enter)
	b.expect(focused, "2026-03-02, $5.00")
	b.expectFilters("Day: 2026-03-02")
	b.expectTexts(sessionRows, "shop abc · ann · Codex 2026-03-01 $3.00", "shop ghi · bob · Codex 2026-03-02 $2.00")
	b.expectTexts(itemTotal, "Total 3 70 $5.00 25.0%")
	b.expectTexts("#table .note")
	b.choose("#sessions tbody tr:last-child", "shop")
	b.expectTexts("#session h2, "+itemNames, "src/pay.go", "Session ghi")
}

func monthsAndPeople(b browser) {
	b.open(shop())
	b.expectLabels(monthBars, "2026-03, $16.00 | 2026-04, $0.00 | 2026-05, $4.00")
	b.expectTexts("#people tbody tr", "ann 1 $14.00", "bob 2 $6.00")
	b.choose("#people", "bob")
	b.expectLabels(monthBars, "2026-03, $2.00 | 2026-04, $0.00 | 2026-05, $4.00")
	b.expectTexts("#projects tbody tr", "blog $4.00", "shop $2.00")
	b.choose("#months", "2026-03")
	b.expectLabels(dayBars, "2026-03-02, $2.00")
	b.expectTexts("#people tbody tr", "ann 1 $14.00", "bob 1 $2.00")

	alone := shop()
	alone.InputsArePeople = false
	b.open(alone)
	b.expect(`/\b(ann|bob|People)\b/.test(document.documentElement.innerText)`, "false")
}

func sessionByRequest(b browser) {
	b.open(shop())
	b.expectTexts("#session li", "2026-03-01 09:20 · Cache expired · after a pause of 20 minutes · $7.00 more than a read")
	b.focus("#session .plot")
	b.press(kb.ArrowLeft)
	b.expectTexts("#session .readout", "2026-03-01 09:10 · prompt of 500 tokens · $2.00 subagent Explore")
}

func noFilterIsSilent(b browser) {
	b.open(shop())
	b.choose("#table", "src/cart.go")
	b.expectFilters("Item: src/cart.go")
	b.expectLabels(dayBars, "2026-03-01, $5.00 | 2026-03-02, $3.00")
	b.focus("input")
	b.press("post")
	b.expectTexts(itemNames, "post.md")
	b.expectFilters("Search: post")

	b.choose("#filters", "Remove the filter Search")
	b.choose("#projects", "shop")
	b.choose("#models", "small")
	b.focus("input")
	b.press("post")
	b.expectFilters("In: shop", "Model: small", "Search: post")
	b.expectTexts("#table tfoot tr, .elsewhere", "Nothing found", "The filters hide 1 match. Search the whole bill")
	b.expectRealNumbers()
	b.choose("#table", "Search the whole bill")
	b.expectTexts(itemNames, "post.md")
	b.choose("#days", "2026-05-04")
	b.expect(`document.querySelector(".chip").getBoundingClientRect().top >= 0`, "true")
	b.choose("#filters", "Clear all")
	b.expectFilters()
	b.expectTexts(itemTotal, "Total 16 1,750 $20.00 100.0%")
}

func zoomKeepsTheKind(b browser) {
	b.open(shop())
	b.choose("#flame .legend", "file")
	b.choose("#flame", "shop")
	b.expectFilters("In: shop", "Kind: file")
	b.expectTexts(itemNames, "src/cart.go", "src/pay.go")
	b.expectTexts("#flame .legend button", "file $10.00", "command $6.00")
	b.press(kb.Escape)
	b.expectFilters("Kind: file")
}

func escapeZoomsOut(b browser) {
	for _, zoomOut := range []func(){func() { b.press(kb.Escape) }, func() { b.click("#zoom-out") }} {
		b.open(shop())
		b.choose("#flame", "src/")
		b.choose("#table", "src/pay.go")
		for _, left := range []string{"In: shop › file › src/", "In: shop › file", "In: shop", ""} {
			zoomOut()
			b.expectFilters(left)
		}
		b.expect(`document.querySelector("#zoom-out").disabled`, "true")
	}
}

func backForwardAndReload(b browser) {
	all := []string{"Person: ann", "In: shop", "Kind: file", "Item: src/cart.go", "Day: 2026-03-01", "Model: large", "Session: abc", "Search: cart"}
	b.open(shop())
	b.choose("#projects", "shop")
	b.focus("input")
	b.press("cart")
	b.step(-1)
	b.expectFilters("In: shop")
	b.expect(`document.querySelector("input").value`, "")
	b.step(-1)
	b.expectFilters()
	b.step(2)
	b.expectFilters("In: shop", "Search: cart")

	b.choose("#flame .legend", "file")
	b.choose("#people", "ann")
	b.choose("#days", "2026-03-01")
	b.choose("#models", "large")
	b.choose("#sessions", "shop")
	b.choose("#table", "src/cart.go")
	b.expectFilters(all...)
	b.expect(`location.hash.match(/shop|cart|ann|large|abc/)`, "null")
	b.do(chromedp.Reload())
	b.expectFilters(all...)
	b.expectTexts("#filters .total", "$5.00 · 25.0% of the bill")
}

func oldAndBrokenAddresses(b browser) {
	b.open(shop())
	b.choose("#projects", "blog")
	b.choose("#days", "2026-05-04")
	fragment, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.hash"))
	if err != nil {
		b.Fatal(err)
	}
	later := explorationOf(
		payment{"x", "2026-06-01", "large", "", paidFor("/code/app", categories.FileItem, "main.go", 1, 1, 9)},
		payment{"y", "2026-06-01", "large", "", paidFor("/code/blog", categories.FileItem, "new.md", 1, 1, 1)},
	)
	address := b.savePage(writerOf(later, Options{}))
	b.visit(address + fragment)
	b.expectFilters("In: blog")
	b.expectTexts(itemNames, "new.md")
	for _, broken := range []string{"#%E0%A4%A", "#zoom=&kind=__proto__&day=x&item=0&session=%00&measure=9", "#&&==", "#constructor=1", "#table-sort=x&table-rows=-1"} {
		b.visit(address + broken)
		b.expectFilters()
		b.expectTexts(itemNames, "main.go", "new.md")
	}
}

func tableIsKept(b browser) {
	expectTable := func(want string) {
		b.Helper()
		b.expect(`[...document.querySelectorAll("#table [aria-sort]")].map(e => e.innerText + " " + e.ariaSort) + " " +
			document.querySelectorAll("#table tbody tr").length`, want)
	}
	b.open(year())
	b.choose("#table", "108 more items")
	b.choose("#table", "Times")
	b.choose("#table", "Times")
	b.do(chromedp.Reload())
	expectTable("Times ascending 112")
	b.expectTexts("#projects [aria-sort], #projects tfoot button", "Cost", "28 more projects")
	b.choose("#models", "model-0")
	b.step(-1)
	expectTable("Times ascending 112")
	b.step(-2)
	expectTable("Cost descending 112")
	b.step(2)

	b.choose("#models", "model-0")
	b.choose("#months", "2026-01")
	b.choose("#filters", "Clear all")
	expectTable("Times ascending 112")
	b.choose("#table", "Show fewer")
	expectTable("Times ascending 12")
	b.expect("document.activeElement.id", "table")
}

func commandNamesItsInput(b browser) {
	b.open(shop())
	b.expectTexts("#session code", "session-replay --session abc")
	b.visit(b.savePage(writerOf(shop(), Options{PathsGiven: true})))
	b.expectTexts("#session code", "session-replay --session abc [same PATH]")
	b.visit(b.savePage(explored{shop(), summary.Summary{Synthetic: true}}.writer(Options{})))
	b.expectTexts("#session code", "session-replay --session abc --demo")
}

func noUsage(b browser) {
	e := shop()
	e.Breakdown.Sessions = append(e.Breakdown.Sessions, profile.Session{ID: "jkl", Project: "/code/wiki", Agent: agents.Codex})
	e.Breakdown.Slices = append(e.Breakdown.Slices,
		profile.Slice{Session: 1, Day: "2026-05-04", Model: "unknown", Input: "bob", CostUnknown: true, LacksUsage: true},
		profile.Slice{Session: 3, Day: "2026-05-05", Model: "unknown", Input: "bob", CostUnknown: true, LacksUsage: true},
	)
	b.open(e)
	b.expectTexts("#people td:last-child", "$14.00", "$6.00+?", "$20.00+?")
	b.expectTexts("#projects td", "$16.00", "$4.00+?", "unknown", "$20.00+?")
	b.expectTexts("#sessions td:last-child", "$14.00", "$4.00+?", "$2.00", "unknown", "$20.00+?")
	b.expectTexts(itemTotal, "Total 16 1,750 $20.00+? 100.0%")
	b.expectLabels(dayBars, "2026-03-01, $11.00 | 2026-03-02, $5.00 | 2026-05-04, $4.00+?")
	b.choose("#projects", "blog")
	b.expectTexts("#filters .total, #people tbody tr, #session .whole b", "$4.00+? · 20.0% of the bill", "bob 1 $4.00+?", "$4.00+?")

	// The mark is only on amounts that are known to lack such a response.
	for _, choice := range [][2]string{{"#months", "2026-03"}, {"#people", "ann"}, {"#flame .legend", "file"}} {
		b.open(e)
		b.choose(choice[0], choice[1])
		b.expect(`[...document.querySelectorAll("#filters, #projects, #table, #sessions")].some(e => e.innerText.includes("+?"))`, "false")
	}

	b.visit(b.savePage(writerOf(e, Options{NoCost: true})))
	b.expectTexts("#people td:last-child", "70.0%", "30.0%+?", "100.0%+?")
}

func idFindsItsSession(b browser) {
	const id = "C6533991-5707-4094-a756-614132c9eb65"
	e := shop()
	e.Breakdown.Sessions[2].ID = id
	for _, search := range []string{"c6533991", id, "pay c6533991-57"} {
		b.open(e)
		b.focus("input")
		b.press(search)
		b.expectTexts(sessionRows, "shop C6533991 · bob · Codex 2026-03-02 $2.00")
		b.expectTexts("#session h2, .elsewhere:not([hidden]), "+itemNames, "src/pay.go", "Session C6533991")
	}
	b.press(kb.Escape, "c")
	b.expectTexts(itemNames, "src/cart.go", "go test", "src/pay.go")
}

func agentIsChosen(b browser) {
	e := shop()
	b.open(e)
	b.expectTexts("#agents button")
	e.Breakdown.Sessions[0].Agent = agents.ClaudeCode
	b.open(e)
	b.choose("#agents", "Agent: Codex")
	b.do(chromedp.Reload())
	b.expectFilters("Agent: Codex")
	b.expectTexts("#agents button", "Agent: Claude Code $14.00", "Agent: Codex $6.00")
	b.expectTexts(itemNames, "post.md", "src/pay.go")
	b.expectTexts("#sessions tfoot tr", "Total $6.00")
	b.expect(`location.hash.match(/codex/i)`, "null")
}

func filesOutside(b browser) {
	in := func(project string) (payments []payment) {
		for _, name := range []string{"a.go", "/tmp/b.go", "/c.go", "~/d.go", "C:/e.go"} {
			payments = append(payments, payment{"a", "2026-03-01", "large", "", paidFor(project, categories.FileItem, name, 1, 1, 1)})
		}
		return payments
	}
	b.open(explorationOf(in("/shop")...))
	b.choose("#flame", "outside the project")
	b.do(chromedp.Reload())
	b.expectFilters("In: file › outside the project")
	b.expectTexts(".frame span", "shop", "file", "outside the project", "/tmp/", "b.go", "/c.go", "~/", "d.go", "C:/", "e.go")

	b.open(explorationOf(in("")...))
	b.expectTexts(".frame span", "(no project)", "file", "a.go", "/tmp/", "b.go", "/c.go", "~/", "d.go", "C:/", "e.go")
}

func namesAreText(b browser) {
	const name = `</script><img src=x onerror="document.title='run'"><!--<script>&amp;'`
	b.open(explorationOf(
		payment{name, "2026-03-01", name, name, paidFor(name, categories.ToolItem, name+"\u202e\x1b", 1, 1, 8)},
		payment{"__proto__", "", "__proto__", "__proto__", paidFor("__proto__", categories.FileItem, "__proto__/constructor", 1, 1, 1)},
	))
	b.expectTexts(itemNames, name+"??", "__proto__/constructor")
	b.choose("#table", "</script>")
	b.choose("#people", "</script>")
	b.expect(`[document.title, document.images.length, document.scripts.length, document.querySelector("code")]`,
		"Where the money went · session-replay,0,2,")
	b.expect(`document.querySelector(".warnings p").innerText`, notForPublishing)
}

func policyHolds(b browser) {
	b.open(shop())
	b.expect(`performance.getEntriesByType("resource").length`, "0")
	b.expect(`fetch("data:,x").then(() => "fetched", () => "refused")`, "refused")
	b.expect(`(async () => { document.body.innerHTML = "<b>" })().then(() => "parsed", () => "refused")`, "refused")
}

func everyItemIsFound(b browser) {
	address := b.savePage(writerOf(manyItems(), Options{}))
	if file, err := os.Stat(strings.TrimPrefix(address, "file://")); err != nil || file.Size() > 6<<20 {
		b.Errorf("the page is over 6 MB: %v, %v", file, err)
	}
	b.visit(address)
	b.expectTexts(itemTotal+", #sessions tfoot tr:last-child", "Total 100,000 200,000 $5,000.05 100.0%", "Total $5,000.05")
	b.choose("#table", "99,988 more items")
	b.expect(`[document.querySelectorAll("#table tbody tr").length, document.querySelectorAll("*").length < 6000]`, "112,true")
	b.focus("input")
	b.press("/1.go")
	b.expectTexts("#table tbody tr", "d1/e1/1.go file · p0 1 2 <$0.0001 <0.1%")
}

func inShares(b browser) {
	var page bytes.Buffer
	write := writerOf(shop(), Options{NoCost: true})
	if err := write(&page); err != nil || strings.Contains(page.String(), `"prompt":9000`) || strings.Contains(page.String(), "600000000") {
		b.Errorf("the page holds a prompt's size or a cost: %v", err)
	}
	b.visit(b.savePage(write))
	b.expectTexts(itemTotal, "Total 16 1,750 100.0%")
	b.expectLabels(dayBars, "2026-03-01, 55.0% | 2026-03-02, 25.0% | 2026-05-04, 20.0%")
	b.expectTexts("#session .readout b, #session .whole b", "70.0%", "2026-03-01 09:20")
	b.expect(`/\$|prompt/i.test(document.querySelector("main").innerText)`, "false")
}

func noPrice(b browser) {
	free := profile.Item{Kind: categories.ToolItem, Name: "Read", Count: 1, Tokens: 12, CostUnknown: true}
	b.open(explorationOf(payment{"a", "2026-03-01", "local", "", free}))
	b.expectTexts(".frame", "(no project) 12", "tool 12", "Read 12")
	b.expectTexts("#session .whole b", "unpriced")
	b.expect(`document.querySelector("main").innerText.includes("$")`, "false")

	b.open(explorationOf(
		payment{"b", "2026-03-01", "large", "", paidFor("/shop", categories.FileItem, "a.go", 1, 5, 2)},
		payment{"a", "2026-03-01", "local", "", free},
	))
	b.choose("#projects", "(no project)")
	b.expectTexts("#filters .total, "+itemTotal, "unpriced", "Total 1 12 unpriced unpriced")
}

func noRequest(b browser) {
	b.open(Exploration{})
	b.expectTexts("h2, tfoot th", "Items", "Nothing found")
}

func tableAlone(b browser) {
	b.visit(b.savePage(explorerPage{Figures: explorerFigures{Total: 5, Table: explorerTable{
		Noun:  "input",
		Texts: []explorerColumn{{Heading: "Input"}},
		Numbers: []explorerColumn{
			{Heading: "Rate", Format: asRate},
			{Heading: "Saving", Format: asMoney},
			{Heading: "Bill", Format: asMoney, Sorts: true},
		},
		Rows: []explorerRow{
			{Texts: []string{"ann"}, Numbers: []float64{0.5, 1, 2}, Weight: 0.25},
			{Texts: []string{"bob"}, Numbers: []float64{0.9, 0, 3}, Weight: 0.75, Unknown: []int{1}, IsPartial: true},
			{Texts: []string{"cy"}, Numbers: []float64{0, 0, 0}, Unpriced: true},
		},
	}}}.write))
	b.expectTexts("tbody tr, tfoot tr", "bob 90.0% unknown $3.00+?", "ann 50.0% $1.00 $2.00", "cy 0.0% $0.00 unpriced", "Total 80.0% unknown $5.00+?")
	b.focus("input")
	b.press("an")
	b.expectTexts("tfoot tr", "Total 50.0% $1.00 $2.00")
	b.choose("thead", "Rate")
	b.do(chromedp.Reload())
	b.expectTexts("[aria-sort], tbody th", "Rate", "ann")
}

// BenchmarkExploring100000Items is the time until the page is painted, after it is opened and after a click.
func BenchmarkExploring100000Items(b *testing.B) {
	tab := newTab(b)
	address := tab.savePage(writerOf(manyItems(), Options{}))
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			tab.do(chromedp.Navigate(address))
			tab.settle()
		}
	})
	b.Run("click", func(b *testing.B) {
		for b.Loop() {
			tab.expect(`document.querySelector("#months .bar").click()`, "undefined")
			tab.settle()
		}
	})
}
