package contract

import (
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/assay-sql/assay/schema"
)

// csvKeys are the keys of `csv`.
var csvKeys = []string{"delimiter", "decimal_separator", "thousands_separator", "date_format", "encoding", "null_values", "skip"}

// DecodeSubject reads `table`, or `file` with its `format` and `csv`, from a mapping that must hold one of the two.
func DecodeSubject(fields Fields, vars Vars) Subject {
	table, file := fields.Get("table"), fields.Get("file")
	switch {
	case table.Present() && file.Present():
		fields.Key("file").Errorf(`give "table" or "file", not both`)
	case file.Present():
		return Subject{File: decodeFile(fields, vars)}
	case table.Present():
		return Subject{Table: decodeTable(fields, vars)}
	}
	fields.RequireAny("table", "file")
	return Subject{}
}

func decodeTable(fields Fields, vars Vars) schema.Ref {
	for _, key := range []string{"csv", "format"} {
		if fields.Get(key).Present() {
			fields.Key(key).Errorf(`%s goes with "file", not with "table"`, key)
		}
	}
	text, ok := vars.fill(fields.Get("table"))
	if !ok {
		return schema.Ref{}
	}
	ref, err := schema.ParseRef(text)
	if err != nil {
		fields.Get("table").Errorf("%v", err)
	}
	return ref
}

func decodeFile(fields Fields, vars Vars) *schema.File {
	node := fields.Get("file")
	path, ok := vars.fill(node)
	if strings.Contains(path, "://") {
		node.Errorf("file must be a local path: assay downloads nothing")
	}
	file := &schema.File{Path: filepath.Clean(path), CSV: decodeCSV(fields.Get("csv"))}
	if !filepath.IsAbs(path) {
		file.Path = filepath.Join(filepath.Dir(node.file), path)
	}
	format, known := schema.FormatOf(path)
	switch {
	case fields.Get("format").Present():
		format = schema.FileFormat(fields.Get("format").OneOf(string(schema.CSV), string(schema.Parquet), string(schema.JSONLines)))
	case !known && fields.Get("csv").Present():
		format = schema.CSV
	case !known && ok:
		node.Errorf("the ending of %q does not tell its format: add format: csv, parquet or jsonl", path)
	}
	file.Format = format
	if format == schema.Parquet && fields.Get("csv").Present() {
		fields.Key("csv").Errorf("csv does not apply to a Parquet file")
	}
	if csv := file.CSV; format == schema.JSONLines && (csv.Delimiter != "" || csv.Skip != nil || csv.NullValues != nil) {
		fields.Key("csv").Errorf("of csv, only encoding, date_format and the separators of numbers apply to JSON Lines")
	}
	return file
}

func decodeCSV(node Node) schema.CSVOptions {
	fields := node.Fields(csvKeys...)
	options := schema.CSVOptions{
		Delimiter:          character(fields.Get("delimiter")),
		DecimalSeparator:   fields.Get("decimal_separator").OneOf(".", ","),
		ThousandsSeparator: character(fields.Get("thousands_separator")),
		DateFormat:         fields.Get("date_format").Text(),
		Encoding:           decodeEncoding(fields.Get("encoding")),
	}
	if options.DateFormat != "" && !strings.Contains(options.DateFormat, "%") {
		fields.Get("date_format").Errorf(`date_format is written with %% codes, as in "%%d/%%m/%%Y"`)
	}
	if options.ThousandsSeparator == "." && options.DecimalSeparator == "" {
		options.DecimalSeparator = ","
	}
	if t := options.ThousandsSeparator; t != "" && t == options.DecimalSeparator {
		fields.Get("thousands_separator").Errorf("thousands_separator must differ from decimal_separator")
	}
	if skip := fields.Get("skip"); skip.Present() {
		options.Skip = new(skip.Count())
	}
	nulls := []Node{fields.Get("null_values")}
	if nulls[0].IsList() || !nulls[0].Present() {
		nulls = nulls[0].List()
	}
	for _, item := range nulls {
		// An unquoted NULL in this list means that word.
		text := rawText(item)
		if !item.IsNull() {
			text, _ = item.Scalar()
		}
		options.NullValues = append(options.NullValues, text)
	}
	return options
}

func character(node Node) string {
	text := node.Text()
	if text == `\t` || text == "tab" {
		return "\t"
	}
	if text != "" && (utf8.RuneCountInString(text) != 1 || strings.ContainsAny(text, "\"\r\n")) {
		node.Errorf("%s must be one character, other than a quote or a line break", node.key)
	}
	return text
}

// encodingNames gives each encoding one name. Stored watermarks are keyed by it, so these must not change.
var encodingNames = map[string]string{
	"": "", "utf8": "utf-8", "utf16": "utf-16", "utf16le": "utf-16", "latin1": "latin-1", "iso88591": "latin-1",
}

func decodeEncoding(node Node) string {
	text := node.Text()
	simplified := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(text))
	name, known := encodingNames[simplified]
	if known {
		return name
	}
	encoding, err := htmlindex.Get(text)
	if err == nil {
		name, err = htmlindex.Name(encoding)
	}
	// WHATWG reads a file in one of its unsupported encodings, such as iso-2022-kr, as a single character.
	if err != nil || name == "replacement" {
		node.Errorf("encoding must be a WHATWG name, such as utf-8, utf-16, windows-1252 or shift_jis, not %q", text)
	}
	return name
}
