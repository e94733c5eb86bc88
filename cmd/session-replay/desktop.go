package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// desktop opens a file in the user's browser.
type desktop struct {
	// system is a value of GOOS.
	system string
	getenv func(string) string
	// patience is how long an opener has to fail. One that runs longer is taken for the browser itself.
	patience time.Duration
}

func newDesktop(env environment) desktop {
	return desktop{system: runtime.GOOS, getenv: env.getenv, patience: time.Second}
}

// textBrowsers need the terminal, and could not draw the page.
var textBrowsers = strings.Fields("lynx w3m links links2 elinks www-browser browsh carbonyl cha edbrowse")

// open tries each opener until one works. The error says why none did.
func (d desktop) open(path string) error {
	openers, err := d.openers()
	for _, words := range openers {
		if err = d.start(words, path); err == nil {
			break
		}
	}
	return err
}

// openers returns the commands to try, or says why there is none.
func (d desktop) openers() ([][]string, error) {
	windows := []string{"rundll32.exe", "url.dll,FileProtocolHandler"}
	switch {
	case d.getenv("SSH_CONNECTION")+d.getenv("SSH_TTY") != "":
		return nil, errors.New("this is an SSH session")
	case d.getenv("BROWSER") != "":
		return chosenBrowsers(d.getenv("BROWSER"))
	case d.system == "windows":
		return [][]string{windows}, nil
	case d.system == "darwin":
		return [][]string{{"open"}}, nil
	case d.isWSL():
		return [][]string{{"wslview"}, windows}, nil
	case d.getenv("DISPLAY")+d.getenv("WAYLAND_DISPLAY") == "":
		return nil, errors.New("there is no display")
	}
	return [][]string{{"xdg-open"}}, nil
}

// isWSL reports whether this is Linux within Windows, where the browser is one of Windows.
func (d desktop) isWSL() bool { return d.getenv("WSL_DISTRO_NAME") != "" }

// chosenBrowsers reads BROWSER: a list like PATH, of programs or of commands with arguments.
func chosenBrowsers(list string) (browsers [][]string, err error) {
	for _, entry := range filepath.SplitList(list) {
		words := []string{entry}
		if !exists(entry) { // A program's path may have spaces and backslashes.
			words, _ = shellquote.Split(entry)
		}
		if len(words) > 0 && words[0] != "none" && !slices.Contains(textBrowsers, filepath.Base(words[0])) {
			browsers = append(browsers, words)
		}
	}
	if len(browsers) == 0 {
		return nil, errors.New("BROWSER names no graphical one")
	}
	return browsers, nil
}

// start runs an opener, with the path in place of %s or else at the end. The opener gets no
// terminal and none of our streams, so that it can hold up neither, and it outlives us.
func (d desktop) start(words []string, path string) error {
	program, args := words[0], slices.Clone(words[1:])
	if d.isWSL() && strings.HasSuffix(program, ".exe") {
		inWindows, err := exec.Command("wslpath", "-w", path).Output()
		if err != nil {
			return errors.New("wslpath failed")
		}
		path = strings.TrimSpace(string(inWindows))
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "%s") }); i >= 0 {
		args[i] = strings.ReplaceAll(args[i], "%s", path)
	} else {
		args = append(args, path)
	}
	opener := exec.Command(program, args...)
	opener.SysProcAttr = withoutTerminal()
	if opener.Start() != nil {
		return fmt.Errorf("%s could not be started", program)
	}
	ended := make(chan error, 1)
	go func() { ended <- opener.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s failed", program)
		}
	case <-time.After(d.patience):
	}
	return nil
}
