package snowflake

import "github.com/assay-sql/assay/schema"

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

// Types implements dialects.Dialect.
func (Dialect) Types() schema.Vocabulary { return types }
