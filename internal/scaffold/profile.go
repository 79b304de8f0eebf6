package scaffold

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/schema"
)

// A column's values leave the warehouse only if they look like the labels of categories, and not like anyone's data.
const (
	// minRepeats is how often its values must occur, on average.
	minRepeats     = 5
	maxLabelLength = 40
	// valuesPerQuery rows are fetched at a time, of that one column, from among those whose value is not yet known.
	valuesPerQuery = 200
)

// pairedColumns is how many of the leading columns are tried in pairs, when no single one is a key.
const pairedColumns = 4

// profile is what has been learnt of one table's rows.
type profile struct {
	*Table
	rows    int64
	columns []*columnProfile
	key     []string
}

type columnProfile struct {
	schema.Column
	nulls, distinct int64
	// isCategory is true while its values are worth listing, and listed once accepted_values has passed on them.
	isCategory, listed bool
	values             []string
}

// question is an expectation that is run for what it observes.
type question struct {
	entry  draft.Mapping
	answer func(plan.Result)
}

// profiler asks its questions as ordinary checks, so they share scans and mean what they will mean in a contract.
type profiler struct {
	options  runner.Options
	profiles []*profile
	// failed holds the results that gave no answer.
	failed []plan.TableReport
}

// Profile adds the expectations that hold for each table's rows today. It lists the values of text columns that have
// at most maxValues. It returns the queries that failed, on which nothing was proposed.
func Profile(ctx context.Context, tables []*Table, maxValues int, options runner.Options) []plan.TableReport {
	p := profiler{options: options}
	for _, t := range tables {
		p.profiles = append(p.profiles, &profile{Table: t})
	}
	p.ask(ctx, (*profile).measure)
	p.ask(ctx, (*profile).tryKeys)
	for _, table := range p.profiles {
		table.chooseCategories(maxValues)
	}
	p.options.Samples = valuesPerQuery
	// Each round learns a new value of a column, or is the last for it.
	for slices.ContainsFunc(p.profiles, (*profile).isListing) {
		p.ask(ctx, (*profile).listValues)
	}
	for _, table := range p.profiles {
		table.propose()
	}
	return p.failed
}

func (p *profiler) ask(ctx context.Context, questionsFor func(*profile) []question) {
	var tasks []runner.Task
	var asked [][]question
	for _, table := range p.profiles {
		questions := questionsFor(table)
		if len(questions) == 0 {
			continue
		}
		trial := &draft.Contract{Subject: table.Subject, Columns: table.Columns}
		for i, q := range questions {
			trial.Expect = append(trial.Expect, q.entry.Word("name", strconv.Itoa(i)))
		}
		// The caller has validated the subject and the columns, and the questions have no other part that could be wrong.
		tasks = append(tasks, runner.Task{Spec: trial.Prepare(nil, new(contract.Problems)), Source: table.source})
		asked = append(asked, questions)
	}
	for _, report := range runner.Run(ctx, tasks, p.options).Tables {
		var failed []plan.Result
		for _, result := range report.Results {
			i, err := strconv.Atoi(result.Name)
			if result.Fault != nil || err != nil && result.Status != plan.Pass {
				failed = append(failed, result)
			} else if err == nil {
				asked[report.Task][i].answer(result)
			}
		}
		if len(failed) > 0 {
			p.failed = append(p.failed, plan.TableReport{Table: report.Table, Results: failed})
		}
	}
}

// observed returns a whole number from a result, or -1.
func observed(result plan.Result, field string) int64 {
	if datum := result.Observed.Get(field); datum != nil {
		if n, err := strconv.ParseInt(datum.String(), 10, 64); err == nil {
			return n
		}
	}
	return -1
}

func (c *columnProfile) rule() draft.Mapping { return draft.Flow(nowhere).Text("column", c.Name) }

func (c *columnProfile) isText() bool {
	return c.Holds.Kind == schema.Text || c.Holds.Kind == schema.FixedText
}

// couldIdentify leaves out amounts and instants, which are often distinct by chance.
func (c *columnProfile) couldIdentify() bool {
	scale, _ := c.Holds.Param(1)
	kind := c.Holds.Kind
	return c.isText() || kind == schema.Integer || kind == schema.UUID || kind == schema.Date || kind == schema.Decimal && scale == 0
}

