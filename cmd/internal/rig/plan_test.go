//go:build rig

package rig_test

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// plan is what the program says of some sessions, in both formats.
type plan struct {
	Steps, Options []advice
	Settings       map[string]json.RawMessage
	text           string
	client         client
}

type advice struct {
	Lever, Model string
	Net          float64 `json:"net_usd"`
	Window       int
	OutputCap    int `json:"output_cap"`
	Settings     json.RawMessage
}

func (c client) plan(t *testing.T, folder string, flags ...string) plan {
	t.Helper()
	args := append([]string{"plan", folder}, flags...)
	p := decode[plan](t, output(t, append(args, "--json")...))
	p.text = output(t, args...)
	p.client = c
	return p
}

func (p plan) find(t *testing.T, all []advice, lever string) advice {
	t.Helper()
	for _, a := range all {
		if a.Lever == lever {
			return a
		}
	}
	t.Fatalf("the plan lacks %s:\n%s", lever, p.text)
	return advice{}
}

// settingLines are lines of the text that are there to be pasted together.
var settingLines = regexp.MustCompile(`(?m)(^  ("\w+": .*|[\w.]+ = .*)\n)+`)

// stepLines is the lines for all steps, under the sentence that says where they go.
var stepLines = regexp.MustCompile(`(?m)^In ~/(?s:.*?):\n((?:  .*\n)+)`)

// withSteps returns the user's settings with the lines that the text has for the steps.
func (p plan) withSteps(t *testing.T) string {
	t.Helper()
	block := stepLines.FindStringSubmatch(p.text)
	if block == nil {
		t.Fatalf("nothing to paste:\n%s", p.text)
	}
	if !sameSettings(t, block[1], p.Settings[p.client.agent]) {
		t.Fatalf("the text has\n%s\nand the JSON %s", block[1], p.Settings[p.client.agent])
	}
	return p.client.paste(t, p.client.settings, block[1])
}

// withOption adds the lines that the text has for an option to some settings.
func (p plan) withOption(t *testing.T, settings string, option advice) string {
	t.Helper()
	for _, lines := range settingLines.FindAllString(p.text, -1) {
		if sameSettings(t, lines, option.Settings) {
			return p.client.paste(t, settings, lines)
		}
	}
	t.Fatalf("the text lacks %s:\n%s", option.Settings, p.text)
	return ""
}

// sameSettings compares lines of the text with the JSON's object of keys, or its text of lines.
func sameSettings(t *testing.T, lines string, inJSON json.RawMessage) bool {
	t.Helper()
	if inJSON[0] == '"' {
		return reflect.DeepEqual(strings.Fields(lines), strings.Fields(decode[string](t, string(inJSON))))
	}
	return reflect.DeepEqual(decode[object](t, "{"+lines+"}"), decode[object](t, string(inJSON)))
}

// pasteJSON adds or replaces each key. Within an object or a list, it adds to what is there.
func pasteJSON(t *testing.T, settings, lines string) string {
	t.Helper()
	merged := decode[object](t, settings)
	addTo(merged, decode[object](t, "{"+lines+"}"))
	return encode(t, merged)
}

func addTo(have, more object) {
	for key, value := range more {
		switch old := have[key].(type) {
		case object:
			addTo(old, value.(object))
		case []any:
			have[key] = append(old, value.([]any)...)
		default:
			have[key] = value
		}
	}
}

// pasteTOML adds or replaces each line above the first table, or under its own table if that is there.
func pasteTOML(_ *testing.T, settings, lines string) string {
	for line := range strings.Lines(lines) {
		key, _, _ := strings.Cut(strings.TrimSpace(line), " = ")
		table, rest, _ := strings.Cut(strings.TrimSpace(line), ".")
		if header := "[" + table + "]\n"; strings.Contains(settings, header) {
			settings = strings.Replace(settings, header, header+rest+"\n", 1)
			continue
		}
		settings = regexp.MustCompile(`(?m)^ *`+regexp.QuoteMeta(key)+` = .*\n`).ReplaceAllString(settings, "")
		settings = line + settings
	}
	return settings
}
