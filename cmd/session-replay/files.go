package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"session-replay/sessions"
)

var descriptorPath = regexp.MustCompile(`^/(dev/std(out|err)$|dev/fd/|proc/\w+/fd/)`)

// isStream reports whether an existing path is a device, a pipe or an open descriptor
// such as /dev/stdout. These are appended to, and never replaced.
func isStream(path string, info fs.FileInfo) bool {
	return !info.Mode().IsRegular() || descriptorPath.MatchString(path)
}

// writeFile writes to a temporary file and renames it, so that the path never holds
// half of the output. In all else it does what a shell's > does: it follows links,
// fails on a read-only file, and keeps a file's mode or takes a new one from the umask.
func writeFile(ctx context.Context, path string, text []byte) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && isStream(path, old) {
		return cannotWrite(path, appendTo(path, text))
	}
	mode := fs.FileMode(0o666)
	if exists {
		if err := checkWritable(path); err != nil {
			return err
		}
		mode = old.Mode().Perm()
	}
	target, err := followLinks(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, replaceFile(ctx, target, text, mode, exists))
}

// temporaryPrefix starts the name of a file that is still being written.
const temporaryPrefix = ".session-replay-"

// replaceFile puts a new file in the place of whatever is at a path, even a link.
func replaceFile(ctx context.Context, path string, text []byte, mode fs.FileMode, ignoresUmask bool) error {
	temporary := filepath.Join(filepath.Dir(path), temporaryPrefix+rand.Text())
	if err := createFile(temporary, text, mode); err != nil {
		return err
	}
	err := ctx.Err()
	if err == nil && ignoresUmask {
		err = os.Chmod(temporary, mode)
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // The first fault is the one to report.
	}
	return err
}

// createFile writes a file that does not exist yet. If it fails, it leaves none behind.
func createFile(path string, text []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		_ = os.Remove(path) // The first fault is the one to report.
	}
	return err
}

func appendTo(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// checkWritable asks the system whether an existing file may be written. A rename
// alone would replace a read-only file.
func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, file.Close())
}

// followLinks returns the path of the file that writing to path would create or
// replace. That file need not exist, but its folder must.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		// Split leaves a ".." in place, which after a link is not the folder before it.
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		target, isLink := linkTarget(path)
		if !isLink {
			return path, nil
		}
		path = target
		if !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
	return "", errors.New("too many levels of symbolic links")
}

func linkTarget(path string) (target string, isLink bool) {
	target, err := os.Readlink(path)
	return target, err == nil
}

// sameFile reports whether two paths lead to one file that exists.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// sameDestination reports whether writing to two paths would write one file.
func sameDestination(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) || sameFile(a, b) {
		return true
	}
	targetA, errA := followLinks(a)
	targetB, errB := followLinks(b)
	if errA != nil || errB != nil {
		return false
	}
	return filepath.Base(targetA) == filepath.Base(targetB) && sameFile(filepath.Dir(targetA), filepath.Dir(targetB))
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, sessions.WithoutPath(err))
}

// readWith opens a file for a parser. An error starts with the file's name.
func readWith[T any](path string, parser func(io.Reader) (T, error)) (value T, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		value, err = parser(file)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", oneLine(path), sessions.WithoutPath(err))
	}
	return value, err
}
