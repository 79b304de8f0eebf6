package integration

import (
	"context"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/runner"
)

// plans returns the sandbox under each tuning that bears on a contract. All must give the same results.
func plans(box *harness.Sandbox, contract string) map[string]*harness.Sandbox {
	all := map[string]*harness.Sandbox{"planned": box, "plain": retuned(box, func(t *dialects.Tuning) { *t = dialects.Tuning{} })}
	offered := box.Engine.Dialect.Tuning()
	if offered.Sample != nil && (strings.Contains(contract, "pattern") || strings.Contains(contract, "references")) {
		all["eager"] = retuned(box, eager)
	}
	if !strings.Contains(contract, "primary_key") && !strings.Contains(contract, "unique") {
		return all
	}
	for name, offers := range map[string]bool{
		"bit words": offered.BitWords != nil, "bitmap": offered.CountInBitmap != nil, "count distinct": offered.DistinctScreen,
		"hash screen": offered.HashScreen, "group by": offered.CountDistinct != nil,
	} {
		if offers {
			all[name] = retuned(box, keyStrategies[name])
		}
	}
	if offered.HashScreen {
		all["colliding hashes"] = withDialect(all["hash screen"], func(d dialects.Dialect) dialects.Dialect { return collidingDialect{d} })
	}
	return all
}

// eager takes the shortcuts of patterns and references on a table of any size.
func eager(t *dialects.Tuning) {
	t.LargeTable, t.RepeatsPerValue = 0, 1
	if t.DenseJoin != nil {
		t.DenseJoin.RowsPerKey = 0
	}
}

// keyStrategies each leave one way to check a key, and take it wherever it is possible.
var keyStrategies = map[string]func(*dialects.Tuning){
	"bitmap":         func(t *dialects.Tuning) { onlyScreens(t, true, false, false) },
	"bit words":      func(t *dialects.Tuning) { onlyScreens(t, true, false, false); t.CountInBitmap = nil },
	"count distinct": func(t *dialects.Tuning) { onlyScreens(t, false, true, false) },
	"hash screen":    func(t *dialects.Tuning) { onlyScreens(t, false, false, true) },
	"group by":       func(t *dialects.Tuning) { onlyScreens(t, false, false, false) },
}

func onlyScreens(t *dialects.Tuning, bits, distinct, hash bool) {
	t.LargeTable, t.ProveKeys = 0, false
	t.DistinctScreen = t.DistinctScreen && distinct
	t.HashScreen = t.HashScreen && hash
	if bits && t.BitWords != nil {
		t.BitWords.RowsPerWord = 0
	} else {
		t.BitWords = nil
	}
}

type retunedDialect struct {
	dialects.Dialect
	change func(*dialects.Tuning)
}

func (d retunedDialect) Tuning() dialects.Tuning {
	tuning := d.Dialect.Tuning()
	d.change(&tuning)
	return tuning
}

// collidingDialect has only two hashes.
type collidingDialect struct{ dialects.Dialect }

func (d collidingDialect) Hash(key []dialects.Operand) (string, bool) {
	hash, ok := d.Dialect.Hash(key)
	return d.LowBits(hash, 1), ok
}

func retuned(box *harness.Sandbox, change func(*dialects.Tuning)) *harness.Sandbox {
	return withDialect(box, func(d dialects.Dialect) dialects.Dialect { return retunedDialect{d, change} })
}

// withDialect returns the sandbox with a change to the dialect that its server calls for.
func withDialect(box *harness.Sandbox, change func(dialects.Dialect) dialects.Dialect) *harness.Sandbox {
	other := *box
	other.Source = &respelt{box.Source, change}
	return &other
}

type respelt struct {
	runner.Source
	change func(dialects.Dialect) dialects.Dialect
}

func (r *respelt) Connect(ctx context.Context, session runner.Session) (runner.Conn, error) {
	conn, err := r.Source.Connect(ctx, session)
	if err != nil {
		return nil, err
	}
	return respeltConn{conn, r.change(dialectOf(r.Source, conn))}, nil
}

type respeltConn struct {
	runner.Conn
	dialect dialects.Dialect
}

func (c respeltConn) Dialect() dialects.Dialect { return c.dialect }

func dialectOf(source runner.Source, conn runner.Conn) dialects.Dialect {
	if refiner, ok := conn.(runner.Refiner); ok {
		return refiner.Dialect()
	}
	return source.Dialect()
}
