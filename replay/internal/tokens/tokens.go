// Package tokens counts tokens, offline. cl100k_base has a count-only path of
// its own; other encodings go through tiktoken-go, which is also the reference
// in tests. Text that looks like a special token is ordinary text, and a byte
// that is not UTF-8 counts as U+FFFD.
package tokens

import (
	"fmt"
	"sync"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

// Counter counts the tokens of one encoding. It is not safe for concurrent use.
type Counter interface {
	Count(text []byte) int
}

// useOfflineLoader replaces tiktoken-go's default loader, which downloads.
var useOfflineLoader = sync.OnceFunc(func() { tiktoken.SetBpeLoader(loader.NewOfflineLoader()) })

// Open loads a tiktoken encoding and returns a maker of counters for it.
func Open(encoding string) (func() Counter, error) {
	if encoding == tiktoken.MODEL_CL100K_BASE {
		shared := sync.OnceValue(newPieceCache)
		return func() Counter { return newCL100K(shared()) }, nil
	}
	useOfflineLoader()
	codec, err := tiktoken.GetEncoding(encoding)
	if err != nil {
		return nil, fmt.Errorf("loading the tokenizer: %w", err)
	}
	return func() Counter { return newLibraryCounter(codec) }, nil
}
