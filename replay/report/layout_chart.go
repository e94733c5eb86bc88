package report

import (
	"fmt"
	"math"
	"strings"
)

// Chart is a series of values, drawn as columns with a line of marks under them.
type Chart struct {
	Points []Point
	// Lines is the height of the chart, and TopLabel stands beside its top.
	Lines    int
	TopLabel string
	// Marks lists the marks in use. Where points share a column, the later mark wins.
	Marks string
}

// Point is one value of a chart.
type Point struct {
	// Height goes from 0 to 1.
	Height float64
	// Mark is one of the chart's Marks, or zero for none.
	Mark byte
}

// Chart adds a chart that has at least one point. Where points share a column, the
// highest is drawn.
func (d *Sheet) Chart(c Chart) {
	const labelWidth, mostColumns, widestPoint = 6, Width - 8, 3
	count := len(c.Points)
	width := min(mostColumns, count*max(1, min(widestPoint, mostColumns/count)))
	heights := make([]float64, width)
	marks := []byte(strings.Repeat(" ", width))
	for i, point := range c.Points {
		first := i * width / count
		end := max(first+1, (i+1)*width/count)
		for x := first; x < end; x++ {
			heights[x] = max(heights[x], point.Height)
		}
		if strings.IndexByte(c.Marks, point.Mark) > strings.IndexByte(c.Marks, marks[first]) {
			marks[first] = point.Mark
		}
	}
	label := c.TopLabel
	for _, line := range d.columns(heights, c.Lines) {
		d.Line(fmt.Sprintf("%*s %s", labelWidth, label, line))
		label = ""
	}
	if line := strings.TrimRight(string(marks), " "); line != "" {
		d.Line(strings.Repeat(" ", labelWidth+1) + d.Paint(Red, line))
	}
}

// columns returns the lines of a chart, the top one first.
func (d *Sheet) columns(heights []float64, lines int) []string {
	levels := []rune(" .#")
	if d.Blocks {
		levels = []rune(" ▁▂▃▄▅▆▇█")
	}
	chart := make([]string, lines)
	for i := range chart {
		var line []rune
		for _, height := range heights {
			filled := min(max(height*float64(lines)-float64(lines-1-i), 0), 1)
			line = append(line, levels[int(math.Ceil(filled*float64(len(levels)-1)))])
		}
		chart[i] = d.Paint(Cyan, strings.TrimRight(string(line), " "))
	}
	return chart
}
