package dbt

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/plan"
)

// equivalent is how one generic test becomes an expectation.
type equivalent struct {
	// arguments are those that it understands, apart by spaces.
	arguments string
	onColumn  bool
	// countsRows is true if dbt's number of failures is the number of failing rows.
	countsRows bool
	// write adds the entry, or nothing if it returns an error.
	write func(*use) (draft.Mapping, error)
}

var equivalents = map[string]equivalent{
	"unique":          {"", true, false, func(u *use) (draft.Mapping, error) { return u.add().Text("unique", u.columnName), nil }},
	"not_null":        {"", true, true, func(u *use) (draft.Mapping, error) { return u.add().Text("not_null", u.columnName), nil }},
	"accepted_values": {"values quote", true, false, acceptedValues},
	"relationships":   {"to field", true, true, relationships},

	"dbt_utils.relationships_where":           {"to field from_condition", true, true, relationships},
	"dbt_utils.unique_combination_of_columns": {"combination_of_columns quote_columns", false, false, uniqueCombination},
	"dbt_utils.expression_is_true":            {"expression condition", false, true, expressionIsTrue},
	"dbt_utils.accepted_range":                {"min_value max_value inclusive", true, true, acceptedRange},
	"dbt_utils.not_accepted_values":           {"values quote", true, false, notAcceptedValues},
	"dbt_utils.not_null_proportion":           {"at_least at_most", true, false, notNullProportion},
	"dbt_utils.not_empty_string":              {"trim_whitespace", true, true, notEmptyString},
	"dbt_utils.at_least_one":                  {"", true, false, atLeastOne},
	"dbt_utils.not_constant":                  {"", true, false, notConstant},
	"dbt_utils.recency":                       {"field datepart interval", false, false, recency},
	"dbt_utils.equal_rowcount":                {"compare_model", false, false, compareRowCounts},
	"dbt_utils.fewer_rows_than":               {"compare_model", false, false, compareRowCounts},
}

func (u *use) add() draft.Mapping      { return u.table.Add(u.at) }
func (u *use) onColumn() draft.Mapping { return draft.Flow(u.at).Text("column", u.columnName) }

// values reads a list that, with quote: false, dbt writes into its SQL as it is.
func (u *use) values() ([]contract.Node, error) {
	if !u.arguments.Get("values").IsList() || len(draft.Items(u.arguments.Get("values"))) == 0 {
		return nil, errors.New("it lists no values")
	}
	values := draft.Items(u.arguments.Get("values"))
	for _, value := range values {
		if isFalse(u.arguments.Get("quote")) && !isLiteral(value) {
			return nil, fmt.Errorf("its value %q is SQL", draft.Text(value))
		}
	}
	return values, nil
}

func isLiteral(value contract.Node) bool {
	_, isNumber := plan.ParseNumber(draft.Text(value))
	return isNumber || value.IsNull() || isTrue(value) || isFalse(value)
}

func acceptedValues(u *use) (draft.Mapping, error) {
	values, err := u.values()
	if err != nil {
		return draft.Mapping{}, err
	}
	return u.add().Nest("accepted_values", u.onColumn().Values("values", values)), nil
}

func notAcceptedValues(u *use) (draft.Mapping, error) {
	values, err := u.values()
	var literals []string
	for _, value := range slices.DeleteFunc(values, contract.Node.IsNull) {
		text := draft.Text(value)
		if strings.ContainsAny(text, `\'$`) {
			err = fmt.Errorf("engines differ on how to quote %q", text)
		}
		if !isFalse(u.arguments.Get("quote")) {
			text = "'" + text + "'"
		}
		literals = append(literals, text)
	}
	if err == nil && len(literals) == 0 {
		err = errors.New("it lists no values but NULL")
	}
	if err != nil {
		return draft.Mapping{}, err
	}
	return u.query("SELECT COUNT(*) FROM ${table} WHERE ${column} IN (" + strings.Join(literals, ", ") + ")"), nil
}

// query adds a sql expectation with the bounds given as keys and values, or else the default of zero.
func (u *use) query(sql string, bounds ...string) draft.Mapping {
	body := draft.Block(u.at).Text("query", sql).Text("column", u.columnName)
	for pair := range slices.Chunk(bounds, 2) {
		body.Word(pair[0], pair[1])
	}
	entry := u.add().Nest("sql", body)
	if u.name == "" {
		entry.Text("name", u.table.Claim(strings.TrimPrefix(u.label(), "dbt_utils.")))
	}
	return entry
}

func relationships(u *use) (draft.Mapping, error) {
	u.conditions = append(u.conditions, u.text("from_condition"))
	return u.refer(u.table, u.at, []string{u.columnName}, plainText(u.arguments.Get("to")), []string{u.text("field")})
}

