package runner

import (
	"context"
	"database/sql"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/assay-sql/assay/plan"
)

// Queryer is a *sql.DB, a *sql.Conn or a *sql.Tx.
type Queryer interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// QueryDatabase implements Conn.Query for a database/sql driver.
func QueryDatabase(ctx context.Context, db Queryer, query string) ([]plan.Row, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	cells := make([]any, len(names))
	for i := range cells {
		cells[i] = new(any)
	}
	var answer []plan.Row
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		row := make(plan.Row, len(cells))
		for i, cell := range cells {
			row[i] = valueOf(cell)
		}
		answer = append(answer, row)
	}
	return answer, rows.Err()
}

// valueOf is the one place that knows of the many Go types in which drivers return a number.
func valueOf(cell any) plan.Value {
	reflected := reflect.ValueOf(cell)
	if cell == nil || reflected.Kind() == reflect.Pointer && reflected.IsNil() {
		return plan.Value{Null: true}
	}
	switch v := cell.(type) {
	case string:
		return plan.Value{Text: v}
	case []byte:
		return plan.Value{Text: string(v)}
	case float32:
		return plan.Value{Text: strconv.FormatFloat(float64(v), 'g', -1, 32)}
	case time.Time:
		return plan.Value{Text: v.UTC().Format(time.RFC3339Nano)}
	case fmt.Stringer:
		return plan.Value{Text: v.String()}
	}
	if reflected.Kind() == reflect.Pointer {
		return valueOf(reflected.Elem().Interface())
	}
	// Big numbers come by value, but have their String method on the pointer.
	pointer := reflect.New(reflected.Type())
	pointer.Elem().Set(reflected)
	if stringer, ok := pointer.Interface().(fmt.Stringer); ok {
		return plan.Value{Text: stringer.String()}
	}
	return plan.Value{Text: fmt.Sprint(cell)}
}
