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
	"regexp"
	"strings"
	"time"
)

// target is a system and a processor, as Go names them.
type target struct{ system, arch string }

func (t target) programName() string {
	if t.system == "windows" {
		return "session-replay.exe"
	}
	return "session-replay"
}

// entry is a file of a release, or one inside such a file. Its name has forward slashes.
// It has no time, owner or umask, so that the same commit gives the same bytes on any machine.
type entry struct {
	name      string
	data      []byte
	isProgram bool
}

var (
	validVersion = regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)
	validNpmName = regexp.MustCompile(`^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`)
)

// release writes an archive and an npm package for each target, the npm launcher, and their checksums.
func (j *job) release(ctx context.Context) error {
	switch {
	case !validVersion.MatchString(j.version):
		return fmt.Errorf("--version takes one such as 1.2.3 or 1.2.3-rc.1, not %q", j.version)
	case j.npmName != localName && !validNpmName.MatchString(j.npmName):
		return fmt.Errorf("--npm-name takes NAME or @SCOPE/NAME in lower case, not %q", j.npmName)
	}
	var targets []target
	programs := map[target]entry{}
	for _, name := range j.targets {
		system, arch, _ := strings.Cut(name, "/")
		if system == "" || arch == "" {
			return fmt.Errorf("--targets takes systems such as linux/amd64, not %q", name)
		}
		t := target{system, arch}
		program, err := j.compile(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		targets = append(targets, t)
		programs[t] = program
	}
	files, err := j.pack(targets, programs)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(j.out, "npm"), 0o755); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(j.out, file.name)
		if err := os.WriteFile(path, file.data, 0o644); err != nil {
			return err
		}
		j.say("%s", path)
	}
	return nil
}

// compile builds the program. Neither the user's Go settings nor the state of a clone reach it.
func (j *job) compile(ctx context.Context, t target) (program entry, err error) {
	stage, err := os.MkdirTemp("", "release")
	if err != nil {
		return entry{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()

	program = entry{name: t.programName(), isProgram: true}
	path := filepath.Join(stage, program.name)
	env := []string{"GOOS=" + t.system, "GOARCH=" + t.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off", "GOFLAGS=-trimpath"}
	if _, err := j.tool(ctx, env, "go", "build", "-buildvcs=false", "-ldflags=-s -w -X main.version="+j.version, "-o", path, "./cmd/session-replay"); err != nil {
		return entry{}, err
	}
	program.data, err = os.ReadFile(path)
	return program, err
}

// pack returns all the files of a release.
func (j *job) pack(targets []target, programs map[target]entry) ([]entry, error) {
	manual, err := j.manual()
	if err != nil {
		return nil, err
	}
	var files []entry
	add := func(file entry, fault error) {
		files = append(files, file)
		err = errors.Join(err, fault)
	}
	for _, t := range targets {
		add(archive(t, append([]entry{programs[t]}, manual...)))
		add(j.platformPackage(t, programs[t]))
	}
	add(j.launcherPackage(targets, manual[0]))

	sums := entry{name: "SHA256SUMS"}
	for _, file := range files {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(file.data), file.name)
	}
	return append(files, sums), err
}

// manual returns the README, and then the files of docs/ that are not hidden.
func (j *job) manual() (files []entry, err error) {
	root := os.DirFS(j.root)
	for _, start := range []string{"README.md", "docs"} {
		err = errors.Join(err, fs.WalkDir(root, start, func(name string, found fs.DirEntry, err error) error {
			if err != nil || found.IsDir() || strings.Contains(name, "/.") {
				return err
			}
			data, err := fs.ReadFile(root, name)
			files = append(files, entry{name: name, data: data})
			return err
		}))
	}
	return files, err
}

// archive packs some files in the format that is usual on a system.
func archive(t target, files []entry) (packed entry, err error) {
	packed.name = "session-replay_" + t.system + "_" + t.arch
	if t.system == "windows" {
		packed.name += ".zip"
		packed.data, err = packZip(files)
	} else {
		packed.name += ".tar.gz"
		packed.data, err = packTar("", files)
	}
	return packed, err
}

// packedAt is the time of every packed file.
var packedAt = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func (e entry) mode() fs.FileMode {
	if e.isProgram {
		return 0o755
	}
	return 0o644
}

// packTar returns a compressed tar file, with a prefix before each name.
func packTar(prefix string, files []entry) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	for _, file := range files {
		header := tar.Header{Name: prefix + file.name, Size: int64(len(file.data)), Mode: int64(file.mode()), ModTime: packedAt}
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := w.Write(file.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return packed.Bytes(), err
}

func packZip(files []entry) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, file := range files {
		header := zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: packedAt}
		header.SetMode(file.mode())
		content, err := w.CreateHeader(&header)
		if err != nil {
			return nil, err
		}
		if _, err := content.Write(file.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}
