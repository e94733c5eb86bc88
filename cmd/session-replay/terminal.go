package main

import (
	"context"
	"io"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"session-replay/sessions"
)

// isTerminal reports whether a writer is a terminal that takes escape codes.
func (env environment) isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && env.getenv("TERM") != "dumb" && text.ANSICodesSupported
}

func (env environment) readsTerminal() bool {
	file, isFile := env.stdin.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// width returns the columns of standard output, or zero if they are unknown. COLUMNS overrides them.
func (env environment) width() int {
	if columns, err := strconv.Atoi(env.getenv("COLUMNS")); err == nil {
		return columns
	}
	file, ok := env.stdout.(*os.File)
	if !ok {
		return 0
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return columns
}

// progressDelay is how long a run lasts before it shows its progress.
const progressDelay = 600 * time.Millisecond

// showProgress starts a progress bar. Call add with the bytes that were read, and end to remove the bar.
func showProgress(ctx context.Context, out io.Writer, files []sessions.Source) (add func(int), end func()) {
	var total int64
	for _, f := range files {
		total += f.Info().Size
	}
	var read atomic.Int64
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	start := time.Now()
	go func() {
		defer close(ended)
		select {
		case <-ctx.Done():
		case <-time.After(progressDelay):
			drawProgress(ctx, out, start, total, read.Load)
		}
	}()
	return func(n int) { read.Add(int64(n)) }, func() {
		cancel()
		<-ended
	}
}

func drawProgress(ctx context.Context, out io.Writer, start time.Time, total int64, read func() int64) {
	const refresh = 100 * time.Millisecond
	progress := mpb.New(mpb.WithOutput(out), mpb.WithWidth(30), mpb.WithRefreshRate(refresh), mpb.WithAutoRefresh())
	bar := progress.AddBar(total+1, // it is not complete until all is added up
		mpb.PrependDecorators(decor.CountersKiloByte("Reading %.1f of %.1f")),
		mpb.AppendDecorators(decor.NewAverageETA(decor.ET_STYLE_GO, start, nil), decor.Name(" left")))
	for ctx.Err() == nil {
		bar.SetCurrent(min(read(), total))
		select {
		case <-ctx.Done():
		case <-time.After(refresh):
		}
	}
	bar.Abort(true)
	progress.Wait()
}

// printable escapes what a terminal would act on, apart from line feeds.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\n' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
