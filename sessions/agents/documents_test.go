package agents

import (
	"bytes"
	"compress/gzip"
	"reflect"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestIndentedOutputIsReadHoweverItIsStored(t *testing.T) {
	t.Parallel()
	text := []byte("{\r\n  \"type\": \"result\",\r\n  \"session_id\": \"s\",\r\n" +
		"  \"modelUsage\": {\"claude-opus-4-5\": {\"outputTokens\": 9}}\r\n}\r\n")
	want, _, err := readAll(fileOf(text))
	if err != nil || len(want) != 1 {
		t.Fatalf("plain: %d events, %v", len(want), err)
	}

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	if err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(text) // A buffer cannot fail.
	_ = packer.Close()
	for name, stored := range map[string][]byte{"UTF-16": wide, "gzip": packed.Bytes()} {
		got, transcript, err := readAll(fileOf(stored))
		if err != nil || transcript.SkippedLines != 0 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %d lines skipped, %v", name, got, transcript.SkippedLines, err)
		}
	}
}
