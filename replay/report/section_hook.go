package report

import "fmt"

func hasHookSaving(in input) bool { return in.summary.Hook.Results > 0 }

// hookSection says what the hook has really saved.
func hookSection(in input) content {
	hook := in.summary.Hook
	text := fmt.Sprintf("The hook shortened %s from %s to %s bytes",
		Plural(hook.Results, "result"), Short(hook.BytesBefore), Short(hook.BytesAfter))
	if hasBill(in) {
		text += ", saving about " + in.money(hook.Saved)
	}
	var c content
	c.addNote(text + ".")
	return c
}