func uniqueCombination(u *use) (draft.Mapping, error) {
	names, err := draft.Texts(u.arguments.Get("combination_of_columns")), error(nil)
	if !isTrue(u.arguments.Get("quote_columns")) || len(names) == 0 {
		names, err = columnNames(names...)
	}
	if err != nil {
		return draft.Mapping{}, err
	}
	// dbt_utils groups NULLs together, where unique would leave their rows out.
	if written := strings.Join(draft.Texts(u.arguments.Get("combination_of_columns")), ", "); !u.table.neverNull(names) {
		u.table.omit(u.at, u.kind+"("+written+")", errors.New("in part: unique leaves out rows with a NULL in these columns, which dbt_utils compares too"))
	}
	return u.add().Names("unique", names...), nil
}

func (t *table) neverNull(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !t.keyed[name] && !t.written["not_null\x00"+name] })
}

func expressionIsTrue(u *use) (draft.Mapping, error) {
	if u.text("expression") == "" {
		return draft.Mapping{}, errors.New("it has no expression")
	}
	u.conditions = append(u.conditions, u.text("condition"))
	return u.add().Text("expression", strings.TrimSpace(u.column+" "+u.text("expression"))).Word("allow_null", "true"), nil
}

// acceptedRange falls back on an expression for a bound that is SQL, such as another column.
func acceptedRange(u *use) (draft.Mapping, error) {
	keys, operators := []string{"min", "max"}, []string{" >= ", " <= "}
	if isFalse(u.arguments.Get("inclusive")) {
		keys, operators = []string{"above", "below"}, []string{" > ", " < "}
	}
	rule, constant := u.onColumn(), true
	var comparisons []string
	for i, written := range []string{u.text("min_value"), u.text("max_value")} {
		if written != "" {
			bound := strings.Trim(written, "'")
			_, _, readable := compiler.Point(bound)
			constant, comparisons = constant && readable, append(comparisons, u.column+operators[i]+written)
			rule.Word(keys[i], bound)
		}
	}
	switch {
	case len(comparisons) == 0:
		return draft.Mapping{}, errors.New("it has no bound")
	case constant:
		return u.add().Nest("range", rule), nil
	}
	return u.add().Text("expression", allOf(comparisons)).Word("allow_null", "true"), nil
}

func notNullProportion(u *use) (draft.Mapping, error) {
	var nulls [2]string
	for i, key := range []string{"at_least", "at_most"} {
		share, ok := plan.ParseNumber(u.text(key))
		if ok {
			nulls[i] = plan.FormatNumber(share.Mul(share.Sub(big.NewRat(1, 1), share), big.NewRat(100, 1)))
		} else if i == 0 || u.text(key) != "" {
			return draft.Mapping{}, fmt.Errorf("its %s is not a number", key)
		}
	}
	if nulls[1] == "" || nulls[1] == "0" {
		return u.add().Nest("null_ratio", u.onColumn().Word("max", nulls[0]+"%")), nil
	}
	return u.add().Nest("count", u.onColumn().Word("of", "nulls").Word("unit", "percent").Word("min", nulls[1]).Word("max", nulls[0])), nil
}

func notEmptyString(u *use) (draft.Mapping, error) {
	if isFalse(u.arguments.Get("trim_whitespace")) {
		return u.add().Nest("length", u.onColumn().Word("min", "1")), nil
	}
	return u.add().Nest("pattern", u.onColumn().Text("regex", "[^ ]")), nil
}

func atLeastOne(u *use) (draft.Mapping, error) {
	return u.query("SELECT COUNT(${column}) FROM ${table}", "min", "1"), nil
}

func notConstant(u *use) (draft.Mapping, error) {
	return u.query("SELECT COUNT(DISTINCT ${column}) FROM ${table}", "min", "1", "max", "1", "outside", "true"), nil
}

func recency(u *use) (draft.Mapping, error) {
	names, err := columnNames(u.text("field"))
	age, ageErr := duration(u.text("interval"), u.text("datepart"))
	if err := errors.Join(err, ageErr); err != nil {
		return draft.Mapping{}, err
	}
	return u.add().Nest("freshness", draft.Flow(u.at).Text("column", names[0]).Word("max_age", age)), nil
}

func compareRowCounts(u *use) (draft.Mapping, error) {
	other, err := u.resolve(plainText(u.arguments.Get("compare_model")))
	if err != nil {
		return draft.Mapping{}, err
	}
	// A name inside a query is not quoted for its engine, so it must need no quotes.
	if _, err := columnNames(strings.Split(other.String(), ".")...); err != nil || strings.Contains(other.String(), `"`) {
		return draft.Mapping{}, fmt.Errorf("the name %s cannot stand in a query as it is", other)
	}
	sql := "SELECT (SELECT COUNT(*) FROM ${table}) - (SELECT COUNT(*) FROM " + other.String() + ")"
	if u.kind == "dbt_utils.fewer_rows_than" {
		return u.query(sql, "below", "0"), nil
	}
	return u.query(sql), nil
}
