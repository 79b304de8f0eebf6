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
}

// Describe looks tables up in the catalog, and works out the columns of files. It reads no row of a table.
func Describe(ctx context.Context, source Source, subjects []contract.Subject, options Options) []Description {
	options = options.withDefaults()
	session := Session{Timeout: options.Timeout, Concurrency: options.Concurrency}
	var refs []schema.Ref
	for _, subject := range subjects {
		if subject.File != nil {
			session.Files = append(session.Files, *subject.File)
		} else {
			refs = append(refs, subject.Table)
		}
	}
	conn := connect(ctx, source, session)
	defer conn.close()
	catalog := readCatalog(ctx, source.Dialect(), conn, refs)
	var described []Description
	for _, subject := range subjects {
		if subject.File != nil {
			described = append(described, Description{subject, *conn.stage(ctx, schema.FileUse{File: *subject.File, InferAll: true})})
			continue
		}
		for _, found := range catalog.find(subject.Table) {
			match := subject
			if found.Table != nil && subject.Table.IsGlob() {
				match.Table.Table = schema.Literal(found.Table.Name.Table)
			}
			described = append(described, Description{match, *found})
		}
	}
	return described
}
