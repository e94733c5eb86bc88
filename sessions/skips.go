package sessions

import (
	"fmt"
	"strings"
)

// SkipCause is why a line, or a part of it, was not used.
type SkipCause uint8

// The causes.
const (
	NotJSON SkipCause = iota
	CutShort
	Padding
	TooLong
	TooDeep
	TooManyParts
	ImpossibleCount
	UnreadableTime
	OtherAgent
	skipCauseCount
)

var skipCauseNames = [skipCauseCount]string{
	NotJSON:         "not JSON",
	CutShort:        "cut short",
	Padding:         "NUL bytes",
	TooLong:         "over the length limit of 128 MiB",
	TooDeep:         "nested too deep",
	TooManyParts:    "a message of too many parts",
	ImpossibleCount: "an impossible token count",
	UnreadableTime:  "a timestamp that cannot be read, though the rest of the line is used",
	OtherAgent:      "a stray line of another agent",
}

// SkipCauses counts skipped lines by their cause. Each line has one.
type SkipCauses struct {
	Lines [skipCauseCount]int
	// Salvaged counts the skipped lines from which a whole record was read all the same.
	Salvaged int
}

// Plus returns the sum of two counts.
func (c SkipCauses) Plus(other SkipCauses) SkipCauses {
	for cause, n := range other.Lines {
		c.Lines[cause] += n
	}
	c.Salvaged += other.Salvaged
	return c
}

// String names the cause for people to read. If there are several, each has its count.
func (c SkipCauses) String() string {
	var names, counted []string
	for cause, n := range c.Lines {
		if n > 0 {
			names = append(names, skipCauseNames[cause])
			counted = append(counted, fmt.Sprintf("%s: %d", skipCauseNames[cause], n))
		}
	}
	if len(names) > 1 {
		names = counted
	}
	if c.Salvaged > 0 {
		names = append(names, "whole records on the same line were read")
	}
	return strings.Join(names, "; ")
}
