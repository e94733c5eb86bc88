package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"time"
)

// Status is what a status line was told at one time.
type Status struct {
	At time.Time
	// Work is a count that changes with each of the session's responses.
	Work   int64
	Limits []Limit
}

// Limit is one window's reading as the client gave it, even if it cannot be true.
type Limit struct {
	Minutes     int64
	UsedPercent float64
	// ResetsAt is in Unix seconds, or zero.
	ResetsAt int64
}

// line returns the status as it is kept: the time in Unix milliseconds, the work, three
// numbers for each limit, and a checksum. It starts with the line break, which sets it
// apart from a torn line before it.
func (s Status) line() []byte {
	numbers := fmt.Appendf(nil, "%d %d", s.At.UnixMilli(), s.Work)
	for _, l := range s.Limits {
		numbers = fmt.Appendf(numbers, " %d %g %d", l.Minutes, l.UsedPercent, l.ResetsAt)
	}
	return fmt.Appendf(nil, "\n%s;%d", numbers, crc32.ChecksumIEEE(numbers))
}

// parseStatuses returns those of a file's whole lines, and counts the other lines.
func parseStatuses(content []byte) (statuses []Status, damaged int64) {
	for line := range bytes.SplitSeq(content, []byte("\n")) {
		if status, isWhole := parseStatus(line); isWhole {
			statuses = append(statuses, status)
		} else if len(line) > 0 {
			damaged++
		}
	}
	return statuses, damaged
}

func parseStatus(line []byte) (s Status, isWhole bool) {
	const ownFields, limitFields = 2, 3
	numbers, checksum, _ := bytes.Cut(line, []byte(";"))
	fields := strings.Split(string(numbers), " ")
	if string(checksum) != strconv.FormatUint(uint64(crc32.ChecksumIEEE(numbers)), 10) || len(fields)%limitFields != ownFields {
		return Status{}, false
	}
	var faults error
	integer := func(field string) int64 {
		n, err := strconv.ParseInt(field, 10, 64)
		faults = errors.Join(faults, err)
		return n
	}
	s = Status{At: time.UnixMilli(integer(fields[0])), Work: integer(fields[1])}
	for rest := fields[ownFields:]; len(rest) > 0; rest = rest[limitFields:] {
		percent, err := strconv.ParseFloat(rest[1], 64)
		faults = errors.Join(faults, err)
		s.Limits = append(s.Limits, Limit{Minutes: integer(rest[0]), UsedPercent: percent, ResetsAt: integer(rest[2])})
	}
	return s, faults == nil
}
