package report_test

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"session-replay/replay/report"
)

func page(t *testing.T) string {
	t.Helper()
	return written(t, report.Page(readStored(t)).WritePage)
}

func TestThePageStandsAlone(t *testing.T) {
	t.Parallel()
	text := page(t)
	if outside := regexp.MustCompile(`(?i)<script|<iframe|<img|url\(|@import|//|src=|href="[^d]`).FindString(text); outside != "" {
		t.Errorf("the page has %s", outside)
	}
	for _, want := range []string{
		"$8.30", "What it paid for", "Tool results by cost", "Tool results by size", "Levers, each alone", "What if", "Model check",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

// probe shows the page in a frame without scripts, and writes down how it is laid out.
const probe = `<!doctype html><body><iframe sandbox="allow-same-origin" style="width: %dpx; height: 800px; border: 0" srcdoc="%s" onload="
	const view = this.contentWindow, page = view.document, box = e => e.getBoundingClientRect();
	const spills = [...page.querySelectorAll('table')].filter(e => box(e).right > box(e.parentNode).right).length;
	const bars = [...page.querySelectorAll('i')].filter(e => box(e).width > 20 && box(e).height > 0).length;
	document.body.textContent = 'scrolls sideways ' + (page.documentElement.scrollWidth > view.innerWidth) + '; spills ' + spills +
		'; has bars ' + (bars > 10) + '; requests ' + view.performance.getEntriesByType('resource').length + '; ' + view.getComputedStyle(page.body).backgroundColor;
"></iframe>`

// chromium opens a page in a headless browser, and returns what that prints.
func chromium(t *testing.T, text string, flags ...string) string {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium")
	}
	folder := t.TempDir()
	path := filepath.Join(folder, "page.html")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	flags = append(flags, strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync`)...)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it does not start as root otherwise
	}
	browser := exec.CommandContext(t.Context(), program, append(flags, "--user-data-dir="+filepath.Join(folder, "profile"), path)...)
	browser.Env = append(os.Environ(), "HOME="+folder)
	out, err := browser.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestThePageInChromium(t *testing.T) {
	t.Parallel()
	const light, dark = "rgb(246, 247, 249)", "rgb(14, 17, 22)"
	for _, c := range []struct {
		width, scheme int
		background    string
	}{{320, 0, dark}, {1280, 1, light}} {
		got := chromium(t, fmt.Sprintf(probe, c.width, html.EscapeString(page(t))), "--dump-dom", fmt.Sprint("--blink-settings=preferredColorScheme=", c.scheme))
		if want := "scrolls sideways false; spills 0; has bars true; requests 0; " + c.background; !strings.Contains(got, want) {
			t.Errorf("at %d pixels: %.300s", c.width, got)
		}
	}

	printed := filepath.Join(t.TempDir(), "page.pdf")
	chromium(t, page(t), "--print-to-pdf="+printed)
	pdf, err := os.ReadFile(printed)
	if sheets := len(regexp.MustCompile(`/Type /Page\b`).FindAll(pdf, -1)); sheets < 1 || sheets > 4 {
		t.Errorf("it prints on %d sheets: %v", sheets, err)
	}
}
