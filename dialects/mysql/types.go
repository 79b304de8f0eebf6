package mysql

import (
	"maps"
	"sync"

	"github.com/assay-sql/assay/schema"
)

// MariaDB's JSON is a LONGTEXT in utf8mb4_bin, with a check that its catalog hides from a login that may only read.
// So such a column matches both names, and any other LONGTEXT only its own.
var mariaDBTypes = sync.OnceValue(func() schema.Vocabulary {
	v := maps.Clone(types())
	v["json"] = schema.Meaning{Name: "string", Variant: "longtext", Params: []string{"utf8mb4_bin"}}
	v["jsonb"] = v["json"]
	return v
})

var types = sync.OnceValue(func() schema.Vocabulary {
	boolean := schema.Meaning{Name: "tinyint", Params: []string{"1"}}
	seconds := []string{"0"}
	v := schema.Vocabulary{
		"boolean": boolean, "bool": boolean,
		"serial": {Name: "ubigint"},
		"float":  {Name: "real"},
		"fixed":  {Name: "decimal"},

		// text and varchar have no variant: as on other engines, a contract that says either accepts any length.
		// These are limited in bytes. The number is how many characters are sure to fit.
		"tinytext":   {Name: "string", Variant: "tinytext", Defaults: []string{"63"}},
		"text":       {Name: "string", Defaults: []string{"16383"}},
		"mediumtext": {Name: "string", Variant: "mediumtext", Defaults: []string{"4194303"}},
		"longtext":   {Name: "string", Variant: "longtext"},

		"varbinary":  {Name: "binary", Variant: "varbinary"},
		"tinyblob":   {Name: "binary", Variant: "tinyblob", Params: []string{"255"}},
		"blob":       {Name: "binary", Variant: "blob", Params: []string{"65535"}},
		"mediumblob": {Name: "binary", Variant: "mediumblob", Params: []string{"16777215"}},
		"longblob":   {Name: "binary", Variant: "longblob"},

		// TIMESTAMP is an instant here, which the catalog query calls timestamptz. A contract's timestamp may be
		// meant the portable way or MySQL's, so it matches both.
		"time":                        {Name: "time", Defaults: seconds},
		"datetime":                    {Name: "timestamp", Variant: "datetime", Defaults: seconds},
		"timestamp without time zone": {Name: "timestamp", Variant: "datetime"},
		"timestamptz":                 {Name: "timestamp", Variant: "instant", Defaults: seconds},
		"timestamp with time zone":    {Name: "timestamp", Variant: "instant"},
	}
	// The number in int(11) is a display width, which MySQL forgets and MariaDB shows. ZEROFILL implies UNSIGNED.
	unsigned := func(spelling string, meaning schema.Meaning) {
		v[spelling+" unsigned"], v[spelling+" zerofill"], v[spelling+" unsigned zerofill"] = meaning, meaning, meaning
	}
	for spelling, name := range map[string]string{
		"tinyint": "tinyint", "smallint": "smallint", "mediumint": "mediumint", "int": "integer", "integer": "integer", "bigint": "bigint",
	} {
		v[spelling] = schema.Meaning{Name: name, DropsParams: true}
		unsigned(spelling, schema.Meaning{Name: "u" + name, DropsParams: true})
	}
	for spelling, name := range map[string]string{"decimal": "decimal", "float": "real", "double": "double"} {
		unsigned(spelling, schema.Meaning{Name: name, Variant: "unsigned"})
	}
	// Only tinyint(1), the boolean, keeps its width on both.
	v["tinyint"] = schema.Meaning{Name: "tinyint", Defaults: []string{"4"}}
	return v
})
