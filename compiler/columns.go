package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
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
			checks = append(checks, gate(name, plan.Fields{}.With(field, expected), judge))
		}
	}
	add(len(names) > 0, columnsPresent, "columns", names, judgeColumnsPresent)
	add(c.Strict, noUnexpectedColumns, "columns", names, judgeNoUnexpectedColumns)
	add(len(types) > 0, typesMatch, "types", types, judgeTypes)
	add(len(nullable) > 0, nullabilityMatches, "nullable", nullable, judgeNullability)
	return checks
}

// gate makes a check of the column contract. In a plan for review it asks for nothing but the catalog.
func gate(name string, expected plan.Fields, judge func(*scope) (verdict, error)) *check {
	return &check{name: name, kind: name, gate: true, expected: expected, judge: func(s *scope) (verdict, error) {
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

// findings gathers what a check of the column contract has to say about each column.
type findings struct {
	failures, remarks []string
	blocking          bool
	// advisoryPass is set by a remark that the user should act on.
	advisoryPass bool
	// The rest comes from asking the data.
	errs      []error
	offending []string
	columns   []column
}

func (f *findings) fail(advisory bool, format string, args ...any) {
	f.failures, f.blocking = append(f.failures, fmt.Sprintf(format, args...)), f.blocking || !advisory
}

func (f *findings) remark(format string, args ...any) {
	f.remarks = append(f.remarks, fmt.Sprintf(format, args...))
}

func (f *findings) verdict(field string, observed plan.Datum) verdict {
	passed := len(f.failures) == 0
	return verdict{
		passed:   passed,
		advisory: !f.blocking && (!passed || f.advisoryPass),
		observed: plan.Fields{}.With(field, observed),
		reason:   strings.Join(slices.Concat(f.failures, f.remarks), "; "),
	}
}

// unlisted returns the names of the table's columns that the contract does not list.
func (s *scope) unlisted() []string {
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

func (s *scope) headerDoubt() string {
	if staged := s.subject.table.Staged; staged != nil {
		return staged.HeaderDoubt
	}
	return ""
}

func judgeColumnsPresent(s *scope) (verdict, error) {
	var f findings
	var missing plan.List
	unlisted := s.unlisted()
	for _, column := range s.Spec.Columns {
		if s.subject.find(column.Name) == nil {
			missing = append(missing, column.Name)
			f.fail(column.Advisory, "column %q is missing%s", column.Name, suggest.Hint(column.Name, unlisted))
		}
	}
	if doubt := s.headerDoubt(); doubt != "" {
		f.remark("%s", doubt)
	}
	return f.verdict("missing", missing), nil
}

func judgeNoUnexpectedColumns(s *scope) (verdict, error) {
	var f findings
	if doubt := s.headerDoubt(); doubt != "" {
		return verdict{reason: doubt}, nil
	}
	unexpected := s.unlisted()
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
	proof := dialects.Select{Columns: []string{"*"}, From: s.subject.name, Where: []string{never}}.SQL()
	if prover, ok := s.Dialect.(dialects.ColumnProver); ok {
		proof = prover.ProveAllColumns(s.subject.name)
	}
	_, err := s.measureRows(measurement{
		statement: proof, alone: true, probe: true,
		why: []string{"The query reads no row. The engine refuses it if a column is hidden from this login."},
	})
	if fault, ok := errors.AsType[*plan.Fault](err); ok && fault.Kind == plan.Denied {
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

// askData puts a question that the catalog cannot answer to the whole table, and returns the number of offending rows.
// It returns zero while there is no answer; settle then sees to it that no verdict is given.
func (s *scope) askData(f *findings, c column, offending string) int64 {
	if s.Options.OnlyColumns {
		f.errs = append(f.errs, needsData)
		return 0
	}
	counts, err := s.count(s.offending(c, offending))
	if err != nil {
		f.errs = append(f.errs, err)
		return 0
	}
	if counts[0] > 0 {
		f.offending, f.columns = append(f.offending, offending), append(f.columns, c)
	}
	return counts[0]
}

// settle gives the verdict of a check that may have asked the data. What the catalog alone has shown to be wrong
// stands even if the data may not be read.
func (s *scope) settle(f *findings, field string, observed plan.Fields) (verdict, error) {
	v := f.verdict(field, observed)
	if err := firstFailure(f.errs...); err != nil && (v.passed || !errors.Is(err, needsData)) {
		return verdict{}, err
	}
	if len(f.offending) > 0 {
		v.offenders = &offenders{dialects.Select{From: s.subject.sql}.Filtered(anyOf(f.offending...)), f.columns}
	}
	return v, nil
}
