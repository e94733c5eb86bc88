package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func profileOf(items ...profile.Item) *profile.Profile {
	p := &profile.Profile{ByProject: items}
	for _, item := range items {
		p.Total += item.Cost
	}
	return p
}

func itemIn(project string, kind categories.ItemKind, name string, cost summary.Dollars) profile.Item {
	return profile.Item{Project: project, Kind: kind, Name: name, Cost: cost, Count: 1, Tokens: 10}
}

func flameShop() *profile.Profile {
	return profileOf(
		itemIn("/a/shop", categories.FileItem, "src/web/cart.go", 9),
		itemIn("/a/shop", categories.MCPItem, "db/query", 8),
		itemIn("/a/shop", categories.FileItem, "/etc/app/\x1b[2Jconf", 7),
		itemIn("/b/shop", categories.FileItem, "src/web/cart.go", 4),
		itemIn("/a/shop", categories.FileItem, "src/web/old/pay.go", 3),
		itemIn("/a/shop", categories.FileItem, "src/main.go", 2),
		itemIn("/c/blog", categories.CommandItem, "make", 1),
	)
}

func TestAStackHasABoundedHeight(t *testing.T) {
	t.Parallel()
	name := strings.Repeat("a/", 500) + "b"
	stack := framesOf(readBack(t, profileOf(itemIn("/shop", categories.FileItem, name, 1))).Sample[0])
	if len(stack) != 15 || stack[14] != "file: "+name {
		t.Errorf("%d frames: %.200q", len(stack), stack)
	}
}

func readBack(t *testing.T, p *profile.Profile) *pprof.Profile {
	t.Helper()
	var file bytes.Buffer
	if err := writePprof(&file, p, nil); err != nil {
		t.Fatal(err)
	}
	read, err := pprof.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func framesOf(sample *pprof.Sample) []string {
	var names []string
	for _, location := range slices.Backward(sample.Location) {
		names = append(names, location.Line[0].Function.Name)
	}
	return names
}

func TestPprofStacks(t *testing.T) {
	t.Parallel()
	var got []string
	for _, sample := range readBack(t, flameShop()).Sample[:4] {
		got = append(got, fmt.Sprint(strings.Join(framesOf(sample), "; "), sample.Value))
	}
	want := []string{
		"project: a/shop; file; folder: src/ in a/shop; folder: src/web/ in a/shop; file: src/web/cart.go in a/shop[9000000 10]",
		"project: a/shop; mcp; mcp: db/query[8000000 10]",
		"project: a/shop; file; folder: / in a/shop; folder: /etc/ in a/shop; folder: /etc/app/ in a/shop; file: /etc/app/?[2Jconf in a/shop[7000000 10]",
		"project: b/shop; file; folder: src/ in b/shop; folder: src/web/ in b/shop; file: src/web/cart.go in b/shop[4000000 10]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestPprofSamplesAddUpAlthoughEachIsRounded(t *testing.T) {
	t.Parallel()
	p := profileOf(slices.Repeat([]profile.Item{itemIn("/shop", categories.CommandItem, "ls", 0.4e-6)}, 1000)...)
	for unit, c := range map[string]struct {
		profile *profile.Profile
		want    int64
	}{"microdollars": {p, 400}, "ppm": {new(p.WithoutCost()), 1e6}} {
		read := readBack(t, c.profile)
		var sum int64
		for _, sample := range read.Sample {
			sum += sample.Value[0]
		}
		if sum != c.want || read.SampleType[0].Unit != unit {
			t.Errorf("%d %s, want %d %s", sum, read.SampleType[0].Unit, c.want, unit)
		}
	}
}
