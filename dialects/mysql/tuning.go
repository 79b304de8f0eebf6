package mysql

import (
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// longestSortedText keeps a sort's files small: some collations pad each key to its type's whole length.
const longestSortedText = 1024

// GroupBySorting implements dialects.GroupSorter. Left alone, the server groups in a temporary table, which is many
// times slower once it has outgrown its memory.
func (Dialect) GroupBySorting(groups dialects.Select, key []dialects.Operand) dialects.Select {
	for _, column := range key {
		kind := column.Type.Kind
		length, sized := column.Type.Param(0)
		isShort := (kind == schema.Text || kind == schema.FixedText || kind == schema.Binary) && sized && length <= longestSortedText
		if !isShort && !kind.IsNumber() && !kind.IsInstant() && kind != schema.UUID {
			return groups
		}
	}
	groups.Columns = slices.Clone(groups.Columns)
	groups.Columns[0] = "SQL_BIG_RESULT " + groups.Columns[0]
	return groups
}
