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
	write func(*conversion) (draft.Mapping, error)
}

var equivalents = map[string]equivalent{
	"unique":          {"", true, false, func(c *conversion) (draft.Mapping, error) { return c.add().Text("unique", c.columnName), nil }},
	"not_null":        {"", true, true, func(c *conversion) (draft.Mapping, error) { return c.add().Text("not_null", c.columnName), nil }},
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

func (c *conversion) add() draft.Mapping      { return c.table.Add(c.at) }
func (c *conversion) onColumn() draft.Mapping { return draft.Flow(c.at).Text("column", c.columnName) }

// values reads a list that, with quote: false, dbt writes into its SQL as it is.
func (c *conversion) values() ([]contract.Node, error) {
	if !c.arguments.Get("values").IsList() || len(draft.Items(c.arguments.Get("values"))) == 0 {
		return nil, errors.New("it lists no values")
	}
	values := draft.Items(c.arguments.Get("values"))
	for _, value := range values {
		if isFalse(c.arguments.Get("quote")) && !isLiteral(value) {
			return nil, fmt.Errorf("its value %q is SQL", draft.Text(value))
		}
	}
	return values, nil
}

func isLiteral(value contract.Node) bool {
	_, isNumber := plan.ParseNumber(draft.Text(value))
	return isNumber || value.IsNull() || isTrue(value) || isFalse(value)
}

func acceptedValues(c *conversion) (draft.Mapping, error) {
	values, err := c.values()
	if err != nil {
		return draft.Mapping{}, err
	}
	return c.add().Nest("accepted_values", c.onColumn().Values("values", values)), nil
}

func notAcceptedValues(c *conversion) (draft.Mapping, error) {
	values, err := c.values()
	var literals []string
	for _, value := range slices.DeleteFunc(values, contract.Node.IsNull) {
		text := draft.Text(value)
		if strings.ContainsAny(text, `\'$`) {
			err = fmt.Errorf("engines differ on how to quote %q", text)
		}
		if !isFalse(c.arguments.Get("quote")) {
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
	return c.query("SELECT COUNT(*) FROM ${table} WHERE ${column} IN (" + strings.Join(literals, ", ") + ")"), nil
}

// query adds a sql expectation with the bounds given as keys and values, or else the default of zero.
func (c *conversion) query(sql string, bounds ...string) draft.Mapping {
	body := draft.Block(c.at).Text("query", sql).Text("column", c.columnName)
	for pair := range slices.Chunk(bounds, 2) {
		body.Word(pair[0], pair[1])
	}
	entry := c.add().Nest("sql", body)
	if c.name == "" {
		entry.Text("name", c.table.Claim(strings.TrimPrefix(c.label(), "dbt_utils.")))
	}
	return entry
}

func relationships(c *conversion) (draft.Mapping, error) {
	c.conditions = append(c.conditions, c.text("from_condition"))
	return c.refer(c.table, c.at, []string{c.columnName}, plainText(c.arguments.Get("to")), []string{c.text("field")})
}

func uniqueCombination(c *conversion) (draft.Mapping, error) {
	names := draft.Texts(c.arguments.Get("combination_of_columns"))
	var err error
	if !isTrue(c.arguments.Get("quote_columns")) || len(names) == 0 {
		names, err = columnNames(names...)
	}
	if err != nil {
		return draft.Mapping{}, err
	}
	// dbt_utils groups NULLs together, where unique would leave their rows out.
	if written := strings.Join(draft.Texts(c.arguments.Get("combination_of_columns")), ", "); !c.table.neverNull(names) {
		c.table.omit(c.at, c.kind+"("+written+")", errors.New("in part: unique leaves out rows with a NULL in these columns, which dbt_utils compares too"))
	}
	return c.add().Names("unique", names...), nil
}

func (t *table) neverNull(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !t.inPrimaryKey[name] && !t.hasRule["not_null\x00"+name] })
}

func expressionIsTrue(c *conversion) (draft.Mapping, error) {
	if c.text("expression") == "" {
		return draft.Mapping{}, errors.New("it has no expression")
	}
	c.conditions = append(c.conditions, c.text("condition"))
	return c.add().Text("expression", strings.TrimSpace(c.column+" "+c.text("expression"))).Word("allow_null", "true"), nil
}

// acceptedRange falls back on an expression for a bound that is SQL, such as another column.
func acceptedRange(c *conversion) (draft.Mapping, error) {
	keys, operators := []string{"min", "max"}, []string{" >= ", " <= "}
	if isFalse(c.arguments.Get("inclusive")) {
		keys, operators = []string{"above", "below"}, []string{" > ", " < "}
	}
	rule := c.onColumn()
	constant := true
	var comparisons []string
	for i, written := range []string{c.text("min_value"), c.text("max_value")} {
		if written != "" {
			bound := strings.Trim(written, "'")
			constant = constant && compiler.IsBound(bound)
			comparisons = append(comparisons, c.column+operators[i]+written)
			rule.Word(keys[i], bound)
		}
	}
	switch {
	case len(comparisons) == 0:
		return draft.Mapping{}, errors.New("it has no bound")
	case constant:
		return c.add().Nest("range", rule), nil
	}
	return c.add().Text("expression", allOf(comparisons)).Word("allow_null", "true"), nil
}

func notNullProportion(c *conversion) (draft.Mapping, error) {
	var nulls [2]string
	for i, key := range []string{"at_least", "at_most"} {
		share, ok := plan.ParseNumber(c.text(key))
		if ok {
			nulls[i] = plan.FormatNumber(share.Mul(share.Sub(big.NewRat(1, 1), share), big.NewRat(100, 1)))
		} else if i == 0 || c.text(key) != "" {
			return draft.Mapping{}, fmt.Errorf("its %s is not a number", key)
		}
	}
	if nulls[1] == "" || nulls[1] == "0" {
		return c.add().Nest("null_ratio", c.onColumn().Word("max", nulls[0]+"%")), nil
	}
	return c.add().Nest("count", c.onColumn().Word("of", "nulls").Word("unit", "percent").Word("min", nulls[1]).Word("max", nulls[0])), nil
}

func notEmptyString(c *conversion) (draft.Mapping, error) {
	if isFalse(c.arguments.Get("trim_whitespace")) {
		return c.add().Nest("length", c.onColumn().Word("min", "1")), nil
	}
	return c.add().Nest("pattern", c.onColumn().Text("regex", "[^ ]")), nil
}

func atLeastOne(c *conversion) (draft.Mapping, error) {
	return c.query("SELECT COUNT(${column}) FROM ${table}", "min", "1"), nil
}

func notConstant(c *conversion) (draft.Mapping, error) {
	return c.query("SELECT COUNT(DISTINCT ${column}) FROM ${table}", "min", "1", "max", "1", "outside", "true"), nil
}

func recency(c *conversion) (draft.Mapping, error) {
	names, err := columnNames(c.text("field"))
	age, ageErr := duration(c.text("interval"), c.text("datepart"))
	if err := errors.Join(err, ageErr); err != nil {
		return draft.Mapping{}, err
	}
	return c.add().Nest("freshness", draft.Flow(c.at).Text("column", names[0]).Word("max_age", age)), nil
}

func compareRowCounts(c *conversion) (draft.Mapping, error) {
	other, err := c.resolve(plainText(c.arguments.Get("compare_model")))
	if err != nil {
		return draft.Mapping{}, err
	}
	// A name inside a query is not quoted for its engine, so it must need no quotes.
	if _, err := columnNames(strings.Split(other.String(), ".")...); err != nil || strings.Contains(other.String(), `"`) {
		return draft.Mapping{}, fmt.Errorf("the name %s cannot stand in a query as it is", other)
	}
	sql := "SELECT (SELECT COUNT(*) FROM ${table}) - (SELECT COUNT(*) FROM " + other.String() + ")"
	if c.kind == "dbt_utils.fewer_rows_than" {
		return c.query(sql, "below", "0"), nil
	}
	return c.query(sql), nil
}
