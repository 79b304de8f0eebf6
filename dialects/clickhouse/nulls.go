package clickhouse

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
)

// Standardize implements dialects.Dialect. Where other engines give NULL, ClickHouse gives a type's default, such as
// 0: for an aggregate of no rows, and for the missing side of an outer join.
func (Dialect) Standardize(tokens []dialects.Token) []dialects.Token {
	tokens = withNullAggregates(tokens)
	// A query that never asks about NULL may well be written for the defaults, as in WHERE b.id = 0.
	if slices.ContainsFunc(tokens, asksAboutNull) {
		return withNullJoins(tokens)
	}
	return tokens
}

// nullAggregates have no value for no rows. sumIf is not among them: it is ClickHouse's own way to count.
var nullAggregates = func() map[string]string {
	names := map[string]string{"any_value": "any", "min_by": "argMin", "max_by": "argMax"}
	for name := range strings.FieldsSeq(`min max sum avg any anyLast argMin argMax median medianExact quantile quantileExact
		minIf maxIf avgIf anyIf argMinIf argMaxIf`) {
		names[strings.ToLower(name)] = name
	}
	return names
}()

func withNullAggregates(tokens []dialects.Token) []dialects.Token {
	tokens = slices.Clone(tokens)
	var name *dialects.Token
	afterComparison := false
	for i, token := range tokens {
		switch {
		case strings.TrimSpace(token.Text) == "":
			continue
		case name != nil && token.Text == "(":
			name.Text = nullAggregates[strings.ToLower(name.Text)] + "OrNull"
		}
		name = nil
		// x = ANY (...) is no aggregate.
		if token.Kind == dialects.Word && nullAggregates[strings.ToLower(token.Text)] != "" && (!afterComparison || !token.IsWord("any")) {
			name = &tokens[i]
		}
		afterComparison = token.Text == "=" || token.Text == "<" || token.Text == ">"
	}
	return tokens
}

func asksAboutNull(token dialects.Token) bool {
	return token.IsWord("null", "isnull", "isnotnull", "ifnull", "coalesce")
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
		if strings.TrimSpace(token.Text) != "" && !token.IsWord("outer", "any", "all", "asof") {
			afterSide = token.IsWord("left", "right", "full")
		}
		rewritten = append(rewritten, token)
	}
	if joinsOuter[0] {
		rewritten = append(rewritten, setting)
	}
	return rewritten
}
