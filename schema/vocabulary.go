package schema

import (
	"slices"
	"strings"
)

// Meaning is what a spelling stands for.
type Meaning struct {
	// Name is a neutral type name.
	Name    string
	Variant string
	// Params go before any that are written: Decimal64(2) is decimal(18,2).
	Params []string
	// Defaults are the parameters of a catalog's type that shows none.
	Defaults []string
	// DropsParams is for what an engine accepts and forgets, such as a length or a display width.
	DropsParams bool
	// Wrapper is for a spelling that is not part of the type, such as Nullable(...).
	Wrapper bool
}

// Vocabulary holds the spellings that one engine gives a meaning of its own. A key in lower case matches in any
// case; one with capitals matches exactly, and first. The nil Vocabulary knows the spellings that engines share.
type Vocabulary map[string]Meaning

type neutralType struct {
	kind     Kind
	bits     int
	unsigned bool
	aliases  string
}

var neutralTypes = map[string]neutralType{
	"boolean":     {Boolean, 0, false, "bool"},
	"tinyint":     {Integer, 8, false, "int1"},
	"smallint":    {Integer, 16, false, "int2,int16"},
	"mediumint":   {Integer, 24, false, ""},
	"integer":     {Integer, 32, false, "int,int4,int32"},
	"bigint":      {Integer, 64, false, "int8,int64,long"},
	"hugeint":     {Integer, 128, false, "int128"},
	"int256":      {Integer, 256, false, ""},
	"utinyint":    {Integer, 8, true, "uint8,tinyint unsigned"},
	"usmallint":   {Integer, 16, true, "uint16,smallint unsigned"},
	"umediumint":  {Integer, 24, true, "mediumint unsigned"},
	"uinteger":    {Integer, 32, true, "uint32,int unsigned,integer unsigned"},
	"ubigint":     {Integer, 64, true, "uint64,bigint unsigned"},
	"uhugeint":    {Integer, 128, true, "uint128"},
	"uint256":     {Integer, 256, true, ""},
	"decimal":     {Decimal, 0, false, "numeric,dec,number"},
	"real":        {Float, 32, false, "float4,float32"},
	"double":      {Float, 64, false, "float8,float64,float,double precision"},
	"string":      {Text, 0, false, "text,varchar,character varying,char varying,nvarchar"},
	"char":        {FixedText, 0, false, "character,bpchar,nchar,fixedstring"},
	"enum":        {Enum, 0, false, ""},
	"binary":      {Binary, 0, false, "blob,bytea,varbinary,bytes"},
	"date":        {Date, 0, false, ""},
	"time":        {Time, 0, false, "time without time zone"},
	"timetz":      {Other, 0, false, "time with time zone"},
	"timestamp":   {Timestamp, 0, false, "datetime,timestamp without time zone,timestamp_ntz"},
	"timestamptz": {TimestampTZ, 0, false, "timestamp with time zone,timestamp_tz"},
	"uuid":        {UUID, 0, false, ""},
	"json":        {JSON, 0, false, "jsonb"},
	"array":       {Array, 0, false, "list"},
	"map":         {Map, 0, false, ""},
	"struct":      {Struct, 0, false, "row,tuple"},
}

var sharedSpellings = func() Vocabulary {
	v := Vocabulary{
		"nullable":       {Wrapper: true},
		"lowcardinality": {Wrapper: true},
		"Int8":           {Name: "tinyint"},
	}
	for name, neutral := range neutralTypes {
		for spelling := range strings.SplitSeq(strings.TrimSuffix(name+","+neutral.aliases, ","), ",") {
			v[spelling] = Meaning{Name: name}
		}
	}
	return v
}()

func (v Vocabulary) lookup(spelling string) (Meaning, bool) {
	for _, key := range []string{spelling, strings.ToLower(spelling)} {
		for _, vocabulary := range []Vocabulary{v, sharedSpellings} {
			if meaning, ok := vocabulary[key]; ok {
				return meaning, true
			}
		}
	}
	return Meaning{}, false
}

// Resolve gives a parsed type, and those inside it, their neutral names and kinds.
func (v Vocabulary) Resolve(t Type) Type { return v.resolve(t, false) }

func (v Vocabulary) resolve(t Type, fromCatalog bool) Type {
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Type = v.resolve(t.Fields[i].Type, fromCatalog)
	}
	meaning, known := v.lookup(t.Name)
	if !known || meaning.Wrapper && len(t.Fields) == 0 {
		t.Kind = Other
		return t
	}
	if meaning.Wrapper {
		inner := t.Fields[len(t.Fields)-1].Type
		inner.Raw = t.Raw
		return inner
	}
	neutral := neutralTypes[meaning.Name]
	t.Name = meaning.Name
	t.Variant = meaning.Variant
	t.Kind = neutral.kind
	t.Bits = neutral.bits
	t.Unsigned = neutral.unsigned
	if meaning.DropsParams {
		t.LengthDropped = t.Kind == Text && len(t.Params) > 0
		t.Params = nil
	}
	t.Params = slices.Concat(meaning.Params, t.Params)
	if fromCatalog && len(t.Params) == 0 {
		t.Params = meaning.Defaults
	}
	return t
}

// Read parses and resolves a catalog's type. Text that does not parse is a type known only by that text.
func (v Vocabulary) Read(text string) Type {
	t, err := ParseType(text)
	if err != nil {
		return Type{Raw: text, Name: text, Kind: Other}
	}
	return v.resolve(t, true)
}

// Portable returns the type that a shared spelling names.
func Portable(text string) Type { return Vocabulary(nil).Read(text) }
