package compressor

import (
	"context"
	"time"
)

// Compressor is somebody else's compressor. It is called once for each distinct
// text, tool and command, and never twice at once. Tool is the agent's own name
// for the tool; command is the shell command, or empty. After an error the result
// counts as unchanged.
type Compressor interface {
	Compress(ctx context.Context, tool, command string, text []byte) ([]byte, error)
	// Close is called once all is read. After an error every result counts as unchanged.
	Close() error
}

// Latency is how long one compressor took over a distinct result.
type Latency struct{ P50, P95 time.Duration }
