package compiler

import (
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// manyTables is how many names a catalog query lists before it reads the whole schema instead.
const manyTables = 64

// Lookup is the one catalog query that serves all the names in one schema.
type Lookup struct {
	SQL string
	// Err is set if the engine cannot have such a schema.
	Err  error
	Refs []schema.Ref
	// Whole is true if the query lists every table of the schema.
	Whole bool
}

// Lookups groups table names by schema, in the order in which the schemas first appear.
func Lookups(d dialects.Dialect, refs []schema.Ref) []Lookup {
	var lookups []Lookup
	index, seen := map[schema.Ref]int{}, map[schema.Ref]bool{}
	for _, ref := range refs {
		place := schema.Ref{Catalog: ref.Catalog, Schema: ref.Schema}
		if _, known := index[place]; !known {
			index[place], lookups = len(lookups), append(lookups, Lookup{})
		}
		if lookup := &lookups[index[place]]; !seen[ref] {
			seen[ref], lookup.Refs = true, append(lookup.Refs, ref)
		}
	}
	for i := range lookups {
		lookup := &lookups[i]
		request := dialects.Lookup{Catalog: lookup.Refs[0].Catalog, Schema: lookup.Refs[0].Schema}
		if lookup.Whole = len(lookup.Refs) > manyTables || slices.ContainsFunc(lookup.Refs, schema.Ref.IsGlob); !lookup.Whole {
			for _, ref := range lookup.Refs {
				request.Tables = append(request.Tables, ref.Table)
			}
		}
		sql, err := d.CatalogQuery(request)
		lookup.SQL, lookup.Err = dialects.Layout(sql), err
	}
	return lookups
}
