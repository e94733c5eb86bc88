package settings

import "testing"

func TestAWrappedLineIsNotLacking(t *testing.T) {
	t.Parallel()
	if got := lacking([]byte("- Wait for\r\n    a job.\n"), []string{"Wait for a job.", "Be brief."}); len(got) != 1 || got[0] != "Be brief." {
		t.Errorf("it lacks %q", got)
	}
}
