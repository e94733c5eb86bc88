package agents

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// maxCompanion is far more bytes than the file that describes a subagent has.
const maxCompanion = 1 << 20

// readCompanion returns the small file that has the transcript's name with another
// extension. It returns nothing if there is no such file, since most transcripts have none.
func (f File) readCompanion(extension string) []byte {
	if !f.isOnDisk {
		return nil
	}
	plain := plainName(f.Path)
	path := strings.TrimSuffix(plain, filepath.Ext(plain)) + extension
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCompanion {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return bytes.TrimPrefix(content, []byte(byteOrderMark))
}
