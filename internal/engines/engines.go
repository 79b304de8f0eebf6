// Package engines is the one table of the engines that the command links.
package engines

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	clickhousesql "github.com/assay-sql/assay/dialects/clickhouse"
	duckdbsql "github.com/assay-sql/assay/dialects/duckdb"
	mysqlsql "github.com/assay-sql/assay/dialects/mysql"
	postgressql "github.com/assay-sql/assay/dialects/postgres"
	snowflakesql "github.com/assay-sql/assay/dialects/snowflake"
	trinosql "github.com/assay-sql/assay/dialects/trino"
	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/runner/clickhouse"
	"github.com/assay-sql/assay/runner/duckdb"
	"github.com/assay-sql/assay/runner/mysql"
	"github.com/assay-sql/assay/runner/postgres"
	"github.com/assay-sql/assay/runner/snowflake"
	"github.com/assay-sql/assay/runner/trino"
)

type engine struct {
	dialect dialects.Dialect
	open    func(url string) (runner.Source, error)
	// aliases are the URL schemes that it answers to, besides its dialect's name.
	aliases []string
}

var table = []engine{
	{clickhousesql.Dialect{}, clickhouse.Open, []string{"clickhouse+http", "clickhouse+https"}},
	{duckdbsql.Dialect{}, duckdb.Open, nil},
	{mysqlsql.Dialect{}, mysql.Open, []string{"mariadb"}},
	{postgressql.Dialect{}, postgres.Open, []string{"postgresql"}},
	{snowflakesql.Dialect{}, snowflake.Open, nil},
	{trinosql.Dialect{}, trino.Open, nil},
}

// Names lists the dialects.
func Names() []string {
	names := make([]string, len(table))
	for i, e := range table {
		names[i] = e.dialect.Name()
	}
	return names
}

func find(name string) (engine, bool) {
	i := slices.IndexFunc(table, func(e engine) bool { return e.dialect.Name() == name || slices.Contains(e.aliases, name) })
	if i < 0 {
		return engine{}, false
	}
	return table[i], true
}

// Dialect returns the dialect with that name.
func Dialect(name string) (dialects.Dialect, error) {
	e, ok := find(strings.ToLower(name))
	if !ok {
		return nil, fmt.Errorf("unknown dialect %q%s: the dialects are %s", name, suggest.Hint(name, Names()), strings.Join(Names(), ", "))
	}
	return e.dialect, nil
}

// Open returns the source for a URL, without connecting. Its error never repeats the URL, which may hold a password.
func Open(url string) (runner.Source, error) {
	scheme, _, _ := strings.Cut(strings.TrimSpace(url), ":")
	e, ok := find(strings.ToLower(scheme))
	if !ok {
		hint := suggest.Hint(scheme, Names())
		return nil, errors.New("a source's URL starts with one of " + strings.Join(Names(), ":, ") + ":" + hint)
	}
	return e.open(strings.TrimSpace(url))
}

// Files returns the source for contracts that read only files.
func Files() runner.Source { return duckdb.Files() }
