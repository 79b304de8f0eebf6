package compiler

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
)

// isRowLocal reports whether a row that once passed the check passes it for as long as the row stays the same.
// Only then may a run skip the rows that earlier runs have seen.
func (s *scope) isRowLocal() bool {
	isDerived := s.subject.table != nil && s.subject.table.Derived
	return !isDerived && s.check.related == nil && !slices.ContainsFunc(s.userSQL(), s.mayReadMore)
}

// Some engines read these as times.
var relativeTime = lazy.Regexp(`(?i)\b(now|today|tomorrow|yesterday)\b`)

// mayReadMore is true unless every word is known to be harmless. Any other may be a function that reads the clock or
// a table.
func (s *scope) mayReadMore(f fragment) bool {
	tokens := slices.Concat([]dialects.Token{{}}, dialects.WithoutSpace(f.tokens), []dialects.Token{{}})
	for i := 1; i < len(tokens)-1; i++ {
		if !s.isRowLocalToken(tokens[i-1].Text, tokens[i], tokens[i+1].Text) {
			return true
		}
	}
	return false
}

func (s *scope) isRowLocalToken(before string, token dialects.Token, after string) bool {
	switch token.Kind {
	case dialects.Symbol:
		return true
	case dialects.StringLiteral, dialects.Variable:
		text, err := variablesOf(s.Spec.Vars, nil).StandardSQL(token)
		return err == nil && !isTableVariable(token) && !relativeTime().MatchString(text)
	}
	name := token.Value
	switch {
	case token.IsWord("from"):
		return before != "(" // a query may start with it
	case token.Kind == dialects.Word && (unicode.IsDigit(rune(name[0])) || rowLocalWords()[strings.ToLower(name)]):
		return true
	case after == "(":
		return false
	case before == ".":
		return true
	case after == "." && strings.EqualFold(name, s.Subject.Table.Table.Text):
		return true
	}
	return s.subject.find(name) != nil
}

// rowLocalWords holds the keywords, types, units and functions whose value hangs on their operands alone.
var rowLocalWords = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`
		and or not xor is null true false unknown in between symmetric like ilike rlike regexp similar to escape distinct
		case when then else end as any all some array row interval at zone with without for both leading trailing div

		boolean bool tinyint smallint int integer bigint signed unsigned decimal numeric number real float double precision
		char character varying varchar text string date time timestamp timestamptz datetime uuid json jsonb
		int32 int64 uint8 uint32 uint64 float32 float64

		year years quarter month months week weeks day days hour hours minute minutes second seconds epoch dow doy

		cast try_cast convert coalesce nullif if iff multiif ifnull nvl isnull isnotnull greatest least
		abs sign round floor ceil ceiling trunc truncate mod power pow sqrt exp ln log log10 isnan is_nan isfinite
		lower upper length len char_length character_length octet_length lengthutf8 trim ltrim rtrim btrim left right
		substr substring concat concat_ws replace position strpos instr split_part lpad rpad reverse md5 empty notempty
		starts_with ends_with startswith endswith contains match regexp_like regexp_matches regexp_full_match
		regexp_replace regexp_extract regexp_substr cardinality array_length array_size has
		extract date_part date_trunc date_add dateadd date_diff datediff timestampdiff dayofweek to_char
		todate todatetime tostring toint32 toint64 tofloat64 toyear tomonth toyyyymm tostartofday tostartofmonth
		json_valid json_typeof jsonb_typeof json_extract json_extract_string json_extract_scalar json_value isvalidjson`) {
		words[word] = true
	}
	return words
})
