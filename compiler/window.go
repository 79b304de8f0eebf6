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
		s.remark = "old rows were read too, since the rule may depend on the clock or on another table"
		return s.covered, nil
	}
	return s.covered.Filtered(w.condition), nil
}

// incrementalCheck gives a result only if the contract's `incremental` does not fit the table, or the window
// could not be measured. Without it, a misspelt column would go unseen until some rule needed it.
var incrementalCheck = &check{name: "incremental", kind: "incremental", gate: true, judge: func(s *scope) (verdict, error) {
	var err error
	if s.Spec.Incremental != nil && s.subject.table != nil {
		_, err = s.timeline()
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
	s := &scope{round: r, name: "incremental"}
	if s.covered, r.windowErr = r.coveredRows(); r.windowErr == nil {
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

// timeline is the incremental column.
type timeline struct {
	*scope
	column   column
	scale    scale
	lookback *big.Rat
}

func (s *scope) measureWindow() (*window, error) {
	t, err := s.timeline()
	if err != nil {
		return nil, err
	}
	w := &window{Window: plan.Window{Column: t.column.name, Reason: "there is no mark from an earlier run"}}
	// A run that was told where to start has not seen the rows before that, so it leaves no mark.
	if s.Options.Since != "" {
		start, sc, ok := parsePoint(s.Options.Since)
		if !ok || sc != t.scale {
			return nil, fmt.Errorf("--since %s is not %s, as column %q is", s.Options.Since, t.scale, t.column.name)
		}
		t.start(w, start)
		return w, nil
	}
	var resumed *big.Rat
	if s.Memory.Mark != nil {
		if resumed, w.Reason, err = t.resume(*s.Memory.Mark); err != nil {
			return nil, err
		}
	}
	if resumed != nil {
		t.start(w, t.lookBack(resumed))
	}
	if !s.Options.TakeMark {
		return w, nil
	}
	highest, err := t.highest(resumed)
	if err != nil {
		return nil, err
	}
	if highest != nil {
		w.Next, err = t.markAt(highest, resumed)
	}
	return w, err
}

func (t *timeline) start(w *window, point *big.Rat) {
	w.Since, w.Reason, w.condition = t.scale.format(point), "", t.from(point)
}

func (s *scope) timeline() (*timeline, error) {
	incremental := s.Spec.Incremental
	c, err := s.subject.typedColumn(incremental.Column, schema.Type{})
	if err != nil {
		return nil, err
	}
	sc, ordered := scaleOf(c.Type.Kind)
	if c.Type.Kind == schema.Unknown {
		_, sc, _ = parsePoint(s.Options.Since)
		c, err = s.subject.orderedColumn(incremental.Column, sc)
	} else if !ordered || sc == timesOfDay {
		err = c.wrongKind("a number, a date or a timestamp")
	}
	t := &timeline{scope: s, column: c, scale: sc, lookback: big.NewRat(incremental.LookbackUnits+incremental.Lookback.Microseconds(), 1)}
	if err == nil && (sc == numbers && incremental.Lookback > 0 || sc == instants && incremental.LookbackUnits > 0) {
		err = errors.New("lookback must be a length of time for a time column, and a plain number for a number column")
	}
	return t, err
}

// below is true for the rows before a point.
func (t *timeline) below(point *big.Rat) string {
	if condition := beyond(t.Dialect, t.column.Operand, &plan.Bound{Value: point}, -1); condition != "" {
		return condition
	}
	return never
}

// from is true for all other rows, also those with NULL or NaN.
func (t *timeline) from(point *big.Rat) string {
	from := beyond(t.Dialect, t.column.Operand, &plan.Bound{Value: point, Exclusive: true}, 1)
	if t.column.neverNull() && from != "" {
		return anyOf(from, t.Dialect.IsNaN(t.column.Operand))
	}
	return anyOf(from, t.Dialect.IsNaN(t.column.Operand), t.column.SQL+" IS NULL")
}

// lookBack returns where a run that goes on from a mark starts.
func (t *timeline) lookBack(mark *big.Rat) *big.Rat { return new(big.Rat).Sub(mark, t.lookback) }

// rowsBelow counts those of some rows that a run going on from the mark would not look at.
func (t *timeline) rowsBelow(mark *big.Rat, among dialects.Select) (int64, error) {
	counts, err := t.count(of(among.Filtered(t.below(t.lookBack(mark)))).with("rows below the mark", "COUNT(*)"))
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// resume returns the mark's point if it still holds, or else the reason why every row has to be looked at.
func (t *timeline) resume(mark plan.Mark) (*big.Rat, string, error) {
	point, sc, ok := parsePoint(mark.Value)
	if !ok || sc != t.scale {
		return nil, "the column's type has changed since the mark was taken", nil
	}
	rows, err := t.rowsBelow(point, t.covered)
	if err != nil || rows == mark.RowsBelow {
		return point, "", err
	}
	return nil, fmt.Sprintf("the rows below the mark were %d and are now %d", mark.RowsBelow, rows), nil
}

// highest returns nil if the column's highest value is not finite, or if it has none. It looks no lower than a mark
// that was resumed, which lets the engine skip the old rows.
func (t *timeline) highest(resumed *big.Rat) (*big.Rat, error) {
	top := t.covered.Filtered(t.column.SQL + " IS NOT NULL")
	if resumed != nil {
		top = top.Filtered(t.from(resumed))
	}
	top.OrderBy, top.Limit = []string{t.column.SQL + " DESC"}, 1
	rows, err := t.measureRows(of(top).with("mark", onScale(t.Dialect, t.column.Operand)))
	if err != nil || len(rows) == 0 {
		return resumed, err
	}
	point, finite := rows[0][0].Number()
	switch {
	case !finite:
		return nil, nil
	case t.scale != instants:
		return point, nil
	case point.Cmp(pointAt(t.Options.Now)) > 0:
		return pointAt(t.Options.Now), nil
	}
	return floor(point), nil
}

// markAt counts below a new mark only what has been checked or is about to be: the old mark's rows, and those in this
// run's window. A fresh count would take in a late row that came after the old mark was confirmed, and that no run saw.
func (t *timeline) markAt(point, resumed *big.Rat) (*plan.Mark, error) {
	among, earlier := t.covered, int64(0)
	if resumed != nil {
		if point.Cmp(resumed) <= 0 {
			return t.Memory.Mark, nil
		}
		among, earlier = among.Filtered(t.from(t.lookBack(resumed))), t.Memory.Mark.RowsBelow
	}
	rows, err := t.rowsBelow(point, among)
	return &plan.Mark{Value: t.scale.format(point), RowsBelow: earlier + rows}, err
}
