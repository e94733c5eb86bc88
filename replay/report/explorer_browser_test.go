package report

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// browser is one tab of a headless chromium, which is driven through a pipe.
type browser struct {
	testing.TB
	ctx context.Context
}

func startBrowser(tb testing.TB) browser {
	tb.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		tb.Skip("these tests need a browser, and there is no chromium on the PATH")
	}
	home := tb.TempDir()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.NoInheritEnv,
		chromedp.Env("HOME="+home, "PATH="+os.Getenv("PATH")),
		chromedp.Flag("disable-component-update", true),
	})
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it does not start as root otherwise
	}
	// The limit only ends a test that hangs.
	ctx, stopWaiting := context.WithTimeout(context.Background(), 5*time.Minute)
	tb.Cleanup(stopWaiting)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	tb.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	tb.Cleanup(closeTab)
	b := browser{tb, ctx}
	b.screen(1280, "light")
	return b
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// screen sets the width and the colour scheme. Nothing is animated, so a test never has to wait.
func (b browser) screen(width int64, scheme string) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 900))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	if err != nil {
		b.Fatal(err)
	}
}

// save writes a page, and returns its address.
func (b browser) save(figures explorerFigures) string {
	b.Helper()
	var text bytes.Buffer
	if err := (explorerPage{Title: "Test", Figures: figures}).write(&text); err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(b.TempDir(), "page.html")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	return "file://" + path
}

// open shows a page, and checks that its script ran to the end and drew only real numbers.
func (b browser) open(figures explorerFigures) {
	b.Helper()
	b.do(chromedp.Navigate(b.save(figures)))
	b.expect(`document.querySelector("tfoot tr") !== null`, "true")
	b.expect(`document.querySelector("main").outerHTML.match(/.{0,40}(NaN|undefined|Infinity|false<|null).{0,40}/)`, "null")
}

// expect compares the value of a JavaScript expression, as a string.
func (b browser) expect(expression, want string) {
	b.Helper()
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	if err != nil || got != want {
		b.Errorf("%s\n got: %s\nwant: %s\nerror: %v", expression, got, want, err)
	}
}

// expectTexts compares what can be seen of each element that a selector finds.
func (b browser) expectTexts(selector string, want ...string) {
	b.Helper()
	b.expect(`[...document.querySelectorAll("`+selector+`")].map(e => e.innerText.trim().replace(/\s+/g, " ")).join(" | ")`, strings.Join(want, " | "))
}

func (b browser) press(keys ...string) {
	b.Helper()
	for _, key := range keys {
		b.do(chromedp.KeyEvent(key))
	}
}

func (b browser) click(selector string) {
	b.Helper()
	b.mustHave(selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) focus(selector string) {
	b.Helper()
	b.mustHave(selector)
	b.do(chromedp.Focus(chromedp.CSS(selector)))
}

// mustHave ends a test if an element is missing, where the driver would wait for it.
func (b browser) mustHave(selector string) {
	b.Helper()
	b.expect(`document.querySelector("`+selector+`") !== null`, "true")
	if b.Failed() {
		b.FailNow()
	}
}
