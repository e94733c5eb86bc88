//go:build rig

package rig_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// trial is one script that runs twice: on the user's settings, and with the plan's lines pasted.
type trial struct {
	client client
	// settings are added to the user's before the first run.
	settings string
	script   script
	flags    []string
	// keys, if set, are typed into the terminal UI in the second run.
	keys [][2]any
	// lever is the only step of the plan, or else the option to paste.
	lever    string
	isOption bool
	// pause, if set, is put between the requests of both runs.
	pause time.Duration
	// The saving on the bills has to be at least least times the promise, and at most most times.
	least, most float64
}

const (
	// The script does not fetch again what a step takes away, and the promise allows for that. So a
	// step with rework has to save all that was promised, and may save more.
	withRework = 2.5
	// copies is how many sessions the plan is shown. It takes five for a step with rework.
	copies = 5
)

func repeated(times int, s step) []step { return slices.Repeat([]step{s}, times) }

func TestThePromiseIsTheDifferenceOfTwoBills(t *testing.T) {
	short := script{Steps: repeated(10, claude.shell("echo ok"))}
	printing := func(c client, times int, text string) script {
		return script{Files: map[string]string{"log": text}, Steps: repeated(times, c.shell("cat log"))}
	}
	building := script{
		Files: map[string]string{"log": strings.Repeat(repeatedLine, 100) + "ready", "Makefile": printsLog},
		Steps: repeated(15, claude.shell("make")),
	}
	newest := `"model": "` + newestOpus + `"`
	noWindow, noCap := []string{"--compact-at", "900000"}, []string{"--output-cap", "50000"}
	shortInCodex := script{Steps: repeated(10, codex.shell("echo ok"))}

	for name, trial := range map[string]trial{
		"Claude's model": {client: claude, script: short, lever: "newer_model", least: 0.95, most: 1.05},
		"Codex's model": {
			client: codex, settings: `model = "gpt-5.6-sol"`, script: shortInCodex, lever: "newer_model", least: 0.95, most: 1.05,
		},
		"a model that defaults to the priority tier": {
			client: codex, settings: `model = "gpt-5.6-luna"`, script: shortInCodex,
			keys: [][2]any{{15, "Go."}, {2, "\r"}, {20, ""}}, lever: "newer_model", least: 0.95, most: 1.05,
		},
		"Claude compacts": {
			client: claude, settings: newest, script: printing(claude, 90, prose(12_000)), flags: noCap,
			lever: "compact_earlier", least: 1, most: withRework,
		},
		"Codex compacts": {
			client: codex, script: printing(codex, 90, prose(11_000)), flags: noCap, lever: "compact_earlier", least: 1, most: withRework,
		},
		"five minutes": {
			client: claude, settings: newest + `, "promptCacheTtl": "1h"`, script: short, lever: "ttl_5m", least: 0.95, most: 1.05,
		},
		"an hour": {client: claude, settings: newest, script: short, pause: 20 * time.Minute, lever: "ttl_1h", least: 0.95, most: 1.05},
		"Claude's cap": {
			client: claude, settings: newest, script: printing(claude, 15, prose(25_000)), flags: noWindow,
			lever: "output_cap", least: 1, most: withRework,
		},
		"Codex's cap": {
			client: codex, script: printing(codex, 15, prose(38_000)), flags: noWindow, lever: "output_cap", least: 1, most: withRework,
		},
		// The mock bills bytes and the plan counts tokens, so these agree less closely.
		"the hook": {
			client: claude, settings: newest, script: building, lever: "compress", least: 0.9, most: 1.15,
		},
		"the subagents' model": {
			client: claude, settings: newest, script: script{Steps: []step{claudeSubagent("general-purpose")}, SubagentSteps: short.Steps},
			lever: "subagent_model", isOption: true, least: 0.9, most: 1.1,
		},
	} {
		t.Run(name, trial.run)
	}
}

func (tr trial) run(t *testing.T) {
	c := tr.client
	if tr.settings != "" {
		c.settings = c.paste(t, c.settings, tr.settings+"\n")
	}
	before := tr.transcripts(t, c.run(t, c.settings, tr.script))
	p := c.plan(t, before, tr.flags...)

	var promised float64
	var settings string
	if tr.isOption {
		option := p.find(t, p.Options, tr.lever)
		promised = option.Net
		settings = p.withOption(t, c.settings, option)
	} else {
		promised = p.find(t, p.Steps, tr.lever).Net
		settings = p.withSteps(t)
	}
	if !tr.isOption && len(p.Steps) > 1 || tr.isOption && len(p.Steps) > 0 {
		t.Fatalf("want no other step:\n%s", p.text)
	}

	tr.script.Keys = tr.keys
	after := tr.transcripts(t, c.run(t, settings, tr.script))
	saved := billOf(t, before) - billOf(t, after)
	t.Logf("of $%.4f, $%.4f was promised and $%.4f saved", billOf(t, before), promised, saved)
	if saved < tr.least*promised || saved > tr.most*promised {
		t.Errorf("that is %.2f times the promise, want %.2f to %.2f:\n%s", saved/promised, tr.least, tr.most, p.text)
	}
}

func billOf(t *testing.T, folder string) float64 {
	t.Helper()
	type summary struct {
		Bill struct{ Total float64 } `json:"bill_usd"`
	}
	return decode[summary](t, output(t, folder, "--bill-only", "--summary-json", "-")).Bill.Total
}

var (
	// mocksID is the start of an id that the mock gives, and uuidEnd the end of one that a client does.
	mocksID = regexp.MustCompile(`"(msg|req|resp|toolu|call|fc)_`)
	uuidEnd = regexp.MustCompile(`(-[0-9a-f]{4}-[0-9a-f]{10})[0-9a-f]{2}\b`)
)

// renumbered gives a transcript, or its path, the ids of one of its copies.
func renumbered(text string, nth int) string {
	return uuidEnd.ReplaceAllString(mocksID.ReplaceAllString(text, fmt.Sprint(`"${1}_`, nth, "_")), fmt.Sprintf("${1}%02x", nth))
}

// transcripts returns a folder with several sessions that are each what a run has recorded.
func (tr trial) transcripts(t *testing.T, w wire) string {
	t.Helper()
	folder := t.TempDir()
	home := filepath.Join(w.out, "home", tr.client.transcripts)
	err := filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text := read(t, path)
		if tr.pause > 0 && strings.HasSuffix(path, ".jsonl") {
			text = withPauses(t, text, tr.pause)
		}
		for i := range copies {
			write(t, folder, renumbered(strings.TrimPrefix(path, home), i), renumbered(text, i))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// withPauses spreads the responses of a Claude Code transcript over time. The mock's cache
// never expires, so this expires each entry that the client asked to keep for five minutes.
func withPauses(t *testing.T, transcript string, pause time.Duration) string {
	t.Helper()
	var text strings.Builder
	at := time.Now().UTC()
	for line := range strings.Lines(transcript) {
		row := decode[object](t, line)
		if row["type"] == "assistant" {
			at = at.Add(pause)
			usage := row["message"].(object)["usage"].(object)
			if writes := usage["cache_creation"].(object); writes["ephemeral_1h_input_tokens"] == 0.0 {
				written := usage["cache_creation_input_tokens"].(float64) + usage["cache_read_input_tokens"].(float64)
				writes["ephemeral_5m_input_tokens"] = written
				usage["cache_creation_input_tokens"] = written
				usage["cache_read_input_tokens"] = 0
			}
		}
		if row["timestamp"] != nil {
			row["timestamp"] = at.Format(time.RFC3339)
		}
		text.WriteString(encode(t, row))
	}
	return text.String()
}
