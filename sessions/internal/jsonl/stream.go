package jsonl

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// stream turns a file into its text, whatever it is compressed with. Its buffers
// and decoder serve one file after another.
type stream struct {
	text io.Reader
	file io.Closer
	raw  *bufio.Reader
	zstd *zstd.Decoder
	// plain buffers the start of the decompressed file, to see what it holds.
	plain *bufio.Reader
	// offset counts the bytes of text that have been read.
	offset int64
	// stored counts the bytes that have been read from the file, before decompression.
	stored countingReader
}

type countingReader struct {
	io.Reader
	bytes int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

func (s *stream) open(open Opener) error {
	file, err := open()
	if err != nil {
		return err
	}
	if s.raw == nil {
		s.raw = bufio.NewReaderSize(nil, readSize)
		s.plain = bufio.NewReaderSize(nil, signatureSize)
	}
	s.stored = countingReader{Reader: file}
	s.raw.Reset(&s.stored)
	s.file = file
	s.offset = 0
	plain, err := s.decompress()
	if err != nil {
		s.close()
		return err
	}
	s.plain.Reset(plain)
	start, _ := s.plain.Peek(signatureSize) // An error here shows again at the first read.
	if name := packedFormat(start); name != "" {
		s.close()
		return PackedError{Format: name}
	}
	s.text = s.plain
	if len(start) > 0 && start[0] >= utf8.RuneSelf { // It may be a byte-order mark.
		s.text = decodeText(s.plain)
	}
	s.text = flattenDocuments(s.text)
	return nil
}

// decodeText drops the byte-order mark that a text starts with, and gives UTF-8 for UTF-16.
func decodeText(text io.Reader) io.Reader {
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

func (s *stream) decompress() (io.Reader, error) {
	magic, _ := s.raw.Peek(zstd.HeaderMaxSize) // An error here shows again at the first read.
	if bytes.HasPrefix(magic, []byte{0x1f, 0x8b}) {
		return gzip.NewReader(s.raw)
	}
	var header zstd.Header
	isZstd := header.Decode(magic) == nil
	if !isZstd {
		return s.raw, nil
	}
	if s.zstd == nil {
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		s.zstd = decoder
	}
	return s.zstd, s.zstd.Reset(s.raw)
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	s.offset += int64(n)
	return n, err
}

func (s *stream) close() {
	if s.file != nil {
		_ = s.file.Close() // The file was only read, so nothing can be lost.
		s.file = nil
		s.stored.Reader = nil
	}
}

// PackedError is the error for an archive that has to be unpacked before it can be read.
type PackedError struct {
	// Format is the usual name of the archive's format, such as "zip".
	Format string
}

func (e PackedError) Error() string {
	return "an archive in " + e.Format + " format, which is not read: unpack it first"
}

// signatureSize is how much of a file's start packedFormat needs.
const signatureSize = 512

// signatures lists the bytes by which each format is known, and where they stand.
var signatures = []struct {
	format string
	offset int
	magic  string
}{
	{"tar", 257, "ustar\x00"},
	{"tar", 257, "ustar  \x00"},
	{"zip", 0, "PK\x03\x04"},
	{"zip", 0, "PK\x05\x06"},
	{"zip", 0, "PK\x07\x08"},
	{"xz", 0, "\xfd7zXZ\x00"},
	{"bzip2", 0, "BZh"},
	{"7z", 0, "7z\xbc\xaf\x27\x1c"},
	{"rar", 0, "Rar!\x1a\x07"},
	{"lz4", 0, "\x04\x22\x4d\x18"},
}

// packedFormat names the format of the archive that starts with these bytes, or returns "".
func packedFormat(start []byte) string {
	for _, s := range signatures {
		if len(start) > s.offset && bytes.HasPrefix(start[s.offset:], []byte(s.magic)) {
			return s.format
		}
	}
	if isOldTar(start) {
		return "tar"
	}
	return ""
}

// isOldTar recognises the oldest form of tar, which has no signature, by the octal
// checksum of its first header.
func isOldTar(start []byte) bool {
	if len(start) < signatureSize {
		return false
	}
	field := start[148:156]
	want, err := strconv.ParseInt(string(bytes.Trim(field, " \x00")), 8, 32)
	if err != nil || bytes.IndexByte(field, 0) < 0 {
		return false
	}
	var sum int64
	for _, c := range slices.Concat(start[:148], []byte("        "), start[156:signatureSize]) {
		sum += int64(c)
	}
	return sum == want
}
