package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// fileKind is what a file holds, as far as that decides whether an output may replace it.
type fileKind string

const (
	otherFile      fileKind = ""
	summaryFile    fileKind = "a summary"
	priceFile      fileKind = "a price file"
	transcriptFile fileKind = "a transcript"
	exportFile     fileKind = "an export"
	printedFile    fileKind = "an agent's saved output"
	archiveFile    fileKind = "an archive"
	foreignFile    fileKind = "settings or other JSON, not a summary"
)

// check refuses a path that cannot be written, or whose file must not be replaced.
// A summary may replace a summary, because the old one is kept.
func (f outputFile) check(inputs []string) error {
	refuse := func(why string) error {
		return wrongCall("not writing to %s: %s. Give --%s another name", f.path, why, f.flag)
	}
	if strings.HasPrefix(f.path, "--") {
		return refuse("it looks like a flag")
	}
	info, err := os.Stat(f.path)
	if err != nil {
		target, err := followLinks(f.path)
		if agents.IsTranscriptName(f.path) || agents.IsTranscriptName(target) {
			return refuse("it would be taken for a transcript")
		}
		if agents.IsExportName(f.path) || agents.IsExportName(target) {
			return refuse("it would be taken for an export")
		}
		return cannotWrite(f.path, err)
	}
	if info.IsDir() {
		return cannotWrite(f.path, errors.New("it is a folder"))
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	if slices.ContainsFunc(inputs, func(input string) bool { return sameFile(f.path, input) }) {
		return refuse("it is one of the files to read")
	}
	kind, err := kindOfFile(f.path)
	if err != nil {
		return cannotWrite(f.path, err)
	}
	// A descriptor that the shell has opened is appended to, and loses nothing.
	isAppendedTo := kind == foreignFile && isStream(f.path, info)
	if kind != otherFile && kind != f.kind && !isAppendedTo {
		return refuse("it looks like " + string(kind))
	}
	return checkWritable(f.path)
}

// These keys only decide what a refusal calls a file: all JSON is protected.
var (
	priceKey   = regexp.MustCompile(`"(rates|litellm_provider|\w+_cost_per_token)"\s*:|"models"\s*:\s*\[`)
	printedKey = regexp.MustCompile(`"(session_id|sessionId|thread_id|modelUsage|total_cost_usd)"\s*:|` +
		`"type"\s*:\s*"(result|token_count|(thread|turn|item)\.\w+)"`)
)

// jsonStart matches a text that opens an object or an array, perhaps after comments.
var jsonStart = regexp.MustCompile(`\A(\s|(//|#).*\n|/\*(?s:.*?)\*/)*[{\[]`)

// settingsName matches the name of a file that is worth keeping even if it cannot be parsed.
var settingsName = regexp.MustCompile(`(?i)\.(json[c5]?|toml)$`)

// compressedJSON matches the name of a summary, a price file or saved output that was packed away.
var compressedJSON = regexp.MustCompile(`(?i)\.json\.(gz|zst)$`)

// kindOfFile tells what a regular file holds.
func kindOfFile(path string) (fileKind, error) {
	target, err := followLinks(path)
	if err != nil {
		target = path // The path of a descriptor may lead to no folder.
	}
	switch {
	case agents.IsExportName(path) || agents.IsExportName(target) || agents.HoldsExport(path):
		return exportFile, nil
	case agents.IsTranscriptName(path) || agents.IsTranscriptName(target) || holdsTranscript(path):
		return transcriptFile, nil
	case agents.IsArchiveName(target) || compressedJSON.MatchString(target):
		return archiveFile, nil
	}
	start, err := readWith(path, readStart)
	switch {
	case err != nil:
		return otherFile, errors.Unwrap(err)
	case len(start) == 0 || bytes.HasPrefix(start, []byte("<!doctype html>")):
		return otherFile, nil
	case isSummary(start):
		return summaryFile, nil
	case start[0] != '<' && priceKey.Match(start):
		return priceFile, nil
	case start[0] != '<' && printedKey.Match(start):
		return printedFile, nil
	case jsonStart.Match(start) || json.Valid(start) || settingsName.MatchString(path) || settingsName.MatchString(target):
		return foreignFile, nil
	}
	return otherFile, nil
}

// isSummary reports whether a text has a schema, and beside it a key that only a summary has.
func isSummary(text []byte) bool {
	has := topLevelKeys(text)
	return has["schema"] && (has["by_model"] || has["bill_usd"] || has["bill_pct"] || has["unpriced_requests"])
}

// topLevelKeys returns the keys of a JSON object, as far as it can be read.
func topLevelKeys(text []byte) map[string]bool {
	keys := map[string]bool{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return keys
	}
	for {
		token, _ := decoder.Token() // A fault gives no key.
		key, isKey := token.(string)
		if !isKey {
			return keys
		}
		keys[key] = true
		if decoder.Decode(new(json.RawMessage)) != nil {
			return keys
		}
	}
}

func holdsTranscript(path string) bool {
	file := agents.NewFile(path, 0, func() (io.ReadCloser, error) { return os.Open(path) })
	hasAgent := false
	// A file that cannot be read has no agent.
	_ = file.Read(context.Background(), sessions.ReadOptions{Detail: sessions.UsageOnly}, func(sessions.Event) {}, func(t sessions.Transcript) {
		hasAgent = hasAgent || t.AgentName != ""
	})
	return hasAgent
}

// readStart returns as much of a file as a summary can fill, as UTF-8 and without the space around it.
func readStart(r io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 4<<20))
	return bytes.TrimSpace(start), err
}
