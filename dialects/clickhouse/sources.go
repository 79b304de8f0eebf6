package clickhouse

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/schema"
)

const (
	viewEngine        = "View"
	mergeEngine       = "Merge"
	distributedEngine = "Distributed"
	bufferEngine      = "Buffer"
)

// isIndirect is true of the engines that hold no rows of their own, but read other tables.
func isIndirect(engine string) bool {
	return slices.Contains([]string{viewEngine, "MaterializedView", mergeEngine, distributedEngine, bufferEngine, "Alias"}, engine)
}

// source is a table that a query reads, directly or through others.
type source struct {
	name   schema.Name
	engine string
}

// route is a table together with how a query comes to read it.
type route struct {
	source
	// asLogin is true if the login's own row policies apply.
	asLogin bool
	// isShard is true below a Distributed table, which may read any replica and not only this server's.
	isShard bool
}

// walk visits some tables and all that they read, each together with those just below it.
func (d Dialect) walk(ask dialects.Ask, pending []route, visit func(r route, below []source) error) error {
	seen := map[route]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		r := pending[0]
		if seen[r] {
			continue
		}
		seen[r] = true
		below, asLogin, err := d.sourcesOf(ask, r.source)
		if err != nil && !dialects.IsRefusal(err) {
			return err
		}
		if err := visit(r, below); err != nil {
			return err
		}
		for _, table := range below {
			pending = append(pending, route{table, r.asLogin && asLogin, r.isShard || r.engine == distributedEngine})
		}
	}
	return nil
}

func (d Dialect) rowsAbout(systemTable string, table schema.Name) dialects.Select {
	return dialects.Select{From: systemTable}.Filtered("database = "+d.String(table.Schema), "table = "+d.String(table.Table))
}

const (
	literal    = `'(?:[^'\\]|\\.)*'`
	identifier = "(?:`(?:[^`\\\\]|\\\\.)*`|\\w+)"
)

// These read a table's DDL, as the server has formatted it.
var (
	runsAsAnother = lazy.Regexp(`SQL SECURITY (DEFINER|NONE)`)
	mergedTables  = lazy.Regexp(`ENGINE = Merge\((REGEXP\()?(` + literal + `)\)?, (` + literal + `)\)`)
	targetTable   = lazy.Regexp(`ENGINE = (?:Distributed\([^,]+, |Buffer\(|Alias\()(` + literal + `), (` + literal + `)`)
	viewTarget    = lazy.Regexp(`^CREATE MATERIALIZED VIEW [^(]*? TO (` + identifier + `)\.(` + identifier + `)`)
)

// sourcesOf lists the tables that an indirect one reads on this server, as far as the login can see them. asLogin is
// true if they are read with the login's own row policies.
func (d Dialect) sourcesOf(ask dialects.Ask, table source) (sources []source, asLogin bool, err error) {
	if !isIndirect(table.engine) {
		return nil, false, nil
	}
	inDatabase := "database = " + d.String(table.name.Schema)
	rows, err := ask("SELECT create_table_query, as_select, toString(uuid) FROM system.tables WHERE " + inDatabase + " AND name = " + d.String(table.name.Table))
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	ddl, query, id := rows[0][0], rows[0][1], rows[0][2]
	if table.engine == viewEngine {
		sources, err = d.namedIn(ask, query)
		return sources, !runsAsAnother().MatchString(ddl), err
	}
	// A materialized view with no TO keeps its rows in a table of its own.
	condition := inDatabase + " AND name IN (" + d.String(".inner_id."+id) + ", " + d.String(".inner."+table.name.Table) + ")"
	merged, target, to := mergedTables().FindStringSubmatch(ddl), targetTable().FindStringSubmatch(ddl), viewTarget().FindStringSubmatch(ddl)
	switch {
	case to != nil:
		condition = "database = " + d.String(strings.Trim(to[1], "`")) + " AND name = " + d.String(strings.Trim(to[2], "`"))
	case merged != nil && merged[1] != "":
		condition = "match(database, " + merged[2] + ") AND match(name, " + merged[3] + ")"
	case merged != nil:
		condition = "database = " + merged[2] + " AND match(name, " + merged[3] + ")"
	case target != nil && target[2] == "''":
		return []source{table}, false, nil // a Buffer with nowhere to flush to has only its own rows
	case target != nil:
		condition = "database = " + target[1] + " AND name = " + target[2]
	}
	sources, err = tablesWhere(ask, condition)
	return sources, table.engine == mergeEngine, err
}

func tablesWhere(ask dialects.Ask, condition string) ([]source, error) {
	rows, err := ask("SELECT database, name, engine FROM system.tables WHERE " + condition)
	sources := make([]source, len(rows))
	for i, row := range rows {
		sources[i] = source{schema.Name{Schema: row[0], Table: row[1]}, row[2]}
	}
	return sources, err
}
