package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/assay-sql/assay/integration/harness"
)

const customers = 100_000

// orders is one variant of the table that most workloads check. It has no index and no constraint.
type orders struct {
	name string
	rows int64
	// key is the key's columns, and values gives them for the row with a number.
	key    []harness.Column
	values func(number string) []string
	// inOrder leaves the rows unshuffled.
	inOrder bool
	indexed bool
}

func (b *bench) denseOrders(name string, rows int64) orders {
	return orders{name: name, rows: rows, key: []harness.Column{{Name: "id", Type: "bigint"}}, values: func(n string) []string { return []string{n} }}
}

func (b *bench) ordersKeyedBy(name, portable, format string) orders {
	o := b.denseOrders(name, b.rows)
	o.key[0].Type, o.values = portable, func(n string) []string { return []string{fmt.Sprintf(format, n)} }
	return o
}

func (o orders) columns() []harness.Column {
	return slices.Concat(o.key, []harness.Column{
		{Name: "customer_id", Type: "bigint"}, {Name: "status", Type: "string"}, {Name: "amount", Type: "decimal(12,2)"},
		{Name: "email", Type: "string"}, {Name: "created_at", Type: "timestamp"},
	})
}

func (o orders) keyList() string {
	var names []string
	for _, column := range o.key {
		names = append(names, column.Name)
	}
	return strings.Join(names, ", ")
}

// fill makes a table, unless it exists, with one row for each number n below rows.
func (b *bench) fill(ctx context.Context, table harness.Table, rows int64, values []string, prepare ...string) error {
	if b.made[table.Name] {
		return nil
	}
	b.made[table.Name] = true
	// Columns are not Nullable on ClickHouse unless someone asks for it, and nullable elsewhere.
	for i := range table.Columns {
		table.Columns[i].NotNull = b.box.Engine.Spelling.Declare != nil
	}
	if err := b.box.Create(ctx, table); err != nil {
		return err
	}
	var statements []string
	for _, format := range prepare {
		statements = append(statements, fmt.Sprintf(format, table.Name))
	}
	statements = append(statements, "INSERT INTO "+table.Name+" SELECT "+strings.Join(values, ", ")+" FROM "+fmt.Sprintf(b.generator.Numbers, rows))
	if b.generator.Analyze != "" {
		statements = append(statements, fmt.Sprintf(b.generator.Analyze, table.Name))
	}
	return b.box.Run(ctx, statements...)
}

func (b *bench) create(ctx context.Context, o orders) error {
	g := b.generator
	// Multiplying by a prime that does not divide the number of rows shuffles them.
	number := fmt.Sprintf("((n * 2654435761) %% %d)", o.rows)
	if o.inOrder {
		number = "n"
	}
	values := append(o.values(number),
		fmt.Sprintf("(n * 48271) %% %d", customers),
		"CASE n % 7 WHEN 0 THEN 'new' WHEN 1 THEN 'paid' WHEN 2 THEN 'returned' ELSE 'shipped' END",
		"(n * 16807) % 9973",
		"CONCAT('user', "+fmt.Sprintf(g.Text, number)+", '@example.com')",
		fmt.Sprintf(g.Timestamp, "n"))
	var prepare []string
	if o.indexed {
		prepare = g.Indexed
	}
	if err := b.fill(ctx, harness.Table{Name: o.name, Columns: o.columns()}, o.rows, values, prepare...); err != nil {
		return err
	}
	return b.fill(ctx, harness.Table{Name: "customers", Columns: []harness.Column{{Name: "id", Type: "bigint"}}}, customers, []string{"n"})
}

// suite is a contract, and the same rules as the peers write them.
type suite struct {
	orders
	// rules are contract entries, and failing the conditions under which a row breaks them.
	rules, failing []string
	references     bool
}

func (b *bench) fullSuite(o orders, pattern string) suite {
	matches := fmt.Sprintf(b.generator.Matches, "email", b.box.Engine.Dialect.String(pattern))
	return suite{
		orders: o, references: true,
		rules: []string{
			"not_null: customer_id", "null_ratio: {column: email, max: 1%}",
			"accepted_values: {column: status, values: [new, paid, shipped, returned]}", "range: {column: amount, min: 0, max: 10000}",
			"pattern: {column: email, regex: '" + pattern + "'}", "references: {columns: customer_id, table: customers, to: id}",
		},
		failing: []string{
			"customer_id IS NULL", "email IS NULL", "status NOT IN ('new', 'paid', 'shipped', 'returned')",
			"amount < 0 OR amount > 10000", "NOT (" + matches + ")",
		},
	}
}

func (s suite) contract() string {
	contract := "table: " + s.name + "\nincremental: {column: created_at}\ncolumns:\n"
	for _, column := range s.columns() {
		contract += fmt.Sprintf("  - {name: %s, type: %q}\n", column.Name, column.Type)
	}
	contract += "expect:\n  - primary_key: [" + s.keyList() + "]\n  - row_count: {min: 1}\n"
	for _, rule := range s.rules {
		contract += "  - " + rule + "\n"
	}
	return contract
}

// peerQueries returns the two shapes that the peers send: one fused scan, and one query for each rule.
func (b *bench) peerQueries(table, key string, failing []string) (fused, separate []string) {
	from, distinct := " FROM "+table, "COUNT(DISTINCT "+key+")"
	if strings.Contains(key, ",") && !b.generator.CountsLists {
		distinct = "COUNT(DISTINCT (" + key + "))"
	}
	scan := "SELECT COUNT(*), " + distinct
	separate = []string{
		"SELECT COUNT(*) FROM (SELECT " + key + from + " GROUP BY " + key + " HAVING COUNT(*) > 1) AS duplicates",
		"SELECT COUNT(*)" + from,
	}
	for _, condition := range append([]string{strings.ReplaceAll(key, ",", " IS NULL OR") + " IS NULL"}, failing...) {
		scan += ", SUM(CASE WHEN " + condition + " THEN 1 ELSE 0 END)"
		separate = append(separate, "SELECT COUNT(*)"+from+" WHERE "+condition)
	}
	return []string{scan + from}, separate
}

func (b *bench) peers(fused, separate []string) []rival {
	return []rival{b.queries("fused", 1, fused...), b.queries("separate", 2, separate...)}
}

// againstPeers races a suite against the faster of the peers' shapes.
func (b *bench) againstPeers(ctx context.Context, s suite) (race, error) {
	fused, separate := b.peerQueries(s.name, s.keyList(), s.failing)
	if s.references {
		join := "SELECT COUNT(*) FROM " + s.name + " o LEFT JOIN customers c ON c.id = o.customer_id " +
			"WHERE o.customer_id IS NOT NULL AND c.id IS NULL" + b.generator.JoinSuffix
		fused, separate = append(fused, join), append(separate, join)
	}
	return race{invocation{contract: s.contract()}, b.peers(fused, separate)}, b.create(ctx, s.orders)
}
