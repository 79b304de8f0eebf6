package clickhouse

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
)

// These read the nodes of a query's syntax tree.
var (
	namedTable  = lazy.Regexp(`^(?:Table)?Identifier (.*?)(?: \(alias .*\))?$`)
	inFunction  = lazy.Regexp(`^Function (in|\w+In) `)
	textLiteral = lazy.Regexp(`^Literal (` + literal + `)$`)
)

// namedIn lists the tables that a query names, after FROM or IN or in merge(). The server only parses it.
func (d Dialect) namedIn(ask dialects.Ask, query string) ([]source, error) {
	rows, err := ask("EXPLAIN AST " + query)
	if err != nil {
		return nil, err
	}
	lines := slices.Concat(rows...)
	var sources []source
	for i := range lines {
		for _, condition := range d.conditionsFor(lines[i:]) {
			found, err := tablesWhere(ask, condition)
			if err != nil {
				return nil, err
			}
			if len(found) > 0 {
				sources = append(sources, found...)
				break
			}
		}
	}
	return sources, nil
}

// conditionsFor returns the conditions on system.tables that may find what the first node names, the likeliest first.
func (d Dialect) conditionsFor(lines []string) []string {
	switch node := strings.TrimSpace(lines[0]); {
	case strings.HasPrefix(node, "TableIdentifier "):
		return d.conditionsForName(node)
	case inFunction().MatchString(node):
		if arguments := argumentsOf(lines); len(arguments) == 2 {
			return d.conditionsForName(arguments[1])
		}
	case strings.HasPrefix(node, "Function merge "):
		return conditionsForMerge(argumentsOf(lines))
	}
	return nil
}

func (d Dialect) conditionsForName(node string) []string {
	match := namedTable().FindStringSubmatch(node)
	if match == nil {
		return nil
	}
	// The name comes without quotes, so a dot may be a part of it.
	whole := "database = currentDatabase() AND name = " + d.String(match[1])
	if database, name, qualified := strings.Cut(match[1], "."); qualified {
		return []string{"database = " + d.String(database) + " AND name = " + d.String(name), whole}
	}
	return []string{whole}
}

// conditionsForMerge takes any database to be meant by an expression that it cannot work out.
func conditionsForMerge(arguments []string) []string {
	if len(arguments) == 0 {
		return nil
	}
	pattern := textLiteral().FindStringSubmatch(arguments[len(arguments)-1])
	if pattern == nil {
		return nil
	}
	condition := "match(name, " + pattern[1] + ")"
	if len(arguments) == 1 || strings.HasPrefix(arguments[0], "Function currentDatabase ") {
		return []string{"database = currentDatabase() AND " + condition}
	}
	if database := textLiteral().FindStringSubmatch(arguments[0]); database != nil {
		return []string{"database = " + database[1] + " AND " + condition}
	}
	return []string{condition}
}

// argumentsOf returns those of the function on the first line. Each level of the tree is indented by one space, and a
// list stands between the two.
func argumentsOf(lines []string) []string {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	var arguments []string
	for _, line := range lines[1:] {
		depth := indent(line) - indent(lines[0])
		if depth <= 0 {
			break
		}
		if depth == 2 {
			arguments = append(arguments, strings.TrimSpace(line))
		}
	}
	return arguments
}
