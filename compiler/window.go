package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// window is the part of a table that an incremental run looks at.
type window struct {
	plan.Window
	// condition is "" if every row is looked at.
	condition string
}

// newRows selects the rows that rules about each row have to look at.
func (s *scope) newRows() (dialects.Select, error) {
	w, err := s.openWindow()
	if err != nil && !errors.Is(err, errPending) && s.Options.Since == "" && s.Memory.Mark == nil {
		err = nil // only a mark was wanted, and incrementalCheck reports why there is none
	}
	if err != nil || w == nil {
		return s.covered, err
	}
	// A start that the user gave leaves old rows out on purpose. A mark only stands for rows that need no second look.
	if w.condition != "" && s.Options.Since == "" && !s.isRowLocal() {
		s.remark = "old rows were read too, since the verdict on a row may depend on the clock or on another table"
		return s.covered, nil
	}
	return s.covered.Filtered(w.condition), nil
}

const incremental = "incremental"

// incrementalCheck gives a result only if the contract's `incremental` does not fit the table, or the window could not
// be measured. Without it, a misspelt column would go unseen until some rule needed it. It runs last, by which
// time the window's fault is known.
var incrementalCheck = &check{name: incremental, kind: incremental, aboutColumns: true, judge: func(s *scope) (verdict, error) {
	var err error
	if s.Spec.Incremental != nil && s.subject.table != nil {
		_, err = s.watermarkColumn()
	}
	return verdict{}, cmp.Or[error](err, s.windowErr, skipped(""))
}}

func (r *round) reportWindow() *plan.Window {
	if r.window == nil || r.windowErr != nil {
		return nil
	}
	return &r.window.Window
}

// openWindow returns nil unless the run is incremental.
func (r *round) openWindow() (*window, error) {
	if r.window != nil || r.windowErr != nil {
		return r.window, r.windowErr
	}
	if r.Spec.Incremental == nil || r.Options.Since == "" && r.Memory.Mark == nil && !r.Options.TakeMark {
		return nil, nil
	}
	s := &scope{round: r, name: incremental}
	s.covered, r.windowErr = r.coveredRows()
	if r.windowErr == nil {
		r.window, r.windowErr = s.measureWindow()
	}
	return r.window, r.windowErr
}

// ValidateSince says whether text could be the start of a window.
func ValidateSince(text string) error {
	if _, sc, ok := parsePoint(text); !ok || sc == timesOfDay {
		return fmt.Errorf("%q is not a number, a date or a timestamp", text)
	}
	return nil
}

// watermarkColumn is the incremental column.
type watermarkColumn struct {
	*scope
	column   column
	scale    scale
	lookback *big.Rat
}

func (s *scope) measureWindow() (*window, error) {
	c, err := s.watermarkColumn()
	if err != nil {
		return nil, err
	}
	w := &window{Window: plan.Window{Column: c.column.name, Reason: "there is no mark from an earlier run"}}
	// A run that was told where to start has not seen the rows before that, so it leaves no mark.
	if s.Options.Since != "" {
		start, sc, ok := parsePoint(s.Options.Since)
		if !ok || sc != c.scale {
			return nil, fmt.Errorf("--since %s is not %s, as column %q is", s.Options.Since, c.scale, c.column.name)
		}
		c.start(w, start)
		return w, nil
	}
	var resumed *big.Rat
	if s.Memory.Mark != nil {
		if resumed, w.Reason, err = c.resume(*s.Memory.Mark); err != nil {
			return nil, err
		}
	}
	if resumed != nil {
		c.start(w, c.lookBack(resumed))
	}
	if !s.Options.TakeMark {
		return w, nil
	}
	highest, err := c.highest(resumed)
	if err != nil {
		return nil, err
	}
	if highest != nil {
		w.Next, err = c.markAt(highest, resumed)
	}
	return w, err
}

func (c *watermarkColumn) start(w *window, point *big.Rat) {
	w.Since = c.scale.format(point)
	w.Reason = ""
	w.condition = c.from(point)
}

