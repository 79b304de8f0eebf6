package compiler

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// wordBits is how many low bits of a key choose its bit in a 64-bit word.
const wordBits = 6

// mostInBitmap keeps a bitmap, of which each of the engine's threads has its own, to 32 MB.
const mostInBitmap = 1 << 28

// bitLayout says how many low bits each column of a key gives to the position in a word. The columns' other bits
// name the word. Any layout is exact; a good one needs few words.
type bitLayout struct {
	bits []int
	// words is how many words the key's range spans.
	words float64
	// from and to enclose that range, for a key of one column that fits into a bitmap.
	from, to string
}

// isDense is true if the words are few enough for grouping by them to beat a distinct count.
func (l bitLayout) isDense(rows int64) bool {
	const leastRowsPerWord = 6
	return l.words*leastRowsPerWord <= float64(rows)
}

// layOutBits probes the range of each column. A stale or unlucky probe costs time, never correctness.
func (k *key) layOutBits() (bitLayout, error) {
	rows := k.toProbe()
	_, exactForFree := k.Dialect.(dialects.Bitmapper)
	if sampler, ok := k.Dialect.(dialects.Sampler); ok && !exactForFree {
		rows = sampler.Sample(rows, k.subject.table.EstimatedRows)
	}
	m := of(rows)
	m.probe, m.why = true, []string{"The range of the key decides how it is checked."}
	for _, c := range k.columns {
		m = m.with("least", "MIN("+c.SQL+")").with("greatest", "MAX("+c.SQL+")")
	}
	row, err := k.measure(m)
	if errors.Is(err, errPending) {
		return bitLayout{}, err
	}
	spans := make([]float64, len(k.columns))
	for i := range spans {
		spans[i] = math.Inf(1)
		if err == nil && !row[2*i].Null {
			least, _ := strconv.ParseFloat(row[2*i].Text, 64)
			greatest, _ := strconv.ParseFloat(row[2*i+1].Text, 64)
			spans[i] = greatest - least + 1
		}
	}
	layout := layOut(spans)
	if len(spans) == 1 && spans[0] < mostInBitmap {
		layout.from, layout.to = enclose(row[0], row[1], spans[0])
	}
	return layout, nil
}

// enclose rounds a range outwards to wide blocks, since it will stand in the SQL that reports show, and no key may.
func enclose(least, greatest plan.Value, span float64) (from, to string) {
	low, lowOK := least.Number()
	high, highOK := greatest.Number()
	if !lowOK || !highOK {
		return "", ""
	}
	const leastBlockBits = 15
	block := big.NewInt(1<<max(leastBlockBits, bits.Len(uint(span))-3) - 1)
	return new(big.Int).AndNot(low.Num(), block).String(), new(big.Int).Or(high.Num(), block).String()
}

// layOut gives the narrowest columns the bits that they can fill, and the widest one the rest.
func layOut(spans []float64) bitLayout {
	order := make([]int, len(spans))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(spans[a], spans[b]) })
	layout, left := bitLayout{bits: make([]int, len(spans)), words: 1}, wordBits
	for n, i := range order {
		if layout.bits[i] = left; n < len(order)-1 {
			layout.bits[i] = int(min(float64(left), math.Ceil(math.Log2(spans[i]))))
		}
		left -= layout.bits[i]
		layout.words *= math.Ceil(spans[i] / float64(int(1)<<layout.bits[i]))
	}
	return layout
}

// bitScreen sets the bits in one bitmap if it can, which spares the engine a hash table.
func (k *key) bitScreen(counter dialects.BitCounter, layout bitLayout) *screen {
	s := k.bitWords(counter, layout)
	if mapper, ok := k.Dialect.(dialects.Bitmapper); ok && layout.from != "" && k.Options.KeyStrategy != BitWords {
		key := k.columns[0].SQL
		s.query = k.all.Selecting("COUNT(*)", "COUNT("+key+")", "COALESCE("+mapper.CountInBitmap(key, layout.from, layout.to)+", 0)")
		s.alone = true // other work in the scan would push the bitmap out of the processor's cache
		s.why = k.explain(fmt.Sprintf("Bitmap, since about %d rows span about %.0f words of 64 keys: each key sets one bit.",
			k.subject.table.EstimatedRows, layout.words), nil)
	}
	return s
}

// bitWords groups the rows by word, so the engine keeps a table up to 64 times smaller than one of keys.
func (k *key) bitWords(counter dialects.BitCounter, layout bitLayout) *screen {
	var word, position []string
	used := 0
	for i, c := range k.columns {
		if layout.bits[i] == 0 {
			word = append(word, c.SQL)
			continue
		}
		word = append(word, counter.ShiftRight(c.SQL, layout.bits[i]))
		low := counter.LowBits(c.SQL, layout.bits[i])
		if used > 0 {
			low += " * " + strconv.Itoa(1<<used)
		}
		position, used = append(position, low), used+layout.bits[i]
	}
	words := k.all
	if hider, ok := k.Dialect.(dialects.EstimateHider); ok {
		words = dialects.Select{From: dialects.Bracket(hider.HideEstimates(k.all.Selecting(sqlOf(k.columns)...))) + " AS all_keys"}
	}
	words.GroupBy = word
	bitsSet := counter.CountBits(counter.OrBits(strings.Join(position, " + ")))

	// Rows with a NULL form words of their own, which are told apart once a word and not once a row.
	keyed := total
	rows, keys := k.spare("rows"), k.spare("keys")
	columns := []string{"COUNT(*) AS " + rows, bitsSet + " AS " + keys}
	if len(k.nullable()) > 0 {
		var whole []string
		for i, expression := range word {
			alias := k.spare("word_" + strconv.Itoa(i+1))
			columns, whole = append(columns, expression+" AS "+alias), append(whole, alias+" IS NOT NULL")
		}
		keyed = func(count string) string { return total("CASE WHEN " + allOf(whole...) + " THEN " + count + " END") }
	}
	words.Columns = columns
	s := &screen{measurement: measurement{
		query:  dialects.Select{Columns: []string{total(rows), keyed(rows), keyed(keys)}, From: words.As("words")},
		labels: screenLabels,
		why: k.explain(fmt.Sprintf("Bit words, since about %d rows span about %.0f words of 64 keys: each key sets one bit.",
			k.subject.table.EstimatedRows, layout.words), &words),
	}}
	words.Having = "COUNT(*) > " + bitsSet
	s.collisions = k.inSet(word, words.Selecting(word...))
	return s
}
