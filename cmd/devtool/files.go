package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/cpuid/v2"

	"session-replay/cost/jsonfile"
	"session-replay/sessions/agents"
)

// The results, by their paths in the repository.
const (
	benchFile    = "docs/results/bench.json"
	timingsFile  = "docs/results/timings.json"
	speedFile    = "docs/results/speed.json"
	agentsFile   = "docs/results/agents.json"
	scaleFile    = "docs/results/scale.json"
	realFile     = "docs/results/public-transcripts.json"
	losslessFile = "docs/results/public-transcripts-lossless.json"
	unseenFile   = "docs/results/unseen-transcripts.json"
)

func (j *job) path(name string) string { return filepath.Join(j.root, name) }

// text reads a file as git stores it, whatever a checkout has done to it.
func (j *job) text(name string) (string, error) {
	file, err := os.Open(j.path(name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := jsonfile.Read(file)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

func load[T any](j *job, name string) (value T, err error) {
	text, err := j.text(name)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

func save[T any](j *job, name string, value T) error {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(j.path(name), append(text, '\n'), 0o644)
}

// machine describes where timings were taken.
func machine() string {
	return fmt.Sprintf("%d cores of %s, %s/%s, %s", runtime.NumCPU(), cpuid.CPU.BrandName, runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// create makes a new file, and the folders above it.
func create(path string, write func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// unpack copies the transcripts of a folder, and decompresses those that are packed with zstd.
func unpack(from, to string) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer decoder.Close()
	files, err := agents.Discover([]string{from}, nil)
	for _, f := range files {
		name, isPacked := strings.CutSuffix(strings.TrimPrefix(f.Info().Path, from), ".zst")
		err = errors.Join(err, create(filepath.Join(to, name), func(out *os.File) error {
			in, err := os.Open(f.Info().Path)
			if err != nil {
				return err
			}
			text := io.Reader(in)
			if isPacked {
				text = decoder
				err = decoder.Reset(in)
			}
			_, copyErr := io.Copy(out, text)
			return errors.Join(err, copyErr, in.Close())
		}))
	}
	return err
}

func size(folder string) (bytes int64) {
	_ = filepath.Walk(folder, func(_ string, info os.FileInfo, err error) error { // it has just been written
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return err
	})
	return bytes
}

// tool runs a program such as go or git at the top of the repository, with some more variables
// in its environment, and returns its standard output.
func (j *job) tool(ctx context.Context, env []string, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = j.root
	cmd.Env = append(os.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s%s", name, args[0], err, out, exit.Stderr)
	}
	return string(out), err
}
