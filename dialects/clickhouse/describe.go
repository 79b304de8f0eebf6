package clickhouse

import (
	"errors"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/schema"
)

// remoteTables finds the tables of a database that the catalog leaves out, as it does a data lake's and may other remote
// ones. The settings that show them would have the server load all of a lake's tables to find one.
func (d Dialect) remoteTables(lookup dialects.Lookup, ask dialects.Ask) ([]*schema.Table, error) {
	database := lookup.Schema.Text
	if database == "" {
		current, err := ask("SELECT currentDatabase()")
		if err != nil || len(current) == 0 {
			return nil, err
		}
		database = current[0][0]
	}
	names, err := d.existingTables(ask, database, lookup.Tables)
	tables := make([]*schema.Table, len(names))
	for i, name := range names {
		tables[i] = &schema.Table{Name: schema.Name{Schema: database, Table: name}, Kind: schema.Computed}
	}
	return tables, err
}

// existingTables returns those of the wanted tables that exist, or all if none is named.
func (d Dialect) existingTables(ask dialects.Ask, database string, wanted []schema.Part) ([]string, error) {
	var names []string
	for _, table := range wanted {
		found, err := exists(ask, "TABLE "+d.Syntax().QuoteName(schema.Name{Schema: database, Table: table.Text}))
		if err != nil {
			return nil, err
		}
		if found {
			names = append(names, table.Text)
		}
	}
	if len(wanted) > 0 {
		return names, nil
	}
	if found, err := exists(ask, "DATABASE "+d.Syntax().Quote(database)); !found {
		return nil, err
	}
	rows, err := ask("SHOW TABLES FROM " + d.Syntax().Quote(database))
	for _, row := range rows {
		names = append(names, row[0])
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

// Describe implements dialects.Dialect. A view and its kin keep the columns that they were created with. They cast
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

var nullableType = lazy.Regexp(nullablePattern)

func (d Dialect) describeUnlisted(ask dialects.Ask, table *schema.Table) error {
	rows, err := ask("DESCRIBE TABLE " + d.Syntax().QuoteName(table.Name))
	for _, row := range rows {
		t := d.Types().Read(row[1])
		column := schema.Column{Name: row[0], Type: t, Holds: t, Nullability: schema.NotNull}
		if nullableType().MatchString(row[1]) {
			column.Nullability = schema.Nullable
		}
		table.Columns = append(table.Columns, column)
	}
	return err
}
