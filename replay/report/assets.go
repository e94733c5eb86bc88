package report

import (
	"embed"
	"strings"
)

//go:embed assets
var assets embed.FS

// readAssets joins files. A browser hashes them with plain line feeds, whatever a checkout has.
func readAssets(names ...string) (string, error) {
	var all strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n"), nil
}
