package schema

import (
	"strconv"
	"strings"
)

// Type is a column type. ParseType gives it as written; a Vocabulary gives it meaning.
type Type struct {
	// Raw is the spelling that the contract or the catalog used.
	Raw string
	// Name is the spelling without parameters, and after Vocabulary.Resolve the neutral name.
	Name string
	// Params are the numbers and quoted texts in brackets: precision and scale, length, time zone, enum members.
	Params []string
	// Fields are an array's element, a map's key and value, or a struct's members.
	Fields []Field

	Kind Kind
	// Variant tells apart types of one engine that share a neutral name, such as text and varchar.
	// A type without one matches them all.
	Variant string
	// Bits is the width of an Integer or a Float.
	Bits     int
	Unsigned bool
	// LengthDropped is true if the spelling gave a length that the engine does not keep.
	LengthDropped bool
}

// Field is a type inside another. Only a struct's members have names.
type Field struct {
	Name string
	Type Type
}

// Kind is the family that a type belongs to.
type Kind int

// The families of types.
const (
	// Unknown is the kind of the zero Type: nothing is known about the column.
	Unknown Kind = iota
	// Other is a type that is known only by its name.
	Other
	Boolean
	Integer
	Decimal
	Float
	Text
	FixedText
	Enum
	Binary
	Date
	Time
	Timestamp
	TimestampTZ
	UUID
	JSON
	Array
	Map
	Struct
)

// IsNumber reports whether values of the kind can be added up.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal || k == Float }

// IsInstant reports whether values of the kind lie on the calendar.
func (k Kind) IsInstant() bool { return k == Date || k == Timestamp || k == TimestampTZ }

// IsText reports whether values of the kind are read as characters.
func (k Kind) IsText() bool { return k == Text || k == FixedText || k == Enum || k == UUID }

// String returns the type as it was written.
func (t Type) String() string { return t.Raw }

// Param returns the parameter at index i, if it is given and is a number.
func (t Type) Param(i int) (int, bool) {
	if i >= len(t.Params) {
		return 0, false
	}
	n, err := strconv.Atoi(t.Params[i])
	return n, err == nil
}

// IsFinerThanMicros reports whether a time or a timestamp has more than six decimals.
func (t Type) IsFinerThanMicros() bool {
	decimals, _ := t.Param(0)
	return decimals > 6 && (t.Kind == Time || t.Kind.IsInstant())
}

// NamesZone reports whether a timestamp type carries a time zone as a parameter.
func (t Type) NamesZone() bool {
	return len(t.Params) > 0 && strings.HasPrefix(t.Params[len(t.Params)-1], "'")
}
