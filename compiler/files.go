package compiler

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// FileUse says what the contract wants from its own file.
func (s *Spec) FileUse(file schema.File) schema.FileUse {
	use := schema.FileUse{File: file, Declared: map[string]schema.Type{}}
	for _, column := range s.Columns {
		use.Named = append(use.Named, column.Name)
		if column.Type != nil {
			use.Declared[column.Name] = *column.Type
		}
	}
	if s.Incremental != nil {
		use.Inferred = append(use.Inferred, s.Incremental.Column)
	}
	use.Inferred = append(use.Inferred, s.where.names()...)
	for _, c := range s.checks {
		use.Named = append(use.Named, c.columns...)
		use.Inferred = append(use.Inferred, c.where.names()...)
		use.Inferred = append(use.Inferred, c.sql.names()...)
		// COLUMNS(...) reads columns without naming them.
		use.InferAll = use.InferAll || c.sql.mentions("columns")
		if c.needsTypes {
			use.Inferred = append(use.Inferred, c.columns...)
		}
	}
	return use
}

// FileUse says what a check wants from a related file.
func (r *Related) FileUse() schema.FileUse {
	return schema.FileUse{File: *r.Subject.File, Named: r.columns, Inferred: r.columns}
}

// stagingOf is zero for a table, and for a file that has not been read.
func stagingOf(table *schema.Table) schema.Staged {
	if table == nil || table.Staged == nil {
		return schema.Staged{}
	}
	return *table.Staged
}

func (r *relation) fileRelation(file schema.File) string {
	if staged := stagingOf(r.table).Relation; staged != "" {
		return staged
	}
	return r.dialect.String(file.Path)
}

// fileColumns lists a file's own columns, if reading it has added others.
func (r *relation) fileColumns() []string {
	if stagingOf(r.table).Setup == "" {
		return nil
	}
	quoted := make([]string, len(r.names))
	for i, name := range r.names {
		quoted[i] = r.syntax.Quote(name)
	}
	return quoted
}

// readingNotes tell of lines that are not rows.
func (r *relation) readingNotes() string { return strings.Join(stagingOf(r.table).Notes, "; ") }

// headerDoubt says why the columns' names are not known, or is "".
func (r *relation) headerDoubt() string { return stagingOf(r.table).HeaderDoubt }

// Setup returns the statements that made the job's files ready to query.
func (j *Job) Setup() []string {
	var statements []string
	for _, table := range j.tables() {
		statements = append(statements, stagingOf(table).Setup)
	}
	return nonEmpty(distinct(statements))
}

// pasteable joins a check's statements, with what has to run before them.
func (s *scope) pasteable(statements ...string) string {
	const longestSetup = 16 << 10 // a wide file's is too long to repeat in each result
	size := 0
	for _, statement := range s.setup {
		size += len(statement)
	}
	isLong := size > longestSetup
	if isLong && s.check.kind != tableExists && len(statements) > 0 {
		return s.Dialect.Comment("First run the SQL of "+tableExists+", which reads the file.") + "\n" + strings.Join(statements, ";\n")
	}
	if len(statements) > 0 || isLong && s.check.kind == tableExists {
		return strings.Join(slices.Concat(s.setup, statements), ";\n")
	}
	return ""
}
