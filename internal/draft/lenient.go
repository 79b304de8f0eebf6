package draft

import (
	"slices"

	"github.com/assay-sql/assay/contract"
)

// Given reports whether a value is there and is not null. Other formats often leave a key empty.
func Given(n contract.Node) bool { return n.Present() && !n.IsNull() }

// Items is Node.List for a list that may be absent, null or empty.
func Items(n contract.Node) []contract.Node {
	if !Given(n) || n.IsList() && len(n.YAML().Content) == 0 {
		return nil
	}
	return n.List()
}

// Text is Node.Text for a value that may be absent, null or empty.
func Text(n contract.Node) string {
	if !Given(n) {
		return ""
	}
	text, _ := n.Scalar()
	return text
}

// SQL is Text for a value in which a comment must end where its line did.
func SQL(n contract.Node) string {
	if Text(n) == "" {
		return ""
	}
	return n.UnfoldedSQL()
}

// Texts reads one text or a list of them.
func Texts(n contract.Node) []string {
	items := []contract.Node{n}
	if n.IsList() {
		items = Items(n)
	}
	var texts []string
	for _, item := range items {
		texts = append(texts, Text(item))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Fields is Node.AnyFields for a mapping that may be null.
func Fields(n contract.Node) contract.Fields {
	if n.IsNull() {
		var nowhere contract.Problems
		return n.ReportingTo(&nowhere).AnyFields()
	}
	return n.AnyFields()
}
