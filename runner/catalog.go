package runner

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/suggest"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// catalog holds the answer to each name that a run looks up on one source.
type catalog struct {
	folding schema.Folding
	lookups []compiler.Lookup
	answers map[schema.Ref]*answer
}

// answer is what one schema's query found.
type answer struct {
	sql    string
	tables []*schema.Table
	// byName holds the same tables by their names in lower case.
	byName map[string][]*schema.Table
	fault  *plan.Fault
	// broken holds the views that could not be described.
	broken map[*schema.Table]*plan.Fault
	// neighbours names the schema's tables, if some name found none.
	neighbours []string
}

func (a *answer) resolve(folding schema.Folding, ref schema.Ref) []*schema.Table {
	if ref.IsGlob() {
		return folding.Resolve(ref, a.tables)
	}
	return folding.Resolve(ref, a.byName[strings.ToLower(ref.Table.Text)])
}

// readCatalog sends one query for each schema. With no connection it only compiles them.
func readCatalog(ctx context.Context, d dialects.Dialect, c *connection, refs []schema.Ref) *catalog {
	cat := &catalog{folding: d.Syntax().Tables, lookups: compiler.Lookups(d, refs), answers: map[schema.Ref]*answer{}}
	if c == nil {
		return cat
	}
	var group sync.WaitGroup
	for _, lookup := range cat.lookups {
		a := &answer{sql: lookup.SQL, byName: map[string][]*schema.Table{}}
		for _, ref := range lookup.Refs {
			cat.answers[ref] = a
		}
		group.Go(func() {
			a.tables, a.fault = c.lookUp(ctx, d, lookup)
			for _, table := range a.tables {
				name := strings.ToLower(table.Name.Table)
				a.byName[name] = append(a.byName[name], table)
			}
			a.describeViews(ctx, d, c, lookup.Refs)
			all := a.tables
			isMissing := func(ref schema.Ref) bool { return len(a.resolve(cat.folding, ref)) == 0 }
			if a.fault == nil && !lookup.Whole && slices.ContainsFunc(lookup.Refs, isMissing) {
				everything := lookup.Refs[0]
				everything.Table = schema.Part{Text: "*"}
				all, _ = c.lookUp(ctx, d, compiler.Lookups(d, []schema.Ref{everything})[0]) // only a hint depends on it
			}
			for _, table := range all {
				a.neighbours = append(a.neighbours, table.Name.Table)
			}
		})
	}
	group.Wait()
	return cat
}

// describeViews brings the columns of the views that refs stand for up to date, where the catalog's may not be.
func (a *answer) describeViews(ctx context.Context, d dialects.Dialect, c *connection, refs []schema.Ref) {
	describer, stale := d.(dialects.ViewDescriber)
	if !stale {
		return
	}
	a.broken = map[*schema.Table]*plan.Fault{}
	for _, ref := range refs {
		for _, view := range a.resolve(d.Syntax().Tables, ref) {
			if _, done := a.broken[view]; done || view.Kind != schema.Computed {
				continue
			}
			var rows []plan.Row
			rows, a.broken[view] = c.query(ctx, describer.DescribeView(d.Syntax().QuoteName(view.Name)))
			view.Columns = nil
			for _, row := range rows {
				t := d.Types().Read(row[1].Text)
				view.Columns = append(view.Columns, schema.Column{Name: row[0].Text, Type: t, Holds: t, Collated: true})
			}
		}
	}
}

func (c *connection) lookUp(ctx context.Context, d dialects.Dialect, lookup compiler.Lookup) ([]*schema.Table, *plan.Fault) {
	if lookup.Err != nil {
		return nil, &plan.Fault{Message: lookup.Err.Error()}
	}
	rows, fault := c.query(ctx, lookup.SQL)
	if fault != nil {
		return nil, fault
	}
	texts := make([][]string, len(rows))
	for i, row := range rows {
		texts[i] = make([]string, len(row))
		for j, value := range row {
			texts[i][j] = value.Text
		}
	}
	tables, err := dialects.ReadCatalog(d, texts)
	if err != nil {
		return nil, &plan.Fault{Message: err.Error()}
	}
	return tables, nil
}

// find gives one outcome for each table that ref stands for, and one for its absence if there is none.
// The outcome is nil if the catalog was not read.
func (cat *catalog) find(ref schema.Ref) []*compiler.Found {
	a := cat.answers[ref]
	if a == nil {
		return []*compiler.Found{nil}
	}
	var found []*compiler.Found
	for _, table := range a.resolve(cat.folding, ref) {
		found = append(found, &compiler.Found{Table: table, Fault: a.broken[table], SQL: a.sql})
	}
	if len(found) > 0 {
		return found
	}
	near, _ := suggest.Nearest(ref.Table.Text, a.neighbours)
	return []*compiler.Found{{Fault: a.fault, Near: near, SQL: a.sql}}
}

func (c *connection) stage(ctx context.Context, use schema.FileUse) *compiler.Found {
	if c == nil {
		return nil
	}
	var found compiler.Found
	found.Fault = c.limited(ctx, func(ctx context.Context) error {
		stager, ok := c.conn.(Stager)
		if !ok {
			return &plan.Fault{Message: c.source.Dialect().Name() + " cannot read a file: files are read by the embedded DuckDB"}
		}
		table, err := stager.Stage(ctx, use)
		if err == nil {
			found.Table = table
		}
		return err
	})
	return &found
}
