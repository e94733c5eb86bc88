package main

import (
	"time"

	"session-replay/replay"
	"session-replay/sessions"
)

// Example returns the line as it would be right after a transcript's last request, with
// made-up figures for what only the client knows: the cost and the limits.
func Example(file sessions.Source, model string, zone *time.Location) string {
	var s status
	s.Model.ID = model
	s.Cost.Total = new(6.30)
	s.Limits.FiveHours.UsedPercent = new(42.0)
	s.Limits.Week.UsedPercent = new(18.0)
	context := replay.Read(file)
	return s.line(context, context.LastRequest.In(zone))
}
