package main

import "session-replay/replay/plan"

// lastApplied returns what the last apply changed, or nil if there was none or the run is
// not on the agents' own folders.
func (c *replayCall) lastApplied() *plan.Applied { return c.applied }
