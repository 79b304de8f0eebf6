package mysql

import (
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Tuning implements dialects.Dialect.
func (d Dialect) Tuning() dialects.Tuning {
	t := d.Standard.Tuning()
	t.GroupBySorting = groupBySorting
	return t
}

// longestSortedText keeps a sort's files small: some collations pad each key to its type's whole length.
const longestSortedText = 1024

// groupBySorting keeps the server from grouping in a temporary table, which is many times slower once it has outgrown
// its memory.
func groupBySorting(groups dialects.Select, key []dialects.Operand) dialects.Select {
	for _, column := range key {
		kind := column.Type.Kind
		length, sized := column.Type.Param(0)
		isShort := (kind == schema.Text || kind == schema.FixedText || kind == schema.Binary) && sized && length <= longestSortedText
		if !isShort && !kind.IsNumber() && !kind.IsInstant() && kind != schema.UUID {
			return groups
		}
	}
	groups.Option = "SQL_BIG_RESULT"
	return groups
}
