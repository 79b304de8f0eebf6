// Package assay checks tables against contracts, with SQL that runs where the tables are.
//
// Load the contracts, open a source with one of the packages under runner, and call Check. A program links only the
// drivers of the engines that it imports. For several sources in one run, use runner.Run.
package assay

import (
	"context"
	"maps"
	"time"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// Vars fill ${name} in contracts. ${today} is the date in UTC, unless it is set here.
type Vars = contract.Vars

// Options shape a run. The zero value is ready to use.
type Options = runner.Options

// Load reads and validates the contracts in files and folders.
// Its error is a contract.Problems, which lists every mistake with its position.
func Load(vars Vars, paths ...string) ([]*compiler.Spec, error) {
	var problems contract.Problems
	return Decode(vars, contract.ReadDocuments(paths, &problems), &problems)
}

// Parse is Load for YAML in memory. Positions, and the paths of files, are relative to name.
func Parse(vars Vars, name string, yaml []byte) ([]*compiler.Spec, error) {
	var problems contract.Problems
	documents := contract.Documents(name, yaml, &problems)
	if len(documents)+len(problems) == 0 {
		problems.Add(contract.Position{File: name}, "no contract found")
	}
	return Decode(vars, documents, &problems)
}

// Decode is Load for documents that are already read, and that report to problems.
func Decode(vars Vars, documents []contract.Node, problems *contract.Problems) ([]*compiler.Spec, error) {
	all := Vars{"today": time.Now().UTC().Format(time.DateOnly)}
	maps.Copy(all, vars)
	specs := make([]*compiler.Spec, len(documents))
	for i, document := range documents {
		specs[i] = compiler.Prepare(contract.Decode(document, all), problems)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return specs, nil
}

// Check runs the contracts on one source. Whatever could not be checked is in the report, which then does not pass.
func Check(ctx context.Context, source runner.Source, contracts []*compiler.Spec, options Options) *plan.Report {
	return runner.Run(ctx, Tasks(source, contracts), options)
}

// Tasks pairs each contract with the source.
func Tasks(source runner.Source, contracts []*compiler.Spec) []runner.Task {
	tasks := make([]runner.Task, len(contracts))
	for i, spec := range contracts {
		tasks[i] = runner.Task{Spec: spec, Source: source}
	}
	return tasks
}
