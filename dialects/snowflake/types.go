package snowflake

import (
	"maps"

	"github.com/assay-sql/assay/schema"
)

var (
	// Snowflake has one integer type, one float type and one text type, whatever a column was declared as.
	integer = schema.Meaning{Name: "decimal", Params: []string{"38", "0"}}
	float   = schema.Meaning{Name: "double"}
	text    = schema.Meaning{Name: "string"}

	withOffset  = schema.Meaning{Name: "timestamptz", Variant: "TIMESTAMP_TZ"}
	sessionZone = schema.Meaning{Name: "timestamptz", Variant: "TIMESTAMP_LTZ"}

	types = schema.Vocabulary{
		"byteint": integer, "tinyint": integer, "smallint": integer, "int": integer, "integer": integer, "bigint": integer,
		"int2": integer, "int4": integer, "int8": integer, "int16": integer, "int32": integer, "int64": integer, "long": integer,
		"real": float, "float4": float, "float32": float,
		"char": text, "character": text, "nchar": text, "varchar2": text, "nvarchar2": text, "nchar varying": text,
		"timestamptz": withOffset, "timestamp_tz": withOffset, "timestamp with time zone": withOffset,
		"timestampltz": sessionZone, "timestamp_ltz": sessionZone, "timestamp with local time zone": sessionZone,
		"timestampntz": {Name: "timestamp"},
		"decfloat":     {Name: "decimal", Variant: "DECFLOAT"},
		"variant":      {Name: "json"},
		"object":       {Name: "struct"},
	}
)

// icebergTypes are the second meanings of names on an Iceberg table, whose int and long Snowflake shows as the
// narrowest NUMBER that holds them, and whose texts keep no length.
var icebergTypes = func() schema.Vocabulary {
	short := schema.Meaning{Name: "decimal", Params: []string{"5", "0"}}
	medium := schema.Meaning{Name: "decimal", Params: []string{"10", "0"}}
	long := schema.Meaning{Name: "decimal", Params: []string{"19", "0"}}
	anyLength := schema.Meaning{Name: "string", DropsParams: true}
	own := maps.Clone(types)
	maps.Copy(own, schema.Vocabulary{
		"smallint": short, "int2": short, "int16": short,
		"integer": medium, "int": medium, "int4": medium, "int32": medium,
		"bigint": long, "long": long, "int8": long, "int64": long,
		"varchar": anyLength, "character varying": anyLength,
		"timestamptz": sessionZone, "timestamp with time zone": sessionZone,
		"timestamp_ns":   {Name: "timestamp", Params: []string{"9"}},
		"timestamptz_ns": {Name: "timestamptz", Variant: sessionZone.Variant, Params: []string{"9"}},
		"fixed":          {Name: "binary"},
	})
	return own
}()

// Types implements dialects.Dialect.
func (Dialect) Types() schema.Vocabulary { return types }
