package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"session-replay/replay"
	"session-replay/replay/compressor"
)

// outsider is a compressor of the command line.
type outsider struct {
	name string
	*compressor.Process
}

// parseCompressors starts nothing yet.
func parseCompressors(specs []string, timeout string) ([]outsider, error) {
	limit, err := time.ParseDuration(timeout)
	if err != nil {
		limit, err = time.ParseDuration(timeout + "s")
	}
	if err != nil || limit <= 0 {
		return nil, errors.New("--timeout must be a time such as 30s or 500ms")
	}
	var outsiders []outsider
	taken := map[string]bool{}
	for _, spec := range specs {
		name, command, _ := strings.Cut(spec, "=")
		if name == "" || strings.ContainsAny(name, " \t") || strings.TrimSpace(command) == "" {
			return nil, fmt.Errorf("--compressor %q is not NAME=COMMAND", spec)
		}
		if taken[name] {
			return nil, fmt.Errorf("two compressors are called %q", name)
		}
		taken[name] = true
		outsiders = append(outsiders, outsider{name, &compressor.Process{Command: command, Timeout: limit}})
	}
	return outsiders, nil
}

// compressorNotes say which is which, as the report only numbers them, and why
// one failed.
func compressorNotes(outsiders []outsider, s replay.Summary) (notes []string) {
	for i, o := range outsiders {
		note := fmt.Sprintf("compressor %d is %s", i+1, o.name)
		if err := o.LastFailure(); err != nil {
			note += fmt.Sprintf("; results it failed on: %d; the last time, %v", s.Compressors[replay.CompressorNumber(i+1)].Failures, err)
		}
		if o.GaveUp() {
			note += "; it was not tried further"
		}
		notes = append(notes, note)
	}
	return notes
}
