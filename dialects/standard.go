package dialects

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// Standard spells things as standard SQL does. A dialect embeds it and overrides what differs.
type Standard struct{}

// Standardize changes nothing.
func (Standard) Standardize(tokens []Token) []Token { return tokens }

// String doubles single quotes.
func (Standard) String(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Literal gives times their type's keyword, and casts floats from text so that they round as the column's did.
func (Standard) Literal(value string, t schema.Type) string {
	switch t.Kind {
	case schema.Boolean:
		return strings.ToUpper(value)
	case schema.Float:
		if t.Bits == 32 {
			return "CAST('" + value + "' AS REAL)"
		}
		return "CAST('" + value + "' AS DOUBLE PRECISION)"
	case schema.Date:
		return "DATE '" + value + "'"
	case schema.Time:
		return "TIME '" + value + "'"
	case schema.Timestamp:
		return "TIMESTAMP '" + value + "'"
	case schema.TimestampTZ:
		return "TIMESTAMP WITH TIME ZONE '" + value + "+00:00'"
	default:
		return value
	}
}

// Text casts what is not text already.
func (Standard) Text(value Operand) string {
	if value.Type.Kind == schema.Text && value.Type.Name == "string" {
		return value.SQL
	}
	return "CAST(" + value.SQL + " AS VARCHAR)"
}

// ListTexts quotes each value.
func (Standard) ListTexts(text string, values []string, quote func(string) string) (compared string, literals []string) {
	for _, value := range values {
		literals = append(literals, quote(value))
	}
	return text, literals
}

// Collate leaves the choice to the engine.
func (Standard) Collate(a, b Operand) (string, string) { return a.SQL, b.SQL }

// Length is LENGTH.
func (Standard) Length(text string) string { return "LENGTH(" + text + ")" }

// Truncate is TRUNC.
func (Standard) Truncate(number string, decimals int) string {
	return fmt.Sprintf("TRUNC(%s, %d)", number, decimals)
}

// Cast takes the type as the catalog spells it.
func (Standard) Cast(number string, t schema.Type) string {
	return "CAST(" + number + " AS " + t.Raw + ")"
}

// NotAmong is NOT IN.
func (Standard) NotAmong(value Operand, literals []string) string {
	return value.SQL + " NOT IN (" + strings.Join(literals, ", ") + ")"
}

// Sum is for engines that widen integers and decimals by themselves.
func (Standard) Sum(value Operand) string {
	if value.Type.Kind == schema.Float {
		return "SUM(CAST(" + value.SQL + " AS DOUBLE PRECISION))"
	}
	return "SUM(" + value.SQL + ")"
}
