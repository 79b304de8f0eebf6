package schema

import (
	"path/filepath"
	"strings"
)

// File is a data file, or a glob of files, read as one table.
type File struct {
	Path   string
	Format FileFormat
	CSV    CSVOptions
}

// FileFormat is how a file lays out its rows.
type FileFormat string

// The formats that can be read.
const (
	CSV       FileFormat = "csv"
	Parquet   FileFormat = "parquet"
	JSONLines FileFormat = "jsonl"
)

// FormatOf tells the format from a path's ending, looking past that of a compression.
func FormatOf(path string) (FileFormat, bool) {
	path = strings.ToLower(path)
	path = strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".zst")
	switch filepath.Ext(path) {
	case ".csv", ".tsv", ".txt", ".psv", ".tab":
		return CSV, true
	case ".parquet", ".pq":
		return Parquet, true
	case ".jsonl", ".ndjson", ".json":
		return JSONLines, true
	}
	return "", false
}

// CSVOptions say what a text file cannot say for itself. The zero value leaves everything to be worked out.
type CSVOptions struct {
	Delimiter          string
	DecimalSeparator   string
	ThousandsSeparator string
	// DateFormat is a strptime format such as %d/%m/%Y.
	DateFormat string
	// Encoding is a WHATWG name, or latin-1.
	Encoding   string
	NullValues []string
	// Skip is the number of lines above the header.
	Skip *int
}

// Charset returns the WHATWG name of the encoding, or "" for UTF-8.
func (o CSVOptions) Charset() string {
	switch o.Encoding {
	case "utf-8":
		return ""
	case "latin-1":
		return "windows-1252"
	}
	return o.Encoding
}

// FileUse is a file together with what a contract wants from it.
type FileUse struct {
	File
	// Declared holds the types that the contract gives to columns.
	Declared map[string]Type
	// Named lists every column that the contract names. They help to find the header.
	Named []string
	// Inferred lists the columns whose type, unless declared, has to be worked out from their values.
	Inferred []string
	// InferAll does that for every column.
	InferAll bool
}

// Staged is how to query a file that has been made ready.
type Staged struct {
	// Relation follows FROM.
	Relation string
	// Setup holds the statements that created Relation, if any were needed.
	Setup string
	// Notes tell of lines that are not rows, such as a title above the header.
	Notes []string
	// HeaderDoubt says why the line that was taken for the header may be a row. The columns then lack its names.
	HeaderDoubt string
}

// Written describes a column of a text file, whose values may not all be of the column's type.
// The column itself is NULL where a value is not.
type Written struct {
	// Column is the name of a second column that holds each value as the file spells it.
	Column string
	// Exact, if set, names a third column that has nanoseconds. Users' SQL gets the type without, since the engine
	// compares no other type with one that has them.
	Exact string
	// Declared is false if the type was worked out from the values, and not given by the contract.
	Declared bool
	// Doubt names a likely reason why values did not convert, and the setting that would settle it.
	Doubt string
	// Ambiguous is true if the values are numbers that can be read in two ways.
	Ambiguous bool
}
