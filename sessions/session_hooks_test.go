package sessions

import (
	"encoding/json"
	"testing"
)

func TestTheHistoryHookIsWrittenForTheClientsShellAndKnownAgain(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		usesPowerShell bool
		program, call  string
	}{
		{false, "C:/my tools/sr.exe", `'C:/my tools/sr.exe'`},
		{true, "C:/my tools/sr.exe", `& 'C:/my tools/sr.exe'`},
		{true, "/my tools/sr", `'/my tools/sr'`},
	} {
		client := Settings{SessionHooks: SessionHooks{UsesPowerShell: c.usesPowerShell}}
		entry := json.RawMessage(entriesOf(client.HistoryHook("hooks.End", c.program).Value)[0])
		want := `{"hooks":[{"type":"command","command":"` + c.call + ` store update --background","timeout":3}]}`
		if string(entry) != want || HistoryProgramIn(entry, c.program) != c.program || HistoryProgramIn(entry, "/other") != "" {
			t.Errorf("got %s, want %s", entry, want)
		}
	}
}
