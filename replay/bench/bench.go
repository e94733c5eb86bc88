// Package bench measures compressors in ways that anyone can repeat: on a seeded
// corpus whose samples list the facts that an agent needs, on live commands in a
// repository, and with a model in the loop. Only timings differ from run to run.
package bench

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/bench/internal/samples"
	"session-replay/replay/report"
)

type (
	// Sample is one tool result, with what an agent needs from it.
	Sample = samples.Sample
	// Group is "agent", "scenario" or "awkward".
	Group = samples.Group
	// Kind is what sort of output a sample is, such as "search".
	Kind = samples.Kind
)

// DefaultSeed is the seed of the published results.
const DefaultSeed = 1

// Corpus is some samples, and the seed that they came from.
type Corpus struct {
	Seed    uint64
	Samples []Sample
}

// Generate returns all samples. The same seed gives the same bytes.
func Generate(seed uint64) Corpus { return Corpus{seed, samples.All(seed)} }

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
		File     string   `json:"file"`
		Group    Group    `json:"group"`
		Kind     Kind     `json:"kind"`
		Why      string   `json:"why"`
		Tool     string   `json:"tool"`
		Command  string   `json:"command,omitzero"`
		Facts    []string `json:"facts,omitzero"`
		Exact    bool     `json:"byte_exact"`
		Question string   `json:"question,omitzero"`
		Answer   string   `json:"answer,omitzero"`
	}
	index := struct {
		Seed    uint64  `json:"seed"`
		Digest  string  `json:"digest"`
		Samples []entry `json:"samples"`
	}{Seed: c.Seed, Digest: c.Digest()}
	files := map[string][]byte{}
	for _, s := range c.Samples {
		files[s.Name+".txt"] = []byte(s.Text)
		index.Samples = append(index.Samples, entry{
			File:     s.Name + ".txt",
			Group:    s.Group,
			Kind:     s.Kind,
			Why:      s.Why,
			Tool:     s.Tool,
			Command:  s.Command,
			Facts:    s.Facts,
			Exact:    s.Exact,
			Question: s.Question,
			Answer:   s.Answer,
		})
	}
	var err error
	files["index.json"], err = report.JSON(index)
	return files, err
}
