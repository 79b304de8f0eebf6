package compiler

import (
	"slices"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/internal/wording"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// The results of the column contract, in their order.
const (
	tableExists         = "table_exists"
	columnsPresent      = "columns_present"
	noUnexpectedColumns = "no_unexpected_columns"
	typesMatch          = "types_match"
	nullabilityMatches  = "nullability_matches"
)

var columnCheckNames = []string{tableExists, columnsPresent, noUnexpectedColumns, typesMatch, nullabilityMatches}

// IsReserved reports whether a name belongs to a result of the column contract, so that no expectation may take it.
func IsReserved(name string) bool { return slices.Contains(columnCheckNames, name) }

func columnChecks(c *contract.Contract) []*check {
	var names plan.List
	var types, nullable plan.Fields
	for _, column := range c.Columns {
		names = append(names, column.Name)
		if column.Type != nil {
			types = append(types, plan.Field{Name: column.Name, Value: plan.Text(column.Type.Raw)})
		}
		if column.Nullable != nil {
			nullable = append(nullable, plan.Field{Name: column.Name, Value: plan.Flag(*column.Nullable)})
		}
	}
	checks := []*check{tableExistsCheck()}
	add := func(wanted bool, name, field string, expected plan.Datum, judge func(*scope) (verdict, error)) {
		if wanted {
			checks = append(checks, columnCheck(name, plan.Fields{}.With(field, expected), judge))
		}
	}
	add(len(names) > 0, columnsPresent, "columns", names, judgeColumnsPresent)
	add(c.Strict, noUnexpectedColumns, "columns", names, judgeNoUnexpectedColumns)
	add(len(types) > 0, typesMatch, "types", types, judgeTypes)
	add(len(nullable) > 0, nullabilityMatches, "nullable", nullable, judgeNullability)
	return checks
}

// columnCheck makes a check of the column contract. In a plan for review it asks for nothing but the catalog.
func columnCheck(name string, expected plan.Fields, judge func(*scope) (verdict, error)) *check {
	return &check{name: name, kind: name, aboutColumns: true, expected: expected, judge: func(s *scope) (verdict, error) {
		if s.Found == nil {
			return verdict{}, skipped("there is no catalog at hand")
		}
		v, err := judge(s)
		if name == tableExists || !v.passed && len(s.used) == 0 {
			s.catalogSQL = s.Found.SQL
		}
		return v, err
	}}
}

// unexpectedColumns returns the names of the table's columns that the contract does not list.
func (s *scope) unexpectedColumns() []string {
	listed := map[*schema.Column]bool{}
	for _, column := range s.Spec.Columns {
		listed[s.subject.find(column.Name)] = true
	}
	var names []string
	for i, column := range s.subject.table.Columns {
		if !listed[&s.subject.table.Columns[i]] {
			names = append(names, column.Name)
		}
	}
	return names
}

func judgeColumnsPresent(s *scope) (verdict, error) {
	var f findings
	var missing plan.List
	unlisted := s.unexpectedColumns()
	for _, column := range s.Spec.Columns {
		if s.subject.find(column.Name) == nil {
			missing = append(missing, column.Name)
			f.fail(column.Advisory, "column %q is missing%s", column.Name, suggest.Hint(column.Name, unlisted))
		}
	}
	if doubt := s.subject.headerDoubt(); doubt != "" {
		f.remark("%s", doubt)
	}
	return f.verdict("missing", missing), nil
}

func judgeNoUnexpectedColumns(s *scope) (verdict, error) {
	var f findings
	if doubt := s.subject.headerDoubt(); doubt != "" {
		return verdict{reason: doubt}, nil
	}
	unexpected := s.unexpectedColumns()
	if len(unexpected) > 0 {
		f.fail(false, "%s not in the contract: %s", wording.Counted(int64(len(unexpected)), "column is", "columns are"), quotedList(unexpected))
	} else if err := s.confirmAllColumnsShown(); err != nil {
		return verdict{}, err
	}
	return f.verdict("unexpected", plan.List(unexpected)), nil
}

func (s *scope) confirmAllColumnsShown() error {
	hidden := &plan.Fault{Kind: plan.Denied, Message: "this login is granted only some columns, so the catalog may hide others: grant it the whole table"}
	if s.subject.table.MayHideColumns {
		return hidden
	}
	if !s.subject.table.GrantsUnknown {
		return nil
	}
	_, err := s.measureRows(measurement{
		statement: s.Dialect.ProveAllColumns(s.subject.name), alone: true, probe: true,
		why: []string{"The query reads no row. The engine refuses it if a column is hidden from this login."},
	})
	if fault := faultOf(err); isFault(fault, plan.Denied) {
		hidden.Code, hidden.Cause = fault.Code, fault.Cause
		return hidden
	}
	return err
}

// listedColumn is a column of the contract that the table has.
type listedColumn struct {
	contract.Column
	actual column
}

// listed returns the contract's columns for which wanted is true, leaving out those that are missing.
func (s *scope) listed(wanted func(contract.Column) bool) ([]listedColumn, error) {
	var columns []listedColumn
	for _, c := range s.Spec.Columns {
		if !wanted(c) || s.subject.find(c.Name) == nil {
			continue
		}
		actual, _ := s.subject.column(c.Name)
		columns = append(columns, listedColumn{c, actual})
	}
	if len(columns) == 0 {
		return nil, skipped("its columns are missing")
	}
	return columns, nil
}
