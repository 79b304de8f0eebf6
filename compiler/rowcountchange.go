package compiler

import (
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
)

// RowCountChange is the kind of expectation that needs Memory.Baselines. A result of it that passed gives the next
// baseline as its observed "rows".
const RowCountChange = "row_count_change"

func parseRowCountChange(e entry) []*check {
	limit := e.value.Fields("max").Require("max")
	allowance, written := plan.Allowance{Share: parseShare(limit, false)}, limit.Text()
	return []*check{{expected: plan.Fields{}.With("max", numberOrText(written)), judge: func(s *scope) (verdict, error) {
		if s.Memory.Baselines == nil && s.Found != nil {
			return verdict{}, errors.New("there is no history to compare with: run with --record")
		}
		rows, err := s.rows(s.covered)
		if err != nil {
			return verdict{}, err
		}
		observed := plan.Fields{}.With("rows", plan.Count(rows))
		// Each limit has a baseline of its own, so a lax check cannot move a strict one's. A new limit starts from
		// the latest count of the same rows. Neither depends on the result's name, nor on the day.
		vars := contract.Vars{}
		maps.Copy(vars, s.Spec.Vars)
		vars["today"] = "${today}"
		where, _ := vars.Expand(s.check.where.text, strconv.Quote)
		names := []string{"max " + written + " where " + where, "where " + where}
		previous, known := s.Memory.Baselines[names[0]]
		if !known {
			previous, known = s.Memory.Baselines[names[1]]
		}
		if !known {
			return verdict{passed: true, baselines: names, observed: observed.With("previous_rows", plan.Null{}), reason: "this run set the baseline"}, nil
		}
		v := verdict{
			passed:   allowance.Covers(max(rows-previous, previous-rows), previous),
			observed: observed.With("previous_rows", plan.Count(previous)), baselines: names,
		}
		if !v.passed {
			v.reason = fmt.Sprintf("the row count went from %d to %d, a change of more than %s; --accept-baseline takes the new count", previous, rows, written)
		}
		return v, nil
	}}}
}
