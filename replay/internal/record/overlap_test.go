package record

import (
	"fmt"
	"testing"

	"session-replay/replay/internal/tokens"
)

// view returns some lines of one file. Each has 30 bytes after its prefix.
func view(prefix string, first, last, numberedFrom int) (text []byte) {
	for i := first; i <= last; i++ {
		if prefix != "" {
			text = fmt.Appendf(text, prefix, numberedFrom+i-first)
		}
		text = fmt.Appendf(text, "value%03d := compute(argument)\n", i)
	}
	return text
}

func TestOverlap(t *testing.T) {
	t.Parallel()
	var c lineMemory
	for i, step := range []struct {
		text  []byte
		whole uint64
		want  Overlap
	}{
		{view("%6d→", 1, 20, 1), 1, Overlap{}},
		{view("", 17, 36, 0), 2, Overlap{}},                    // four lines are no run
		{view("%3d\t", 27, 46, 500), 3, Overlap{0.5, 1, 1, 1}}, // other numbers
		{append(view("", 1, 5, 0), view("", 90, 104, 0)...), 4, Overlap{0.25, 1, 3, 3}},
		{append(view("", 200, 209, 0), view("", 200, 209, 0)...), 5, Overlap{}}, // its own lines are the router's
		{[]byte("short"), 2, Overlap{1, 1, 4, 0}},
		{[]byte("}\n}\n}\n}\n}\n}\n"), 6, Overlap{}},
		{[]byte("}\n}\n}\n}\n}\n"), 7, Overlap{}},
	} {
		if got, _ := c.add(step.text, step.whole); got != step.want {
			t.Errorf("text %d: got %+v, want %+v", i, got, step.want)
		}
	}
}

func TestReread(t *testing.T) {
	t.Parallel()
	var thread lineMemory
	var whole uint64
	check := func(what string, text []byte, want Reread) {
		t.Helper()
		whole++
		if _, got := thread.add(text, whole); got != want {
			t.Errorf("%s: got %+v, want %+v", what, got, want)
		}
	}
	wait := func(requests int) {
		for range requests {
			thread.addRequest()
		}
	}
	check("new lines", view("", 1, 20, 0), Reread{})
	check("a short line", []byte("return nil\n"), Reread{})
	check("before any request", view("", 1, 5, 0), Reread{})
	wait(3)
	check("a fifth, with numbers", view("%3d\t", 20, 24, 1), Reread{InContext: 51, Age: 3})
	wait(100)
	check("long ago", view("", 1, 1, 0), Reread{InContext: 255, Age: MaxAge})
	wait(2)
	whole-- // The same text again.
	check("a repeat", view("", 1, 1, 0), Reread{InContext: 255, Age: 2})

	thread.compact()
	thread.compact()
	check("a short line again", []byte("return nil\n"), Reread{})
	check("after the cut", view("", 21, 40, 0), Reread{BeforeCut: 51})
	wait(1)
	check("a second time", view("", 20, 24, 0), Reread{BeforeCut: 51, InContext: 204, Age: 1})
	thread.compact()
	check("two cuts ago", view("", 1, 10, 0), Reread{})
}

func TestLinesAreBounded(t *testing.T) {
	t.Parallel()
	var s sightings
	for i := range uint64(maxLines + 10) {
		s.see(i*0x9e3779b97f4a7c15, minLineBytes)
	}
	s.lookUpWaiting()
	if s.current.used != 10 {
		t.Errorf("%d lines are kept, want the last 10", s.current.used)
	}
}

func TestLineNumberTokensEqualTheRewrite(t *testing.T) {
	t.Parallel()
	count := tokens.NewCL100K().Count
	for _, prefix := range []string{"%d\t", "%6d→", "%6d\t"} {
		var full, sparse []byte
		for i := 1; i <= 200; i++ {
			line := view("", i, i, 0)
			if i%10 == 4 {
				line = []byte("\n")
			}
			full = append(fmt.Appendf(full, prefix, i), line...)
			if i%10 == 0 {
				sparse = fmt.Appendf(sparse, prefix, i)
			}
			sparse = append(sparse, line...)
		}
		if got, want := lineNumberTokens(full, count), count(full)-count(sparse); got != want {
			t.Errorf("%q: %d tokens, want %d", prefix, got, want)
		}
	}
}
