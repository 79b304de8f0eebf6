package schema

import (
	"fmt"
	"slices"
	"strconv"
)

// maxPrecision is the most digits that any engine lets a decimal declare.
const maxPrecision = 1000

// Validate reports parameters that no engine would accept for a parsed type.
func (t Type) Validate() error {
	for _, field := range t.Fields {
		if err := field.Type.Validate(); err != nil {
			return err
		}
	}
	resolved := Vocabulary(nil).Resolve(Type{Name: t.Name})
	numbers := len(t.Fields) == 0 && !slices.ContainsFunc(t.Params, func(p string) bool {
		_, err := strconv.Atoi(p)
		return err != nil
	})
	first, hasFirst := t.Param(0)
	second, _ := t.Param(1)
	problem := ""
	switch resolved.Kind {
	case Decimal:
		if !numbers || len(t.Params) > 2 || hasFirst && (first < 1 || first > maxPrecision || second > first || second < -maxPrecision) {
			problem = "a decimal takes a precision, then a scale that is no larger"
		}
	case Text, FixedText, Binary:
		if !numbers || len(t.Params) > 1 || hasFirst && first < 1 {
			problem = "it takes one length of 1 or more"
		}
	case Array:
		if len(t.Fields) > 1 || len(t.Fields) == 0 && len(t.Params) > 0 {
			problem = "an array takes one element type"
		}
	case Map:
		if len(t.Fields) != 0 && len(t.Fields) != 2 || len(t.Params) > 0 {
			problem = "a map takes a key type and a value type"
		}
	case Boolean, Date, UUID:
		if len(t.Params)+len(t.Fields) > 0 {
			problem = "it takes no parameters"
		}
	}
	if problem != "" {
		return fmt.Errorf("malformed type %q: %s", t.Raw, problem)
	}
	return nil
}
