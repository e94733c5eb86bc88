package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/internal/requests"
	"session-replay/sessions"
)

// ledger adds up the steps that count.
type ledger struct {
	models  *models
	targets []*target
	// trials is nil unless names are measured.
	trials *trials
	// groups is nil for a view by category, and course unless there is one session.
	groups   *groups
	course   *courseLog
	newest   instant
	threads  []*requests.Thread
	analysis requests.Builder
	contexts []cost.Context
	// sideCalls is the prompts of the passes that are in no thread.
	sideCalls float64
	// out collects the counts; summary adds the dollars.
	out Summary

	sessions       map[name]bool
	bill, declined cost.Bill
	byName         map[cost.Name]*modelAccount
	unpriced       map[string]int64
	regional       map[string]bool
}

type modelAccount struct {
	ModelUse
	bill cost.Bill
	// requests counts by model, as "other" stands for several.
	requests map[*model]int64
}

func newLedger(ms *models, opts Options, chosen selection) *ledger {
	l := &ledger{
		models: ms, targets: newTargets(ms, opts.WhatIf), groups: newGroups(opts, chosen),
		out:      Summary{Schema: Schema, Tokenizer: opts.Tokenizer},
		sessions: map[name]bool{}, byName: map[cost.Name]*modelAccount{},
		unpriced: map[string]int64{}, regional: map[string]bool{},
	}
	if !opts.BillOnly {
		l.out.Lossless, l.trials = opts.Lossless, newTrials(opts)
	}
	return l
}

// pass is one pass of a request, ready to be priced.
type pass struct {
	model  *model
	vendor cost.Vendor
	usage  cost.Usage
	terms  cost.Terms
}

var tiers = [...]cost.Tier{
	sessions.Standard: cost.Standard, sessions.Fast: cost.Fast, sessions.Ultrafast: cost.Ultrafast,
	sessions.Flex: cost.Flex, sessions.Batch: cost.Batch, sessions.OtherTier: cost.OtherTier,
}

func (l *ledger) pass(t *trace, s *step, p sessions.Pass) pass {
	out := pass{model: l.models.get(p.Model), vendor: cost.Anthropic, usage: cost.Usage(p.Usage)}
	out.terms = cost.Terms{At: s.at.time(), Prompt: p.Usage.Prompt(), Tier: tiers[s.request().tier], USOnly: s.request().usOnly}
	if t.file.Agent == sessions.Codex {
		out.vendor = cost.OpenAI
	}
	if price := out.model.price; price != nil {
		out.vendor = cmp.Or(price.Vendor, out.vendor)
	}
	return out
}

func (l *ledger) addRequests(t *trace) {
	caveats := &l.out.Caveats
	loggedCompaction := false
	for _, s := range t.steps {
		switch s.marker().(type) {
		case sessions.Compaction:
			caveats.UnloggedCalls += int64(toInt(s.counted && !loggedCompaction))
			loggedCompaction = false
		case sessions.UnloggedCall:
			caveats.UnloggedCalls += int64(toInt(s.counted))
		}
		if s.request() == nil {
			continue
		}
		if loggedCompaction = s.request().compacts; !s.counted {
			continue
		}
		l.sessions[s.session], l.newest = true, max(l.newest, s.at)
		caveats.UnfinishedRequests += int64(toInt(s.request().unfinished()))
		caveats.WebSearches += s.request().webSearches
		// The passes that make up the answer are one request; any other is its own.
		answered := false
		for p := range s.request().passes {
			priced, n := l.pass(t, s, p), int64(toInt(p.Role != sessions.Answer || !answered))
			l.addPass(priced, p, n)
			l.groups.addPass(t, s, priced, n)
			answered = answered || p.Role == sessions.Answer
		}
	}
}

func (l *ledger) addPass(p pass, logged sessions.Pass, n int64) {
	price, caveats := p.model.price, &l.out.Caveats
	account := l.byName[p.model.name]
	if account == nil {
		account = &modelAccount{requests: map[*model]int64{}}
		l.byName[p.model.name] = account
	}
	account.Requests += n
	account.requests[p.model] += n
	account.Usage = account.Usage.Plus(p.usage)
	caveats.DeclinedRequests += int64(toInt(logged.Role == sessions.Declined))
	if price == nil {
		account.UnpricedRequests += n
		l.unpriced[logged.Model] += n
		caveats.UnpricedTokens += p.usage.Prompt() + p.usage.Output
		return
	}

	rates := price.Rates(p.terms)
	l.bill.Add(rates, p.usage)
	account.bill.Add(rates, p.usage)
	if charge := rates.Charge(p.usage); logged.Role != sessions.Answer {
		l.sideCalls += charge.Total() - charge.Output
	}
	if logged.Role == sessions.Declined {
		l.declined.Add(rates, p.usage)
	}
	for _, t := range l.targets {
		t.add(p)
	}
	if _, known := price.Multiplier(p.terms.Tier); !known {
		caveats.UnknownTierRequests += n
	}
	if _, asked := l.regional[logged.Model]; !asked {
		// A price for that very id has the surcharge in it.
		l.regional[logged.Model] = cost.IsRegional(logged.Model) && !strings.EqualFold(price.ID, logged.Model)
	}
	caveats.RegionalRequests += n * int64(toInt(l.regional[logged.Model]))
}

func (l *ledger) summary() Summary {
	s := l.out
	s.Sessions, s.Bill, s.Caveats.Declined = int64(len(l.sessions)), billOf(&l.bill), billOf(&l.declined).Total
	s.ByModel, s.WhatIf = map[cost.Name]ModelUse{}, map[cost.Name]WhatIf{}
	for name, account := range l.byName {
		use := account.ModelUse
		use.Bill = billOf(&account.bill)
		// Scales have four decimals, so their mean can be taken in integers.
		var weighted int64
		for m, n := range account.requests {
			weighted += int64(math.Round(m.scale*1e4)) * n
			use.ScaleSamples += int64(len(m.samples))
		}
		use.TokenScale = float64(weighted/max(use.Requests, 1)) / 1e4
		s.ByModel[name] = use
		s.Requests += use.Requests
		s.UnpricedRequests += use.UnpricedRequests
		s.Usage = s.Usage.Plus(use.Usage)
	}
	for _, t := range l.targets {
		s.WhatIf[t.name] = t.result(s.Total != nil)
	}
	for _, category := range slices.Sorted(maps.Keys(s.ByCategory)) {
		*s.Total = s.Total.plus(s.ByCategory[category])
	}
	l.trials.summarise(&s)
	return s
}
