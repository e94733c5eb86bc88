package bench

import (
	"fmt"
	"time"
)

func agentReport(g *gen) Sample {
	where := fmt.Sprintf("%s:%d", g.goPath(), g.between(40, 300))
	lease := fmt.Sprintf("%d seconds", g.between(20, 45))
	g.line(`I traced the duplicate notifications from the queue to the mail gateway. The gateway is not at fault: it receives two separate requests, with different ids, and sends both.

## How a message travels

A scan at the depot writes a row to the outbox table in the same transaction as the parcel's new state. A worker claims up to fifty rows, renders each one, calls the gateway, and marks the whole batch as sent at the end. Claiming is a lease rather than a lock, so that a worker which dies does not hold its rows for ever.

## What goes wrong

The lease is set at %s and lasts %s. It is never renewed. On most days a batch is done in a fraction of that, but rendering a customs form takes about a second, and a batch of cross-border parcels outlives its lease. A second worker then claims the same rows while the first is still sending them. This fits the reports, which all come from accounts that ship abroad.

I also looked at the retry wrapper, which was the first suspect. It repeats a call only when the connection was refused, so it cannot have sent anything twice.

## What I would change

Mark each row as it is sent, and call extendLease between rows. That function exists already and has no callers. A longer lease would hide the problem, but would also delay recovery after a crash. No test covers two workers at once; the fake clock in the outbox tests would make one easy to write.

I changed no files, and did not run the integration tests, which need a database.`, where, lease)
	return Sample{
		Why: "A subagent's report, which is a summary already.", Tool: "Agent",
		Facts:    []string{where, lease, "never renewed", "extendLease", "did not run the integration tests"},
		Question: "How long does the lease last?", Answer: lease,
	}
}

func reviewThread(g *gen) Sample {
	size := fmt.Sprintf("%d rows", 500*g.between(3, 18))
	comment := func(who, text string) {
		g.line("author:\t%s\nassociation:\tmember\nedited:\tfalse\nstatus:\tnone\n--\n%s\n--", who, text)
	}
	comment("maintainer-1", "Thanks for taking this on. The new column is right, but the migration fills it in one statement, and the parcels table is large enough that this would hold a lock through the morning rush. Could it go in batches?")
	comment("contributor-1", "It took four seconds on my copy, although that has only a week of data. I could do 50000 at a time. Should that stay in the migration, or become a job that we start by hand?")
	comment("maintainer-2", "A job, please, since a migration blocks the deploy. The last backfill of that size left the replica ten minutes behind. Use "+size+" per batch, and pause whenever replica_lag_seconds is over five.")
	comment("contributor-1", "That makes sense. Until the job is through, readers will see nulls. I can fall back on the old calculation there, at the cost of a join on the tracking page.")
	comment("maintainer-1", "The join is fine for a few days. Do not add the NOT NULL constraint in this change: it can follow once the job has finished everywhere. With that, I am happy to merge.")
	return Sample{
		Why: "A discussion in which a later remark overrules an earlier one.", Tool: "Bash", Command: "gh pr view 418 --comments",
		Facts:    []string{size, "replica_lag_seconds", "Do not add the NOT NULL constraint"},
		Question: "Which batch size was settled on?", Answer: size,
	}
}

func webDocs(g *gen) Sample {
	limit := fmt.Sprintf("%d requests a minute", 10*g.between(12, 90))
	g.line("[Skip to content](#main)\n")
	for _, n := range distinct(14, g.noun) {
		g.line("* [%s](https://docs.carrier.test/reference/%s)", capitalized(n), n)
	}
	g.line(`
# Limits and retries

Every key has an allowance, which all the servers that use the key share. Sandbox keys have a
separate one, so a load test there does not slow your live traffic.

## Allowances

Reads are counted over a sliding window. Buying a label reserves space on a vehicle, and is
therefore held to %s. A batch counts once for each label in it.

| Header | Meaning |
| --- | --- |
| ´X-Quota-Left´ | Calls that remain in this window |
| ´X-Quota-Reset´ | Seconds until the window is empty |

## Trying again

Over the allowance, we answer with status 429. Wait for the reset, add a short random delay,
and send the same body. Repeat the ´X-Purchase-Key´ header of the first attempt: without it, a
second label is bought and charged. We remember a key for 36 hours.

Do not repeat a call that got any other 4xx status. It will get the same answer.

## Asking for more

Write to support with your busiest hour of the last quarter. Raised allowances start on the
next working day.

Was this page helpful? [Yes](#yes) [No](#no)

[Status](https://status.carrier.test) · [Terms](https://carrier.test/terms) · [Privacy](https://carrier.test/privacy)`, limit)
	return Sample{
		Why: "Documentation as Markdown, between navigation and a footer.", Tool: "WebFetch",
		Facts:    []string{limit, "X-Quota-Reset", "X-Purchase-Key", "36 hours"},
		Question: "Which header stops a retry from buying a second label?", Answer: "X-Purchase-Key",
	}
}

func webHTML(g *gen) Sample {
	const notice = "The v1 tracking endpoint is switched off"
	at := g.middle(12)
	date := g.now.AddDate(0, 6, 0).Format("2 January 2006")
	g.line(`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <title>Changelog | Carrier API</title>
  <link rel="stylesheet" href="/assets/site.%s.css">
  <style>.entry{margin:2rem 0;max-width:42rem}.entry__date{color:#667}.nav{display:flex;gap:1rem}</style>
  <script>window.site={build:"%s",theme:localStorage.getItem("theme")||"light"};</script>
</head>
<body>
  <nav class="nav">`, g.hex(8), g.hex(20))
	for _, n := range distinct(12, g.noun) {
		g.line(`    <a class="nav__link" href="/reference/%s">%s</a>`, n, capitalized(n))
	}
	g.line("  </nav>\n  <main>\n    <h1>Changelog</h1>")
	for i := range 12 {
		text := "Fixed: " + g.symptom()
		if i == at {
			text = fmt.Sprintf("%s on %s. Use <code>/v2/events</code> instead.", notice, date)
		}
		g.now = g.now.AddDate(0, 0, -g.between(2, 12))
		g.line(`    <article class="entry" id="release-%[1]d">
      <h2>Release %[1]d</h2>
      <time class="entry__date">%s</time>
      <p>%s</p>
    </article>`, 90-i, g.now.Format(time.DateOnly), text)
	}
	g.line("  </main>\n  <footer><a href=\"/terms\">Terms</a> <a href=\"/privacy\">Privacy</a></footer>\n</body>\n</html>")
	return Sample{
		Why: "Raw HTML, with more markup than text.", Tool: "Bash", Command: "curl -s https://docs.carrier.test/changelog",
		Facts: []string{notice, date, "/v2/events"}, Question: "When does the v1 tracking endpoint end?", Answer: date,
	}
}