func (s *scope) watermarkColumn() (*watermarkColumn, error) {
	settings := s.Spec.Incremental
	col, err := s.subject.typedColumn(settings.Column, schema.Type{})
	if err != nil {
		return nil, err
	}
	sc, ordered := scaleOf(col.Type.Kind)
	if col.Type.Kind == schema.Unknown {
		_, sc, _ = parsePoint(s.Options.Since)
		col, err = s.subject.orderedColumn(settings.Column, sc)
	} else if !ordered || sc == timesOfDay {
		err = col.wrongKind("a number, a date or a timestamp")
	}
	c := &watermarkColumn{scope: s, column: col, scale: sc, lookback: big.NewRat(settings.LookbackUnits+settings.Lookback.Microseconds(), 1)}
	if err == nil && (sc == numbers && settings.Lookback > 0 || sc == instants && settings.LookbackUnits > 0) {
		err = errors.New("lookback must be a length of time for a time column, and a plain number for a number column")
	}
	return c, err
}

// below is true for the rows before a point.
func (c *watermarkColumn) below(point *big.Rat) string {
	if condition := beyond(c.Dialect, c.column.Operand, &plan.Bound{Value: point}, -1); condition != "" {
		return condition
	}
	return dialects.Never
}

// from is true for all other rows, also those with NULL or NaN.
func (c *watermarkColumn) from(point *big.Rat) string {
	from := beyond(c.Dialect, c.column.Operand, &plan.Bound{Value: point, Exclusive: true}, 1)
	if c.column.neverNull() && from != "" {
		return anyOf(from, c.Dialect.IsNaN(c.column.Operand))
	}
	return anyOf(from, c.Dialect.IsNaN(c.column.Operand), c.anyNull(c.column))
}

// lookBack returns where a run that goes on from a mark starts.
func (c *watermarkColumn) lookBack(mark *big.Rat) *big.Rat { return new(big.Rat).Sub(mark, c.lookback) }

// rowsBelow counts those of some rows that a run going on from the mark would not look at.
func (c *watermarkColumn) rowsBelow(mark *big.Rat, among dialects.Select) (int64, error) {
	counts, err := c.count(newMeasurement(among.Filtered(c.below(c.lookBack(mark)))).with("rows below the mark", c.Dialect.Count("*")))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// resume returns the mark's point if it still holds, or else the reason why every row has to be looked at.
func (c *watermarkColumn) resume(mark plan.Mark) (*big.Rat, string, error) {
	point, sc, ok := parsePoint(mark.Value)
	if !ok || sc != c.scale {
		return nil, "the column's type has changed since the mark was taken", nil
	}
	rows, err := c.rowsBelow(point, c.covered)
	if err != nil || rows == mark.RowsBelow {
		return point, "", err
	}
	return nil, fmt.Sprintf("the rows below the mark were %d and are now %d", mark.RowsBelow, rows), nil
}

// highest returns nil if the column's highest value is not finite, or if it has none. It looks no lower than a mark
// that was resumed, which lets the engine skip the old rows.
func (c *watermarkColumn) highest(resumed *big.Rat) (*big.Rat, error) {
	top := c.covered.Filtered(c.noneNull(c.column))
	if resumed != nil {
		top = top.Filtered(c.from(resumed))
	}
	top.OrderBy = []string{c.column.SQL + " DESC"}
	rows, err := c.measureRows(newMeasurement(c.Dialect.Limit(top, 1)).with("mark", onScale(c.Dialect, c.column.Operand)))
	if err != nil || len(rows) == 0 {
		return resumed, err
	}
	point, finite := rows[0][0].Number()
	switch {
	case !finite:
		return nil, nil
	case c.scale != instants:
		return point, nil
	case point.Cmp(pointAt(c.Options.Now)) > 0:
		return pointAt(c.Options.Now), nil
	}
	return floor(point), nil
}

// markAt counts below a new mark only what has been checked or is about to be: the old mark's rows, and those in this
// run's window. A fresh count would take in a late row that came after the old mark was confirmed, and that no run saw.
func (c *watermarkColumn) markAt(point, resumed *big.Rat) (*plan.Mark, error) {
	among, earlier := c.covered, int64(0)
	if resumed != nil {
		if point.Cmp(resumed) <= 0 {
			return c.Memory.Mark, nil
		}
		among = among.Filtered(c.from(c.lookBack(resumed)))
		earlier = c.Memory.Mark.RowsBelow
	}
	rows, err := c.rowsBelow(point, among)
	return &plan.Mark{Value: c.scale.format(point), RowsBelow: earlier + rows}, err
}
