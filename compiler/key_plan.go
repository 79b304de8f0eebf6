package compiler

import (
	"slices"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/schema"
)

// screen is a measurement of three counts from one state of the table: its rows, those with no NULL in the key, and
// the distinct values of some function of the key. If the last two are equal, the key is unique. If not, GROUP BY counts
// the duplicates.
type screen struct {
	measurement
	// collisions is true for every row that may be a duplicate. It is "" if the screen cannot tell them.
	collisions string
}

var screenLabels = []string{"rows", "rows with a key", "distinct"}

const fallbackNote = "If it finds fewer keys than rows, GROUP BY then counts the duplicates."

func (k *key) countByStrategy() (keyCounts, error) {
	if proof := k.proof(); proof != "" {
		counts := keyCounts{proof: proof}
		err := firstFailure(k.confirmReadable(k.columns), k.countNulls(&counts))
		return counts, err
	}
	screen, err := k.chooseScreen()
	switch {
	case err != nil:
		return keyCounts{}, err
	case screen == nil:
		return k.countPlainly()
	default:
		return k.countByScreen(screen)
	}
}

func (k *key) countPlainly() (keyCounts, error) {
	var counts keyCounts
	err := firstFailure(k.countNulls(&counts), k.countExactly(k.candidates(), &counts))
	return counts, err
}

func (k *key) countByScreen(s *screen) (keyCounts, error) {
	if k.filter == "" && k.keyRowCount == nil {
		k.keyRowCount = &s.measurement
	}
	found, err := k.count(s.measurement)
	if k.abandonsShortcut(err) {
		return k.countPlainly()
	}
	if err != nil {
		return keyCounts{}, err
	}
	rows, keyed, distinct := found[0], found[1], found[2]
	var counts keyCounts
	var nullsErr, duplicatesErr error
	if nullable := k.nullable(); rows > keyed && len(nullable) == 1 {
		counts.nullRows = rows - keyed
		counts.nullColumns = []string{nullable[0].name}
	} else if rows > keyed {
		nullsErr = k.countNulls(&counts)
	}
	if distinct != keyed {
		duplicatesErr = k.countExactly(k.candidates().Filtered(s.narrow(keyed, distinct)), &counts)
	}
	return counts, firstFailure(nullsErr, duplicatesErr)
}

// narrow returns the condition that spares the exact pass most rows, if few enough collided for it to pay.
func (s *screen) narrow(keyed, distinct int64) string {
	const fewCollisions = 1000 // one row in so many
	if (keyed-distinct)*fewCollisions > keyed {
		return ""
	}
	return s.collisions
}

// chooseScreen returns nil if GROUP BY should run at once.
func (k *key) chooseScreen() (*screen, error) {
	table := k.subject.table
	if table == nil || k.isIncremental() {
		return nil, nil
	}
	integers := !slices.ContainsFunc(k.columns, func(c column) bool { return !c.isMachineInteger() })
	countsDistinct := k.tuning.DistinctScreen && integers && len(k.columns) == 1
	if table.Kind != schema.Computed && !k.isLarge() {
		if countsDistinct {
			return k.sharedScreen(), nil
		}
		return nil, nil
	}
	if k.tuning.BitWords != nil && integers && k.isLarge() {
		layout, err := k.layOutBits()
		if err != nil {
			return nil, err
		}
		if float64(table.EstimatedRows)/layout.words >= k.tuning.BitWords.RowsPerWord {
			return k.bitScreen(layout), nil
		}
	}
	const because = "since it is not a dense integer key"
	if countsDistinct {
		return k.distinctScreen(k.columns[0].SQL, "Distinct count, "+because+"."), nil
	}
	if hash, ok := k.hash(); ok && k.tuning.HashScreen {
		if nullable := k.nullable(); len(nullable) > 0 {
			hash = "CASE WHEN " + k.noneNull(nullable...) + " THEN " + hash + " END"
		}
		return k.distinctScreen(hash, "Hash screen, "+because+": as many distinct hashes as rows prove it unique."), nil
	}
	return nil, nil
}

func (k *key) distinctScreen(integer, why string) *screen {
	name := k.unusedAlias("key")
	query := k.tuning.CountDistinct(k.allRows.Selecting(integer+" AS "+name), name)
	return &screen{measurement: measurement{query: query, labels: screenLabels, why: k.explain(why, nil)}}
}

// sharedScreen joins the table's scan, which saves a small table a query.
func (k *key) sharedScreen() *screen {
	key, count := k.columns[0].SQL, k.Dialect.Count
	return &screen{measurement: measurement{
		query:  k.allRows.Selecting(count("*"), count(key), count("DISTINCT "+key)),
		labels: screenLabels, why: []string{"Distinct count, since the table is small.", fallbackNote},
	}}
}

func (k *key) explain(why string, words *dialects.Select) []string {
	lines := []string{why, fallbackNote}
	if k.tuning.AdviseKey == nil || k.subject.table.Kind != schema.Stored {
		return lines
	}
	statements, gain := k.tuning.AdviseKey(k.subject.name, sqlOf(k.columns), words)
	if len(statements) > 0 {
		lines = append(lines, "To make this faster ("+gain+"):")
	}
	for _, statement := range statements {
		lines = append(lines, "  "+statement+";")
	}
	return lines
}

func (k *key) hash() (string, bool) {
	if k.subject.table == nil {
		return "", false
	}
	return k.Dialect.Hash(operandsOf(k.columns))
}
