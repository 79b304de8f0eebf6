package odcs

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/lazy"
)

// placeholder also takes in a qualifier and quotes, since what replaces it brings its own. A string is matched only
// so that what it holds is not taken for one.
var placeholder = regexp.MustCompile(`'(?:[^']|'')*'|--.*|(?:["\x60]?\$?\{schema\}["\x60]?\.)?["\x60]?\$?\{(object|table|model|property|column|field)\}["\x60]?`)

var inString = lazy.Regexp(`\$?\{(schema|object|table|model|property|column|field)\}`)

func (r rule) valueOf(placeholder string) string {
	switch placeholder {
	case "schema":
		return r.object.Table.Schema.Text
	case "object", "table", "model":
		return r.object.physical
	default:
		return r.column
	}
}

func (r rule) sql() (expectation, error) {
	var column string
	var err error
	query := placeholder.ReplaceAllStringFunc(draft.SQL(r.get("query")), func(match string) string {
		switch name := placeholder.FindStringSubmatch(match)[1]; name {
		case "":
			if match[0] == '\'' {
				return inString().ReplaceAllStringFunc(match, func(written string) string {
					value := r.valueOf(strings.Trim(written, "${}"))
					if value == "" || strings.ContainsAny(value, `'\`) {
						err = fmt.Errorf("nothing can stand for %s inside a string of its query", written)
					}
					return value
				})
			}
			return match
		case "object", "table", "model":
			return "${table}"
		default:
			column = r.column
			if column == "" {
				err = fmt.Errorf("its query uses {%s}, but the rule belongs to no property", name)
			}
			return "${column}"
		}
	})
	query = strings.TrimRight(strings.TrimSpace(query), "; \t\r\n")
	if query == "" {
		err = errors.New("it has no query")
	}
	return func(entry draft.Mapping, op operator) {
		entry.Nest("sql", op.addTo(draft.Block(r.get("query").Position()).Text("query", query).Text("column", column)))
	}, err
}
