package runner

import (
	"context"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/schema"
)

// Description is what was found under one name.
type Description struct {
	// Subject is the one asked for or, for a glob of tables, one match.
	Subject contract.Subject
	compiler.Found
	// Types gives meaning to the spellings of types on this very server.
	Types schema.Vocabulary
}

// Describe looks tables up in the catalog, and works out the columns of files. It reads no row of a table.
func Describe(ctx context.Context, source Source, subjects []contract.Subject, options Options) []Description {
	g := &group{source: source, dialect: source.Dialect(), options: options.withDefaults()}
	g.openFor(ctx, subjects)
	defer g.close()
	var described []Description
	for _, subject := range subjects {
		if subject.File != nil {
			described = append(described, Description{subject, *g.conn.stage(ctx, schema.FileUse{File: *subject.File, InferAll: true}), g.dialect.Types()})
			continue
		}
		for _, found := range g.catalog.find(subject.Table) {
			described = append(described, Description{matched(subject, found), *found, g.dialect.Types()})
		}
	}
	return described
}
