package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const exploreHelp = `Usage: session-replay explore [flags] [PATH...]

Opens the bill in your browser, as a page to zoom into and to search. The page
is one file in your cache folder, which only you can read and each run replaces.
Its path is printed. It holds names, so it is not for publishing.

Set BROWSER to choose the browser, or to none.

Examples:
  session-replay explore --since 30d
  session-replay explore --project shop --explore shop.html
`

func exploreCommand(ctx context.Context, args []string, env environment) error {
	c := newReplayCall(env, "explore", exploreHelp)
	c.takeOnly("no-cost", "explore")
	c.doNotTake("budget", "caveats", "no-color")
	c.reword("explore", "write the page to `FILE`, in place of the cache folder")
	c.reword("no-cost", sharesUsage)
	if err := c.parse(args); err != nil {
		return err
	}
	if c.out.explorePath == "-" {
		return wrongCall("explore opens a file; to print the page, write: session-replay --explore -")
	}
	path, err := c.writeExplorer(ctx)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(env.stdout, printable(oneLine(path))); err != nil && !isClosedPipe(err) {
		return err
	}
	switch err := newDesktop(env).open(path); {
	case err != nil:
		c.out.warn(env, "no browser was opened: "+err.Error()+". Open that file in one")
	case runtime.GOOS == "linux" && !c.flags.Changed("explore"):
		c.out.warn(env, "opening that page in your browser. A snap or flatpak browser\n"+
			"may not read hidden folders; if so, add: --explore ~/bill.html")
	default:
		c.out.warn(env, "opening that page in your browser")
	}
	return nil
}

// writeExplorer writes the page to the file of --explore, or else to the cache. It returns the full path.
func (c *replayCall) writeExplorer(ctx context.Context) (string, error) {
	if c.out.explorePath != "" {
		if _, err := c.replayWithoutReport(ctx); err != nil {
			return "", err
		}
		return filepath.Abs(c.out.explorePath)
	}
	path, err := cachedPage(c.env)
	if err != nil {
		return "", errors.New("there is no home folder for the page; --explore can name a file")
	}
	c.out.explorePath = "-"
	page, err := c.replayWithoutReport(ctx)
	if err != nil {
		return "", err
	}
	return catchingInterrupts(ctx, func(ctx context.Context) (string, error) {
		if err := writePrivately(ctx, path, page); err != nil {
			return "", fmt.Errorf("%w; --explore can name another file", cannotWrite(path, err))
		}
		return path, nil
	})
}

// replayWithoutReport writes the files of a plain replay, and returns the one whose path is "-".
func (c *replayCall) replayWithoutReport(ctx context.Context) ([]byte, error) {
	r, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	s, err := c.summarize(r, c.savings(r, false))
	if err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	c.env.stdout = &printed
	err = c.write(ctx, r, contents{summary: s})
	return printed.Bytes(), err
}

// cachedPage returns the path of the page in the user's cache folder.
func cachedPage(env environment) (string, error) {
	cache, err := systemFolder(env, "XDG_CACHE_HOME", ".cache", "Library/Caches")
	return filepath.Join(cache, "session-replay", "explorer.html"), err
}

// writePrivately replaces a file, which only its owner may then read, in a folder that only they
// may open. A link in the file's place is replaced, and one in the folder's place is refused.
func writePrivately(ctx context.Context, path string, text []byte) error {
	const ownerOnlyFolder, ownerOnlyFile = 0o700, 0o600
	folder := filepath.Dir(path)
	if _, isLink := linkTarget(folder); isLink {
		return errors.New("its folder is a link")
	}
	if err := os.MkdirAll(folder, ownerOnlyFolder); err != nil {
		return err
	}
	// This fails on a folder that somebody else has made.
	if err := os.Chmod(folder, ownerOnlyFolder); err != nil {
		return err
	}
	return replaceFile(ctx, path, text, ownerOnlyFile, true)
}

// removeCachedPage deletes the page, and any half of one that a killed run has left.
func removeCachedPage(env environment) error {
	path, err := cachedPage(env)
	folder := filepath.Dir(path)
	if _, isLink := linkTarget(folder); err != nil || isLink || !isFolder(folder) {
		return nil //nolint:nilerr // No page is ever written there.
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); name == filepath.Base(path) || strings.HasPrefix(name, temporaryPrefix) {
			err = cmp.Or(err, os.Remove(filepath.Join(folder, name)))
		}
	}
	return err
}
