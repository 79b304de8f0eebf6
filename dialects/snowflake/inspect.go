package snowflake

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// DescribeResult goes before a query to ask for the name and type of each column of its result. Snowflake has no
// such statement, but tells the driver, so the connection sends the query alone.
const DescribeResult = "DESCRIBE "

// Describe implements dialects.Dialect. The catalog keeps a view's columns as they were when it was created, while
// a query of it gets the types that its tables have now, or fails.
func (d Dialect) Describe(ask dialects.Ask, table *schema.Table) error {
	if table.Engine == icebergEngine {
		table.Types = icebergTypes
	}
	if table.Engine != viewEngine {
		return nil
	}
	rows, err := ask(DescribeResult + "SELECT * FROM " + d.Syntax().QuoteName(table.Name) + " LIMIT 0")
	if err != nil {
		return err
	}
	listed := table.Columns
	table.Columns = nil
	for _, row := range rows {
		t := d.Types().Read(row[1])
		column := schema.Column{Name: row[0], Type: t, Holds: t}
		if t.Kind == schema.Text {
			column.Collation = schema.UnknownCollation
		}
		if i := slices.IndexFunc(listed, func(c schema.Column) bool { return c.Name == column.Name }); i >= 0 && isSentAs(listed[i].Type, t) {
			column = listed[i]
		}
		table.Columns = append(table.Columns, column)
	}
	return nil
}

// isSentAs reports whether a result's type may be that of the catalog, which says more.
func isSentAs(listed, sent schema.Type) bool {
	switch listed.Kind {
	case schema.UUID:
		return sent.Kind == schema.Text || sent.Kind == schema.UUID
	case schema.Map:
		return sent.Kind == schema.Struct || sent.Kind == schema.Map
	case schema.Other: // such as GEOGRAPHY, which a parameter makes an object, a text or bytes
		return !sent.Kind.IsNumber() && !sent.Kind.IsInstant() && sent.Kind != schema.Boolean
	default:
		return schema.Compare(sent, listed) == schema.Matches
	}
}

// ConfirmRows implements dialects.Dialect. A plan shows a row access policy to any role, through views too, while
// POLICY_REFERENCES needs rights that a reader lacks.
func (d Dialect) ConfirmRows(ask dialects.Ask, read dialects.Read) error {
	if d.AcceptsPolicies {
		return nil
	}
	var queries []string
	for _, table := range read.Tables {
		queries = append(queries, "SELECT 1 FROM "+d.Syntax().QuoteName(table.Name))
	}
	if read.HasSubqueries {
		queries = append(queries, read.SQL)
	}
	const objects = 4
	for _, query := range queries {
		steps, err := ask("EXPLAIN " + query)
		if err != nil && !dialects.IsRefusal(err) {
			return err
		}
		for _, step := range steps {
			if len(step) > objects && strings.Contains(step[objects], "RowAccessPolicy") {
				return dialects.ErrRowPolicy
			}
		}
	}
	return nil
}
