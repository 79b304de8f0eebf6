package warehouse

import (
	"context"
	"regexp"
	"strings"

	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/plan"
)

// protected ends the name under which the rows of a table with a policy are kept. The table's own name is then a
// view of those that the policy shows.
const protected = " (+ RowAccessPolicy)"

var (
	createPolicy = regexp.MustCompile(`(?s)^CREATE ROW ACCESS POLICY (\w+) AS \((\w+) \w+\) RETURNS BOOLEAN -> (.*)$`)
	addPolicy    = regexp.MustCompile(`^ALTER TABLE (\w+) ADD ROW ACCESS POLICY (\w+) ON \((\w+)\)$`)
)

// definePolicy gives the statements that make DuckDB do what a prepared statement about a policy would, or nil.
func definePolicy(prepared string) []string {
	if match := createPolicy.FindStringSubmatch(prepared); match != nil {
		return []string{"CREATE MACRO " + match[1] + "(" + match[2] + ") AS " + match[3]}
	}
	if match := addPolicy.FindStringSubmatch(prepared); match != nil {
		table, rows := match[1], `"`+match[1]+protected+`"`
		return []string{
			"ALTER TABLE " + table + " RENAME TO " + rows,
			"CREATE VIEW " + table + " AS SELECT * FROM " + rows + " WHERE " + match[2] + "(" + match[3] + ")",
		}
	}
	return nil
}

var scannedTable = regexp.MustCompile(`"Table": "(.*)"`)

// explain gives the steps of a plan that read a table, in the first five columns of Snowflake's EXPLAIN.
func (w *Warehouse) explain(ctx context.Context, asked question) (standin.Result, error) {
	// The first plan is then the one from before the optimiser, which could drop a table that a policy leaves empty.
	asked.settings += "; SET explain_output = 'all'"
	asked.sql = "EXPLAIN (FORMAT JSON) " + asked.sql
	own, err := w.run(ctx, asked)
	if err != nil {
		return standin.Result{}, err
	}
	var result standin.Result
	for _, name := range []string{"step", "id", "parentOperators", "operation", "objects"} {
		result.Columns = append(result.Columns, standin.Column{Name: name, Type: standin.Text})
	}
	for _, match := range scannedTable.FindAllStringSubmatch(own.Rows[0][1].Text, -1) {
		operation := "TableScan"
		if strings.Contains(match[1], protected) {
			operation = "DynamicSecureView"
		}
		result.Rows = append(result.Rows, plan.Row{{Text: "1"}, {Null: true}, {Null: true}, {Text: operation}, {Text: match[1]}})
	}
	return result, nil
}
