package report

import (
	"strings"
	"testing"
)

func TestPointsThatShareAColumnShowTheHighestAndTheLaterMark(t *testing.T) {
	t.Parallel()
	const columns = Width - 8
	points := make([]Point, 2*columns)
	copy(points, []Point{{Height: 1, Mark: 'C'}, {Mark: 'x'}, {Mark: 'x'}, {Height: 0.5, Mark: 'C'}, {Mark: 'x'}})
	var d Sheet
	d.Chart(Chart{Points: points, Lines: 2, TopLabel: "9K", Marks: "xC"})
	want := strings.Join([]string{"    9K #", "       ##", "       CCx", ""}, "\n")
	if got := d.text.String(); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
