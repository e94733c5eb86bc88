package codex

import (
	"bytes"
	"regexp"
	"strconv"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// cutMarker is what a tool leaves in place of the middle of a long output.
var cutMarker = regexp.MustCompile(`^…(\d{1,8}) (tokens|chars) truncated…`)

// applyCap cuts a result to the limit, as Codex does after logging it. It sets the result's
// length, and what that was before this cut and those that the tools made.
func applyCap(result *sessions.Result, limit int64) {
	full := len(result.Text) + bytesCutByTools(result.Text)
	result.Text = cutMiddle(result.Text, limit)
	result.Length = len(result.Text)
	if full > result.Length {
		result.Cap = sessions.Truncated
		result.FullLength = full
	}
}

// scriptLimit is how a script asks a tool for a short output.
var scriptLimit = regexp.MustCompile(`max_output_tokens"?: ?(\d{1,7})`)

// askedLimit returns the smallest limit, in bytes, that a call's arguments or script put on
// its output, or zero.
func askedLimit(arguments jsonl.Value, script string) int {
	const largest = 10_000_000
	inArguments, _ := arguments.Get("max_output_tokens").Count(largest)
	smallest := int(inArguments)
	for _, match := range scriptLimit.FindAllStringSubmatch(script, -1) {
		tokens, _ := strconv.Atoi(match[1]) // The pattern admits only numbers.
		if smallest == 0 || tokens < smallest {
			smallest = tokens
		}
	}
	return smallest * bytesPerToken
}

// bytesCutByTools adds up the markers in a text. A script's output can have several.
func bytesCutByTools(text []byte) (total int) {
	const ellipsis = "…"
	for {
		start := bytes.Index(text, []byte(ellipsis))
		if start < 0 {
			return total
		}
		if match := cutMarker.FindSubmatch(text[start:min(len(text), start+40)]); match != nil {
			cut, _ := strconv.Atoi(string(match[1])) // The pattern admits only numbers.
			if string(match[2]) == "tokens" {
				cut *= bytesPerToken
			}
			total += cut
		}
		text = text[start+len(ellipsis):]
	}
}
