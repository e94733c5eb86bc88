//go:build rig

package rig_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

// The client passes the limits in a response's headers on to the status line only for a
// subscriber, so a dummy token takes the place of the dummy key.
func TestClaudesLimitsReachTheReport(t *testing.T) {
	const prefix = "anthropic-ratelimit-unified-"
	s := script{
		Env:  map[string]string{"ANTHROPIC_API_KEY": "", "CLAUDE_CODE_OAUTH_TOKEN": "dummy-token-for-the-local-mock"},
		Keys: [][2]any{{15, "Go."}, {2, "\r"}, {15, ""}},
		Headers: map[string]string{
			prefix + "status":         "allowed",
			prefix + "5h-utilization": "0.42",
			prefix + "5h-reset":       fmt.Sprint(time.Now().Add(2 * time.Hour).Unix()),
			prefix + "7d-utilization": "0.13",
			prefix + "7d-reset":       fmt.Sprint(time.Now().Add(50 * time.Hour).Unix()),
		},
	}
	settings := object{"statusLine": object{"type": "command", "refreshInterval": 2, "command": "'" + program + "' statusline"}}
	home := filepath.Join(claude.start(t, encode(t, settings), s, filepath.Join(t.TempDir(), "out")).out, "home")

	limits := decode[struct {
		Windows []struct {
			Minutes  int
			To       float64 `json:"to_percent"`
			Sessions []object
		}
	}](t, outputAt(t, home, "limits", "--json"))
	got := map[int]float64{}
	for _, w := range limits.Windows {
		if len(w.Sessions) == 1 {
			got[w.Minutes] = w.To
		}
	}
	if len(limits.Windows) != 2 || got[300] != 42 || got[10080] != 13 {
		t.Errorf("got %+v", limits)
	}
	if kept := decode[struct{ Readings int }](t, outputAt(t, home, "store", "--json")).Readings; kept != 2 {
		t.Errorf("the store has %d readings of one response, want 2", kept)
	}
}
