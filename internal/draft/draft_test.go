package draft_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
)

func TestTextSurvivesYAML(t *testing.T) {
	pieces := []string{
		"a", " ", "\n", "\r", "\t", "#", ":", ",", "'", `"`, `\`, "-", "---", "?", "{", "]", "*", "&", "!", "|", "%", "~", "<<", "null", "no", "01", "1e3",
		"é", "\u2028", "\u0085", "\uFEFF", "\x7f", "\x1b", "📦",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var built strings.Builder
		for range 1 + random.IntN(4) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		text, at := built.String(), contract.Position{}
		c := draft.Contract{Columns: []draft.Mapping{draft.Flow(at).Text("name", text).Remark(text)}, Omitted: []draft.Omission{{Name: text}}}
		c.Add(at).Text("expression", text)
		written, err := draft.Marshal(".", &c)
		var problems contract.Problems
		documents := contract.Documents("c.yaml", written, &problems)
		if err != nil || len(documents) != 1 {
			t.Fatalf("%q gave %v %v\n%s", text, err, problems, written)
		}
		first := func(list, key string) string {
			return documents[0].AnyFields().Get(list).List()[0].AnyFields().Get(key).Text()
		}
		if name, expression := first("columns", "name"), first("expect", "expression"); name != text || expression != text {
			t.Fatalf("%q came back as %q and %q from\n%s", text, name, expression, written)
		}
	}
}
