package main

import (
	"fmt"
	"strings"
	"unicode"

	"session-replay/categories"
	"session-replay/replay"
)

// maxName is the most characters of a name that the line shows.
const maxName = 32

func dollars(amount float64) string {
	if amount > 0 && amount < 0.0095 {
		return fmt.Sprintf("$%.3f", max(amount, 0.001))
	}
	return fmt.Sprintf("$%.2f", amount)
}

func count(tokens float64) string {
	switch {
	case tokens < 999.5:
		return fmt.Sprintf("%.0f", tokens)
	case tokens < 9950:
		return fmt.Sprintf("%.1fK", tokens/1e3)
	case tokens < 999_500:
		return fmt.Sprintf("%.0fK", tokens/1e3)
	}
	return fmt.Sprintf("%.1fM", tokens/1e6)
}

// itemName returns the end of a name, with nothing in it that a terminal would act on.
func itemName(item replay.Item) string {
	name := []rune(strings.Map(graphic, item.Name))
	if len(name) > maxName {
		name = append([]rune("..."), name[len(name)-maxName+len("..."):]...)
	}
	switch item.Kind {
	case categories.FileItem, categories.InstructionsItem, categories.CommandItem, categories.MCPItem, categories.ToolItem, categories.MediaItem:
		return string(name)
	default: // The name alone would not say what it is.
		return item.Kind.String() + " " + string(name)
	}
}

func graphic(r rune) rune {
	if unicode.IsGraphic(r) {
		return r
	}
	return '?'
}
