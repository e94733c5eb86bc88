package report

import "session-replay/replay/summary"

// WhatIfDifference returns how much more than the bill a what-if would cost, with the
// other model's tokenizer. It is negative if that model is cheaper.
func WhatIfDifference(s summary.Summary, whatIf summary.WhatIf) summary.Dollars {
	return whatIf.Rescaled - s.Bill.Total
}
