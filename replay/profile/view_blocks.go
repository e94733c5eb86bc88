package profile

import (
	"math"
	"time"

	"session-replay/replay/summary"
)

// NoSubscription is the group, in a view by block, of the use that drew on none.
const NoSubscription = "(no subscription)"

// ViewsBlock describes a row's five-hour block, whose start is its key. The fields are as in
// profile.Window.
type ViewsBlock struct {
	Account   string `json:"account,omitzero"`
	ResetsAt  string `json:"resets_at"`
	Guessed   bool   `json:"guessed,omitzero"`
	Separate  bool   `json:"separate_limit,omitzero"`
	RefusedAt string `json:"refused_at,omitzero"`
}

// ActiveBlock describes the block that has not ended yet. Its rates are those from its
// first request until now.
type ActiveBlock struct {
	// EndsAt is in RFC 3339.
	EndsAt          string          `json:"ends_at"`
	MinutesLeft     int64           `json:"minutes_left" figure:"count"`
	Hourly          summary.Dollars `json:"hourly_usd"`
	TokensPerMinute int64           `json:"tokens_per_minute" figure:"billed"`
	// Projected is the block's bill if it goes on at that rate to its end.
	Projected summary.Dollars `json:"projected_usd"`
}

// block returns nil if the record is in none, and false if that is because it has no time.
func (r *entry) block() (block *Block, isKnown bool) {
	if r.request != nil {
		return r.blocks().Of(r.request)
	}
	return r.blocks().OfResult(r.thread, r.at)
}

// blockOf names a block by its start.
func blockOf(r *entry) string {
	block, isKnown := r.block()
	switch {
	case !isKnown:
		return ""
	case block == nil:
		return NoSubscription
	}
	return r.format(block.Start)
}

func (s *source) format(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.In(s.Zone).Format(time.RFC3339)
}

func describeBlock(row *Row, g *group) {
	block := g.id.block
	if block == nil {
		return
	}
	row.Agent = block.Agent.String()
	row.ViewsBlock = &ViewsBlock{
		Account:   block.Account,
		ResetsAt:  g.first.format(block.Reset),
		Guessed:   block.Guessed,
		Separate:  block.Separate,
		RefusedAt: g.first.format(block.RefusedAt),
	}
	if !block.Current || row.Spend == nil {
		return
	}
	now := g.first.Now
	elapsed := max(now.Sub(g.first.at.Time()), time.Minute)
	left := block.Reset.Sub(now)
	hourly := row.Bill.Total / summary.Dollars(elapsed.Hours())
	row.Active = &ActiveBlock{
		EndsAt:          row.ResetsAt,
		MinutesLeft:     int64(math.Ceil(left.Minutes())),
		Hourly:          hourly,
		TokensPerMinute: int64(math.Round(float64(row.Usage.Prompt()+row.Usage.Output) / elapsed.Minutes())),
		Projected:       row.Bill.Total + hourly*summary.Dollars(left.Hours()),
	}
}
