package report

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save pictures of the pages")

// chromium is the one headless browser of all tests, which is driven through a pipe.
// Only the tab in front gets keys, so a test holds the lock for as long as it has a tab.
var chromium struct {
	sync.Mutex
	ctx  context.Context
	stop func()
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

func startChromium(tb testing.TB) {
	tb.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		tb.Skip("these tests need a browser, and there is no chromium on the PATH")
	}
	home, err := os.MkdirTemp("", "chromium") //nolint:usetesting // It outlives the test that starts it.
	if err != nil {
		tb.Fatal(err)
	}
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
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeFirstTab := chromedp.NewContext(ctx)
	chromium.ctx = ctx
	chromium.stop = func() {
		closeFirstTab()
		stopBrowser()
		_ = os.RemoveAll(home)
	}
	if err := chromedp.Do(ctx); err != nil {
		tb.Fatal(err)
	}
}

// browser is one tab.
type browser struct {
	testing.TB
	ctx context.Context
}

// newTab opens a wide, light tab until the test ends, so its subtests cannot open another.
// The test fails if a script throws an error, or if a page asks for anything but itself.
func newTab(tb testing.TB) browser {
	tb.Helper()
	chromium.Lock()
	tb.Cleanup(chromium.Unlock)
	if chromium.ctx == nil {
		startChromium(tb)
	}
	// The limit only ends a test that hangs.
	ctx, stopWaiting := context.WithTimeout(chromium.ctx, 5*time.Minute)
	tb.Cleanup(stopWaiting)
	ctx, closeTab := chromedp.NewContext(ctx)
	tb.Cleanup(closeTab)
	b := browser{tb, ctx}
	if err := chromedp.Listen(ctx, b.checkEvent); err != nil {
		tb.Fatal(err)
	}
	b.screen(1280, "light")
	return b
}

func (b browser) checkEvent(event any) {
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		b.Errorf("a script failed: %v", &chromedp.ExceptionError{ExceptionDetails: event.ExceptionDetails})
	case *network.EventRequestWillBeSent:
		address := event.Request.URL
		isPage := event.Type == network.ResourceTypeDocument && strings.HasPrefix(address, "file:")
		if !isPage && !strings.HasPrefix(address, "data:") {
			b.Errorf("the page asked for %s", address)
		}
	}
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

// onEachScreen runs a check on a phone, a tablet and a desktop, light and dark, each time
// followed by look. It ends on the screen that a tab starts with.
func (b browser) onEachScreen(name string, check func(width int64, scheme string)) {
	b.Helper()
	for _, width := range []int64{390, 768, 1280} {
		for _, scheme := range []string{"dark", "light"} {
			b.screen(width, scheme)
			check(width, scheme)
			b.look(fmt.Sprintf("%s-%d-%s", name, width, scheme))
		}
	}
}

// look fails if the page scrolls sideways, and saves it as NAME.png if -screenshots names a folder.
func (b browser) look(name string) {
	b.Helper()
	b.expect(`document.documentElement.scrollWidth > document.documentElement.clientWidth ? "`+name+` scrolls sideways" : ""`, "")
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600); err != nil {
		b.Fatal(err)
	}
}

// savePage writes a page to a file, and returns its address.
func (b browser) savePage(write func(io.Writer) error) string {
	b.Helper()
	var text bytes.Buffer
	if err := write(&text); err != nil {
		b.Fatal(err)
	}
	path := filepath.Join(b.TempDir(), "page.html")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	return "file://" + path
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
