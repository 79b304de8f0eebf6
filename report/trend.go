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

// Series is one check of one table, from run to run.
type Series struct {
	Source, Table, Check string
}

// Point is what one run found of a Series.
type Point struct {
	At       time.Time
	Status   plan.Status
	Observed plan.Fields
}

// Trends hold the latest points of each series, oldest first.
type Trends map[Series][]Point

// measure is the one number that stands for a point: its first, or for a key the rows that break it.
func (p Point) measure() (float64, bool) {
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

// heights places each point from 0, the lowest, to 1. It is NaN for a point without a number.
func heights(points []Point) []float64 {
	values := make([]float64, len(points))
	low, high := math.Inf(1), math.Inf(-1)
	for i, point := range points {
		values[i] = math.NaN()
		if value, ok := point.measure(); ok {
			// Halved, so that the distance between any two is finite.
			values[i], low, high = value/2, min(low, value/2), max(high, value/2)
		}
	}
	for i := range values {
		if values[i] -= low; high > low {
			values[i] /= high - low
		}
	}
	return values
}

// sparkline draws the points in one character each.
func (s Style) sparkline(points []Point) string {
	bars := []rune("▁▂▃▄▅▆▇") // a full block would run into the line above
	var line strings.Builder
	for i, height := range heights(points) {
		bar := [...]rune{plan.Error: '?', plan.Fail: 'x', plan.Pass: '·'}[points[i].Status]
		if !math.IsNaN(height) {
			bar = bars[int(math.Round(height*float64(len(bars)-1)))]
		}
		line.WriteString(s.paint([...]colour{plan.Error: purple, plan.Fail: red, plan.Pass: green}[points[i].Status], string(bar)))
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
func chartOf(points []Point) *chart {
	const width, height, margin = 140, 28, 4
	if len(points) < 2 {
		return nil
	}
	c := &chart{Label: fmt.Sprintf("passed in %d of the last %d runs", countPasses(points), len(points))}
	for i, share := range heights(points) {
		d := dot{
			X: margin + i*(width-2*margin)/(len(points)-1), Y: height - margin, Status: points[i].Status.String(),
			Note: strings.TrimSpace(fmt.Sprintf("%s: %s  %s", moment(points[i].At), points[i].Status, clip(points[i].Observed.String()))),
		}
		if !math.IsNaN(share) {
			d.Y -= int(math.Round(share * (height - 2*margin)))
			c.Line += fmt.Sprintf("%d,%d ", d.X, d.Y)
		}
		c.Dots = append(c.Dots, d)
	}
	return c
}

func countPasses(points []Point) int {
	return len(slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return p.Status != plan.Pass }))
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }
