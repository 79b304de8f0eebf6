package postgres

import (
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// Hash implements dialects.Dialect. It uses the functions behind the engine's own hash joins, so equal values hash
// alike under any collation. Each column's hash seeds the next one's.
func (Dialect) Hash(key []dialects.Operand) (string, bool) {
	hash := "0"
	add := func(function, value string) { hash = function + "(" + value + ", " + hash + ")" }
	for _, column := range key {
		switch value := column.SQL; column.Type.Kind {
		case schema.Integer:
			// The function folds its input to 32 bits, so large keys would collide without their high half.
			add("hashint8extended", value)
			if column.Type.Bits == 64 {
				add("hashint8extended", value+" >> 32")
			}
		case schema.Text:
			if column.Type.Variant == "citext" {
				return "", false
			}
			add("hashtextextended", value)
		case schema.FixedText:
			add("hashbpcharextended", value)
		case schema.UUID:
			add("uuid_hash_extended", value)
		case schema.Decimal:
			add("hash_numeric_extended", value)
		case schema.Float:
			add("hashfloat8extended", value)
		case schema.Date, schema.Timestamp, schema.TimestampTZ:
			add("hashfloat8extended", "date_part('epoch', "+value+")")
		default:
			return "", false
		}
	}
	return hash, true
}
