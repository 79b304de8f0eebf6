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
	dialects.Lookup
	SQL string
	// Err is set if the engine cannot have such a schema.
	Err  error
	Refs []schema.Ref
}

// Lookups groups table names by schema, in the order in which the schemas first appear.
func Lookups(d dialects.Dialect, refs []schema.Ref) []Lookup {
	var lookups []Lookup
	index, seen := map[schema.Ref]int{}, map[schema.Ref]bool{}
	for _, ref := range refs {
		place := schema.Ref{Catalog: ref.Catalog, Schema: ref.Schema}
		if _, known := index[place]; !known {
			index[place] = len(lookups)
			lookups = append(lookups, Lookup{Lookup: dialects.Lookup{Catalog: ref.Catalog, Schema: ref.Schema}})
		}
		if lookup := &lookups[index[place]]; !seen[ref] {
			seen[ref] = true
			lookup.Refs = append(lookup.Refs, ref)
		}
	}
	for i := range lookups {
		lookup := &lookups[i]
		if len(lookup.Refs) <= manyTables && !slices.ContainsFunc(lookup.Refs, schema.Ref.IsGlob) {
			for _, ref := range lookup.Refs {
				lookup.Tables = append(lookup.Tables, ref.Table)
			}
		}
		sql, err := d.CatalogQuery(lookup.Lookup)
		lookup.SQL, lookup.Err = dialects.Layout(sql), err
	}
	return lookups
}
