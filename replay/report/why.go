package report

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/replay/findings"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// These bound the size of Why's JSON, whatever the session holds.
const longestName, mostModels = 100, 4

// Why explains the one session of a view and a profile. Its text is that of View. Its JSON is for
// an agent, which pays for all that it reads: it has the largest items, and sums in place of requests.
func Why(s summary.Summary, view profile.View, p profile.Profile, o Options) Document {
	return Document{Sections: View(s, view, &p, o).Sections, json: func() summary.Object {
		p := withShortNames(p)
		items := itemsIn(moneyOf(s), p, nil)
		brief := briefOf(p.Sessions[0])
		brief.Bill = s.Bill
		brief.addItems(items.ranked)
		for _, f := range first(findings.Find(findings.Input{Profile: p}), maxSessionFindings) {
			brief.Findings = append(brief.Findings, items.describeFinding(f)+" "+items.describeFix(f))
		}
		return slices.Concat(summary.JSONObject(brief, summary.InDollars), closingFields(s, o))
	}}
}

func withShortNames(p profile.Profile) profile.Profile {
	p.Items = slices.Clone(p.Items)
	for i := range p.Items {
		p.Items[i].Name = Cut(p.Items[i].Name, longestName)
	}
	return p
}

// brief is the main figures of a session.
type brief struct {
	Session  string       `json:"session"`
	Project  string       `json:"project"`
	Agent    string       `json:"agent"`
	Models   []string     `json:"models"`
	First    string       `json:"first"`
	Last     string       `json:"last"`
	Requests int64        `json:"requests"`
	Bill     summary.Bill `json:"bill_usd"`
	// These three are of the main thread.
	FirstPrompt   int64 `json:"first_prompt_tokens"`
	LargestPrompt int64 `json:"largest_prompt_tokens"`
	Compactions   int64 `json:"compactions"`

	Items      []briefItem `json:"items"`
	OtherItems briefSum    `json:"other_items"`
	Subagents  briefSum    `json:"subagents"`
	Misses     []briefMiss `json:"cache_misses"`
	Findings   []string    `json:"findings"`
	Basis      string      `json:"basis"`
}

type briefItem struct {
	Kind        string          `json:"kind"`
	Name        string          `json:"name"`
	Count       int64           `json:"count"`
	Tokens      int64           `json:"tokens"`
	Cost        summary.Dollars `json:"cost_usd"`
	CostUnknown bool            `json:"cost_unknown,omitzero"`
}

type briefSum struct {
	Count int64           `json:"count"`
	Cost  summary.Dollars `json:"cost_usd"`
}

// briefMiss is the cache misses of one cause, and what they cost beyond a read.
type briefMiss struct {
	Cause string          `json:"cause"`
	Count int64           `json:"count"`
	Extra summary.Dollars `json:"extra_usd"`
}

func briefOf(s profile.Session) brief {
	b := brief{
		Session: Cut(s.ID, longestName), Project: Cut(s.Project, longestName), Agent: s.Agent.String(),
		First: s.First, Last: s.Last, Requests: s.Requests, Misses: missesOf(s), Findings: []string{},
		Basis: "Recorded usage at list prices: a floor, not an invoice. " + splitIsEstimated +
			" The subagents and the cache misses are part of the items' costs.",
	}
	for _, model := range first(s.Models, mostModels) {
		b.Models = append(b.Models, Cut(model, longestName))
	}
	for _, thread := range s.Threads {
		if thread.Kind == summary.Subagent {
			b.Subagents.Count++
		}
		for _, r := range thread.Requests {
			if thread.Kind == summary.Subagent {
				b.Subagents.Cost += r.Cost
				continue
			}
			b.FirstPrompt = cmp.Or(b.FirstPrompt, r.Prompt)
			b.LargestPrompt = max(b.LargestPrompt, r.Prompt)
			if r.Compacted {
				b.Compactions++
			}
		}
	}
	return b
}

func (b *brief) addItems(ranked []profile.Item) {
	listed := first(ranked, maxSessionItems)
	b.Items = []briefItem{}
	for _, item := range listed {
		b.Items = append(b.Items, briefItem{item.Kind.String(), itemTitle(item.Kind, item.Name), item.Count, item.Tokens, item.Cost, item.CostUnknown})
	}
	rest := sumItems(ranked[len(listed):])
	b.OtherItems = briefSum{rest.count, rest.cost}
}

// missesOf returns the most expensive cause first.
func missesOf(s profile.Session) []briefMiss {
	byCause := map[summary.MissCause]briefMiss{}
	for _, thread := range s.Threads {
		for _, r := range thread.Requests {
			if sum := byCause[r.Miss]; r.Miss != summary.Hit {
				byCause[r.Miss] = briefMiss{causeTitles[r.Miss], sum.Count + 1, sum.Extra + r.MissCost}
			}
		}
	}
	misses := slices.AppendSeq([]briefMiss{}, maps.Values(byCause))
	slices.SortFunc(misses, func(a, b briefMiss) int { return cmp.Or(cmp.Compare(b.Extra, a.Extra), cmp.Compare(a.Cause, b.Cause)) })
	return misses
}
