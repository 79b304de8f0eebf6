package compiler

import (
	"fmt"
	"slices"

	"github.com/assay-sql/assay/dialects"
)

// key is some columns whose duplicates are being counted.
type key struct {
	*scope
	columns      []column
	forbidsNulls bool
	// allRows are those in which the key must be unique.
	allRows dialects.Select
	// recentRows are those that an incremental run has to look at, before the check's filter.
	recentRows dialects.Select
}

// keyCounts are what a key's result reports.
type keyCounts struct {
	nullRows, duplicateKeys, duplicateRows int64
	// nullColumns names the columns that hold the NULLs.
	nullColumns []string
	proof       string
}

func (s *scope) newKey(names []string) (*key, error) {
	columns, err := s.subject.columns(names)
	return &key{scope: s, columns: columns, allRows: s.covered.Filtered(s.filter), recentRows: s.covered}, err
}

func (k *key) isIncremental() bool { return len(k.recentRows.Where) > len(k.covered.Where) }

// isAmong is true for a row whose key is that of one of some rows.
func (k *key) isAmong(rows dialects.Select) string {
	columns := k.withKeysHidden(k.columns)
	return k.Dialect.InSet(columns, rows.Selecting(columns...))
}

// candidates selects the rows that could be duplicates: in an incremental run, those that share a key with a new row.
func (k *key) candidates() dialects.Select {
	hasKey := k.noneNull(k.columns...)
	rows := k.allRows.Filtered(hasKey)
	if k.isIncremental() {
		rows = rows.Filtered(k.isAmong(k.recentRows.Filtered(k.filter, hasKey)))
	}
	return rows
}

func (k *key) duplicates(rows dialects.Select) dialects.Select {
	rows.GroupBy = k.withKeysHidden(k.columns)
	rows.Having = k.Dialect.Count("*") + " > 1"
	return rows
}

// countDuplicates is the plain way, which every other way must agree with. It adds to counts.
func (k *key) countDuplicates(rows dialects.Select, counts *keyCounts, why ...string) error {
	copies := k.unusedAlias("copies")
	groups := k.duplicates(rows).Selecting(k.Dialect.Count("*") + " AS " + copies)
	if k.tuning.GroupBySorting != nil {
		groups = k.tuning.GroupBySorting(groups, operandsOf(k.columns))
	}
	m := newMeasurement(dialects.Select{From: groups.As("duplicates")}).
		with("duplicate_keys", k.Dialect.Count("*")).with("duplicate_rows", total(copies+" - 1"))
	m.why = why
	found, err := k.count(m)
	if err != nil {
		return err
	}
	counts.duplicateKeys += found[0]
	counts.duplicateRows += found[1]
	return nil
}

// countNulls shares the table's scan. It asks nothing about columns in which the engine allows no NULL.
func (k *key) countNulls(counts *keyCounts) error {
	nullable := k.nullable()
	if !k.forbidsNulls || len(nullable) == 0 {
		return nil
	}
	m := k.filteredMeasurement(k.recentRows).with("null_rows", k.countIf(k.anyNull(nullable...)))
	for _, c := range nullable {
		m = m.with(c.name, k.countIf(k.anyNull(c)))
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
	if !k.tuning.ProveNotNull {
		return k.columns
	}
	return slices.DeleteFunc(slices.Clone(k.columns), column.neverNull)
}

// proof names a unique key that the engine enforces and that makes this one unique too. It is "" if there is none.
func (k *key) proof() string {
	if k.subject.table == nil || !k.tuning.ProveKeys {
		return ""
	}
	var stored []string
	for _, c := range k.columns {
		stored = append(stored, c.stored.Name)
	}
	for _, enforced := range k.subject.table.Keys {
		if isSubset(enforced, stored, isSameText) {
			return fmt.Sprintf("proved by the catalog: the engine enforces a unique key on %s", quotedList(enforced))
		}
	}
	return ""
}
