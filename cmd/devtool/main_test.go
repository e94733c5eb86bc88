package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"session-replay/replay/bench"
)

// scratch is a copy of the repository's README and docs.
type scratch struct {
	*job
	t *testing.T
}

func newScratch(t *testing.T) scratch {
	s := scratch{&job{root: t.TempDir()}, t}
	readme, err := os.ReadFile("../../README.md")
	s.must(errors.Join(err, os.WriteFile(s.path("README.md"), readme, 0o600), os.CopyFS(s.path("docs"), os.DirFS("../../docs"))))
	return s
}

func (s scratch) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s scratch) call(status int, says string, args ...string) {
	s.t.Helper()
	var out bytes.Buffer
	if got := run(s.t.Context(), s.root, args, &out, &out); got != status || !strings.Contains(out.String(), says) {
		s.t.Errorf("%q: exit status %d, want %d and %q:\n%s", args, got, status, says, &out)
	}
}

func (s scratch) replace(name, from, to string) {
	text, err := s.text(name)
	s.must(errors.Join(err, os.WriteFile(s.path(name), []byte(strings.ReplaceAll(text, from, to)), 0o600)))
}

func (s scratch) editResults(edit func(*bench.Results)) {
	results, err := load[bench.Results](s.job, benchFile)
	s.must(err)
	edit(&results)
	s.must(save(s.job, benchFile, results))
}

func TestDocsThatDifferFailUntilRedrawn(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.must(os.Remove(s.path(timingsFile)))
	s.replace("README.md", "\n", "\r\n")
	s.call(0, "All gates hold", "check")
	for name, figure := range map[string]string{"README.md": "% |", "docs/measurements.md": "% |", "docs/charts/savings.svg": "%<", "docs/charts/bill.svg": "%<"} {
		s.replace(name, figure, "1"+figure)
		s.call(1, name+" differs", "check")
		s.call(0, "", "render")
	}
	s.call(0, "All gates hold", "check")
	s.replace("README.md", "results: headline", "")
	s.call(1, "lost the place", "check")
}

func TestASavingThatHasDroppedFails(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.editResults(func(r *bench.Results) {
		all := &r.Runs[0].Totals[len(r.Runs[0].Totals)-1]
		all.TokensAfter -= all.Tokens / 25
	})
	s.call(0, "", "render")
	s.call(1, "router, all samples: the saving has dropped", "check")
	s.call(0, "", "measure")
	s.call(0, "All gates hold", "check")
}

func TestStaleBillsAndLostFactsFail(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.editResults(func(r *bench.Results) { r.Runs[0].Bills.CachedCompressed /= 2 })
	s.call(0, "", "render")
	s.call(1, "a run does not give today", "check")

	lossy := bench.Run{Totals: []bench.Score{{Facts: 2, FactsKept: 1}}}
	if failures := checkSamples(lossy, lossy); len(failures) != 1 {
		t.Errorf("a loss that was committed gives %q", failures)
	}
}

func TestOtherTranscriptsFail(t *testing.T) {
	t.Parallel()
	s, transcripts := newScratch(t), filepath.FromSlash("../session-replay/testdata/transcripts")
	s.call(1, "is not of these transcripts", "check", "--transcripts", transcripts)
	s.call(0, "", "measure", "--transcripts", transcripts)
	s.call(0, "All gates hold", "check", "--transcripts", transcripts)
	summary, err := s.summary(realFile)
	s.must(err)
	summary.Total.Saved++
	s.must(save(s.job, realFile, summary))
	s.call(1, "a run does not give today", "check", "--transcripts", transcripts)
	summary.Total.TokensAfter--
	s.must(save(s.job, realFile, summary))
	s.call(1, "the saving has dropped", "check", "--transcripts", transcripts)
}

func TestUnseenTranscriptsAreGatedOnTheirOwn(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	transcripts := filepath.FromSlash("../session-replay/testdata/transcripts")
	s.call(1, unseenFile+" is not of these transcripts", "check", "--unseen", transcripts)
	s.call(0, "", "measure", "--unseen", transcripts)
	s.call(0, "All gates hold", "check", "--unseen", transcripts)
	s.call(1, realFile+" is not of these transcripts", "check", "--transcripts", transcripts)
	summary, err := s.summary(unseenFile)
	s.must(err)
	summary.Total.TokensAfter -= 1 + summary.Total.Tokens/50
	s.must(save(s.job, unseenFile, summary))
	s.call(1, unseenFile+": the saving has dropped", "check", "--unseen", transcripts)
	s.call(1, "README.md differs", "check")
}

func TestOutsideFiguresStayWhileTheCorpusDoes(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs cat")
	}
	s := newScratch(t)
	has := func() bool {
		text, err := s.text("docs/measurements.md")
		return err == nil && strings.Contains(text, "echo: saved")
	}
	s.call(0, "", "measure", "--compressor", "echo=cat")
	if s.call(0, "", "measure"); !has() {
		t.Error("they were dropped")
	}
	s.editResults(func(r *bench.Results) { r.Runs[len(r.Runs)-1].Digest = "older" })
	if s.call(0, "another corpus", "measure"); has() {
		t.Error("they outlived their corpus")
	}
}

func TestTrend(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	s := newScratch(t)
	commit := func() {
		for _, args := range []string{"init", "add .", "-c user.name=ci -c user.email=ci@example.com -c commit.gpgsign=false commit -m results"} {
			_, err := s.tool(t.Context(), nil, "git", strings.Fields(args)...)
			s.must(err)
		}
	}
	for _, after := range []int{800, 775} {
		s.editResults(func(r *bench.Results) { r.Runs[0].Totals = []bench.Score{{Tokens: 1000, TokensAfter: after}} })
		commit()
	}
	s.call(0, "22.50%  +2.50", "trend")
}

func TestWrongCalls(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.call(2, "unknown flag", "trend", "--rounds", "1")
	s.call(2, "speed needs --ccusage", "speed", "--transcripts", "corpus")
	s.call(2, "unknown command", "nothing")
	for _, c := range commands {
		s.call(0, c.purpose, c.name, "--help")
	}
}
