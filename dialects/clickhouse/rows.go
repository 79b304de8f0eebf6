package clickhouse

import (
	"errors"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
)

// ConfirmRows implements dialects.Dialect, for each table that the query reads and for those below them.
func (d Dialect) ConfirmRows(ask dialects.Ask, read dialects.Read) error {
	var routes []route
	for _, table := range read.Tables {
		routes = append(routes, route{source: source{table.Name, table.Engine}, asLogin: true})
	}
	if read.HasSubqueries {
		named, err := d.namedIn(ask, read.SQL)
		if err != nil && !dialects.IsRefusal(err) {
			return err
		}
		for _, table := range named {
			routes = append(routes, route{source: table, asLogin: true})
		}
	}
	return d.walk(ask, routes, func(r route, _ []source) error {
		if err := d.confirmNoPolicy(ask, r); err != nil {
			return err
		}
		return d.confirmCurrent(ask, r)
	})
}

// rowFilter finds a policy's condition in a plan. It is a step of its own, or a part of the one that reads the table.
var rowFilter = lazy.Regexp(`(?s)(?:Row level filter|Row-level security filter).*?[Ff]ilter column: +([^\n]*)`)

var alwaysTrue = lazy.Regexp(`^(1|1_UInt8|true)( \(removed\))?$`)

// confirmNoPolicy reads a plan, which shows a policy even to a login that may not list them.
func (d Dialect) confirmNoPolicy(ask dialects.Ask, r route) error {
	if d.AcceptsPolicies || !r.asLogin {
		return nil
	}
	options := ""
	if isIndirect(r.engine) {
		known, err := planOptions(ask)
		if err != nil {
			return err
		}
		if strings.Contains(known, showShards) {
			options = showShards
		}
	} else if possible, err := mayHavePolicy(ask, r.source); !possible {
		return err
	}
	query := " SELECT 1 FROM " + d.Syntax().QuoteName(r.name)
	lines, err := ask("EXPLAIN actions = 1, optimize = 0" + options + query)
	if errors.Is(err, dialects.ErrRejected) {
		// A limit such as max_rows_to_read refuses even the plan of a whole scan.
		lines, err = ask("EXPLAIN actions = 1" + options + query + " WHERE 0")
	}
	if dialects.IsRefusal(err) {
		return nil
	}
	for _, match := range rowFilter().FindAllStringSubmatch(strings.Join(slices.Concat(lines...), "\n"), -1) {
		if !alwaysTrue().MatchString(match[1]) {
			return dialects.ErrRowPolicy
		}
	}
	return err
}

// mayHavePolicy spares most tables a query, if the login may list the policies.
func mayHavePolicy(ask dialects.Ask, table source) (bool, error) {
	policies, err := ask("SELECT DISTINCT database, table FROM system.row_policies")
	if dialects.IsRefusal(err) {
		return true, nil
	}
	// A policy with no table is on the whole database.
	return slices.ContainsFunc(policies, func(on []string) bool {
		return on[0] == table.name.Schema && (on[1] == table.name.Table || on[1] == "")
	}), err
}
