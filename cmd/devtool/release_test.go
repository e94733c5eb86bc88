package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// packed returns the files of a release for three targets by their names. Its programs are made up.
func (s scratch) packed() map[string][]byte {
	targets := []target{{"linux", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}}
	programs := map[target]entry{}
	for _, t := range targets {
		programs[t] = entry{name: t.programName(), data: []byte(t.system), isProgram: true}
	}
	files, err := s.pack(targets, programs)
	s.must(err)
	byName := map[string][]byte{}
	for _, file := range files {
		byName[file.name] = file.data
	}
	return byName
}

// wantsPackage checks the names of an npm package's files, and its whole manifest but the description.
func (s scratch) wantsPackage(tarball []byte, wantFiles, wantManifest string) {
	s.t.Helper()
	plain, err := gzip.NewReader(bytes.NewReader(tarball))
	s.must(err)
	var names []string
	var got, want map[string]any
	for files := tar.NewReader(plain); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		s.must(err)
		names = append(names, strings.TrimPrefix(header.Name, "package/"))
		if header.Name == "package/package.json" {
			s.must(json.NewDecoder(files).Decode(&got))
		}
	}
	s.must(json.Unmarshal([]byte(wantManifest), &want))
	delete(got, "description")
	if !slices.Equal(names, strings.Fields(wantFiles)) || !reflect.DeepEqual(got, want) {
		s.t.Errorf("got %q and %v, want %q and %v", names, got, wantFiles, want)
	}
}

func TestThePackagesOfARelease(t *testing.T) {
	s := newScratch(t)
	s.version, s.npmName = "1.2.3", "@ours/sr"
	files := s.packed()
	s.wantsPackage(files["npm/session-replay.tgz"], "package.json launcher.js README.md", `{
		"name": "@ours/sr", "version": "1.2.3", "bin": {"session-replay": "launcher.js"}, "engines": {"node": ">=18"},
		"optionalDependencies": {"@ours/sr-linux-x64": "1.2.3", "@ours/sr-darwin-arm64": "1.2.3", "@ours/sr-win32-x64": "1.2.3"}}`)
	s.wantsPackage(files["npm/session-replay-win32-x64.tgz"], "package.json session-replay.exe", `{
		"name": "@ours/sr-win32-x64", "version": "1.2.3", "os": ["win32"], "cpu": ["x64"], "preferUnplugged": true}`)

	zipped := files["session-replay_windows_amd64.zip"]
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	s.must(err)
	for _, name := range []string{"session-replay.exe", "README.md", "docs/install.md"} {
		_, err := archive.Open(name)
		s.must(err)
	}

	s.npmName = localName
	s.wantsPackage(s.packed()["npm/session-replay-darwin-arm64.tgz"], "package.json session-replay", `{"private": true,
		"name": "session-replay-LOCAL-darwin-arm64", "version": "1.2.3", "os": ["darwin"], "cpu": ["arm64"], "preferUnplugged": true}`)
}

func TestAnotherCheckoutGivesTheSameBytes(t *testing.T) {
	first, second := newScratch(t), newScratch(t)
	second.must(os.Chmod(second.path("README.md"), 0o664))
	second.must(os.Chtimes(second.path("docs/install.md"), time.Unix(1, 0), time.Unix(1, 0)))
	second.must(os.WriteFile(second.path("docs/.DS_Store"), []byte("x"), 0o600))
	if !reflect.DeepEqual(first.packed(), second.packed()) {
		t.Error("the files differ")
	}
}

func TestAReleaseRefusesWhatNpmWould(t *testing.T) {
	s := newScratch(t)
	s.call(1, "--version takes", "release", "--version", "v1.2")
	s.call(1, "--npm-name takes", "release", "--npm-name", "our tool")
	s.call(1, "--targets takes", "release", "--targets", "linux")
}
