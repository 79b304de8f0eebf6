package pipeline

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// markKey changes with anything that could make a row which passed before fail now. Comments, layout and the name of
// the contract's file are not among them. Keys are stored, so how one is made is part of the history's format.
func (r *Run) markKey(task runner.Task, table string, failOn plan.Severity) history.Key {
	d := r.newDigest(task, table, task.Spec.Vars)
	d.add(failOn.String())

	settings := *task.Spec.Contract
	settings.Position = contract.Position{}
	settings.Vars = nil
	settings.Expect = nil
	settings.Columns = slices.Clone(settings.Columns)
	for i := range settings.Columns {
		settings.Columns[i].Position = contract.Position{}
	}
	if file := settings.Subject.File; file != nil {
		settings.Subject.File = new(*file)
		settings.Subject.File.Path = ""
	}
	text, _ := json.Marshal(settings) // plain data, which cannot fail
	d.add(string(text))

	d.addYAML(task.Spec.Where.YAML())
	for _, expectation := range task.Spec.Expect {
		d.addYAML(expectation.Fields.Node.YAML())
	}
	return d.key()
}

// baselineKey changes only with which rows are counted. Any other edit of a contract keeps the baseline, since a new
// one lets the check pass. So does a new ${today}: one day's rows are compared with the last day's.
func (r *Run) baselineKey(task runner.Task, table string) history.Key {
	vars := maps.Clone(task.Spec.Vars)
	delete(vars, "today")
	d := r.newDigest(task, r.countedTable(task, table), vars)
	d.addYAML(task.Spec.Where.YAML())
	return d.key()
}

// seriesKey is baselineKey for any values of the variables. In a table's name that holds only for values with a digit:
// events_2026_03 follows events_2026_02, but orders_us is another table than orders_eu.
func (r *Run) seriesKey(task runner.Task, table string) history.Key {
	table = r.countedTable(task, table)
	for _, value := range slices.Sorted(maps.Values(task.Spec.Vars.UsedIn(task.Spec.WrittenSubject))) {
		if number().MatchString(value) {
			// An engine may store the name in either case, and may have the same digits elsewhere in it.
			asInPath := strings.TrimLeft(filepath.Clean(value), "./")
			table = strings.ReplaceAll(withoutNumbers(table), withoutNumbers(asInPath), "0")
		}
	}
	d := r.newDigest(task, table, nil)
	d.add("series")
	d.addYAML(task.Spec.Where.YAML())
	return d.key()
}

var number = lazy.Regexp(`\d+`)

func withoutNumbers(text string) string { return number().ReplaceAllString(strings.ToLower(text), "0") }

func (r *Run) countedTable(task runner.Task, table string) string {
	if subject := task.Spec.Subject; r.Table != "" && !subject.Table.IsGlob() && !task.Table.IsGlob() {
		// A staging table often has a new name for each load.
		table = "staged for " + subject.String()
	}
	if today := task.Spec.Vars["today"]; today != "" {
		table = strings.ReplaceAll(table, today, "${today}")
	}
	return table
}

type digest struct {
	hash hash.Hash
	vars contract.Vars
}

func (r *Run) newDigest(task runner.Task, table string, vars contract.Vars) digest {
	if task.Subject().File != nil {
		table = r.Config.FromHistory(table)
	}
	d := digest{sha256.New(), vars}
	d.add(r.sources.Identity(task.Source), table)
	return d
}

func (d digest) add(texts ...string) { fmt.Fprintf(d.hash, "%q", texts) }

// addYAML adds a value, and the variables that it uses.
func (d digest) addYAML(node *yaml.Node) {
	switch {
	case node == nil:
	case node.Kind == yaml.AliasNode:
		d.addYAML(node.Alias)
	default:
		d.add(fmt.Sprint(node.Kind, len(node.Content)), node.Value)
		for _, name := range slices.Sorted(maps.Keys(d.vars.UsedIn(node.Value))) {
			d.add(name, d.vars[name])
		}
		for _, child := range node.Content {
			d.addYAML(child)
		}
	}
}

func (d digest) key() history.Key { return history.Key(hex.EncodeToString(d.hash.Sum(nil))) }
