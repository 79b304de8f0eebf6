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
	// from and to enclose that range, if it is exactly known for a key of one column that fits into a bitmap.
	from, to string
}

// layOutBits probes the range of each column. A stale or unlucky probe costs time, never correctness.
func (k *key) layOutBits() (bitLayout, error) {
	rows := k.rowsToProbe()
	isExact := k.tuning.FreeRange || k.tuning.Sample == nil
	if !isExact {
		rows = k.tuning.Sample(rows, k.subject.table.EstimatedRows)
	}
	m := newMeasurement(rows)
	m.probe = true
	m.why = []string{"The range of the key decides how it is checked."}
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
	if isExact && len(spans) == 1 && spans[0] < mostInBitmap {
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
		layout.bits[i] = left
		if n < len(order)-1 {
			layout.bits[i] = int(min(float64(left), math.Ceil(math.Log2(spans[i]))))
		}
		left -= layout.bits[i]
		layout.words *= math.Ceil(spans[i] / float64(int(1)<<layout.bits[i]))
	}
	return layout
}

// bitScreen sets the bits in one bitmap if it can, which spares the engine a hash table.
func (k *key) bitScreen(layout bitLayout) *screen {
	s := k.bitWords(layout)
	if k.tuning.CountInBitmap != nil && layout.from != "" {
		key, count := k.columns[0].SQL, k.Dialect.Count
		s.query = k.allRows.Selecting(count("*"), count(key), "COALESCE("+k.tuning.CountInBitmap(key, layout.from, layout.to)+", 0)")
		s.alone = true // other work in the scan would push the bitmap out of the processor's cache
		s.why = k.explain("Bitmap, "+k.density(layout), nil)
	}
	return s
}

func (k *key) density(layout bitLayout) string {
	return fmt.Sprintf("since about %d rows span about %.0f words of 64 keys: each key sets one bit.", k.subject.table.EstimatedRows, layout.words)
}

// wordAndPosition splits a key into the expressions that name its word, and the one that gives its bit there.
func (k *key) wordAndPosition(layout bitLayout) (word []string, position string) {
	var terms []string
	usedBits := 0
	for i, c := range k.columns {
		if layout.bits[i] == 0 {
			word = append(word, c.SQL)
			continue
		}
		word = append(word, k.tuning.BitWords.ShiftRight(c.SQL, layout.bits[i]))
		low := k.Dialect.LowBits(c.SQL, layout.bits[i])
		if usedBits > 0 {
			low += " * " + strconv.Itoa(1<<usedBits)
		}
		terms = append(terms, low)
		usedBits += layout.bits[i]
	}
	return word, strings.Join(terms, " + ")
}

// bitWords groups the rows by word, so the engine keeps a table up to 64 times smaller than one of keys.
func (k *key) bitWords(layout bitLayout) *screen {
	functions, countAll := k.tuning.BitWords, k.Dialect.Count("*")
	word, position := k.wordAndPosition(layout)
	bitsSet := functions.CountBits(functions.OrBits(position))

	words := k.allRows
	if functions.HideEstimates != nil {
		words = dialects.Select{From: dialects.Bracket(functions.HideEstimates(k.allRows.Selecting(sqlOf(k.columns)...))) + " AS all_keys"}
	}
	rows, keys := k.unusedAlias("rows"), k.unusedAlias("keys")
	words.Columns = []string{countAll + " AS " + rows, bitsSet + " AS " + keys}
	words.GroupBy = word

	// Rows with a NULL form words of their own, which are told apart once a word and not once a row.
	totalWithKey := total
	if len(k.nullable()) > 0 {
		var hasKey []string
		for i, expression := range word {
			alias := k.unusedAlias("word_" + strconv.Itoa(i+1))
			words.Columns = append(words.Columns, expression+" AS "+alias)
			hasKey = append(hasKey, alias+" IS NOT NULL")
		}
		totalWithKey = func(count string) string { return total("CASE WHEN " + allOf(hasKey...) + " THEN " + count + " END") }
	}
	collided := words.Selecting(word...)
	collided.Having = countAll + " > " + bitsSet
	return &screen{
		measurement: measurement{
			query:  dialects.Select{Columns: []string{total(rows), totalWithKey(rows), totalWithKey(keys)}, From: words.As("words")},
			labels: screenLabels, why: k.explain("Bit words, "+k.density(layout), &words),
		},
		collisions: k.Dialect.InSet(word, collided),
	}
}
