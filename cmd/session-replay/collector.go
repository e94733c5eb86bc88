package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"session-replay/sessions"
)

// ballast counts as part of the heap, so it keeps a small heap from being collected all the
// time. It is never touched, and so takes no memory. It is nil if the user sets the pace.
var ballast []byte

// paceCollector lets the heap grow by 6% and 6 MiB between collections, in place of
// doubling. A large replay keeps nearly all that it holds until its end.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		ballast = make([]byte, 96<<20)
		postponeCollection(20 << 20)
	}
}

// paceForStore spares a short history its collections. Its report from the store fits into about
// the memory that reading a transcript takes. A long one would only raise its peak by waiting.
func paceForStore(sources []sessions.Source) {
	var bytes int64
	for _, source := range sources {
		bytes += source.Info().Size
	}
	if bytes < 400<<20 {
		postponeCollection(64 << 20)
	}
}

// postponeCollection has the next collection wait until the runtime holds so many bytes.
// The usual pace follows it.
func postponeCollection(limit int) {
	if ballast == nil {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(int64(len(ballast) + limit))
	garbage := new(*byte)
	runtime.AddCleanup(garbage, func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, 6)
}
