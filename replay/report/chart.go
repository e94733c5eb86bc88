package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// chart is at least one point, drawn as columns with a line of marks under them.
type chart struct {
	points []point
	// lines is the height of the chart, and topLabel stands beside its top.
	lines    int
	topLabel string
	// marks lists the marks in use.
	marks string
}

// point has a height from 0 to 1, and one of its chart's marks, or zero for none.
type point struct {
	height float64
	mark   byte
	// label stands under the point. If one point of a chart has a label, all have.
	label string
}

// chart adds a chart. Where points share a column, the highest is drawn, and the later of the marks.
func (out *screen) chart(c chart) {
	if c.points[0].label != "" {
		out.labelledChart(c)
		return
	}
	const labelWidth, widestPoint = 6, 3
	count, mostColumns := len(c.points), out.textWidth()-labelWidth-2
	width := min(mostColumns, count*max(1, min(widestPoint, mostColumns/count)))
	heights := make([]float64, width)
	marks := []byte(strings.Repeat(" ", width))
	for i, p := range c.points {
		start := i * width / count
		for x := start; x < max(start+1, (i+1)*width/count); x++ {
			heights[x] = max(heights[x], p.height)
		}
		if strings.IndexByte(c.marks, p.mark) > strings.IndexByte(c.marks, marks[start]) {
			marks[start] = p.mark
		}
	}
	label := c.topLabel
	for linesBelow := c.lines - 1; linesBelow >= 0; linesBelow-- {
		var line []rune
		for _, height := range heights {
			line = append(line, out.block(height*float64(c.lines)-float64(linesBelow)))
		}
		out.line(fmt.Sprintf("%*s %s", labelWidth, label, out.paint(cyan, strings.TrimRight(string(line), " "))))
		label = ""
	}
	if line := strings.TrimRight(string(marks), " "); line != "" {
		out.line(strings.Repeat(" ", labelWidth+1) + out.paint(red, line))
	}
}

// labelledChart adds a chart of a few points, each a wide column over its label.
func (out *screen) labelledChart(c chart) {
	const narrowest, widest = 5, 8
	width := min(max(out.textWidth()/len(c.points)-1, narrowest), widest)
	// In a narrow terminal the chart goes on below itself.
	for points := range slices.Chunk(c.points, out.textWidth()/(width+1)) {
		out.labelledColumns(points, c.lines, width)
	}
}

func (out *screen) labelledColumns(points []point, lines, width int) {
	for linesBelow := lines - 1; linesBelow >= 0; linesBelow-- {
		var line string
		for _, p := range points {
			line += strings.Repeat(string(out.block(p.height*float64(lines)-float64(linesBelow))), width) + " "
		}
		out.line(out.paint(cyan, strings.TrimRight(line, " ")))
	}
	var labels string
	for _, p := range points {
		labels += fmt.Sprintf("%-*s", width+1, p.label)
	}
	out.line(labels)
}

// block returns a character that is filled from its foot, by a share from 0 to 1.
func (t Terminal) block(filled float64) rune {
	levels := []rune(" .#")
	if t.Blocks {
		levels = []rune(" ▁▂▃▄▅▆▇█")
	}
	return levels[int(math.Ceil(min(max(filled, 0), 1)*float64(len(levels)-1)))]
}
