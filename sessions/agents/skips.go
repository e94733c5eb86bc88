package agents

import (
	"fmt"
	"strings"

	"session-replay/sessions/internal/jsonl"
)

// skipCause is why a line, or a part of it, was not used.
type skipCause uint8

const (
	notJSON skipCause = iota
	cutShort
	padding
	tooLong
	tooDeep
	tooManyParts
	impossibleCount
	unreadableTime
	otherAgent
	skipCauseCount
)

var skipCauseNames = [skipCauseCount]string{
	notJSON:         "not JSON",
	cutShort:        "cut short",
	padding:         "NUL bytes",
	tooLong:         "over the length limit of 128 MiB",
	tooDeep:         "nested too deep",
	tooManyParts:    "a message of too many parts",
	impossibleCount: "an impossible token count",
	unreadableTime:  "a timestamp that cannot be read, though the rest of the line is used",
	otherAgent:      "a stray line of another agent",
}

var causeOfDamage = map[jsonl.Damage]skipCause{
	jsonl.NotJSON:  notJSON,
	jsonl.CutShort: cutShort,
	jsonl.TooDeep:  tooDeep,
	jsonl.Padding:  padding,
}

// SkipCauses counts skipped lines by their cause. Each line has one.
type SkipCauses struct {
	lines [skipCauseCount]int
	// salvaged counts the skipped lines from which a whole record was read all the same.
	salvaged int
}

// Plus returns the sum of two counts.
func (c SkipCauses) Plus(other SkipCauses) SkipCauses {
	for cause, n := range other.lines {
		c.lines[cause] += n
	}
	c.salvaged += other.salvaged
	return c
}

// String names the cause for people to read. If there are several, each has its count.
func (c SkipCauses) String() string {
	var names, counted []string
	for cause, n := range c.lines {
		if n > 0 {
			names = append(names, skipCauseNames[cause])
			counted = append(counted, fmt.Sprintf("%s: %d", skipCauseNames[cause], n))
		}
	}
	if len(names) > 1 {
		names = counted
	}
	if c.salvaged > 0 {
		names = append(names, "whole records on the same line were read")
	}
	return strings.Join(names, "; ")
}
