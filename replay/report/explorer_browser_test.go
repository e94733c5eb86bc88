package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/chromedp/chromedp"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// payment is what one session paid for one item on one day.
type payment struct {
	session, day, model, person string
	item                        profile.Item
}

func paidFor(project string, kind categories.ItemKind, name string, count, tokens int64, cost summary.Dollars) profile.Item {
	return profile.Item{Project: project, Kind: kind, Name: name, Count: count, Tokens: tokens, Cost: cost}
}

// explorationOf adds up payments. The sessions have to come with the most expensive first.
func explorationOf(payments ...payment) (e Exploration) {
	items := map[profile.ItemName]int{}
	sessions := map[string]int{}
	for _, p := range payments {
		name := profile.ItemName{Kind: p.item.Kind, Name: p.item.Name, Project: p.item.Project}
		if _, isKnown := items[name]; !isKnown {
			items[name] = len(items)
			e.Profile.ByProject = append(e.Profile.ByProject, p.item)
		}
		if _, isKnown := sessions[p.session]; !isKnown {
			sessions[p.session] = len(sessions)
			e.Breakdown.Sessions = append(e.Breakdown.Sessions, profile.Session{
				ID: p.session, Project: p.item.Project, Agent: agents.Codex, Models: []string{p.model}, Requests: 4,
				First: p.day + "T09:00:00+08:00", Last: p.day + "T09:30:00+08:00",
			})
		}
		e.Profile.Total += p.item.Cost
		e.InputsArePeople = e.InputsArePeople || p.person != ""
		e.Breakdown.Slices = append(e.Breakdown.Slices, profile.Slice{
			Session: sessions[p.session], Day: cmp.Or(p.day, "unknown"), Model: p.model, Input: p.person, CostUnknown: p.item.CostUnknown,
			Parts: []profile.Part{{Item: items[name], Count: p.item.Count, Tokens: float64(p.item.Tokens), Cost: p.item.Cost}},
		})
	}
	return e
}

// shop is a bill of $20 in two projects. Its first session runs past midnight.
func shop() Exploration {
	const file, command = categories.FileItem, categories.CommandItem
	e := explorationOf(
		payment{"abc", "2026-03-01", "large", "ann", paidFor("/code/shop", file, "src/cart.go", 3, 80, 5)},
		payment{"abc", "2026-03-02", "large", "ann", paidFor("/code/shop", file, "src/cart.go", 1, 20, 3)},
		payment{"abc", "2026-03-01", "small", "ann", paidFor("/code/shop", command, "go test", 9, 700, 6)},
		payment{"def", "2026-05-04", "small", "bob", paidFor("/code/blog", file, "post.md", 1, 900, 4)},
		payment{"ghi", "2026-03-02", "small", "bob", paidFor("/code/shop", file, "src/pay.go", 2, 50, 2)},
	)
	e.Profile.ByProject[0].WholeReads = 3
	e.Profile.Sessions = slices.Clone(e.Breakdown.Sessions[:1])
	e.Profile.Sessions[0].Threads = []profile.Thread{
		{Requests: []profile.Request{
			{At: "2026-03-01T09:00:00+08:00", Prompt: 1000, Cost: 1},
			{At: "2026-03-01T09:20:00+08:00", Prompt: 9000, Cost: 9, Pause: 1200, Miss: summary.Idle, MissCost: 7},
			{At: "2026-03-02T09:30:00+08:00", Prompt: 2000, Cost: 2, Compacted: true},
		}},
		{Kind: summary.Subagent, Type: "Explore", Requests: []profile.Request{{At: "2026-03-01T09:10:00+08:00", Prompt: 500, Cost: 2}}},
	}
	return e
}

// year has 39 active days, 15 models, 40 projects with long names, and every kind of item.
func year() Exploration {
	var payments []payment
	for i := range 120 {
		day := fmt.Sprintf("2026-%02d-%02d", 1+i%39*12/39, 1+i%39*7%28)
		project := fmt.Sprintf("/code/a-project-with-a-rather-long-name-%d", i%40)
		item := paidFor(project, categories.ItemKind(i%15), fmt.Sprintf("src/%060d.go", i), 1_234_567, 98_765_432, summary.Dollars(12000/(i+1)))
		payments = append(payments, payment{fmt.Sprint("session-", i), day, fmt.Sprint("model-", i%15), "", item})
	}
	return explorationOf(payments...)
}

// manyItems is a bill of $5,000.05 in 100,000 files, 300 projects and 2,000 sessions.
func manyItems() Exploration {
	var payments []payment
	for i := 100_000; i > 0; i-- {
		n := i / 50 % 2000
		item := paidFor(fmt.Sprint("/p", n%300), categories.FileItem, fmt.Sprintf("d%d/e%d/%d.go", i%7, i%101, i), 1, 2, summary.Dollars(i)/1e6)
		payments = append(payments, payment{fmt.Sprint(n), fmt.Sprintf("2026-%02d-%02d", 1+n%12, 1+n/12%28), "large", "", item})
	}
	e := explorationOf(payments...)
	bySession := make([]profile.Slice, len(e.Breakdown.Sessions))
	for _, s := range e.Breakdown.Slices {
		s.Parts = append(bySession[s.Session].Parts, s.Parts...)
		bySession[s.Session] = s
	}
	e.Breakdown.Slices = bySession
	return e
}

// writerOf writes the explorer of a made-up bill.
func writerOf(e Exploration, o Options) func(io.Writer) error {
	s := summary.Summary{Sessions: 1, Requests: 4, Bill: summary.Bill{Total: e.Profile.Total}}
	return func(w io.Writer) error { return WriteExplorer(w, s, e, o) }
}

func (b browser) open(e Exploration) {
	b.Helper()
	b.visit(b.savePage(writerOf(e, Options{})))
}

// visit shows a page, and checks that it drew only real numbers.
func (b browser) visit(address string) {
	b.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.mustHave("#table tfoot tr")
	b.expectRealNumbers()
}

func (b browser) expectRealNumbers() {
	b.Helper()
	b.expect(`document.querySelector("#explorer").outerHTML.match(/.{0,40}(NaN|undefined|Infinity|false<|null|\[object).{0,40}/)`, "null")
}

// choose clicks the first button of a card whose label or text starts with some words.
func (b browser) choose(card, words string) {
	b.Helper()
	b.expect(fmt.Sprintf(`(() => {
		document.querySelector("[data-next]")?.removeAttribute("data-next");
		const button = [...document.querySelectorAll("%s button")].find(e => (e.ariaLabel ?? e.innerText).startsWith(%q));
		button.setAttribute("data-next", "");
		button.scrollIntoView({block: "center"});
		return true;
	})()`, card, words), "true")
	b.click("[data-next]")
	b.expectRealNumbers()
}

// expectLabels compares what a screen reader says of each element that a selector finds.
func (b browser) expectLabels(selector, want string) {
	b.Helper()
	b.expect(`[...document.querySelectorAll("`+selector+`")].map(e => e.ariaLabel).join(" | ")`, want)
}

// expectFilters compares the filters that the page shows.
func (b browser) expectFilters(want ...string) {
	b.Helper()
	b.expectTexts(".chip span", want...)
}

// step goes back or forward, and waits until the page has heard of it.
func (b browser) step(by int) {
	b.Helper()
	b.expect(fmt.Sprintf(`new Promise(done => { addEventListener("popstate", () => done(true), {once: true}); history.go(%d) })`, by), "true")
}

// settle waits until the page has been drawn for a new width.
func (b browser) settle() {
	b.Helper()
	b.expect(`new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(() => done(true)))))`, "true")
}
