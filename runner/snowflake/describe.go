package snowflake

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/assay-sql/assay/plan"
)

// describeResult gives a row for each column of a query's result: its name, then its type as SQL spells it.
func describeResult(ctx context.Context, db *sql.DB, query string) ([]plan.Row, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	described := make([]plan.Row, len(columns))
	for i, column := range columns {
		described[i] = plan.Row{{Text: column.Name()}, {Text: spellType(column)}}
	}
	return described, rows.Err()
}

// spellType leaves out what the driver does not pass on, such as a timestamp's precision.
func spellType(column *sql.ColumnType) string {
	precision, scale, _ := column.DecimalSize()
	length, _ := column.Length()
	switch name := column.DatabaseTypeName(); name {
	case "FIXED":
		return fmt.Sprintf("NUMBER(%d,%d)", precision, scale)
	case "REAL":
		return "FLOAT"
	case "TEXT":
		return fmt.Sprintf("VARCHAR(%d)", length)
	case "BINARY":
		return fmt.Sprintf("BINARY(%d)", length)
	default:
		return name
	}
}
