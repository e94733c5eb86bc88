//go:build !unix

package agents

import (
	"io/fs"
	"time"
)

// changeTime returns when a file last changed.
func changeTime(_ string, info fs.FileInfo) time.Time { return info.ModTime() }