func (p *profile) measure() []question {
	entry := func() draft.Mapping { return draft.Block(nowhere) }
	questions := []question{{entry().Nest("row_count", draft.Flow(nowhere).Word("min", "0")), func(r plan.Result) { p.rows = observed(r, "rows") }}}
	for _, column := range p.stored.Columns {
		c := &columnProfile{Column: column, nulls: -1, distinct: -1}
		p.columns = append(p.columns, c)
		questions = append(questions, question{entry().Text("not_null", c.Name), func(r plan.Result) { c.nulls = observed(r, "failing_rows") }})
		if c.isText() || c.couldIdentify() && !p.hasKey {
			distinct := c.rule().Word("function", "count_distinct").Word("min", "0")
			questions = append(questions, question{entry().Nest("aggregate", distinct), func(r plan.Result) { c.distinct = observed(r, "value") }})
		}
		if c.isText() {
			short := c.rule().Word("max", strconv.Itoa(maxLabelLength))
			questions = append(questions, question{entry().Nest("length", short), func(r plan.Result) { c.isCategory = r.Status == plan.Pass }})
		}
	}
	return questions
}

// tryKeys tests candidates with primary_key itself, since a collation may find values equal that were counted apart.
func (p *profile) tryKeys() []question {
	if p.hasKey || p.rows < 2 {
		return nil
	}
	filled := slices.DeleteFunc(slices.Clone(p.columns), func(c *columnProfile) bool { return c.nulls != 0 || c.distinct < 2 || !c.couldIdentify() })
	var candidates [][]string
	for _, c := range filled {
		if name := strings.ToLower(c.Name); c.distinct == p.rows && (name == "id" || name == "uuid") {
			candidates = slices.Insert(candidates, 0, []string{c.Name})
		} else if c.distinct == p.rows {
			candidates = append(candidates, []string{c.Name})
		}
	}
	candidates = candidates[:min(len(candidates), 2)]
	if len(candidates) == 0 {
		filled = filled[:min(len(filled), pairedColumns)]
		for i, second := range filled {
			for _, first := range filled[:i] {
				if first.distinct > (p.rows-1)/second.distinct {
					candidates = append(candidates, []string{first.Name, second.Name})
				}
			}
		}
	}
	var questions []question
	for _, key := range candidates {
		questions = append(questions, question{draft.Block(nowhere).Names("primary_key", key...), func(r plan.Result) {
			if r.Status == plan.Pass && p.key == nil {
				p.key = key
			}
		}})
	}
	return questions
}

func (p *profile) chooseCategories(maxValues int) {
	for _, c := range p.columns {
		c.isCategory = c.isCategory && c.nulls >= 0 && c.distinct > 0 && c.distinct <= int64(maxValues) && p.rows-c.nulls >= minRepeats*c.distinct
	}
}

func (c *columnProfile) isListing() bool { return c.isCategory && !c.listed }

func (p *profile) isListing() bool { return slices.ContainsFunc(p.columns, (*columnProfile).isListing) }

// listValues asks for rows with a value that is not yet known, until accepted_values passes. The samples hold no other
// column, since the trial has no primary key.
func (p *profile) listValues() []question {
	var questions []question
	for _, c := range p.columns {
		if !c.isListing() {
			continue
		}
		// An answer has to confirm this.
		c.isCategory = false
		rule := c.rule().List("values", c.values)
		if len(c.values) == 0 {
			rule = c.rule().Values("values", []contract.Node{draft.Scalar(nowhere, "null")})
		}
		questions = append(questions, question{draft.Block(nowhere).Nest("accepted_values", rule), func(r plan.Result) {
			known := len(c.values)
			for _, sample := range r.Samples {
				c.values = append(c.values, sample[0].Value.String())
			}
			slices.Sort(c.values)
			c.values = slices.Compact(c.values)
			c.listed = r.Status == plan.Pass && known > 0
			writable := !slices.ContainsFunc(c.values, func(v string) bool { return !utf8.ValidString(v) || strings.ContainsRune(v, 0) })
			c.isCategory = c.listed || writable && len(c.values) > known && int64(len(c.values)) <= c.distinct
		}})
	}
	return questions
}

func (p *profile) propose() {
	if p.rows <= 0 {
		return
	}
	p.Add(nowhere).Nest("row_count", draft.Flow(nowhere).Word("min", "1")).
		Remark("From here on, proposed from the data (rows: " + strconv.FormatInt(p.rows, 10) + "). Keep what must always hold.")
	if p.key != nil {
		p.Add(nowhere).Names("primary_key", p.key...)
	}
	var filled []string
	for _, c := range p.columns {
		if c.nulls == 0 && c.Nullability != schema.NeverNull && !slices.Contains(p.key, c.Name) {
			filled = append(filled, c.Name)
		}
	}
	if len(filled) > 0 {
		p.Add(nowhere).Names("not_null", filled...)
	}
	for _, c := range p.columns {
		if c.listed {
			p.Add(nowhere).Nest("accepted_values", c.rule().List("values", c.values))
		}
	}
}
