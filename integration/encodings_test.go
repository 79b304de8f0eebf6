package integration

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
)

// inEncoding returns a new PostgreSQL database, in which statements have been run.
func inEncoding(t *testing.T, encoding string, statements ...string) *harness.Sandbox {
	t.Helper()
	box := newSandbox(t, harness.Postgres)
	create := "CREATE DATABASE " + box.Schema + " TEMPLATE template0 ENCODING '" + encoding + "' LOCALE 'C'"
	if rows, err := box.Query(t.Context(), "SELECT 1 WHERE current_setting('server_version_num')::int >= 150000"); err == nil && len(rows) > 0 {
		create += " LOCALE_PROVIDER libc"
	}
	must(t, box.Run(t.Context(), create))
	t.Cleanup(func() { must(t, box.Run(context.Background(), "DROP DATABASE "+box.Schema+" WITH (FORCE)")) })
	encoded := through(t, box, func(u *url.URL) { u.Path, u.RawQuery = "/"+box.Schema, "client_encoding=UTF8" })
	db, err := sql.Open("pgx", encoded.URL)
	must(t, err)
	defer db.Close()
	for _, statement := range statements {
		_, err = db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	return encoded
}

var (
	asciiTexts = []string{"", "a", "K", "abc", "a b", "a\nb", "a\n", "a@b.cd", `a\b`, "c3a9", "61", "~"}
	// encodedTexts holds, for each encoding, texts that it can hold.
	encodedTexts = map[string][]string{
		"UTF8":         {"5 €", "é", "名前", "😀"},
		"WIN1252":      {"5 €", "é", "É", "café", "O’Brien", "Œuvre", "ÿ", "Ÿ", "é@é.ab", "é\né", "\u00a0"},
		"LATIN1":       {"é", "É", "café", "ß", "µ", "¤", "\u0080", "é@é.ab", "aéb"},
		"LATIN9":       {"5 €", "é", "Œuvre", "Š", "š", "Ÿ"},
		"KOI8R":        {"привет", "Привет", "ёж", "Я", "юа", "a я", "©", "─"},
		"EUC_JP":       {"名前", "なまえ", "ナマエ", "ｱｲ", "é", "привет", "丂", "a名b", "名@前.ab"},
		"EUC_KR":       {"이름", "名前", "a이"},
		"EUC_JIS_2004": {"か゚", "名前", "𠀋", "é"},
		"SQL_ASCII":    {"5 €", "é", "É", "名前", "😀", "\u212a", "ſ", "e\u0301", "é@é.ab", "é\né"},
	}
	encodingPatterns = []string{
		`^[\x20-\xFF]*$`, `(?i)^[a-z]+$`, `(?i)^k$`, `(?i)é`, `(?i)ÿ`, `^[^€]*$`, `€`, `^5 €$`, `😀|名`, `^.$`, `^..$`, `^(?s:.){3}$`, `^[а-я]+$`, `(?i)^[а-яё]+$`,
		`^[\x00-\x7F]*$`, `[^\x00-\x7F]`, `[\x80-\x9F]`, `^\pL+$`, `^\p{Lu}`, `\PL`, `^\p{Han}+$`, `^[\p{Hiragana}\p{Katakana}]{2,3}$`, `^[\pL\pN ]{2,100}$`,
		`^[^@]+@[^@]+\.[a-z]{2,}$`, `^[^é]+é[a-c]*$`, `^\w+$`, `\bb|é\b`, `\Bé`, `(?m)^é$`, `[0-9a-f]{2}é?`, `:|é\\`, `^(é|)$`, `é[^\s\S]`,
	}
)

// TestEncodings holds each encoding to what Go makes of the same texts.
func TestEncodings(t *testing.T) {
	t.Parallel()
	for encoding, own := range encodedTexts {
		t.Run(encoding, func(t *testing.T) {
			texts := slices.Concat(asciiTexts, own)
			box := inEncoding(t, encoding, "CREATE TABLE t (s text)", "INSERT INTO t VALUES (NULL), ($$"+strings.Join(texts, "$$), ($$")+"$$)")
			contract := "table: t\nexpect:\n"
			var wants []string
			// add takes the options of a rule, and those of the count of the same rows.
			add := func(rule, count string, valid func(string) bool) {
				failing := len(slices.DeleteFunc(slices.Clone(texts), valid))
				contract += "  - " + rule + "\n"
				wants = append(wants, fmt.Sprintf("%s failing_rows=%d", status(failing == 0), failing))
				if count != "" {
					contract += "  - count: {of: invalid, column: s, max: 0, " + count + "}\n"
					wants = append(wants, fmt.Sprintf("%s value=%d", status(failing == 0), failing))
				}
			}
			for _, pattern := range encodingPatterns {
				regex := "regex: " + yamlText(pattern)
				add("pattern: {column: s, "+regex+"}", regex, regexp.MustCompile(pattern).MatchString)
			}
			listed := []string{"a", "é", "5 €", "名", "😀"}
			values := "values: [" + strings.Join(listed, ", ") + "]"
			add("accepted_values: {column: s, "+values+"}", values, func(text string) bool { return slices.Contains(listed, text) })
			add("length: {column: s, max: 1}", "", func(text string) bool { return utf8.RuneCountInString(text) <= 1 })
			for name, box := range plans(box, contract) {
				results := check(t, box, contract, assay.Options{}).Tables[0].Results[1:]
				for i, want := range wants {
					if !meets(results[i], want) {
						t.Errorf("%s: %s\nwant %s\ngot  %s", name, results[i].Expected, want, describe(results[i]))
					}
				}
			}
		})
	}
}

func TestNamesThatAnEncodingLacks(t *testing.T) {
	t.Parallel()
	box := inEncoding(t, "LATIN1", `CREATE TABLE "café" ("prix£" int, s text)`, `INSERT INTO "café" VALUES (NULL, 'é'), (-1, '?')`)
	const contracts = `
{table: café, expect: [not_null: prix£, {range: {column: prix£, min: 0}, name: ≥0€}, {count: {of: missing, column: s, values: [–, é], max: 0}, name: 空}]}
---
{table: 名前, columns: [id]}
`
	conformanceCase{Want: map[string]string{
		"not_null(prix£)": "fail failing_rows=1", "≥0€": "fail failing_rows=1", "空": "fail value=1", "名前/table_exists": "fail", "columns_present": "skip",
	}}.compare(t, "planned", check(t, box, contracts, assay.Options{}))
}

// Nothing says which characters such bytes stand for.
func TestBytesWithoutAMeaning(t *testing.T) {
	t.Parallel()
	for encoding, bytes := range map[string]string{"SQL_ASCII": `E'caf\xe9'`, "WIN1252": `E'\x81'`} {
		box := inEncoding(t, encoding, "CREATE TABLE t AS SELECT "+bytes+"::text AS s")
		conformanceCase{Want: map[string]string{"pattern(s)": "error"}}.
			compare(t, encoding, check(t, box, "{table: t, expect: [pattern: {column: s, regex: '^[^€]*$'}]}", assay.Options{}))
	}
}
