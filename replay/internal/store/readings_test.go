package store

import (
	"os"
	"reflect"
	"testing"
	"time"
)

func statusAt(second, work int64, percent float64) Status {
	return Status{At: time.UnixMilli(1_796_112_000_000 + 1000*second), Work: work, Limits: []Limit{{300, percent, 1_796_130_000}}}
}

func TestOnlyNewsIsKept(t *testing.T) {
	r := OpenReadings(t.TempDir(), "")
	var want []Status
	for _, c := range []struct {
		Status
		isNews bool
	}{
		{statusAt(0, 1, 5), true},
		{statusAt(10, 2, 5), false}, // The same again, within a minute.
		{statusAt(20, 3, 6), true},
		{statusAt(900, 3, 6), false}, // The session is idle.
		{statusAt(910, 1, 5), false}, // So is a second terminal with the same session.
		{statusAt(920, 4, 6), true},
	} {
		if err := r.Keep("/config", "../s", c.Status); err != nil {
			t.Fatal(err)
		}
		if c.isNews {
			want = append(want, c.Status)
		}
	}
	all := r.All()
	if len(all) != 1 || all[0].Session.Value() != "unknown" || !reflect.DeepEqual(all[0].Statuses, want) {
		t.Fatalf("got %+v, want %+v", all, want)
	}

	path := r.path(all[0].name)
	if err := os.Truncate(path, mostBytes); err != nil {
		t.Fatal(err)
	}
	if err := r.Keep("/config", "../s", statusAt(999, 9, 9)); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Size() != mostBytes {
		t.Errorf("a full file has grown: %v", err)
	}
}

func TestALineThatIsTornAnywhereSpoilsNoOther(t *testing.T) {
	before, torn, after := statusAt(0, 1, 5), statusAt(1, 2, 6).line(), statusAt(2, 3, 7)
	for length := 2; length < len(torn); length++ {
		got, damaged := parseStatuses(append(append(before.line(), torn[:length]...), after.line()...))
		if damaged != 1 || !reflect.DeepEqual(got, []Status{before, after}) {
			t.Errorf("after %q: got %+v and %d damaged", torn[:length], got, damaged)
		}
	}
}

func FuzzStatuses(f *testing.F) {
	f.Add(statusAt(0, 1, 5.5).line(), int64(1), 1e300)
	f.Add([]byte("1 2 3;4\n\n;0"), int64(-1), -1.0)
	f.Fuzz(func(t *testing.T, before []byte, work int64, percent float64) {
		line := statusAt(0, work, percent).line()
		got, _ := parseStatuses(append(before[:len(before):len(before)], line...))
		if len(got) == 0 || string(got[len(got)-1].line()) != string(line) {
			t.Errorf("%q is not read back: %+v", line, got)
		}
	})
}
