package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // The tests read better without a prefix.
	"session-replay/sessions"
)

// The contexts of a thread share one list of schemas, and each file numbers its names in its own way.
func TestSchemasKeepTheirNamesAfterCompactions(t *testing.T) {
	t.Parallel()
	var files []sessions.Source
	for _, name := range []string{"first", "second"} {
		c := NewClaude(name)
		c.Row("attachment", `"attachment":{"type":"prompt_snapshot","tools":[{"name":"`+name+`","schema":"`+strings.Repeat("x ", 500)+`"}]}`)
		for i := range 4 {
			id := fmt.Sprint(name, i)
			c.Respond(id, Usage(0, 1000, 0, 20), BashCall(id, "./"+id)).Result(id, id)
			c.Row("system", `"subtype":"compact_boundary"`)
		}
		files = append(files, c.File())
	}
	costs := map[string]float64{}
	for _, item := range Items(Ledger(t, files, replay.Options{})).Items {
		costs[item.Name] += float64(item.Cost)
	}
	if costs["first"] <= 0 || costs["first"] != costs["second"] {
		t.Errorf("two equal schemas cost %v and %v", costs["first"], costs["second"])
	}
}
