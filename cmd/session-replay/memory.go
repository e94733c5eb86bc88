package main

import (
	"os"
	"runtime/debug"
)

// headroom is never touched, so it takes no memory. It only counts as live.
var headroom []byte

// paceCollector lets the heap grow by a tenth and 20 MiB between collections, in
// place of doubling. A large replay keeps nearly all that it holds until its end,
// and a small one should hardly collect at all.
func paceCollector() {
	if os.Getenv("GOGC") == "" && headroom == nil {
		headroom = make([]byte, 200<<20)
		debug.SetGCPercent(10)
	}
}
