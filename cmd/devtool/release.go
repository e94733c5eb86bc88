package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// release builds an archive for each system, and a list of their checksums.
func (j *job) release(ctx context.Context) error {
	if err := os.MkdirAll(j.out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range j.targets {
		name, archive, err := j.build(ctx, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(j.out, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(j.out, "SHA256SUMS"), sums, 0o644)
}

// build returns an archive of the program and its manual.
func (j *job) build(ctx context.Context, target string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	system, arch, _ := strings.Cut(target, "/")
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	if _, err := j.tool(ctx, env, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", stage, "./cmd/session-replay"); err != nil {
		return "", nil, err
	}
	readme, err := os.ReadFile(j.path("README.md"))
	if err := errors.Join(err, os.WriteFile(filepath.Join(stage, "README.md"), readme, 0o644),
		os.CopyFS(filepath.Join(stage, "docs"), os.DirFS(j.path("docs"))), fixTimes(stage)); err != nil {
		return "", nil, err
	}

	var packed bytes.Buffer
	name = "session-replay_" + system + "_" + arch
	if system == "windows" {
		w := zip.NewWriter(&packed)
		err = errors.Join(w.AddFS(os.DirFS(stage)), w.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(os.DirFS(stage)), w.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

// fixTimes makes a second build of the same commit give the same checksums.
func fixTimes(folder string) error {
	fixed := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, fixed, fixed))
	})
}
