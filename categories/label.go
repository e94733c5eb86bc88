package categories

import (
	"cmp"
	"math/bits"
)

// categorySet has one bit for each category.
type categorySet uint32

func setOf(c Category) categorySet { return 1 << c }

func (s categorySet) without(c Category) categorySet { return s &^ setOf(c) }

// first returns the member that comes first in the closed list.
func (s categorySet) first() Category { return Category(bits.TrailingZeros32(uint32(s))) }

// hasShell reports whether any member is a family of shell commands.
func (s categorySet) hasShell() bool {
	last := Category(bits.Len32(uint32(s)) - 1)
	return last.IsShell()
}

// Label is what a call says about its output. Labels are comparable.
type Label struct {
	// primary holds the categories whose output is expected.
	primary categorySet
	// secondary holds those that print little or nothing, such as mkdir or a command
	// that writes to a file. They decide the category only if there is no primary one.
	secondary categorySet
	// showsFile is set if some part of the output comes from a call that views files.
	showsFile bool
	// unknownOutput is set if some part of it comes from a call that is not known to print
	// a report, and so could be a file's text too.
	unknownOutput bool
	// orderUnknown is set if the order of the commands does not say where that part is.
	orderUnknown bool
	// above is the last heading that is echoed before any file is shown, and below is
	// the first one after the last file.
	above, below string
	// filtered is set if some part of the output was searched for or filtered.
	filtered bool
}

// primary returns the label of a call whose output belongs to one category.
func primary(c Category) Label {
	return Label{primary: setOf(c), showsFile: c == Read || c == ShellFileView}
}

// secondary returns the label of a call that prints little or nothing.
func secondary(c Category) Label { return primary(c).asSecondary() }

// asSecondary makes all of the label's categories secondary.
func (l Label) asSecondary() Label {
	l.secondary |= l.primary
	l.primary = 0
	return l.withoutOrder()
}

// withoutOrder forgets the order of the output, as for a loop or a background job.
func (l Label) withoutOrder() Label {
	l.orderUnknown = l.MayHoldFile()
	l.above = ""
	l.below = ""
	return l
}

// withFileView notes that any part of the output may be a file's text.
func (l Label) withFileView() Label {
	l.showsFile = true
	return l.withoutOrder()
}

// withUnknownOutput notes that nothing is known of what the call prints.
func (l Label) withUnknownOutput() Label {
	l.unknownOutput = true
	return l
}

// followedBy returns the label of one output followed by another.
func (l Label) followedBy(next Label) Label {
	both := Label{
		primary:       l.primary | next.primary,
		secondary:     l.secondary | next.secondary,
		showsFile:     l.showsFile || next.showsFile,
		unknownOutput: l.unknownOutput || next.unknownOutput,
		orderUnknown:  l.orderUnknown || next.orderUnknown,
		above:         l.above,
		below:         next.below,
		filtered:      l.filtered || next.filtered,
	}
	if !l.MayHoldFile() {
		both.above = cmp.Or(next.above, l.above)
	}
	if !next.MayHoldFile() {
		both.below = cmp.Or(l.below, next.below)
	}
	return both
}

func (l Label) hasPrimary() bool { return l.primary != 0 }

// isRecognised reports whether a primary category says more than ShellOther does.
func (l Label) isRecognised() bool { return l.primary.without(ShellOther) != 0 }

// Category returns the one family of the output, or ShellMixed if there are
// several.
func (l Label) Category() Category {
	switch {
	case l.primary == 0 && l.secondary == 0:
		return Other
	case l.primary == 0:
		return l.secondary.first()
	case bits.OnesCount32(uint32(l.primary)) == 1:
		return l.primary.first()
	case !l.primary.hasShell():
		return Other
	}
	return ShellMixed
}

// MayHoldFile reports whether any part of the output may be a file's own text. It says no
// only if every part is known to be something else.
func (l Label) MayHoldFile() bool { return l.showsFile || l.unknownOutput }

// ShowsFile reports whether any part of the call is recognised as a view of a file.
func (l Label) ShowsFile() bool { return l.showsFile }

// IsFiltered reports whether any part of the output is what the caller searched for or
// picked out, as with grep, tail, jq or a test's name.
func (l Label) IsFiltered() bool { return l.filtered }

// Holds reports whether a family has any part in the call.
func (l Label) Holds(c Category) bool { return (l.primary|l.secondary)&setOf(c) != 0 }

// Headings returns lines that the command echoes above and below all the files
// that it shows. Either is empty if there is none to rely on.
func (l Label) Headings() (above, below string) {
	if !l.MayHoldFile() || l.orderUnknown {
		return "", ""
	}
	return l.above, l.below
}
