package bench

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSeedFixesEveryByte(t *testing.T) {
	t.Parallel()
	one, other := allSamples(1), allSamples(2)
	if !reflect.DeepEqual(one, allSamples(1)) {
		t.Error("the same seed gave different samples")
	}
	for i, s := range one {
		if same := s.Text == other[i].Text; same != (s.Group == awkwardGroup) {
			t.Errorf("%s: same text under another seed: %t", s.Name, same)
		}
	}
}

func TestSampleIgnoresItsNeighbours(t *testing.T) {
	t.Parallel()
	if !reflect.DeepEqual(samplesOf(1, agentGroup, agentRecipes)[5:], samplesOf(1, agentGroup, agentRecipes[5:])) {
		t.Error("removing samples changed the others")
	}
}

func TestShape(t *testing.T) {
	t.Parallel()
	safe := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	names, kinds := map[string]bool{}, map[Kind]bool{}
	var groups []Group
	for _, s := range allSamples(1) {
		if names[s.Name] || !safe.MatchString(s.Name) {
			t.Errorf("%q is repeated or unsafe", s.Name)
		}
		if s.Why == "" || s.Tool == "" || (s.Tool == "Bash") != (s.Command != "") || s.Exact != (s.Kind == fileKind) {
			t.Errorf("%s is described wrongly", s.Name)
		}
		names[s.Name] = true
		kinds[s.Kind] = kinds[s.Kind] || s.Group == agentGroup
		groups = append(groups, s.Group)
	}
	want := slices.Concat(slices.Repeat([]Group{agentGroup}, 44), slices.Repeat([]Group{scenarioGroup}, 4), slices.Repeat([]Group{awkwardGroup}, 10))
	if !slices.Equal(groups, want) {
		t.Errorf("groups are %v", groups)
	}
	for _, k := range allKinds {
		if !kinds[k] {
			t.Errorf("no agent sample of kind %s", k)
		}
	}
}

func TestAnySeed(t *testing.T) {
	t.Parallel()
	for seed := range uint64(50) {
		for _, s := range allSamples(seed) {
			for _, problem := range slices.Concat(textProblems(s), rowProblems(s)) {
				t.Errorf("seed %d, %s: %s", seed, s.Name, problem)
			}
		}
	}
}

func textProblems(s Sample) (problems []string) {
	if s.Name == "empty" {
		return nil
	}
	if n := len(s.Text); s.Group == agentGroup && (n < 80 || n > 15_000 && s.Name != "read-large") || s.Group == scenarioGroup && (n < 20_000 || n > 60_000) {
		problems = append(problems, "size out of range")
	}
	if strings.Contains(s.Text, "%!") {
		problems = append(problems, "broken template")
	}
	if len(s.Facts) < 2 || len(s.Facts) > 8 {
		problems = append(problems, "too few or too many facts")
	}
	if s.Question == "" || strings.Contains(s.Question, s.Answer) {
		problems = append(problems, "no question, or one that holds its answer")
	}
	for _, fact := range append(s.Facts, s.Answer) {
		if fact == "" || !strings.Contains(s.Text, fact) {
			problems = append(problems, "missing: "+fact)
		}
	}
	return problems
}

var rowID = regexp.MustCompile(`"(?:id|path)": ?"([^"]+)"`)

func rowProblems(s Sample) []string {
	if s.Kind != jsonKind && s.Name != "code-search" || s.Group == awkwardGroup {
		return nil
	}
	if !json.Valid([]byte(s.Text)) {
		return []string{"not JSON"}
	}
	seen := map[string]bool{}
	for _, m := range rowID.FindAllStringSubmatch(s.Text, -1) {
		if seen[m[1]] {
			return []string{"repeated row: " + m[1]}
		}
		seen[m[1]] = true
	}
	if len(seen) < 20 || s.Name == "code-search" && len(seen) != 100 {
		return []string{"wrong number of rows"}
	}
	return nil
}
