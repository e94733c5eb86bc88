package report

import (
	"strings"

	"session-replay/replay/summary"
)

func hasMissingPaths(in input) bool { return len(in.missingPaths) > 0 }

// missingPathsSection names the paths that were asked for and do not exist. Where they
// do not fit a line, the overview counts them.
func missingPathsSection(in input) content {
	const prefix = "Not found: "
	text := strings.Join(in.missingPaths, ", ")
	if in.report == overview && Columns(prefix+text) > Width {
		text = LayoutCount(len(in.missingPaths)) + " of the paths that were given."
	}
	return content{
		notes:     []note{{prefix: prefix, text: text, unwrapped: true}},
		continues: true,
		fields:    summary.Object{{Key: "missing_paths", Value: in.missingPaths}},
	}
}
