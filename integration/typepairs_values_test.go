package integration

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assay-sql/assay/schema"
)

// exactType is a type and the values that it has, stated apart from the product's own idea of them.
type exactType struct {
	// name is portable, or the engine's own. Capitals keep the harness from replacing it.
	name              string
	least, most, step *big.Rat
	floatBits         int
	// summable is true if no engine overflows on a thousand of its values.
	summable bool
}

// typeFamily is types that can be compared with each other.
type typeFamily struct {
	name  string
	types map[string][]exactType
	// anchors are where rounding, overflow or a change of sign happens, and offsets how far from them values lie.
	anchors, offsets []string
	finestBound      *big.Rat
	// spell writes a point as a value of the type, or as a bound for the zero type.
	spell func(*big.Rat, exactType) string
}

func (f typeFamily) points() []*big.Rat {
	var points []*big.Rat
	for _, anchor := range f.anchors {
		for _, offset := range f.offsets {
			points = append(points, new(big.Rat).Add(number(anchor), number(offset)))
		}
	}
	slices.SortFunc(points, (*big.Rat).Cmp)
	return slices.CompactFunc(points, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
}

func (f typeFamily) isBound(point *big.Rat) bool {
	return new(big.Rat).Quo(point, f.finestBound).IsInt()
}

func (t exactType) holds(point *big.Rat) bool {
	if t.floatBits > 0 {
		// Engines round a decimal of more than 15 digits to different doubles, so floats keep clear of those.
		isShort := new(big.Rat).Abs(point).Cmp(schema.Power(10, 5)) < 0
		return isShort && number(strconv.FormatFloat(t.asDouble(point), 'f', -1, t.floatBits)).Cmp(point) == 0
	}
	return point.Cmp(t.least) >= 0 && point.Cmp(t.most) <= 0 && new(big.Rat).Quo(point, t.step).IsInt()
}

func (t exactType) asDouble(point *big.Rat) float64 {
	if single, _ := point.Float32(); t.floatBits == 32 {
		return float64(single)
	}
	double, _ := point.Float64()
	return double
}

func signed(name string, bits int) exactType {
	half := schema.Power(2, bits-1)
	return exactType{name: name, least: new(big.Rat).Neg(half), most: new(big.Rat).Sub(half, number("1")), step: number("1"), summable: bits <= 64}
}

func unsigned(name string, bits int) exactType {
	return exactType{name: name, least: number("0"), most: new(big.Rat).Sub(schema.Power(2, bits), number("1")), step: number("1"), summable: bits <= 64}
}

func decimal(precision, scale int) exactType {
	step := schema.Power(10, -scale)
	most := new(big.Rat).Sub(schema.Power(10, precision-scale), step)
	return exactType{name: fmt.Sprintf("decimal(%d,%d)", precision, scale), least: new(big.Rat).Neg(most), most: most, step: step, summable: precision < 34}
}

// instant is a type of microseconds since 1970, with so many decimals of a second.
func instant(name string, decimals int, firstDay, lastDay string) exactType {
	return exactType{name: name, least: number(firstDay), most: number(lastDay), step: schema.Power(10, 6-decimals)}
}

func timestamp(name string, decimals int) exactType {
	return instant(name, decimals, "1900-01-01", "2262-01-01")
}

func date(name, firstDay, lastDay string) exactType {
	return exactType{name: name, least: number(firstDay), most: number(lastDay), step: number("86400e6")}
}

func timeOfDay(name string, decimals int) exactType {
	return exactType{name: name, least: number("0"), most: number("86399999999.999999"), step: schema.Power(10, 6-decimals)}
}

// spellInstant writes microseconds since 1970, with as many decimals as they need.
func spellInstant(point *big.Rat, layout string) string {
	seconds := new(big.Rat).Quo(point, number("1e6"))
	whole := new(big.Int).Div(seconds.Num(), seconds.Denom())
	fraction := seconds.Sub(seconds, new(big.Rat).SetInt(whole))
	return time.Unix(whole.Int64(), 0).UTC().Format(layout) + strings.TrimPrefix(plainDecimal(fraction), "0")
}

func plainDecimal(n *big.Rat) string {
	decimals, _ := n.FloatPrec()
	return n.FloatString(decimals)
}

var (
	commonNumbers = []exactType{
		signed("integer", 32), signed("bigint", 64), decimal(10, 2), decimal(18, 4), decimal(38, 0), decimal(38, 10),
		{name: "real", floatBits: 32}, {name: "double", floatBits: 64},
	}
	mySQLNumbers  = append(slices.Clip(commonNumbers), unsigned("TINYINT UNSIGNED", 8), unsigned("BIGINT UNSIGNED", 64), decimal(65, 30))
	anyDate       = date("date", "1900-01-01", "2262-01-01")
	mySQLInstants = []exactType{
		anyDate, timestamp("DATETIME", 0), timestamp("DATETIME(3)", 3), timestamp("DATETIME(6)", 6), instant("timestamptz", 6, "1971-01-01", "2038-01-01"),
	}
	commonTimes = []exactType{timeOfDay("TIME(0)", 0), timeOfDay("TIME(3)", 3), timeOfDay("TIME(6)", 6)}
)

var typeFamilies = []typeFamily{
	{
		name: "numbers", finestBound: number("1e-12"), spell: func(point *big.Rat, _ exactType) string { return plainDecimal(point) },
		anchors: []string{
			"0", "1", "2", "-1", "255", "99999999", "2147483647", "-2147483648", "4294967297", "9007199254740992",
			"9223372036854775807", "-9223372036854775808", "18446744073709551615", "1e28", "1e37",
		},
		offsets: []string{"0", "1", "-1", "0.4", "0.5", "0.99", "0.004", "-0.0001", "0.0000000001"},
		types: map[string][]exactType{
			"duckdb":     append(slices.Clip(commonNumbers), unsigned("UTINYINT", 8), unsigned("UBIGINT", 64), signed("HUGEINT", 128), unsigned("UHUGEINT", 128)),
			"clickhouse": append(slices.Clip(commonNumbers), unsigned("UInt8", 8), unsigned("UInt64", 64), signed("Int128", 128), decimal(76, 10)),
			"postgres":   append(slices.Clip(commonNumbers), signed("smallint", 16), exactType{name: "NUMERIC", least: number("-1e99"), most: number("1e99"), step: number("1e-99"), summable: true}),
			"mysql":      mySQLNumbers,
			"mariadb":    mySQLNumbers,
			"trino":      commonNumbers,
			"snowflake":  {decimal(10, 2), decimal(18, 4), decimal(38, 0), decimal(38, 10), {name: "double", floatBits: 64}},
		},
	},
	{
		name: "instants", finestBound: number("1"),
		spell: func(point *big.Rat, t exactType) string {
			if t.step != nil && t.step.Cmp(anyDate.step) == 0 {
				return spellInstant(point, time.DateOnly)
			}
			return spellInstant(point, time.DateTime)
		},
		anchors: []string{"1969-12-31", "1970-01-01", "2026-01-01", "2026-01-02", "2149-06-07"},
		offsets: []string{"0", "0.1", "-0.1", "0.000001", "1", "-1", "1000", "600000", "1e6", "-1e6", "43200e6"},
		types: map[string][]exactType{
			"duckdb": {
				anyDate, timestamp("TIMESTAMP_S", 0), timestamp("TIMESTAMP_MS", 3), timestamp("TIMESTAMP", 6), timestamp("TIMESTAMP_NS", 9),
			},
			"clickhouse": {
				anyDate, date("Date", "1970-01-01", "2149-06-06"), instant("DateTime('UTC')", 0, "1970-01-01", "2106-01-01"),
				timestamp("DateTime64(3, 'UTC')", 3), timestamp("DateTime64(7, 'UTC')", 7), timestamp("DateTime64(9, 'UTC')", 9),
			},
			"postgres": {anyDate, timestamp("TIMESTAMP(0)", 0), timestamp("TIMESTAMP(3)", 3), timestamp("TIMESTAMP", 6), timestamp("TIMESTAMPTZ", 6)},
			"mysql":    mySQLInstants,
			"mariadb":  mySQLInstants,
			"trino": {
				anyDate, timestamp("TIMESTAMP(0)", 0), timestamp("TIMESTAMP(6)", 6), timestamp("TIMESTAMP(12)", 12),
				timestamp("TIMESTAMP(9) WITH TIME ZONE", 9),
			},
			// The stand-in keeps microseconds.
			"snowflake": {anyDate, timestamp("timestamp", 6), timestamp("timestamptz", 6)},
		},
	},
	{
		name: "times", finestBound: number("1"), spell: func(point *big.Rat, _ exactType) string { return spellInstant(point, time.TimeOnly) },
		anchors: []string{"1e6", "36000e6", "86398e6"},
		offsets: []string{"0", "0.1", "-0.1", "1", "-1", "1000", "600000", "1e6", "-1e6", "1000000.1"},
		types: map[string][]exactType{
			"duckdb":     {timeOfDay("TIME", 6), timeOfDay("TIME_NS", 9)},
			"clickhouse": {timeOfDay("Time", 0), timeOfDay("Time64(3)", 3), timeOfDay("Time64(9)", 9)},
			"postgres":   commonTimes,
			"mysql":      commonTimes,
			"mariadb":    commonTimes,
			"trino":      append(slices.Clip(commonTimes), timeOfDay("TIME(12)", 12)),
			"snowflake":  {timeOfDay("TIME(3)", 3), timeOfDay("TIME(6)", 6)},
		},
	},
}
