package clickhouse

import (
	"fmt"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// InSet implements dialects.Dialect. GLOBAL makes each shard of a Distributed table see the whole set.
func (Dialect) InSet(key []string, set dialects.Select) string {
	return dialects.Tuple(key) + " GLOBAL IN " + set.Bracketed()
}

// NotInSet implements dialects.Dialect. The server hashes the set once, even inside an aggregate.
func (d Dialect) NotInSet(key []string, set dialects.Select, _ []string) (condition string, isJoin bool) {
	return "NOT (" + d.InSet(key, set) + ")", false
}

// Hash implements dialects.Dialect. GROUP BY compares bytes here, and so does the hash. Floats are left out, since
// versions differ on -0.0 and NaN.
func (Dialect) Hash(key []dialects.Operand) (string, bool) {
	return dialects.HashBy("cityHash64", key, func(column dialects.Operand) bool {
		kind := column.Type.Kind
		return kind == schema.Integer || kind == schema.Decimal || kind == schema.Boolean || kind.IsInstant() || kind.IsText()
	})
}

// LowBits implements dialects.Dialect.
func (Dialect) LowBits(integer string, n int) string {
	return fmt.Sprintf("bitAnd(%s, %d)", integer, 1<<n-1)
}
