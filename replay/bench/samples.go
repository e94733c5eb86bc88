package bench

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// recipe is how one sample is made.
type recipe struct {
	name string
	kind Kind
	// write puts the text into the generator, and returns what describes it.
	write func(*gen) Sample
}

var agentRecipes = []recipe{
	{"grep-callers", searchKind, grepCallers},
	{"grep-settings", searchKind, grepSettings},
	{"rg-context", searchKind, rgContext},
	{"rg-heading", searchKind, rgHeading},
	{"grep-tool-counts", searchKind, grepCounts},
	{"git-log", gitKind, gitLog},
	{"git-log-oneline", gitKind, gitOneline},
	{"git-diff", gitKind, gitDiff},
	{"git-diff-lock", gitKind, gitDiffLock},
	{"git-status", gitKind, gitStatus},
	{"pytest", testsKind, pytest},
	{"vitest", testsKind, vitest},
	{"cargo-test", testsKind, cargoTest},
	{"go-test", testsKind, goTest},
	{"go-test-packages", testsKind, goPackages},
	{"ci-job", logsKind, ciJob},
	{"docker-build", logsKind, dockerBuild},
	{"pip-install", logsKind, pipInstall},
	{"service-log", logsKind, serviceLog},
	{"access-log", logsKind, accessLog},
	{"ls-long", listingKind, lsLong},
	{"find", listingKind, findFiles},
	{"tree", listingKind, treeListing},
	{"kubectl-pods", listingKind, kubectlPods},
	{"glob", listingKind, globFiles},
	{"api-shipments", jsonKind, apiShipments},
	{"api-deployments", jsonKind, apiDeployments},
	{"mcp-issues", jsonKind, mcpIssues},
	{"mcp-query", jsonKind, mcpQuery},
	{"web-docs", webKind, webDocs},
	{"web-html", webKind, webHTML},
	{"java-stack", stackKind, javaStack},
	{"node-stack", stackKind, nodeStack},
	{"agent-report", proseKind, agentReport},
	{"review-thread", proseKind, reviewThread},
	{"read-source", fileKind, readSource},
	{"read-large", fileKind, readLarge},
	{"read-json", fileKind, readJSON},
	{"cat-config", fileKind, catConfig},
	{"sed-range", fileKind, sedRange},
	{"rev-parse", floorKind, revParse},
	{"edit-done", floorKind, editDone},
	{"checksums", floorKind, checksums},
	{"base64", floorKind, randomBase64},
}

var scenarioRecipes = []recipe{
	{"code-search", searchKind, codeSearch},
	{"incident", logsKind, incident},
	{"explore", listingKind, explore},
	{"triage", jsonKind, triage},
}

// allSamples returns the agent group, the scenarios and the awkward cases, in a fixed order.
func allSamples(seed uint64) []Sample {
	all := append(samplesOf(seed, agentGroup, agentRecipes), samplesOf(seed, scenarioGroup, scenarioRecipes)...)
	for _, s := range awkward() {
		s.Group = awkwardGroup
		all = append(all, s)
	}
	for i := range all {
		all[i].Exact = all[i].Kind == fileKind
	}
	return all
}

// samplesOf follows each recipe with a generator of its own.
func samplesOf(seed uint64, group Group, recipes []recipe) []Sample {
	var out []Sample
	for _, r := range recipes {
		g := newGen(seed, r.name)
		s := r.write(g)
		s.Name = r.name
		s.Group = group
		s.Kind = r.kind
		s.Text = g.out.String()
		out = append(out, s)
	}
	return out
}

// The fictional project is Parcelry, a service that quotes, labels and tracks parcels.
const projectRoot = "/srv/parcelry"

var (
	areas = strings.Fields("api billing customs depot dispatch fleet notify pricing returns tracking")
	nouns = strings.Fields(`address batch carrier claim courier coupon invoice label locker manifest order pallet
		parcel payment pickup quote receipt refund route scan shipment slot tariff waybill zone`)
	verbs     = strings.Fields("archive assign cancel check create export fetch list load merge parse print renew split sync update")
	testCases = strings.Fields("empty duplicate expired oversized partial unicode offline concurrent unpaid foreign")
	people    = strings.Fields("maintainer-1 maintainer-2 maintainer-3 contributor-1 contributor-2 ci-bot")
	occasions = []string{
		"after a restart", "on the last day of the month", "for accounts with two depots", "when the postcode is missing",
		"during the nightly import", "in the sandbox", "for cross-border orders", "on slow connections",
		"once the cache has expired", "with more than one currency", "behind a proxy", "from the mobile app",
	}
)

// gen holds one sample's random stream, clock and text.
type gen struct {
	*rand.Rand
	now time.Time
	out strings.Builder
}

// newGen keys the stream by name, so that adding a sample changes no other.
func newGen(seed uint64, name string) *gen {
	h := fnv.New64a()
	h.Write([]byte(name))
	g := &gen{Rand: rand.New(rand.NewPCG(seed, h.Sum64()))}
	g.now = time.Date(2025, time.March, g.between(1, 28), g.between(7, 17), g.IntN(60), 0, 0, time.UTC)
	return g
}

// line writes ´ as a backquote, which a raw string cannot hold.
func (g *gen) line(format string, args ...any) {
	g.out.WriteString(strings.ReplaceAll(fmt.Sprintf(format, args...), "´", "`") + "\n")
}

func (g *gen) between(lo, hi int) int { return lo + g.IntN(hi-lo+1) }

// middle is an index in the middle third of n, which keeping only the ends would lose.
func (g *gen) middle(n int) int { return n/3 + g.IntN(n/3) }

func (g *gen) pick(from ...string) string { return from[g.IntN(len(from))] }
func (g *gen) noun() string               { return g.pick(nouns...) }
func (g *gen) area() string               { return g.pick(areas...) }
func (g *gen) ident() string              { return g.pick(verbs...) + capitalized(g.noun()) }
func (g *gen) snake() string              { return g.pick(verbs...) + "_" + g.noun() }
func (g *gen) hex(n int) string           { return g.chars("0123456789abcdef", n) }
func (g *gen) goPath() string             { return "internal/" + g.area() + "/" + g.snake() + ".go" }

func (g *gen) version() string {
	return fmt.Sprintf("%d.%d.%d", g.IntN(4), g.between(1, 24), g.IntN(10))
}

func (g *gen) chars(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(b)
}

// tick moves the clock on by at most step.
func (g *gen) tick(step time.Duration) time.Time {
	g.now = g.now.Add(time.Duration(g.Int64N(int64(step))))
	return g.now
}

func (g *gen) stamp(step time.Duration) string {
	return g.tick(step).Format("2006-01-02T15:04:05.000Z")
}

// distinct returns n different results of next, sorted.
func distinct(n int, next func() string) []string {
	var out []string
	for len(out) < n {
		if s := next(); !slices.Contains(out, s) {
			out = append(out, s)
		}
	}
	slices.Sort(out)
	return out
}

func capitalized(s string) string  { return strings.ToUpper(s[:1]) + s[1:] }
func splitLines(s string) []string { return strings.Split(strings.TrimSuffix(s, "\n"), "\n") }
