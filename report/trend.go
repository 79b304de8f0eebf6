package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay-sql/assay/plan"
)

// measure is the one number that stands for a point: its first, or for a key the rows that break it.
func measure(p plan.Point) (float64, bool) {
	if duplicates, ok := p.Observed.Get("duplicate_rows").(plan.Count); ok {
		nulls, _ := p.Observed.Get("null_rows").(plan.Count)
		return float64(duplicates + nulls), true
	}
	for _, field := range p.Observed {
		switch field.Value.(type) {
		case plan.Count, plan.Number:
			value, err := strconv.ParseFloat(field.Value.String(), 64)
			return value, err == nil
		}
	}
	return 0, false
}

// level is what a drawing shows of a point. Its value is NaN for one without a number.
type level struct {
	status plan.Status
	value  float64
}

func levelOf(p plan.Point) level {
	if value, ok := measure(p); ok {
		return level{p.Status, value}
	}
	return level{p.Status, math.NaN()}
}

func levelsOf(points []plan.Point) []level {
	levels := make([]level, len(points))
	for i, point := range points {
		levels[i] = levelOf(point)
	}
	return levels
}

// heights places each level from 0, the lowest, to 1, or at NaN.
func heights(levels []level) []float64 {
	values := make([]float64, len(levels))
	low, high := math.Inf(1), math.Inf(-1)
	for i, level := range levels {
		// Halved, so that the distance between any two is finite.
		values[i] = level.value / 2
		if !math.IsNaN(values[i]) {
			low, high = min(low, values[i]), max(high, values[i])
		}
	}
	for i := range values {
		values[i] -= low
		if high > low {
			values[i] /= high - low
		}
	}
	return values
}

var (
	// statusMarks stand in a sparkline for the points that have no number.
	statusMarks   = map[plan.Status]rune{plan.Error: '?', plan.Fail: 'x', plan.Pass: '·'}
	statusColours = map[plan.Status]colour{plan.Error: purple, plan.Fail: red, plan.Pass: green}
)

// sparkline draws the levels in one character each.
func (s Style) sparkline(levels []level) string {
	bars := []rune("▁▂▃▄▅▆▇") // a full block would run into the line above
	var line strings.Builder
	for i, height := range heights(levels) {
		bar := statusMarks[levels[i].status]
		if !math.IsNaN(height) {
			bar = bars[int(math.Round(height*float64(len(bars)-1)))]
		}
		line.WriteString(s.paint(statusColours[levels[i].status], string(bar)))
	}
	return line.String()
}

// chart is a trend in the coordinates of its SVG.
type chart struct {
	Label string
	// Line joins the points that have a number.
	Line string
	Dots []dot
}

type dot struct {
	X, Y         int
	Status, Note string
}

// chartOf returns nil until there is something to compare.
func chartOf(points []plan.Point) *chart {
	const width, height, margin = 140, 28, 4
	if len(points) < 2 {
		return nil
	}
	levels := levelsOf(points)
	c := &chart{Label: fmt.Sprintf("passed in %d of the last %d runs", countPasses(levels), len(points))}
	for i, share := range heights(levels) {
		d := dot{
			X: margin + i*(width-2*margin)/(len(points)-1), Y: height - margin, Status: points[i].Status.String(),
			Note: strings.TrimSpace(fmt.Sprintf("%s: %s  %s", formatTime(points[i].At), points[i].Status, clip(points[i].Observed.String()))),
		}
		if !math.IsNaN(share) {
			d.Y -= int(math.Round(share * (height - 2*margin)))
			c.Line += fmt.Sprintf("%d,%d ", d.X, d.Y)
		}
		c.Dots = append(c.Dots, d)
	}
	return c
}

func countPasses(levels []level) int {
	return len(slices.DeleteFunc(slices.Clone(levels), func(l level) bool { return l.status != plan.Pass }))
}

func formatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }
