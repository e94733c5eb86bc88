// Package bench measures compressors in ways that anyone can repeat: on a seeded
// corpus whose samples list the facts that an agent needs, on live commands in a
// repository, and with a model in the loop. Only timings differ from run to run.
//
// It stands beside the replay and reads no transcript. The files named samples_*.go write the
// corpus, of which the seed fixes every byte.
package bench

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/report"
)

// Sample is one result of a tool in a fictional project. What an agent needs from it is listed
// with it, and is never changed to suit a compressor. Its JSON is its entry in a dump's index.
type Sample struct {
	// Name is unique, and safe as a file's name.
	Name  string `json:"-"`
	Group Group  `json:"group"`
	Kind  Kind   `json:"kind"`
	// Why says what the sample is there to show.
	Why string `json:"why"`
	// Tool is the agent's name for the tool. Command is the shell command, or empty.
	Tool    string `json:"tool"`
	Command string `json:"command,omitzero"`
	Text    string `json:"-"`
	// Facts are the parts of Text that an agent needs, as they stand there.
	Facts []string `json:"facts,omitzero"`
	// Exact is set on a file read, which has to come back byte for byte.
	Exact bool `json:"byte_exact"`
	// Question can be answered from Text, and a right answer contains Answer.
	Question string `json:"question,omitzero"`
	Answer   string `json:"answer,omitzero"`
}

// Group is one of the corpora.
type Group string

// The groups.
const (
	// agentGroup is the everyday output of an agent's tools.
	agentGroup Group = "agent"
	// scenarioGroup is a few large results.
	scenarioGroup Group = "scenario"
	// awkwardGroup is individually written cases, which do not depend on the seed.
	awkwardGroup Group = "awkward"
)

// Kind is what sort of output a sample is, such as "search".
type Kind string

// The kinds.
const (
	searchKind  Kind = "search"
	gitKind     Kind = "git"
	testsKind   Kind = "tests"
	logsKind    Kind = "logs"
	listingKind Kind = "listing"
	jsonKind    Kind = "json"
	webKind     Kind = "web"
	stackKind   Kind = "stack"
	proseKind   Kind = "prose"
	fileKind    Kind = "file"
	// floorKind is small or incompressible output, from which nothing is to be gained.
	floorKind Kind = "floor"
)

// allKinds lists them in the order of reports.
var allKinds = []Kind{searchKind, gitKind, testsKind, logsKind, listingKind, jsonKind, webKind, stackKind, proseKind, fileKind, floorKind}

// DefaultSeed is the seed of the published results.
const DefaultSeed = 1

// Corpus is some samples, and the seed that they came from.
type Corpus struct {
	Seed    uint64
	Samples []Sample
}

// Generate returns all samples. The same seed gives the same bytes.
func Generate(seed uint64) Corpus { return Corpus{seed, allSamples(seed)} }

// Select keeps the samples that are of one of the kinds or groups, and whose name
// holds one of the texts, up to a limit. An empty list or a zero is no filter.
func (c Corpus) Select(kinds, names []string, limit int) (Corpus, error) {
	var known []string
	for _, s := range c.Samples {
		known = append(known, string(s.Kind), string(s.Group))
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	for _, kind := range kinds {
		if !slices.Contains(known, kind) {
			return c, fmt.Errorf("unknown kind %q: use %s", kind, strings.Join(known, ", "))
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(c.Samples, func(s Sample) bool { return strings.Contains(s.Name, name) }) {
			return c, fmt.Errorf("no sample's name holds %q: a run without filters lists them", name)
		}
	}
	c.Samples = slices.DeleteFunc(slices.Clone(c.Samples), func(s Sample) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, string(s.Kind)) && !slices.Contains(kinds, string(s.Group)) ||
			len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(s.Name, name) })
	})
	if len(c.Samples) == 0 {
		return c, fmt.Errorf("no sample of %s has such a name", strings.Join(kinds, " or "))
	}
	if limit > 0 {
		c.Samples = c.Samples[:min(limit, len(c.Samples))]
	}
	return c, nil
}

// Digest is a hash of all that a result depends on: the texts, their calls and their facts.
func (c Corpus) Digest() string {
	hash := sha256.New()
	for _, s := range c.Samples {
		fields := []string{s.Name, string(s.Group), string(s.Kind), s.Tool, s.Command, s.Text}
		hash.Write(fmt.Appendf(nil, "%+q %t\n", slices.Concat(fields, s.Facts), s.Exact))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// Files returns each sample's text under its name, and an index.json with all else
// that is known of them.
func (c Corpus) Files() (map[string][]byte, error) {
	type entry struct {
		File string `json:"file"`
		Sample
	}
	index := struct {
		Seed    uint64  `json:"seed"`
		Digest  string  `json:"digest"`
		Samples []entry `json:"samples"`
	}{Seed: c.Seed, Digest: c.Digest()}
	files := map[string][]byte{}
	for _, s := range c.Samples {
		files[s.Name+".txt"] = []byte(s.Text)
		index.Samples = append(index.Samples, entry{File: s.Name + ".txt", Sample: s})
	}
	var err error
	files["index.json"], err = report.JSON(index)
	return files, err
}
