package sessions

import (
	"testing"

	"github.com/zeebo/xxh3"
)

func TestDifferentInputsGiveDifferentIDs(t *testing.T) {
	t.Parallel()
	a, b := Hash([]byte("a")), Hash([]byte("b"))
	ids := []ID{{}, Hash(nil), a, b, a.Within(b), b.Within(a), HashNumbers(1, 23), HashNumbers(12, 3), HashNumbers(23, 1)}
	seen := map[ID]int{}
	for i, id := range ids {
		if earlier, ok := seen[id]; ok {
			t.Errorf("IDs %d and %d are equal", earlier, i)
		}
		seen[id] = i
	}
}

func TestHashingInPiecesGivesTheSameID(t *testing.T) {
	t.Parallel()
	hasher := xxh3.New()
	for _, piece := range []string{"one ", "text"} {
		if _, err := hasher.WriteString(piece); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := FromSum(hasher.Sum128()), Hash([]byte("one text")); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
