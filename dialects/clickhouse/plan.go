package clickhouse

import (
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
)

// showShards has EXPLAIN add the plan of each shard.
const showShards = ", distributed = 1"

// planOptions finds the options with which this version's EXPLAIN shows the most, in the form that readPlan knows.
func planOptions(ask dialects.Ask) (string, error) {
	for _, options := range []string{showShards + ", pretty = 0, compact = 0", showShards} {
		if _, err := ask("EXPLAIN header = 1" + options + " SELECT 1"); !dialects.IsRefusal(err) {
			return options, err
		}
	}
	return "", nil
}

// step is a node of a query's plan.
type step struct {
	title string
	// header gives the type of each column that the step passes on.
	header map[string]string
	inputs []*step
}

func (s *step) says(words string) bool { return strings.Contains(s.title, words) }

var headerColumn = lazy.Regexp(`^(.+?) ([A-Z]\w*(?:\(.*\))?)$`)

// readPlan reads the answer to EXPLAIN header = 1, in which a step's inputs are indented by two more spaces:
//
//	Expression (Projection)
//	Header: id Int64
//	        name String
//	  ReadFromMergeTree (shop.customers)
func readPlan(lines [][]string) *step {
	const label = "Header: "
	path := []*step{{header: map[string]string{}}}
	for _, line := range lines {
		text := strings.TrimLeft(line[0], " ")
		depth := (len(line[0])-len(text))/2 + 1
		last := path[len(path)-1]
		if strings.HasPrefix(text, label) || depth > len(path) {
			if match := headerColumn().FindStringSubmatch(strings.TrimPrefix(text, label)); match != nil {
				last.header[match[1]] = match[2]
			}
			continue
		}
		next, parent := &step{title: text, header: map[string]string{}}, path[depth-1]
		parent.inputs = append(parent.inputs, next)
		path = append(path[:depth], next)
	}
	return path[0]
}
