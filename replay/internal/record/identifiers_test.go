package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	candidate   = regexp.MustCompile(`[\w-]{2,80}\.[a-z]{1,5}\b|\w{6,80}`)
	distinctive = regexp.MustCompile(`[\d._]|[a-z][A-Z]`)
)

func FuzzAll(f *testing.F) {
	f.Add("open src/cart-total.go:12, not a.go; parseOrder failed_at 1234567 Plainword x.y.tar.gz v1.abcdef foo-bar_baz é_abcdef")
	f.Add(strings.Repeat("a1", 90) + ".go " + strings.Repeat("b-", 45) + "c.rs --.md")
	f.Fuzz(func(t *testing.T, text string) {
		want := slices.DeleteFunc(candidate.FindAllString(text, -1), func(s string) bool { return !distinctive.MatchString(s) })
		var got []string
		for _, name := range identifiersIn([]byte(text)) {
			got = append(got, string(name))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestLost(t *testing.T) {
	t.Parallel()
	for _, gone := range []int{1, 1000} {
		var text []byte
		for i := range gone {
			text = fmt.Appendf(text, "gone_%04d gone_%04[1]d ", i)
		}
		if lost := lostIdentifiers(append(text, "kept_one inside_two"...), []byte("kept_one also_inside_two_more")); len(lost) != gone {
			t.Errorf("%d lost, want %d", len(lost), gone)
		}
	}
}
