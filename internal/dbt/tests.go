package dbt

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
)

// test is one use of a generic test.
type test struct {
	at contract.Position
	// kind is the macro, such as unique or dbt_utils.recency. name is the user's own, if any.
	kind, name string
	// column is SQL, as dbt takes it.
	column    string
	arguments contract.Fields
	// config holds the settings, beside the arguments or under the key config.
	config contract.Fields
}

func (t test) label() string {
	if t.column == "" {
		return t.kind
	}
	return t.kind + "(" + t.column + ")"
}

func (t test) text(key string) string    { return draft.SQL(t.arguments.Get(key)) }
func (t test) setting(key string) string { return draft.SQL(setting(t.config, key)) }

// notArguments may stand among the arguments of any test.
const notArguments = "model column_name name test_name description config arguments severity where error_if warn_if enabled tags meta " +
	"limit fail_calc store_failures store_failures_as schema database alias"

var settingKeys = []string{"where", "severity", "error_if", "warn_if", "enabled"}

// conversion is a test that is being converted.
type conversion struct {
	test
	*project
	table *table
	// columnName is the column's, if the equivalent asks for one.
	columnName string
	// conditions narrow the rows.
	conditions []string
}

func (p *project) convertTest(t *table, source test) error {
	if isFalse(setting(source.config, "enabled")) {
		return nil
	}
	source.column = cmp.Or(source.column, plainText(source.arguments.Get("column_name")))
	how, known := equivalents[strings.TrimPrefix(source.kind, "dbt.")]
	if !known {
		return errors.New("assay has no equivalent")
	}
	if err := source.checkArguments(how.arguments); err != nil {
		return err
	}
	c := conversion{test: source, project: p, table: t}
	if how.onColumn {
		names, err := columnNames(source.column)
		if err != nil {
			return err
		}
		c.columnName = names[0]
	}
	levels, err := source.levels(how.countsRows)
	if err != nil {
		return err
	}
	for _, level := range levels {
		plain := source.name == "" && source.setting("where") == "" && level == threshold{}
		if plain && (source.kind == "unique" || source.kind == "not_null") && !t.isNew(source.kind, c.columnName) {
			continue
		}
		c.conditions = []string{source.setting("where")}
		entry, err := how.write(&c)
		if err != nil {
			return err
		}
		entry.Text("name", t.Claim(source.name)).Text("where", allOf(c.conditions))
		if level.rows > 0 {
			entry.Word("tolerance", strconv.Itoa(level.rows))
		}
		if level.advisory {
			entry.Word("severity", "advisory")
		}
	}
	return nil
}

// checkArguments refuses whatever would change the test's meaning unseen.
func (t test) checkArguments(accepted string) error {
	if t.config.Get("arguments").Present() {
		for _, key := range t.config.Keys() {
			if !slices.Contains(strings.Fields(notArguments), key) {
				return fmt.Errorf("%q stands beside arguments, and belongs under it", key)
			}
		}
		for _, key := range settingKeys {
			if t.arguments.Get(key).Present() {
				return fmt.Errorf("%q stands under arguments, and belongs under config", key)
			}
		}
	}
	for _, key := range t.arguments.Keys() {
		node := t.arguments.Get(key)
		switch {
		case slices.Contains(strings.Fields(notArguments), key):
		case !slices.Contains(strings.Fields(accepted), key):
			return fmt.Errorf("its argument %q has no equivalent", key)
		case key != "to" && key != "compare_model" && usesJinja(node.YAML()):
			return errors.New(needsJinja)
		}
	}
	for _, key := range settingKeys {
		if node := setting(t.config, key); node.Present() && usesJinja(node.YAML()) {
			return errors.New(needsJinja)
		}
	}
	if calculation := t.setting("fail_calc"); calculation != "" && calculation != "count(*)" && !strings.Contains(calculation, "diff_count") && !strings.Contains(calculation, "row_count_delta") {
		return errors.New("its fail_calc has no equivalent")
	}
	return nil
}

func usesJinja(node *yaml.Node) bool {
	return node.Kind == yaml.MappingNode || hasJinja(node.Value) || slices.ContainsFunc(node.Content, usesJinja)
}

func allOf(conditions []string) string {
	conditions = slices.DeleteFunc(conditions, func(c string) bool { return c == "" })
	if len(conditions) < 2 {
		return strings.Join(conditions, "")
	}
	for i, condition := range conditions {
		if strings.Contains(condition, "--") {
			conditions[i] += "\n"
		}
	}
	return "(" + strings.Join(conditions, ") AND (") + ")"
}

// threshold is how many rows may fail before a test warns, or fails.
type threshold struct {
	rows     int
	advisory bool
}

// levels gives one threshold, or two if the test warns before it fails.
func (t test) levels(countsRows bool) ([]threshold, error) {
	warn, err := t.allowed("warn_if", countsRows)
	switch severity := strings.ToLower(t.setting("severity")); severity {
	case "warn":
		return []threshold{{warn, true}}, err
	case "error", "":
	default:
		return nil, fmt.Errorf("its severity %q is neither warn nor error", severity)
	}
	fail, failErr := t.allowed("error_if", countsRows)
	if err := cmp.Or(failErr, err); err != nil || warn >= fail {
		return []threshold{{rows: fail}}, err
	}
	return []threshold{{rows: fail}, {warn, true}}, nil
}

var comparison = regexp.MustCompile(`^(?:(?:!=|<>)0|(>=?)(\d{1,15}))$`)

func (t test) allowed(key string, countsRows bool) (int, error) {
	written := cmp.Or(t.setting(key), "!=0")
	match := comparison.FindStringSubmatch(strings.ReplaceAll(written, " ", ""))
	rows := -1
	if match != nil {
		rows, _ = strconv.Atoi(match[2])
		if match[1] == ">=" {
			rows--
		}
	}
	switch {
	case rows < 0:
		return 0, fmt.Errorf("%s %q is not a limit on failing rows", key, written)
	case rows > 0 && !countsRows:
		return 0, fmt.Errorf("%s %q counts groups here, where a tolerance counts rows", key, written)
	}
	return rows, nil
}
