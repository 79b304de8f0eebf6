package duckdb

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// finestScale is that of a decimal for which none is given.
const finestScale = 18

func digitsOf(decimal schema.Type) (precision, scale int) {
	precision, sized := decimal.Param(0)
	if !sized {
		return 38, finestScale
	}
	scale, _ = decimal.Param(1)
	return precision, scale
}

// exactType names the engine's type for an integer or a decimal, if it has one.
func exactType(t schema.Type) (string, bool) {
	if t.Kind == schema.Integer {
		return strings.ToUpper(t.Name), t.Bits != 24 && t.Bits <= 128
	}
	precision, scale := digitsOf(t)
	return fmt.Sprintf("DECIMAL(%d,%d)", precision, scale), t.Kind == schema.Decimal && precision <= 38 && scale >= 0
}

func (r Reading) number(text string) (string, bool) {
	value, ok := r.spelledNumber(text)
	switch separators := r.Options.DecimalSeparator + r.Options.ThousandsSeparator; {
	case ok && r.Ambiguous:
		value = when("NOT contains("+text+", '.')", value)
	case ok && r.IsString != "" && separators != "":
		// JSON has one way to write a number, so the separators are those of strings.
		r.Options = schema.CSVOptions{}
		plain, _ := r.spelledNumber(text)
		value = "CASE WHEN " + r.IsString + " THEN " + value + " ELSE " + plain + " END"
	}
	return value, ok
}

func (r Reading) spelledNumber(text string) (string, bool) {
	digits, point, plain := `\d+`, `\.`, text
	if r.Guessing {
		digits = `(0|[1-9]\d*)`
	}
	if separator := r.Options.ThousandsSeparator; separator != "" {
		digits = `(` + digits + `|[1-9]\d{0,2}(` + regexp.QuoteMeta(separator) + `\d{3})+)`
		plain = "replace(" + plain + ", " + Dialect{}.String(separator) + ", '')"
	}
	if r.Options.DecimalSeparator == "," {
		point, plain = ",", "replace("+plain+", ',', '.')"
	}
	t := r.Type
	to, exact := exactType(t)
	var pattern, exponent string
	switch {
	case t.Kind == schema.Float:
		pattern = `(` + digits + `(` + point + `\d*)?|` + point + `\d+)([eE][+-]?\d+)?|(?i:nan|inf|infinity)`
		to = map[int]string{32: "FLOAT", 64: "DOUBLE"}[t.Bits]
	case exact && t.Kind == schema.Integer:
		pattern = digits + `(` + point + `0*)?`
		if r.Guessing {
			pattern = digits
		}
	case exact:
		_, scale := digitsOf(t)
		fraction := fmt.Sprintf(`%s\d{0,%d}0*`, point, scale)
		pattern = digits + `(` + fraction + `)?|` + fraction
		if !r.Guessing && scale < finestScale {
			// With an exponent the digits alone do not show whether the cast would round.
			exponent = " WHEN " + matches(text, `\s*[+-]?\d(`+point+`\d+)?[eE](\+?\d+|-0?\d)\s*`) +
				" AND " + tryCast(plain, to) + " = " + tryCast(plain, fmt.Sprintf("DECIMAL(38,%d)", finestScale)) + " THEN " + tryCast(plain, to)
		}
	default:
		return text, false
	}
	wellFormed := "WHEN " + matches(text, `\s*[+-]?(`+pattern+`)\s*`) + " THEN " + tryCast(plain, to)
	if canonical, ok := r.Canonical(); ok {
		wellFormed = canonical.branch(text) + " " + wellFormed
	}
	if t.Kind == schema.Float {
		// The cast makes a number that is too large infinite, and a guess must not round one that is too long.
		unfit := "isinf(" + tryCast(plain, to) + ") AND NOT " + text + " ILIKE '%inf%'"
		if r.Guessing {
			unfit += " OR " + matches(text, `[^1-9]*[1-9]([.,]?\d){18,}\s*`)
		}
		wellFormed = "WHEN " + unfit + " THEN NULL " + wellFormed
	}
	return "CASE " + wellFormed + exponent + " END", true
}
