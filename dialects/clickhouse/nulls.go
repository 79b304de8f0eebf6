package clickhouse

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
)

// Meanings implements dialects.Dialect. Where other engines give NULL, ClickHouse gives a type's default, such as 0:
// for an aggregate of no rows, and for the missing side of an outer join.
func (Dialect) Meanings(tokens []dialects.Token) [][]dialects.Token {
	tokens = withNullAggregates(tokens)
	// A join may well be written for the defaults, as in WHERE b.id = 0.
	if standard := withNullJoins(tokens); len(standard) > len(tokens) {
		return [][]dialects.Token{standard, tokens}
	}
	return [][]dialects.Token{tokens}
}

// nullAggregates have no value for no rows. sumIf is not among them: it is ClickHouse's own way to count.
var nullAggregates = func() map[string]string {
	names := map[string]string{"any_value": "any", "min_by": "argMin", "max_by": "argMax"}
	for name := range strings.FieldsSeq(`min max sum avg any anyLast anyHeavy first_value last_value argMin argMax minArray maxArray
		sumKahan sumWithOverflow groupBitAnd groupBitOr groupBitXor median medianExact medianExactLow medianExactHigh
		quantile quantileExact quantileExactLow quantileExactHigh minIf maxIf avgIf anyIf argMinIf argMaxIf`) {
		names[strings.ToLower(name)] = name
	}
	return names
}()

func withNullAggregates(tokens []dialects.Token) []dialects.Token {
	tokens = slices.Clone(tokens)
	name, afterComparison := -1, false
	for i, token := range tokens {
		if token.IsSpace() {
			continue
		}
		if name >= 0 && token.Text == "(" {
			aggregate := nullAggregates[strings.ToLower(tokens[name].Value)]
			if strings.HasSuffix(aggregate, "If") || !alwaysHasRows(tokens[i:]) {
				tokens[name].Text = aggregate + "OrNull"
			}
		}
		name = -1
		// x = ANY (...) is no aggregate.
		isName := token.Kind == dialects.Word || token.Kind == dialects.QuotedName
		if isName && nullAggregates[strings.ToLower(token.Value)] != "" && (!afterComparison || !token.IsWord("any")) {
			name = i
		}
		afterComparison = token.Text == "=" || token.Text == "<" || token.Text == ">"
	}
	return tokens
}

// alwaysHasRows takes the tokens after an aggregate's name, and reports whether its SELECT goes on to a plain GROUP BY.
// Such an aggregate is left alone, since some types, such as an array, cannot be NULL.
func alwaysHasRows(tokens []dialects.Token) bool {
	depth, grouped := 0, false
	for _, token := range tokens {
		switch {
		case token.Text == "(":
			depth++
		case depth == 0 && (token.Text == ")" || token.IsWord("union", "except", "intersect")):
			return grouped
		case token.Text == ")":
			depth--
		case depth > 0:
		case token.IsWord("over", "rollup", "cube", "grouping", "totals"):
			return false
		case token.IsWord("group"):
			grouped = true
		}
	}
	return grouped
}

// withNullJoins ends each SELECT that has an outer join with the setting that fills it with NULLs.
func withNullJoins(tokens []dialects.Token) []dialects.Token {
	setting := dialects.Token{Kind: dialects.Symbol, Text: " SETTINGS join_use_nulls = 1 "}
	var rewritten []dialects.Token
	// joinsOuter holds a flag for each bracket that is open.
	joinsOuter, afterSide := []bool{false}, false
	for _, token := range tokens {
		inner := len(joinsOuter) - 1
		if joinsOuter[inner] && (token.Text == ")" || token.IsWord("union", "except", "intersect")) {
			rewritten = append(rewritten, setting)
			joinsOuter[inner] = false
		}
		switch {
		case token.Text == "(":
			joinsOuter = append(joinsOuter, false)
		case token.Text == ")":
			joinsOuter = joinsOuter[:inner]
		case token.IsWord("join") && afterSide:
			joinsOuter[inner] = true
		}
		if !token.IsSpace() && !token.IsWord("outer", "any", "all", "asof") {
			afterSide = token.IsWord("left", "right", "full")
		}
		rewritten = append(rewritten, token)
	}
	if joinsOuter[0] {
		rewritten = append(rewritten, setting)
	}
	return rewritten
}
