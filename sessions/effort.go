package sessions

import (
	"errors"
	"slices"
)

// Effort is how hard a model was asked to think. The levels from NoEffort to MaxEffort are in order.
type Effort uint8

// The efforts.
const (
	// UnknownEffort is that of a client which does not record it.
	UnknownEffort Effort = iota
	// DefaultEffort is set where a client records only that none was chosen.
	DefaultEffort
	// OtherEffort has a name that is not on this list.
	OtherEffort
	NoEffort
	MinimalEffort
	LowEffort
	MediumEffort
	HighEffort
	XHighEffort
	MaxEffort
)

var effortNames = []string{"unknown", "default", "other", "none", "minimal", "low", "medium", "high", "xhigh", "max"}

// EffortNamed returns the level that the clients call by a name, or OtherEffort.
func EffortNamed(name string) Effort {
	return Effort(max(slices.Index(effortNames, name), int(OtherEffort)))
}

// IsLevel reports whether the effort can be compared with others.
func (e Effort) IsLevel() bool { return e >= NoEffort }

// String returns the name, which for a level is the clients' own.
func (e Effort) String() string { return effortNames[int(e)%len(effortNames)] }

// MarshalText returns the name.
func (e Effort) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText accepts what MarshalText returns.
func (e *Effort) UnmarshalText(name []byte) error {
	i := slices.Index(effortNames, string(name))
	if i < 0 {
		return errors.New("unknown effort")
	}
	*e = Effort(i)
	return nil
}

// ThinkingSign is what a transcript shows of the thinking in a response. Where its lines
// differ, the largest value holds.
type ThinkingSign uint8

// The signs of thinking.
const (
	// ThinkingUnknown is set where nothing tells thinking from answers.
	ThinkingUnknown ThinkingSign = iota
	// NoThinking is a response that has none.
	NoThinking
	// ThinkingSeen is a response that has some, of unknown size.
	ThinkingSeen
	// ThinkingCounted is a response whose usage says how much it has.
	ThinkingCounted
)
