package clickhouse

import (
	"errors"
	"regexp"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Unlisted implements dialects.Inspector. The system tables leave out a data lake's catalog, and may leave out other
// remote databases. The settings that show them would have the server load all of a lake's tables to find one.
func (d Dialect) Unlisted(ask dialects.Ask, ref schema.Ref) ([]schema.Name, error) {
	database := ref.Schema.Text
	if database == "" {
		current, err := ask("SELECT currentDatabase()")
		if err != nil || len(current) == 0 {
			return nil, err
		}
		database = current[0][0]
	}
	name := schema.Name{Schema: database, Table: ref.Table.Text}
	if !ref.IsGlob() {
		if found, err := exists(ask, "TABLE "+d.Syntax().QuoteName(name)); !found {
			return nil, err
		}
		return []schema.Name{name}, nil
	}
	if found, err := exists(ask, "DATABASE "+d.Syntax().Quote(database)); !found {
		return nil, err
	}
	rows, err := ask("SHOW TABLES FROM " + d.Syntax().Quote(database))
	var names []schema.Name
	matches := d.Syntax().Tables.Matcher(ref.Table)
	for _, row := range rows {
		if matches(row[0]) {
			names = append(names, schema.Name{Schema: database, Table: row[0]})
		}
	}
	return names, err
}

// exists is false for what the login may not know of, as in the catalog.
func exists(ask dialects.Ask, object string) (bool, error) {
	rows, err := ask("EXISTS " + object)
	if errors.Is(err, dialects.ErrDenied) {
		return false, nil
	}
	return len(rows) == 1 && rows[0][0] == "1", err
}

// Describe implements dialects.Inspector. A view and its kin keep the columns that they were created with. They cast
// what they read to those, and some make up a column that is gone, so that a query of them proves little.
func (d Dialect) Describe(ask dialects.Ask, table *schema.Table) error {
	switch {
	case table.Engine == "" && len(table.Columns) == 0:
		return d.describeUnlisted(ask, table)
	case !isIndirect(table.Engine), len(table.Columns) == 0: // a view with parameters has no columns
		return nil
	}
	if err := d.confirmPlanFits(ask, table); err != nil {
		return err
	}
	return d.walk(ask, []route{{source: source{table.Name, table.Engine}}}, func(r route, below []source) error {
		return d.confirmSourcesFit(ask, r.source, below)
	})
}

var nullableType = regexp.MustCompile(nullablePattern)

func (d Dialect) describeUnlisted(ask dialects.Ask, table *schema.Table) error {
	rows, err := ask("DESCRIBE TABLE " + d.Syntax().QuoteName(table.Name))
	for _, row := range rows {
		t := d.Types().Read(row[1])
		column := schema.Column{Name: row[0], Type: t, Holds: t, Nullability: schema.NotNull}
		if nullableType.MatchString(row[1]) {
			column.Nullability = schema.Nullable
		}
		table.Columns = append(table.Columns, column)
	}
	return err
}
