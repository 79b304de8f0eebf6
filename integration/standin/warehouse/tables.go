package warehouse

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// declaration is a column's type in the words of INFORMATION_SCHEMA. It is kept as the column's comment, since
// DuckDB forgets lengths and has other types.
type declaration struct {
	DataType          string       `json:"data_type"`
	Length            string       `json:"length,omitempty"`
	Precision         string       `json:"precision,omitempty"`
	Scale             string       `json:"scale,omitempty"`
	DatetimePrecision string       `json:"datetime_precision,omitempty"`
	Element           *declaration `json:"element,omitempty"`
	storedAs          string
}

func declare(spelling string) (declaration, error) {
	name, inner, _ := strings.Cut(strings.TrimSuffix(spelling, ")"), "(")
	first, second, _ := strings.Cut(strings.ReplaceAll(inner, " ", ""), ",")
	timed := func(dataType, storedAs string) (declaration, error) {
		return declaration{DataType: dataType, DatetimePrecision: cmp.Or(first, "9"), storedAs: storedAs}, nil
	}
	switch name {
	case "NUMBER", "DECIMAL", "NUMERIC", "INT", "INTEGER", "BIGINT", "SMALLINT", "TINYINT", "BYTEINT":
		precision, scale := cmp.Or(first, "38"), cmp.Or(second, "0")
		return declaration{DataType: "NUMBER", Precision: precision, Scale: scale, storedAs: "DECIMAL(" + precision + "," + scale + ")"}, nil
	case "FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "REAL":
		return declaration{DataType: "FLOAT", storedAs: "DOUBLE"}, nil
	case "VARCHAR", "STRING", "TEXT":
		return declaration{DataType: "TEXT", Length: cmp.Or(first, "16777216"), storedAs: "VARCHAR"}, nil
	case "CHAR":
		return declaration{DataType: "TEXT", Length: cmp.Or(first, "1"), storedAs: "VARCHAR"}, nil
	case "BINARY", "VARBINARY":
		return declaration{DataType: "BINARY", Length: cmp.Or(first, "8388608"), storedAs: "BLOB"}, nil
	case "BOOLEAN", "DATE", "UUID":
		return declaration{DataType: name, storedAs: name}, nil
	case "TIME":
		return timed("TIME", "TIME")
	case "TIMESTAMP", "TIMESTAMP_NTZ", "DATETIME":
		return timed("TIMESTAMP_NTZ", "TIMESTAMP")
	case "TIMESTAMPTZ", "TIMESTAMP_TZ":
		return timed("TIMESTAMP_TZ", "TIMESTAMPTZ")
	case "TIMESTAMP_LTZ":
		return timed("TIMESTAMP_LTZ", "TIMESTAMPTZ")
	case "VARIANT", "OBJECT", "ARRAY":
		if name != "ARRAY" || inner == "" {
			return declaration{DataType: name, storedAs: "JSON"}, nil
		}
		element, err := declare(inner)
		return declaration{DataType: name, Element: &element, storedAs: element.storedAs + "[]"}, err
	default:
		return declaration{}, syntaxError("the stand-in knows no type " + name)
	}
}

var (
	createTable = regexp.MustCompile(`(?s)^\s*CREATE (ICEBERG )?TABLE ((?:"[^"]*"|[\w.])+) \((.*)\)\s*$`)
	// A key is accepted and forgotten, since Snowflake enforces none.
	columnDefinition = regexp.MustCompile(`^\s*((?:"[^"]*")+|\w+) (\w+(?:\([^()]*(?:\([^()]*\))?\))?)( COLLATE 'en-ci')?( NOT NULL)?` +
		`(?: (?:PRIMARY KEY|UNIQUE|REFERENCES \w+ \(\w+\))(?: RELY)?)?(?:,|$)`)
)

// icebergSpellings are the types that mean something else in an Iceberg table.
var (
	icebergSpellings = map[string]string{
		"INT": "NUMBER(10,0)", "LONG": "NUMBER(19,0)", "STRING": "VARCHAR(134217728)", "BINARY": "BINARY(67108864)",
		"TIME": "TIME(6)", "TIMESTAMP_NTZ": "TIMESTAMP_NTZ(6)", "TIMESTAMP_LTZ": "TIMESTAMP_LTZ(6)",
	}
	innermostType = regexp.MustCompile(`\w+\)*$`)
)

func inIceberg(spelling string) string {
	return innermostType.ReplaceAllStringFunc(spelling, func(inner string) string {
		name := strings.TrimRight(inner, ")")
		return cmp.Or(icebergSpellings[name], name) + inner[len(name):]
	})
}

// defineTable gives the statements that make DuckDB hold what a prepared CREATE TABLE would.
func defineTable(table, definitions string, isIceberg bool) ([]string, error) {
	var columns, comments []string
	if isIceberg {
		comments = append(comments, "COMMENT ON TABLE "+table+" IS 'iceberg'")
	}
	for definitions != "" {
		match := columnDefinition.FindStringSubmatch(definitions)
		if match == nil {
			return nil, syntaxError("the stand-in cannot define " + definitions)
		}
		name, collated, notNull := match[1], match[3] != "", match[4]
		if name[0] != '"' {
			name = `"` + name + `"`
		}
		spelling := match[2]
		if isIceberg {
			spelling = inIceberg(spelling)
		}
		declared, err := declare(spelling)
		if err != nil {
			return nil, err
		}
		if collated {
			declared.storedAs += " COLLATE nocase"
		}
		comment, err := json.Marshal(declared)
		if err != nil {
			return nil, err
		}
		columns = append(columns, name+" "+declared.storedAs+notNull)
		comments = append(comments, fmt.Sprintf("COMMENT ON COLUMN %s.%s IS '%s'", table, name, comment))
		definitions = definitions[len(match[0]):]
	}
	return append([]string{"CREATE TABLE " + table + " (" + strings.Join(columns, ", ") + ")"}, comments...), nil
}
