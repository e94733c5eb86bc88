package agents

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsTranscriptName reports whether any agent could have named a transcript so.
func IsTranscriptName(path string) bool {
	name := foldedName(path)
	return strings.HasSuffix(name, ".jsonl") || isExtraFileName(name)
}

var archiveEndings = []string{".tar", ".tgz", ".tbz2", ".txz", ".tzst", ".zip", ".xz", ".bz2", ".7z", ".rar", ".lz4"}

// IsArchiveName reports whether a name is that of an archive which has to be unpacked
// before the transcripts in it can be read.
func IsArchiveName(path string) bool {
	return slices.Contains(archiveEndings, filepath.Ext(plainName(strings.ToLower(path))))
}

// plainName returns a path without the ending of a compressed file.
func plainName(path string) string {
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".zst") || strings.EqualFold(ext, ".gz") {
		return strings.TrimSuffix(path, ext)
	}
	return path
}

// otherFileEndings are those of the files that agents keep beside their transcripts.
var otherFileEndings = []string{".txt", ".md", ".json", ".toml", ".log", ".lock", ".sock", ".output", ".png", ".jpg", ".pdf"}

// mayLinkToFolder reports whether a link that leads nowhere may have led to a folder.
// Only the names are left to tell by.
func mayLinkToFolder(path string) bool {
	target, err := os.Readlink(path)
	return err == nil && !slices.Contains(otherFileEndings, filepath.Ext(path)) && !slices.Contains(otherFileEndings, filepath.Ext(target))
}

// spellsOutEnding reports whether a glob says how the names that it matches end, as *.json does.
func spellsOutEnding(pattern string) bool {
	return !strings.ContainsAny(pattern[len(pattern)-1:], "*?]")
}
