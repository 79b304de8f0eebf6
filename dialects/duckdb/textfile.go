package duckdb

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/schema"
)

// Reading is how the text in one column of a file becomes values. The engine's own casts are too forgiving to judge
// by: they round 1.5 to an integer, and read 0x10 and 1_000.
type Reading struct {
	Type    schema.Type
	Options schema.CSVOptions
	Dates   DateSpelling
	// IsString is set if the text came from a JSON value. It is SQL that is true if that was a string, now without quotes.
	IsString string
	// Ambiguous refuses a number with a point, which could as well group its digits.
	Ambiguous bool
	// Guessing refuses whatever would change the text's meaning if the type were only a guess:
	// a leading zero, a zone, or a 1 for true.
	Guessing bool
}

// DateSpelling is a family of date formats, accepted besides the ISO one.
type DateSpelling int

// The families of date formats.
const (
	OnlyISO DateSpelling = iota
	// Unmistakable formats start with the year or name the month.
	Unmistakable
	DayFirst
	MonthFirst
)

var (
	dateFormats = map[DateSpelling][]string{
		Unmistakable: {
			"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d",
			"%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y",
		},
		DayFirst:   {"%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"},
		MonthFirst: {"%m/%d/%Y", "%m.%d.%Y", "%m-%d-%Y"},
	}
	timeFormats = []string{"", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"}
)

// These families demand more of a value than the type that stands in for them. They are kept as its Variant.
const (
	anyObject  = "any object"
	anyInteger = "any integer"
)

// TextFileType resolves a contract's type for a text file, where a length can be checked though the engine keeps none.
func TextFileType(declared schema.Type) schema.Type {
	widest := declared.Widest()
	if family := strings.ToLower(declared.Name); family == anyObject || family == anyInteger {
		widest.Variant = family
		return widest
	}
	if t := schema.Vocabulary(nil).Resolve(widest); t.Kind == schema.Text || t.Kind == schema.FixedText || t.Kind == schema.Float {
		return t
	}
	t := types.Resolve(widest)
	if t.IsFinerThanMicros() {
		t.Params = nil // whether nanoseconds are needed, the values show
	}
	if t.Kind == schema.Array && len(t.Fields) == 1 && len(declared.Fields) == 1 {
		t.Fields = []schema.Field{{Type: TextFileType(declared.Fields[0].Type)}}
	}
	return t
}

// Convert returns an expression that is the value of text, or NULL if text is not a value of the type.
// For a type that text cannot be held to, it returns text itself and false.
func (r Reading) Convert(text string) (string, bool) {
	value, ok := r.convertText(text)
	if right := r.RightJSONType(); ok && right != "" {
		value = when(right, value)
	}
	return value, ok
}

// RightJSONType is true where a JSON value is a string and should be, or is none and should not be. Its text then
// tells the other types apart. It is "" if either will do.
func (r Reading) RightJSONType() string {
	switch t := r.Type; {
	case r.IsString == "", t.Kind == schema.Unknown, t.Kind == schema.Other, t.Kind == schema.Text && r.Guessing:
		return ""
	case t.Variant == anyInteger, t.Variant == anyObject, t.Kind == schema.Integer, t.Kind == schema.Float, t.Kind == schema.Boolean, t.Kind == schema.Array:
		return "NOT " + r.IsString
	case t.Kind == schema.Decimal, t.Kind == schema.JSON, t.Kind.IsInstant() && r.Options.DateFormat != "":
		return ""
	}
	return r.IsString
}

func (r Reading) convertText(text string) (string, bool) {
	t := r.Type
	switch t.Kind {
	case schema.Unknown:
		return "NULL", true
	case schema.Text, schema.FixedText:
		if length, ok := t.Param(0); ok {
			return when(fmt.Sprintf("length(%s) <= %d", text, length), text), true
		}
		return text, true
	case schema.Binary:
		return "encode(" + text + ")", true
	case schema.Integer, schema.Decimal, schema.Float:
		return r.number(text)
	case schema.Boolean:
		if r.Guessing || r.IsString != "" {
			return when("lower("+text+") IN ('true', 'false')", tryCast(text, "BOOLEAN")), true
		}
		return tryCast("trim("+text+")", "BOOLEAN"), true
	case schema.Date, schema.Timestamp, schema.TimestampTZ:
		return r.instant(text), true
	case schema.Time:
		return when(matches(text, `\s*\d\d?:\d\d(:\d\d(\.\d+)?)?\s*`), tryCast(text, r.toTheDigit("TIME"))), true
	case schema.UUID:
		return tryCast("trim("+text+")", "UUID"), true
	case schema.JSON:
		return r.json(text), true
	case schema.Array:
		return r.array(text)
	default:
		return text, false
	}
}

// Canonical is a quick way to convert the values that are spelt just as the engine spells them, as most are.
type Canonical struct {
	to string
	// like leaves out what the engine can spell but Convert refuses, such as infinity.
	like string
	// jsonType is the reading's RightJSONType.
	jsonType string
}

// Canonical returns false unless Convert would read every such value as the engine does.
func (r Reading) Canonical() (Canonical, bool) {
	jsonType := r.RightJSONType()
	switch t := r.Type; {
	case r.Ambiguous, t.IsFinerThanMicros():
	case t.Kind == schema.Date && r.Options.DateFormat == "":
		return Canonical{"DATE", "____-__-__", jsonType}, true
	case t.Kind == schema.Timestamp && r.Options.DateFormat == "":
		if digits, ok := t.Param(0); ok && digits < 6 {
			return Canonical{"TIMESTAMP", "____-__-__ __:__:__", jsonType}, true
		}
		return Canonical{"TIMESTAMP", "____-__-__ __:%", jsonType}, true
	case t.Kind == schema.Integer, t.Kind == schema.Decimal:
		to, ok := exactType(t)
		return Canonical{to: to, jsonType: jsonType}, ok && (t.Kind == schema.Integer || r.Options.ThousandsSeparator == "" && r.Options.DecimalSeparator != ",")
	}
	return Canonical{}, false
}

// Of is the value of text, or NULL if it is spelt in any other way.
func (c Canonical) Of(text string) string { return "CASE " + c.branch(text) + " END" }

func (c Canonical) branch(text string) string {
	condition := "CAST(" + tryCast(text, c.to) + " AS VARCHAR) = " + text
	if c.like != "" {
		condition += " AND " + text + " LIKE '" + c.like + "'"
	}
	if c.jsonType != "" {
		condition += " AND " + c.jsonType
	}
	return "WHEN " + condition + " THEN " + tryCast(text, c.to)
}

func when(condition, value string) string {
	return "CASE WHEN " + condition + " THEN " + value + " END"
}
func tryCast(text, to string) string { return "TRY_CAST(" + text + " AS " + to + ")" }

func matches(text, pattern string) string {
	return "regexp_full_match(" + text + ", " + Dialect{}.String(pattern) + ")"
}

// InNanoseconds returns the reading of a time or a timestamp with nine decimals.
func (r Reading) InNanoseconds() Reading {
	r.Type.Params = []string{"9"}
	return r
}

// toTheDigit names the type that keeps nanoseconds, if the reading does.
func (r Reading) toTheDigit(name string) string {
	if r.Type.IsFinerThanMicros() {
		return name + "_NS"
	}
	return name
}

// HasNanoseconds is true for a time with a digit past the microsecond that is not 0.
func HasNanoseconds(text string) string {
	return "CASE WHEN contains(" + text + ", '.') THEN regexp_matches(" + text + `, ':\d\d\.\d{6}0*[1-9]') ELSE FALSE END`
}

func (r Reading) instant(text string) string {
	const isoDate = `\d{4}-\d\d-\d\d`
	local, absolute := r.toTheDigit("TIMESTAMP"), r.toTheDigit("TIMESTAMPTZ")
	branches := "WHEN " + text + " LIKE '2___-__-__ __:__:__' THEN " + tryCast(text, local) + " WHEN " + matches(text, `\s*`+isoDate+`([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?)?\s*`) + " THEN " + tryCast(text, local)
	if !r.Guessing || r.Type.Kind == schema.TimestampTZ {
		zoned := matches(text, `\s*`+isoDate+`[ T]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)\s*`)
		branches += " WHEN " + zoned + " THEN CAST(" + tryCast(text, absolute) + " AS " + local + ")"
	}
	timestamp := "CASE " + branches + " END"
	if format := r.Options.DateFormat; format != "" {
		// It goes first, in case it looks like the ISO form with day and month exchanged.
		timestamp = "COALESCE(" + tryCast(parsed(text, format), local) + ", " + timestamp + ")"
	} else if r.Dates != OnlyISO {
		// A year of two digits would be read as one in the first century.
		timestamp = "CASE " + branches + " WHEN " + matches(text, `.*\d{4}.*`) + " THEN " + tryCast(parsed(text, dateFormats[r.Dates]...), local) + " END"
	}
	digits, limited := r.Type.Param(0)
	if limited && digits >= 0 && digits < 6 {
		timestamp = when(fmt.Sprintf("epoch_us(%s) %% %s = 0", timestamp, schema.Power(10, 6-digits).Num()), timestamp)
	}
	if limited && digits <= 6 || r.Type.Kind == schema.Date {
		timestamp = when("NOT "+HasNanoseconds(text), timestamp)
	}
	switch r.Type.Kind {
	case schema.Date:
		midnight := when("CAST("+timestamp+" AS TIME) = TIME '00:00'", "CAST("+timestamp+" AS DATE)")
		if r.Options.DateFormat != "" {
			return midnight
		}
		return "CASE WHEN " + matches(text, isoDate) + " THEN " + tryCast(text, "DATE") + " ELSE " + midnight + " END"
	case schema.TimestampTZ:
		return "CAST(" + timestamp + " AS " + absolute + ")"
	default:
		return timestamp
	}
}

// parsed reads a date in one of the formats, with or without a time after it.
func parsed(text string, formats ...string) string {
	var all []string
	for _, date := range formats {
		for _, clock := range timeFormats {
			if clock == "" || !strings.Contains(date, "%M") {
				all = append(all, Dialect{}.String(date+clock))
			}
		}
	}
	return "try_strptime(trim(" + text + "), [" + strings.Join(all, ", ") + "])"
}

func (r Reading) json(text string) string {
	valid := when("json_valid("+text+")", "CAST("+text+" AS JSON)")
	switch {
	case r.Type.Variant == anyObject:
		return when("json_type("+valid+") = 'OBJECT'", valid)
	case r.IsString != "":
		return "CASE WHEN " + r.IsString + " THEN to_json(" + text + ") ELSE " + valid + " END"
	default:
		return valid
	}
}

// array reads a JSON array whose every element is of the element type.
func (r Reading) array(text string) (string, bool) {
	isArray := when("json_valid("+text+")", "json_type("+text+") = 'ARRAY'")
	elements := "json_extract_string(" + text + ", '$[*]')"
	if size, fixed := r.Type.Param(0); fixed {
		isArray += fmt.Sprintf(" AND %s = %d", when("json_valid("+text+")", "json_array_length("+text+")"), size)
	}
	if len(r.Type.Fields) == 0 {
		return when(isArray, elements), true
	}
	r.Type, r.IsString = r.Type.Fields[0].Type, "(json_type(element) = 'VARCHAR')"
	element, ok := r.Convert("json_extract_string(element, '$')")
	if !ok {
		return text, false
	}
	converted := "list_transform(json_extract(" + text + ", '$[*]'), lambda element: " + element + ")"
	return when(isArray, when("list_count("+converted+") = list_count("+elements+")", converted)), true
}
