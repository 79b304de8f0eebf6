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
	// broken holds the tables that could not be described.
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
			var listed []*schema.Table
			listed, a.fault = c.lookUp(ctx, d, lookup)
			a.add(listed...)
			a.describe(d, c.asker(ctx), lookup.Refs)
			all := a.tables
			isMissing := func(ref schema.Ref) bool { return len(a.resolve(cat.folding, ref)) == 0 }
			if a.fault == nil && len(lookup.Tables) > 0 && slices.ContainsFunc(lookup.Refs, isMissing) {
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

func (a *answer) add(tables ...*schema.Table) {
	for _, table := range tables {
		name := strings.ToLower(table.Name.Table)
		a.tables = append(a.tables, table)
		a.byName[name] = append(a.byName[name], table)
	}
}

// describe brings the tables that refs stand for up to date.
func (a *answer) describe(d dialects.Dialect, ask dialects.Ask, refs []schema.Ref) {
	wanted := map[*schema.Table]bool{}
	for _, ref := range refs {
		for _, table := range a.resolve(d.Syntax().Tables, ref) {
			wanted[table] = true
		}
	}
	a.broken = map[*schema.Table]*plan.Fault{}
	var mutex sync.Mutex
	var group sync.WaitGroup
	for table := range wanted {
		group.Go(func() {
			fault := inspectionFault(d.Describe(ask, table))
			if fault != nil && fault.Kind == plan.Rejected && fault.Message == "" {
				fault.Message = "it cannot be read: a table that it reads may have changed or be gone"
			}
			mutex.Lock()
			defer mutex.Unlock()
			a.broken[table] = fault
		})
	}
	group.Wait()
}

func (c *connection) lookUp(ctx context.Context, d dialects.Dialect, lookup compiler.Lookup) ([]*schema.Table, *plan.Fault) {
	if lookup.Err != nil {
		return nil, &plan.Fault{Message: lookup.Err.Error()}
	}
	tables, err := d.ReadCatalog(dialects.CatalogRequest{Lookup: lookup.Lookup, SQL: lookup.SQL, Types: d.Types()}, c.asker(ctx))
	if err != nil {
		return nil, inspectionFault(err)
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
