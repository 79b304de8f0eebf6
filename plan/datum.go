package plan

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Datum is one observed or expected value: a Count, Number, Text, Flag, List, Null or Fields.
type Datum interface {
	String() string
	datum()
}

type (
	// Count is a number of rows or keys.
	Count int64
	// Number is an exact decimal. It is a JSON number with all its digits.
	Number string
	// Text is a name, a time or anything else that is not a number.
	Text string
	// Flag is true or false.
	Flag bool
	// List is a list of names or values.
	List []string
	// Null is the lack of a value, as in the maximum of no rows.
	Null struct{}
	// Fields is a JSON object that keeps its order.
	Fields []Field
)

// Field is one named Datum.
type Field struct {
	Name  string
	Value Datum
}

func (Count) datum()  {}
func (Number) datum() {}
func (Text) datum()   {}
func (Flag) datum()   {}
func (List) datum()   {}
func (Null) datum()   {}
func (Fields) datum() {}

func (c Count) String() string  { return strconv.FormatInt(int64(c), 10) }
func (n Number) String() string { return string(n) }
func (t Text) String() string   { return string(t) }
func (f Flag) String() string   { return strconv.FormatBool(bool(f)) }
func (l List) String() string   { return "[" + strings.Join(l, ", ") + "]" }
func (Null) String() string     { return "NULL" }

func (f Fields) String() string {
	parts := make([]string, len(f))
	for i, field := range f {
		value := field.Value.String()
		if _, nested := field.Value.(Fields); nested {
			value = "{" + value + "}"
		}
		parts[i] = field.Name + ": " + value
	}
	return strings.Join(parts, ", ")
}

// With returns the fields with one more at the end, and leaves f as it is.
func (f Fields) With(name string, value Datum) Fields {
	return append(f[:len(f):len(f)], Field{name, value})
}

// Get returns the named value, or nil.
func (f Fields) Get(name string) Datum {
	for _, field := range f {
		if field.Name == name {
			return field.Value
		}
	}
	return nil
}

// MarshalJSON writes the digits as they are.
func (n Number) MarshalJSON() ([]byte, error) { return json.Marshal(json.Number(n)) }

// MarshalJSON writes [] for a nil list.
func (l List) MarshalJSON() ([]byte, error) { return json.Marshal(append([]string{}, l...)) }

// MarshalJSON writes null.
func (Null) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// MarshalJSON writes an object, also for nil.
func (f Fields) MarshalJSON() ([]byte, error) {
	members := make([]string, len(f))
	for i, field := range f {
		member, err := json.Marshal(map[string]Datum{field.Name: field.Value})
		if err != nil {
			return nil, err
		}
		members[i] = string(member[1 : len(member)-1])
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
