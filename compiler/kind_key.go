package compiler

import (
	"strings"

	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

const primaryKey = "primary_key"

// uniqueness is primary_key and unique.
type uniqueness struct {
	columns      []string
	forbidsNulls bool
}

func parsePrimaryKey(e entry) []*check {
	c := uniqueness{columns: e.value.Names(), forbidsNulls: true}.check()
	c.name = primaryKey
	for _, column := range c.columns {
		c.demands = append(c.demands, noNulls(column))
	}
	return []*check{c}
}

func parseUnique(e entry) []*check { return []*check{uniqueness{columns: e.value.Names()}.check()} }

func (u uniqueness) check() *check {
	return &check{
		columns: u.columns, expected: plan.Fields{}.With("columns", plan.List(u.columns)), isKey: true, provable: true,
		judge: u.judge, demands: []demand{{terms: u, holdsForFewerRows: true}},
	}
}

// A key stays unique when columns are added to it.
func (u uniqueness) implies(other terms, same Equivalence) bool {
	wider, ok := other.(uniqueness)
	return ok && isSubset(u.columns, wider.columns, same.Columns)
}

func (u uniqueness) judge(s *scope) (verdict, error) {
	k, err := s.newKey(u.columns)
	if err != nil {
		return verdict{}, err
	}
	k.forbidsNulls = u.forbidsNulls
	if k.recentRows, err = s.newRows(); err != nil {
		return verdict{}, err
	}
	counts, err := k.countByStrategy()
	if err != nil {
		return verdict{}, err
	}

	var observed plan.Fields
	var reasons, failing []string
	if u.forbidsNulls {
		observed = observed.With("null_rows", plan.Count(counts.nullRows))
	}
	if u.forbidsNulls && counts.nullRows > 0 {
		reasons = append(reasons, wording.Counted(counts.nullRows, "row has", "rows have")+" a NULL in "+quotedList(counts.nullColumns))
		failing = append(failing, s.anyNull(k.columns...))
	}
	observed = observed.With("duplicate_keys", plan.Count(counts.duplicateKeys)).With("duplicate_rows", plan.Count(counts.duplicateRows))
	if counts.duplicateKeys > 0 {
		reasons = append(reasons, wording.Counted(counts.duplicateKeys, "key occurs", "keys occur")+" more than once"+s.finalHint())
		failing = append(failing, k.isAmong(k.duplicates(k.candidates())))
	}
	if len(reasons) == 0 {
		return verdict{passed: true, observed: observed, reason: counts.proof}, nil
	}
	return verdict{observed: observed, reason: strings.Join(reasons, "; "), failing: &failingRows{k.allRows.Filtered(anyOf(failing...)), k.columns}}, nil
}

func (s *scope) finalHint() string {
	if table := s.subject.table; table == nil || table.Kind != schema.Collapsing || s.Spec.Final {
		return ""
	}
	return " (this table collapses rows as it merges: final: true reads it as merged)"
}
