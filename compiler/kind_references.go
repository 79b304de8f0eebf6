package compiler

import (
	"slices"
	"strconv"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

type references struct {
	columns []string
	parent  *Related
}

func parseReferences(e entry) []*check {
	fields := e.value.Fields("columns", "column", "table", "file", "format", "csv", "to")
	fields.RequireAny("columns", "column")
	names := append(fields.Get("columns").Names(), fields.Get("column").Names()...)
	if fields.Get("columns").Present() && fields.Get("column").Present() {
		fields.Key("column").Errorf(`give "columns" or "column", not both`)
	}
	parent := &Related{Subject: contract.DecodeSubject(fields, e.vars), columns: fields.Get("to").Names()}
	switch {
	case !fields.Get("to").Present():
		parent.columns = names
	case len(parent.columns) != len(names) && len(names) > 0:
		fields.Get("to").Errorf("to names %d columns, but columns names %d", len(parent.columns), len(names))
	}
	if parent.Subject.Table.IsGlob() {
		fields.Get("table").Errorf("references needs one table, not a glob")
	}
	expected := plan.Fields{}.With("columns", plan.List(names)).With("table", plan.Text(parent.Subject.String())).With("to", plan.List(parent.columns))
	c := e.rowCheck(references{names, parent}, names, expected)
	c.related = parent
	c.needsTypes = true
	return []*check{c}
}

func (r references) implies(other terms, same Equivalence) bool {
	to, ok := other.(references)
	return ok && same.Subjects(r.parent.Subject, to.parent.Subject) && same.Files(r.parent.Subject.File, to.parent.Subject.File) &&
		slices.EqualFunc(r.parent.columns, to.parent.columns, same.Columns)
}

// foreignKey is the two sides of a reference, in forms that can be compared.
type foreignKey struct {
	child, parent []column
	// converted holds the child's columns that are NULL where the parent's type lacks their value.
	converted []column
	// present is true for a row whose key holds no NULL.
	present string
}

func (r references) rule(s *scope) (rowRule, error) {
	found := s.Related[r.parent]
	if found != nil && (found.Table == nil || found.Fault != nil) {
		return rowRule{}, found.absence(r.parent.Subject)
	}
	parent := s.newRelation(r.parent.Subject, found, nil)
	if found == nil {
		// Only the catalog can tell whether the other table takes FINAL.
		parent.sql = parent.name
	}
	key, err := r.pairColumns(s, parent)
	if err != nil {
		return rowRule{}, err
	}

	parents := dialects.Select{From: parent.sql}.Filtered(s.noneNull(key.parent...))
	aliases := make([]string, len(key.child))
	for i := range aliases {
		aliases[i] = s.unusedAlias("key_" + strconv.Itoa(i+1))
	}
	orphaned, isJoin := s.Dialect.NotInSet(s.withKeysHidden(key.child), parents.Selecting(s.withKeysHidden(key.parent)...), aliases)
	if !isJoin {
		orphaned = anyOf(s.anyNull(key.converted...), orphaned)
	}
	shown, _ := s.subject.columns(r.columns)
	rule := rowRule{
		failing: allOf(key.present, orphaned), isJoin: isJoin, columns: shown, failsInvalid: true,
		offence: "a key that is not in " + r.parent.Subject.String(),
	}
	if s.joinsDensely(key, parent.table) {
		rule.shortcut = func(rows dialects.Select) (*measurement, error) { return s.countByJoin(rows, key, parents), nil }
	}
	return rule, nil
}

func (r references) pairColumns(s *scope, parent *relation) (foreignKey, error) {
	var key foreignKey
	for i, name := range r.columns {
		own, err := s.subject.column(name)
		if err != nil {
			return key, err
		}
		other, err := parent.column(r.parent.columns[i])
		if err != nil {
			return key, mismatchf("in %s, %v", r.parent.Subject, err)
		}
		own, other = s.subject.comparableWith(own, other), parent.comparableWith(other, own)
		if !areComparable(own.Type.Kind, other.Type.Kind) {
			return key, mismatchf("column %q is %s, but %q in %s is %s%s", name, own.Type, other.name, r.parent.Subject, other.Type, own.hint+other.hint)
		}
		key.present = allOf(key.present, s.noneNull(own))
		pair := pairUp(s.Dialect, own.Operand, other.Operand)
		own.Operand, other.Operand = pair.child, pair.parent
		key.child = append(key.child, own)
		key.parent = append(key.parent, other)
		if pair.converted {
			key.converted = append(key.converted, own)
		}
	}
	return key, nil
}

func areComparable(a, b schema.Kind) bool {
	return a == b || a == schema.Unknown || b == schema.Unknown ||
		a.IsNumber() && b.IsNumber() || a.IsInstant() && b.IsInstant() || a.IsText() && b.IsText()
}

// joinsDensely is true for an integer key from a large table to a much smaller one, on an engine where that pays.
func (s *scope) joinsDensely(key foreignKey, parent *schema.Table) bool {
	join := s.tuning.DenseJoin
	if join == nil || !s.isLarge() || parent == nil || parent.Kind != schema.Stored {
		return false
	}
	isOneInteger := len(key.child) == 1 && len(key.converted) == 0 && key.child[0].isMachineInteger() && key.parent[0].isMachineInteger()
	return isOneInteger && parent.EstimatedRows <= join.MostKeys && parent.EstimatedRows*join.RowsPerKey <= s.subject.table.EstimatedRows
}

// countByJoin takes the orphans to be the keys less those that join. The parent's keys are made distinct, so that
// no row joins twice.
func (s *scope) countByJoin(rows dialects.Select, key foreignKey, parents dialects.Select) *measurement {
	own, other, count := s.unusedAlias("key"), s.unusedAlias("parent_key"), s.Dialect.Count
	children := rows.Selecting(key.child[0].SQL + " AS " + own).As("children")
	parents = parents.Selecting(key.parent[0].SQL + " AS " + other)
	parents.GroupBy = sqlOf(key.parent)
	joined := dialects.Select{Columns: []string{count("*")}, From: children + " JOIN " + parents.As("parents") + " ON " + own + " = " + other}
	m := newMeasurement(dialects.Select{From: children}).with("rows", count("*")).with("failing_rows", count(own)+" - "+joined.Bracketed())
	m.why = []string{"By an inner join, which is quicker here since the other table is small."}
	return &m
}
