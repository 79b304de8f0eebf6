package dialects_test

import (
	"reflect"
	"testing"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/engines"
)

// A misspelt override would compile, and leave Standard's method in place of a safeguard.
func TestEveryMethodOfADialectIsInTheInterface(t *testing.T) {
	known := reflect.TypeFor[dialects.Dialect]()
	for _, name := range engines.Names() {
		d, err := engines.Dialect(name)
		if err != nil {
			t.Fatal(err)
		}
		for method := range reflect.PointerTo(reflect.TypeOf(d)).Methods() {
			_, isKnown := known.MethodByName(method.Name)
			if !isKnown {
				t.Errorf("%s has the method %s, which nothing calls", name, method.Name)
			}
		}
	}
}

func TestEveryDialectIsConsistent(t *testing.T) {
	for _, name := range engines.Names() {
		d, err := engines.Dialect(name)
		if err != nil {
			t.Fatal(err)
		}
		tuning, names := d.Tuning(), d.Syntax().Names
		for flaw, found := range map[string]bool{
			"RepeatsPerValue without Sample":   tuning.RepeatsPerValue > 0 && tuning.Sample == nil,
			"a screen without CountDistinct":   (tuning.DistinctScreen || tuning.HashScreen) && tuning.CountDistinct == nil,
			"no quotes that can hold any name": len(names) == 0 || !names[0].Doubled && !names[0].Backslash,
		} {
			if found {
				t.Errorf("%s has %s", name, flaw)
			}
		}
	}
}
