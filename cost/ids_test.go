package cost

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestGatewaysSpellings(t *testing.T) {
	t.Parallel()
	for want, ids := range map[string][]string{
		"claude-opus-4-6": {
			"anthropic/claude-4.6-opus-20260205", "claude-4-6-opus", "openrouter/anthropic/claude-opus-4.6", " Claude-Opus-4.6 ",
			"claude-opus-4-6-max", "claude-4.6-opus-high-thinking", "claude-opus-4-6(8192)", "openrouter,anthropic/claude-opus-4.6",
			"bedrock/us.anthropic.claude-opus-4-6-v1[1m]", "anthropic:claude-opus-4-6", "my_router/claude-opus-4-6",
		},
		"claude-sonnet-4-6": {"claude-sonnet-4.6", "github-copilot/claude-sonnet-4.6", "anthropic/claude-sonnet-4.6", "claude-sonnet-4-6@default"},
		"claude-3-7-sonnet": {"anthropic/claude-3.7-sonnet:thinking", "claude-sonnet-3-7"},
		"gpt-5.4":           {"gpt-5.4(xhigh)", "gpt-5.4 (high)", "gpt-5.4[low]", "gpt-5.4-high", "azure/gpt-5-4", "gpt-5-4-2026-03-05"},
		"gpt-5.1-codex-max": {"gpt-5.1-codex-max", "openai/gpt-5.1-codex-max-xhigh", "gpt-5-1-codex-max"},
		"gpt-5.1-codex":     {"gpt-5.1-codex(max)", "gpt-5.1-codex-medium"},
		"gpt-5.6-sol":       {"gpt-daybreak-blue-latest", "openai/gpt-daybreak-blue-latest", "gpt-5.6-sol-max", "gpt-5-6", "daybreak-blue-latest"},
		"gpt-5.6-cyber":     {"gpt-daybreak-red-latest", "daybreak-red-latest(high)"},
		"glm-5":             {"z-ai/glm-5", "zai-org/GLM-5", "zai.glm-5"},
		"kimi-k2.5":         {"moonshotai/Kimi-K2.5", "k2p5"},
		"kimi-k3":           {"k3", "k3[1m]", "K3[1M]", "k3-256k", "kimi-code/k3", "kimi-k3[1m]"},
		"minimax-m2.7":      {"MiniMax-M2.7"},
		"deepseek-v4-pro":   {"deepseek/deepseek-v4-pro", "deepseek-v4-pro[1m]"},
	} {
		for _, id := range ids {
			if m, ok := Builtin().Lookup(id); !ok || m.ID != want {
				t.Errorf("%q is %+v, want %s", id, m, want)
			}
		}
	}
}

func TestLookalikesStayUnpriced(t *testing.T) {
	t.Parallel()
	for _, id := range []string{
		"gpt-5.5-turbo", "claude-opus-4-9", "claude-4.9-opus", "claude-opus-46", "gpt-5.2-codex-max", "gpt-5.5-max", "gpt-55",
		"glm-5-air", "glm-5-v2", "glm-4.6v", "kimi-k2", "minimax-m2.5-highspeed", "deepseek-v4", "gpt-5-9", "gpt-5.4(turbo)",
		"ft:gpt-4.1:acme::abc123", "ft:gpt-4.1-mini-2025-04-14", "gpt-4.1.ft-0123", "z-ai/glm-5:free", "ollama/glm-5",
		"gpt-5.6-codex", "kimi-for-coding", "k4", "claude-opus-4-6-distill", "gpt-5/other", "gpt-5" + strings.Repeat("-high", 1000),
	} {
		if m, ok := Builtin().Lookup(id); ok {
			t.Errorf("%.40q is priced as %s", id, m.ID)
		}
	}
}

func TestFurtherModelsOnTheirDays(t *testing.T) {
	t.Parallel()
	on := func(month time.Month, day int) Terms {
		return Terms{At: time.Date(2026, month, day, 0, 0, 0, 0, time.UTC)}
	}
	for _, c := range []struct {
		id     string
		terms  Terms
		output float64
	}{
		{"codex-auto-review", on(time.July, 29), 30},
		{"codex-auto-review", on(time.July, 30), 1.2},
		{"glm-5.3-flash", on(time.September, 9), 0.25},
		{"deepseek-v4-flash", on(time.August, 16), 0.28},
		{"deepseek-v4-flash", on(time.August, 17), 0.66},
		{"deepseek-v4-flash", on(time.September, 10), 0.6},
		{"minimax-m3", Terms{Prompt: 512_001}, 2.4},
		{"claude-opus-4-6", Terms{Region: Regional, USOnly: true}, 27.5},
	} {
		if m, _ := Builtin().Lookup(c.id); math.Abs(m.Rates(c.terms).Output-c.output) > 1e-9 {
			t.Errorf("%s, %+v: got %+v", c.id, c.terms, m.Rates(c.terms))
		}
	}
}

func TestLinesAndWindows(t *testing.T) {
	t.Parallel()
	type facts struct {
		line   string
		rank   int
		window int64
	}
	for id, want := range map[string]facts{
		"claude-mythos-5-2":  {"mythos", 1, 1_000_000},
		"claude-sonnet-4-6":  {"sonnet", 3, 1_000_000},
		"claude-haiku-4-5":   {"haiku", 4, 200_000},
		"gpt-6.1-terra":      {"terra", 3, 500_000},
		"gpt-5.1-codex-max":  {"sol", 2, 272_000},
		"gpt-5.1-codex-mini": {"luna", 4, 272_000},
		"glm-5":              {},
	} {
		m, _ := Builtin().Lookup(id)
		if got := (facts{m.Line.String(), m.Line.Rank(), m.Window}); got != want {
			t.Errorf("%s has %+v, want %+v", id, got, want)
		}
	}
}

func FuzzLookup(f *testing.F) {
	f.Add("bedrock/us.anthropic.claude-4.6-opus-20260205-v1:0(high)")
	f.Fuzz(func(t *testing.T, id string) {
		RegionOf(id)
		if m, ok := Builtin().Lookup(id); ok && PublicName(m).String() != m.ID {
			t.Errorf("%q names %s, which is not built in", id, m.ID)
		}
	})
}
