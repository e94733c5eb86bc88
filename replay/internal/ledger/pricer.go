package ledger

import (
	"cmp"
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// threadPricer follows the changes of one thread after another, and writes their records.
//
// A thread pays for the results that it carries, whoever owns them, with the requests
// that it owns. So a fork pays for what it inherits, and no request pays twice.
type threadPricer struct {
	ledger *Ledger
	// These keep their memory from one thread to the next. Growth becomes the thread's.
	results resultStack
	growth  []addition

	threadState
}

// threadState is what the pricer knows of the thread that it is following.
type threadState struct {
	thread *Thread
	traits *sessions.Agent

	// payer is the session of the latest request that the thread owns, or else of its first.
	payer record.SessionID
	// contextFits has the scale of each model that the context has been sent to.
	contextFits map[*Model]*Fit

	// kept counts the results that a request has carried and that are still there.
	// Entering has those that the next request will be the first to carry.
	kept     int32
	entering []Result
	// inProgress is set once the context has had a request, and rewound if a result
	// has left it since the last one.
	inProgress, rewound bool
	// turnStart is the index of the first request of the latest turn.
	turnStart int
	// fileReads counts the thread's results of reading a file.
	fileReads int
	// droppedBySwitch is the counted tokens that changes of model have taken out of the context.
	droppedBySwitch float64
	// lastSize is the counted tokens of the latest prompt, less its results.
	lastSize float64
	// lastContent and lastModel are those of the latest request.
	lastContent record.Content
	lastModel   *Model
	lastLabels  record.Labels
	lastCaller  *Caller
	// lacksPrompt is as in Caller.
	lacksPrompt bool
	// contextAttrs are those of the last of the thread's Requests, and standaloneAttrs
	// those of the last standalone one.
	contextAttrs, standaloneAttrs *Attrs
}

func (p *threadPricer) price(t *history.Thread) *Thread {
	thread := &Thread{Agent: t.Agent, Account: t.Account, Input: t.Input, InApp: t.InApp, Project: t.Project, Kind: t.Kind, Name: t.Name, Type: t.Type, HasUsage: t.HasUsage()}
	thread.isBackground = t.IsBackground
	thread.IsScripted = t.IsScripted
	thread.lacksStart = t.LacksStart
	thread.isUnscaled = p.ledger.models.unscaled
	if requests, results := t.Count(); p.ledger.BillOnly {
		thread.expectedStandalone = requests
	} else {
		thread.Requests = make([]Request, 0, requests)
		thread.Results = make([]Result, 0, results)
	}
	p.threadState = threadState{
		thread:      thread,
		traits:      t.Agent.Info(),
		payer:       t.FirstPayer(),
		contextFits: map[*Model]*Fit{},
	}
	p.results.reset(thread, nil)
	p.growth = p.growth[:0]
	t.Changes(p.apply)
	thread.growth = slices.Clone(p.growth)
	return thread
}

func (p *threadPricer) apply(c history.Change) {
	switch c.Kind {
	case history.Enter:
		p.enter(c)
	case history.Leave:
		p.leave()
	case history.Send:
		p.send(c)
	case history.EndContext:
		p.endContext()
	case history.NoUsage:
		unnamed := p.ledger.models.withID("").Model
		p.addUnrecorded(c, Attrs{Session: c.Session(), Labels: p.lastLabels, Model: unnamed, Fit: unnamed.defaultFit, Role: sessions.Unrecorded})
	}
}

func (p *threadPricer) enter(c history.Change) {
	r := c.Result()
	if r.Category == categories.Read {
		p.fileReads++
	}
	p.lastCaller = shared(p.lastCaller, Caller{Session: c.Session(), Model: p.lastModel, Labels: p.lastLabels, LacksPrompt: p.lacksPrompt})
	p.entering = append(p.entering, Result{
		Measures:     r.Measures,
		Counted:      c.Scope == history.Counted,
		mayBeCached:  c.MayBeCached(),
		Repeat:       c.Repeat(),
		Serial:       c.Serial(),
		At:           c.At(),
		Caller:       p.lastCaller,
		ResultExtras: r.ResultExtras,
	})
}

// shared returns last if that has the value, and otherwise a new copy of it.
func shared[T Caller | Attrs](last *T, value T) *T {
	if last != nil && *last == value {
		return last
	}
	return new(value)
}

// leave takes out the newest result.
func (p *threadPricer) leave() {
	last := len(p.entering) - 1
	if last < 0 {
		p.kept--
		p.rewound = true
		return
	}
	if unsent := p.entering[last]; unsent.Counted {
		p.thread.Unsent = append(p.thread.Unsent, unsent)
	}
	p.entering = p.entering[:last]
}

func (p *threadPricer) endContext() {
	p.inProgress = false
	p.droppedBySwitch = 0
	clear(p.contextFits)
}

// send records each pass of a request. The passes that make up the answer are one
// request in the totals, and any other pass is a request of its own.
func (p *threadPricer) send(c history.Change) {
	logged := c.Request()
	if c.Scope.Owned() {
		p.payer = c.Session()
	}
	p.lastModel = p.ledger.models.ofPass(logged, logged.FirstPass()).Model
	p.lastLabels = logged.Labels
	p.lacksPrompt = logged.IsUnrecorded() || logged.FirstPass().Role == sessions.Shared
	if logged.IsUnrecorded() {
		p.addUnrecorded(c, p.attrsOf(c, logged.FirstPass()))
		return
	}
	content := logged.Content
	digest := c.Digest()
	var passes, answers int64
	for pass := range logged.Passes {
		isAnswer := pass.Role == sessions.Answer
		attrs := p.attrsOf(c, pass)
		r := Billing{
			Digest:      digest,
			At:          c.At(),
			Usage:       pass.Usage,
			Scope:       c.Scope,
			Billed:      c.Scope == history.Counted && attrs.Price != nil,
			ExtraPass:   isAnswer && answers > 0 || logged.Supplements,
			Stopped:     logged.Stopped,
			IsStoreOnly: c.IsStoreOnly(),
			Summarises:  logged.Compacts,
		}
		if passes == 0 {
			r.Unfinished = logged.Unfinished() && !logged.Totalled
			attrs.WebSearches = logged.WebSearches
		} else {
			r.Digest = digest.Within(sessions.HashNumbers(passes))
		}
		if isAnswer && answers == 0 {
			r.Thinking, r.ThinkingSign = thinkingOf(logged, pass.Usage.Output, attrs.Scale, p.ledger.BillOnly)
		}
		if r.Unfinished && r.Billed {
			p.thread.MissingOutput += missingOutput(r, attrs, logged.Written())
		}
		if isAnswer && r.Prompt() > 0 && !p.ledger.BillOnly {
			p.addToContext(Request{Billing: r}, attrs, &content)
		} else if r.Scope.Owned() {
			p.addStandalone(r, attrs)
		}
		passes++
		if isAnswer {
			answers++
			content = record.Content{} // It has joined the prompt with the first pass.
		}
	}
}

func (p *threadPricer) addUnrecorded(c history.Change, attrs Attrs) {
	if c.Scope == history.Counted {
		p.standaloneAttrs = shared(p.standaloneAttrs, attrs)
		p.thread.Unrecorded = append(p.thread.Unrecorded, Billing{At: c.At(), Attrs: p.standaloneAttrs, Scope: c.Scope, ExtraPass: true})
	}
}

func (p *threadPricer) attrsOf(c history.Change, pass sessions.Pass) Attrs {
	model := p.ledger.models.ofPass(c.Request(), pass)
	attrs := Attrs{
		Session:    c.Session(),
		Labels:     c.Request().Labels,
		Model:      model.Model,
		Fit:        p.fitFor(model.Model),
		Vendor:     c.Request().Provider,
		Role:       pass.Role,
		Tier:       c.Request().Tier,
		USOnly:     c.Request().USOnly,
		Region:     model.region,
		Routed:     model.routed,
		ThirdParty: c.Request().ThirdParty,
	}
	if model.Price == nil {
		return attrs
	}
	if model.Price.IsUnlisted() {
		attrs.RecordedRate = recordedRate(c.Request(), pass)
	}
	attrs.Vendor = cmp.Or(model.Price.Vendor, attrs.Vendor)
	if c.Scope == history.Counted {
		attrs.Rates = model.Price.Rates(attrs.terms(c.At().Time(), pass.Usage.Prompt()))
	}
	return attrs
}

func (p *threadPricer) addToWhatIfs(r *Billing) {
	if r.Billed {
		for _, whatIf := range p.ledger.WhatIfs {
			whatIf.add(r)
		}
	}
}

func (p *threadPricer) addStandalone(r Billing, attrs Attrs) {
	p.standaloneAttrs = shared(p.standaloneAttrs, attrs)
	r.Attrs = p.standaloneAttrs
	p.addToWhatIfs(&r)
	p.thread.addStandalone(r)
}

// addToContext records a request that was sent the context, and what it carried.
func (p *threadPricer) addToContext(request Request, attrs Attrs, content *record.Content) {
	t := p.thread
	index := len(t.Requests)
	attrs.Lifetime = cacheLifetime(request.Usage, attrs.Price, p.contextAttrs)
	p.contextAttrs = shared(p.contextAttrs, attrs)
	request.Attrs = p.contextAttrs
	t.Requests = append(t.Requests, request)
	r := &t.Requests[index]
	p.addToWhatIfs(&r.Billing)
	r.Shape = content.Shape
	r.Parts = content.Parts
	t.hasInstructions = t.hasInstructions || content.Added[summary.StartupPrompt] > 0
	r.StartsContext = !p.inProgress
	r.Rewound = p.rewound && p.inProgress
	r.Kept = p.kept
	r.Entering = int32(len(p.entering))
	t.Results = append(t.Results, p.entering...)

	carriage := p.results.send(index, r.Usage, r.Rates)
	all, removable := p.results.context.Paid()
	r.ResultsCost = summary.Dollars(all)
	r.ResultsSaved = summary.Dollars(removable)
	r.Share = carriage.Share
	r.Gone = carriage.Gone
	r.Read = carriage.Read
	r.Startup = startupSize(t, index, content, carriage)
	r.Miss = p.missCause(index)
	r.Shared, r.SharedResults = p.sharedStart(index)
	p.recordGrowth(index, content, carriage)

	if r.StartsContext || r.NewTurn {
		p.turnStart = index
	}
	p.lastContent = *content
	p.kept += r.Entering
	p.entering = p.entering[:0]
	p.inProgress = true
	p.rewound = false
}

// cacheLifetime returns the lifetime of the entry that a request leaves. One that
// writes nothing renews an hour's entry as it is.
func cacheLifetime(u cost.Usage, price *cost.Model, last *Attrs) time.Duration {
	var before time.Duration
	if last != nil {
		before = last.Lifetime
	}
	switch {
	case u.CacheWrite1h > u.CacheWrite5m:
		return time.Hour
	case price != nil && (u.CacheWrite5m > 0 || before != time.Hour):
		return price.CacheRules().Lifetime
	}
	return before
}
