package compiler

import (
	"strconv"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

func parseReferences(e entry) []*check {
	fields := e.value.Fields("columns", "column", "table", "file", "format", "csv", "to")
	fields.RequireAny("columns", "column")
	names := append(fields.Get("columns").Names(), fields.Get("column").Names()...)
	if fields.Get("columns").Present() && fields.Get("column").Present() {
		fields.Key("column").Errorf(`give "columns" or "column", not both`)
	}
	parent := &Related{Subject: contract.DecodeSubject(fields, e.vars), Columns: fields.Get("to").Names()}
	switch {
	case !fields.Get("to").Present():
		parent.Columns = names
	case len(parent.Columns) != len(names) && len(names) > 0:
		fields.Get("to").Errorf("to names %d columns, but columns names %d", len(parent.Columns), len(names))
	}
	if parent.Subject.Table.IsGlob() {
		fields.Get("table").Errorf("references needs one table, not a glob")
	}
	expected := plan.Fields{}.With("columns", plan.List(names)).With("table", plan.Text(parent.Subject.String())).With("to", plan.List(parent.Columns))
	c := e.rowCheck(names, expected, func(s *scope) (rowRule, error) { return s.orphanRule(names, parent) })
	c.related, c.needsTypes = parent, true
	return []*check{c}
}

func (s *scope) orphanRule(names []string, related *Related) (rowRule, error) {
	found := s.Related[related]
	if found != nil && (found.Table == nil || found.Fault != nil) {
		return rowRule{}, found.absence(related.Subject)
	}
	parent := s.newRelation(related.Subject, found, nil)
	if found == nil {
		// Only the catalog can tell whether the other table takes FINAL.
		parent.sql = parent.name
	}
	key, parentKey := make([]column, len(names)), make([]column, len(names))
	var present, unconverted, lost []string
	for i, name := range names {
		var err error
		if key[i], parentKey[i], err = s.comparable(name, parent, related, related.Columns[i]); err != nil {
			return rowRule{}, err
		}
		present, unconverted = append(present, noneNull(key[i:i+1])), append(unconverted, key[i].unconverted())
		pair := pairUp(s.Dialect, key[i].Operand, parentKey[i].Operand)
		key[i].Operand, parentKey[i].Operand = pair.child, pair.parent
		if pair.converted {
			lost = append(lost, anyNull(key[i:i+1]))
		}
	}
	shown, _ := s.subject.columns(names)
	rule := rowRule{columns: shown, offence: "a key that is not in " + related.Subject.String()}
	parents := dialects.Select{From: parent.sql}.Filtered(noneNull(parentKey))
	var orphaned string
	if tester, ok := s.Dialect.(dialects.SetTester); ok {
		orphaned = anyOf(append(lost, "NOT ("+tester.InSet(sqlOf(key), parents.Selecting(sqlOf(parentKey)...))+")")...)
	} else {
		orphaned, rule.alone = "NOT EXISTS "+s.matchingParent(parents, parentKey, key).Bracketed(), true
	}
	rule.failing = anyOf(append(unconverted, allOf(append(present, orphaned)...))...)
	if len(key) == 1 && unconverted[0] == "" && len(lost) == 0 && s.joinsDensely(key[0], parentKey[0], parent.table) {
		rule.shortcut = func(rows dialects.Select) (*measurement, error) {
			return s.countByJoin(rows, key[0], parents, parentKey[0]), nil
		}
	}
	return rule, nil
}

// joinsDensely is true for an integer key from a large table to a much smaller one, on an engine where that pays.
func (s *scope) joinsDensely(key, parentKey column, parent *schema.Table) bool {
	const leastRowsPerParent = 10
	joiner, ok := s.Dialect.(dialects.DenseJoiner)
	if !ok || !s.isLarge() || parent == nil || parent.Kind != schema.Stored || !key.isMachineInteger() || !parentKey.isMachineInteger() {
		return false
	}
	return s.Options.Eager || parent.EstimatedRows <= min(joiner.MostDenseKeys(), s.subject.table.EstimatedRows/leastRowsPerParent)
}

// countByJoin takes the orphans to be the keys less those that join. The parent's keys are made distinct, so that
// no row joins twice.
func (s *scope) countByJoin(rows dialects.Select, key column, parents dialects.Select, parentKey column) *measurement {
	own, other := s.spare("key"), s.spare("parent_key")
	keys := rows.Selecting(key.SQL + " AS " + own).As("children")
	parents.Columns, parents.GroupBy = []string{parentKey.SQL + " AS " + other}, []string{parentKey.SQL}
	joined := dialects.Select{Columns: []string{"COUNT(*)"}, From: keys + " JOIN " + parents.As("parents") + " ON " + own + " = " + other}
	m := of(dialects.Select{From: keys}).with("rows", "COUNT(*)").with("failing_rows", "COUNT("+own+") - "+joined.Bracketed())
	m.why = []string{"By an inner join, which is quicker here since the other table is small."}
	return &m
}

// matchingParent renames the parent's columns, so that the child's need no alias on their table. That keeps a
// self-reference right, and lets a user's where go on naming the table.
func (s *scope) matchingParent(parents dialects.Select, parentKey, key []column) dialects.Select {
	var equal []string
	own := hidden(s.Dialect, key)
	for i, sql := range hidden(s.Dialect, parentKey) {
		alias := s.spare("key_" + strconv.Itoa(i+1))
		parents.Columns, equal = append(parents.Columns, sql+" AS "+alias), append(equal, alias+" = "+own[i])
	}
	return dialects.Select{Columns: []string{"1"}, From: parents.As("assay_parent"), Where: equal}
}

// comparable returns a column and its counterpart if they are of a kind.
func (s *scope) comparable(name string, parent *relation, related *Related, parentName string) (own, other column, err error) {
	if own, err = s.subject.column(name); err != nil {
		return own, other, err
	}
	if other, err = parent.column(parentName); err != nil {
		return own, other, mismatchf("in %s, %v", related.Subject, err)
	}
	// Text from a file takes a type only when the other side has one.
	if own.isInferred() && !other.Type.Kind.IsText() {
		own, _ = s.subject.typedColumn(name, other.Type)
	} else if other.isInferred() && !own.Type.Kind.IsText() {
		other, _ = parent.typedColumn(parentName, own.Type)
	}
	a, b := own.Type.Kind, other.Type.Kind
	ofAKind := a == b || a.IsNumber() && b.IsNumber() || a.IsInstant() && b.IsInstant() || a.IsText() && b.IsText()
	if !ofAKind && a != schema.Unknown && b != schema.Unknown {
		err = mismatchf("column %q is %s, but %q in %s is %s%s", name, own.Type, parentName, related.Subject, other.Type, own.doubt()+other.doubt())
	}
	return own, other, err
}
