package compiler

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/plan"
)

// RowCountChange is the kind of expectation that needs Memory.Baselines. A result of it that passed gives the next
// baseline as its observed "rows".
const RowCountChange = "row_count_change"

type rowCountChange struct {
	allowance plan.Allowance
	// limit is the allowance as it was written.
	limit string
}

func parseRowCountChange(e entry) []*check {
	limit := e.value.Fields("max").Require("max")
	c := rowCountChange{plan.Allowance{Share: parseShare(limit, false)}, limit.Text()}
	return []*check{tableCheck(c, nil, plan.Fields{}.With("max", numberOrText(c.limit)))}
}

func (c rowCountChange) implies(other terms, _ Equivalence) bool {
	laxer, ok := other.(rowCountChange)
	return ok && isNoLarger(c.allowance, laxer.allowance)
}

func (c rowCountChange) judge(s *scope) (verdict, error) {
	if s.Memory.Baselines == nil && s.Found != nil {
		return verdict{}, errors.New("there is no history to compare with: run with --record")
	}
	rows, err := s.countRows(s.covered)
	if err != nil {
		return verdict{}, err
	}
	v := verdict{observed: plan.Fields{}.With("rows", plan.Count(rows)), baselines: c.baselineNames(s)}
	previous, known := firstKnown(s.Memory.Baselines, v.baselines.Own)
	whose := ""
	if !known {
		previous, known = firstKnown(s.Memory.SeriesBaselines, v.baselines.Series)
		whose = " (in a run with other values of its variables)"
	}
	if !known {
		v.passed, v.reason = true, "this run set the baseline"
		v.observed = v.observed.With("previous_rows", plan.Null{})
		return v, nil
	}
	v.observed = v.observed.With("previous_rows", plan.Count(previous))
	v.passed = c.allowance.Covers(max(rows-previous, previous-rows), previous)
	if !v.passed {
		v.reason = fmt.Sprintf("the row count went from %d%s to %d, a change of more than %s; --accept-baseline takes the new count",
			previous, whose, rows, c.limit)
	}
	return v, nil
}

func firstKnown(baselines map[string]int64, names []string) (int64, bool) {
	for _, name := range names {
		if rows, known := baselines[name]; known {
			return rows, true
		}
	}
	return 0, false
}

// baselineNames lists the counts to compare with, the most alike first. The names are stored, so how they are made is
// part of the history's format. None depends on the result's name, nor on the day.
func (c rowCountChange) baselineNames(s *scope) plan.BaselineNames {
	// Each limit has a baseline of its own, so a lax check cannot move a strict one's. A new limit starts from the latest
	// count of the same rows.
	withAndWithoutLimit := func(where string) []string {
		return []string{"max " + c.limit + " where " + where, "where " + where}
	}
	vars := contract.Vars{}
	maps.Copy(vars, s.Spec.Vars)
	vars["today"] = "${today}"
	where, _ := vars.Expand(s.check.where.text, strconv.Quote)
	names := plan.BaselineNames{Own: withAndWithoutLimit(where)}

	kept := vars.UsedIn(s.Spec.WrittenSubject, s.Spec.where.text, s.check.where.text)
	delete(kept, "today")
	for _, changing := range changingValues {
		before := len(kept)
		maps.DeleteFunc(kept, func(_, value string) bool { return changing().MatchString(value) })
		if len(kept) < before {
			names.Series = slices.Concat(names.Series, withAndWithoutLimit(fmt.Sprintf("%s for %q", s.check.where.text, kept)))
		}
	}
	return names
}

// changingValues guess which variables change from run to run: dates, then numbers too, then all. So a new day of one
// region is compared with that region's last day, and no new value passes for want of a baseline.
var changingValues = []func() *regexp.Regexp{lazy.Regexp(`(19|20)\d\d[-_/]?[01]\d`), lazy.Regexp(`\d`), lazy.Regexp(``)}
