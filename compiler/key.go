package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

const primaryKey = "primary_key"

func parsePrimaryKey(e entry) []*check {
	c := keyCheck(e.value.Names(), true)
	c.name = primaryKey
	return []*check{c}
}

func parseUnique(e entry) []*check { return []*check{keyCheck(e.value.Names(), false)} }

func keyCheck(names []string, forbidsNulls bool) *check {
	return &check{
		columns: names, key: names, provable: true, expected: plan.Fields{}.With("columns", plan.List(names)),
		judge: func(s *scope) (verdict, error) {
			columns, err := s.subject.columns(names)
			if err != nil {
				return verdict{}, err
			}
			k := &key{scope: s, columns: columns, forbidsNulls: forbidsNulls, all: s.covered.Filtered(s.own)}
			if k.fresh, err = s.newRows(); err != nil {
				return verdict{}, err
			}
			return k.judge()
		},
	}
}

// key is a primary key or a unique rule being checked.
type key struct {
	*scope
	columns      []column
	forbidsNulls bool
	// all selects the rows in which the key must be unique. fresh selects those that an incremental run has to look
	// at, before the check's own condition.
	all, fresh dialects.Select
}

// keyCounts are what a key's result reports.
type keyCounts struct {
	nullRows, duplicateKeys, duplicateRows int64
	// nullColumns names the columns that hold the NULLs.
	nullColumns []string
	proof       string
}

func (k *key) isIncremental() bool { return len(k.fresh.Where) > len(k.covered.Where) }

func (k *key) judge() (verdict, error) {
	counts, err := k.countByStrategy()
	if err != nil {
		return verdict{}, err
	}
	var v verdict
	var reasons, offending []string
	if k.forbidsNulls {
		v.observed = v.observed.With("null_rows", plan.Count(counts.nullRows))
		if counts.nullRows > 0 {
			reasons = append(reasons, wording.Counted(counts.nullRows, "row has", "rows have")+" a NULL in "+quotedList(counts.nullColumns))
			offending = append(offending, anyNull(k.columns))
		}
	}
	v.observed = v.observed.With("duplicate_keys", plan.Count(counts.duplicateKeys)).With("duplicate_rows", plan.Count(counts.duplicateRows))
	if counts.duplicateKeys > 0 {
		reasons = append(reasons, wording.Counted(counts.duplicateKeys, "key occurs", "keys occur")+" more than once"+k.finalHint())
		offending = append(offending, k.among(k.duplicates(k.suspects()).Selecting(hidden(k.Dialect, k.columns)...)))
	}
	if v.passed, v.reason = len(reasons) == 0, strings.Join(reasons, "; "); v.passed {
		v.reason = counts.proof
	}
	v.offenders = &offenders{k.all.Filtered(anyOf(offending...)), k.columns}
	return v, nil
}

func (k *key) finalHint() string {
	if table := k.subject.table; table == nil || table.Kind != schema.Collapsing || k.Spec.Final {
		return ""
	}
	return " (this table collapses rows as it merges: final: true reads it as merged)"
}

// among is true for a row whose key is one of those that set selects.
func (k *key) among(set dialects.Select) string { return k.inSet(hidden(k.Dialect, k.columns), set) }

func (k *key) inSet(columns []string, set dialects.Select) string {
	if tester, ok := k.Dialect.(dialects.SetTester); ok {
		return tester.InSet(columns, set)
	}
	return dialects.In(columns, set)
}

// suspects selects the rows that could be duplicates: in an incremental run, those that share a key with a new row.
func (k *key) suspects() dialects.Select {
	rows := k.all.Filtered(noneNull(k.columns))
	if k.isIncremental() {
		rows = rows.Filtered(k.among(k.fresh.Filtered(k.own, noneNull(k.columns)).Selecting(hidden(k.Dialect, k.columns)...)))
	}
	return rows
}

func (k *key) duplicates(rows dialects.Select) dialects.Select {
	rows.GroupBy, rows.Having = hidden(k.Dialect, k.columns), "COUNT(*) > 1"
	return rows
}

// countDuplicates is the plain way, which every other way must agree with.
func (k *key) countDuplicates(rows dialects.Select, counts *keyCounts, why ...string) error {
	copies := k.spare("copies")
	groups := k.duplicates(rows).Selecting("COUNT(*) AS " + copies)
	if sorter, ok := k.Dialect.(dialects.GroupSorter); ok && !k.Options.Plain {
		groups = sorter.GroupBySorting(groups, operandsOf(k.columns))
	}
	m := of(dialects.Select{From: groups.As("duplicates")}).with("duplicate_keys", "COUNT(*)").with("duplicate_rows", total(copies+" - 1"))
	m.why = why
	found, err := k.count(m)
	if err == nil {
		counts.duplicateKeys, counts.duplicateRows = counts.duplicateKeys+found[0], counts.duplicateRows+found[1]
	}
	return err
}

// countNulls shares the table's scan. It asks nothing about columns in which the engine allows no NULL.
func (k *key) countNulls(counts *keyCounts) error {
	nullable := k.nullable()
	if !k.forbidsNulls || len(nullable) == 0 {
		return nil
	}
	m := k.over(k.fresh).with("null_rows", k.countIf(anyNull(nullable)))
	for _, c := range nullable {
		m = m.with(c.name, k.countIf(anyNull([]column{c})))
	}
	found, err := k.count(m)
	if err != nil {
		return err
	}
	counts.nullRows = found[0]
	for i, c := range nullable {
		if found[i+1] > 0 {
			counts.nullColumns = append(counts.nullColumns, c.name)
		}
	}
	return nil
}

func (k *key) nullable() []column {
	if k.Options.Plain {
		return k.columns
	}
	return slices.DeleteFunc(slices.Clone(k.columns), column.neverNull)
}

// enforcedKey returns a unique key that the engine enforces and that makes this one unique too.
func (k *key) enforcedKey() (string, bool) {
	if k.subject.table == nil {
		return "", false
	}
	isOurs := func(name string) bool {
		return slices.ContainsFunc(k.columns, func(c column) bool { return c.stored.Name == name })
	}
	for _, enforced := range k.subject.table.Keys {
		if !slices.ContainsFunc(enforced, func(name string) bool { return !isOurs(name) }) {
			return fmt.Sprintf("proved by the catalog: the engine enforces a unique key on %s", quotedList(enforced)), true
		}
	}
	return "", false
}
