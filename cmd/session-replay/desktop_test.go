//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWhichBrowserIsOpened(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	calls := filepath.Join(folder, "calls")
	record := `printf '[%s]' "${0##*/}" "$@" >> '` + calls + `'`
	for name, script := range map[string]string{
		"xdg-open": record, "open": record, "rundll32.exe": record, "fox": record, "my fox": record, "lynx": record,
		"broken": record + "; exit 1", "wslpath": `printf '%s\n' 'W:\a b.html'`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ system, variables, want string }{
		{"linux", "DISPLAY=:0", "[xdg-open][/a b.html]"},
		{"linux", "WAYLAND_DISPLAY=w", "[xdg-open][/a b.html]"},
		{"linux", "", "there is no display"},
		{"darwin", "", "[open][/a b.html]"},
		{"windows", "", "[rundll32.exe][url.dll,FileProtocolHandler][/a b.html]"},
		{"linux", "WSL_DISTRO_NAME=Debian,DISPLAY=:0", `[rundll32.exe][url.dll,FileProtocolHandler][W:\a b.html]`},
		{"linux", "WSL_DISTRO_NAME=Debian,BROWSER=fox", "[fox][/a b.html]"},
		{"darwin", "SSH_TTY=/dev/ttys1", "this is an SSH session"},
		{"linux", "SSH_CONNECTION=x,DISPLAY=:10,BROWSER=fox", "this is an SSH session"},
		{"linux", "DISPLAY=:0,BROWSER=fox --new-tab", "[fox][--new-tab][/a b.html]"},
		{"linux", "BROWSER=fox --app=%s -x", "[fox][--app=/a b.html][-x]"},
		{"linux", "BROWSER=" + folder + "/my fox", "[my fox][/a b.html]"},
		{"linux", "BROWSER=lynx:missing:broken:fox:open", "[broken][/a b.html][fox][/a b.html]"},
		{"linux", "DISPLAY=:0,BROWSER=" + folder + "/lynx -dump", "BROWSER names no graphical one"},
		{"darwin", "BROWSER=none", "BROWSER names no graphical one"},
		{"linux", "BROWSER=missing", "missing could not be started"},
		{"linux", "BROWSER=broken", "[broken][/a b.html]broken failed"},
	} {
		variables := map[string]string{}
		for pair := range strings.SplitSeq(c.variables, ",") {
			name, value, _ := strings.Cut(pair, "=")
			variables[name] = value
		}
		if err := os.WriteFile(calls, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		d := desktop{system: c.system, getenv: func(name string) string { return variables[name] }, patience: time.Hour}
		err := d.open("/a b.html")
		got := readUnzipped(t, calls)
		if err != nil {
			got += err.Error()
		}
		if got != c.want {
			t.Errorf("%s with %s: %s, want %s", c.system, c.variables, got, c.want)
		}
	}
}
