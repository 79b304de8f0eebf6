package odcs

import (
	"slices"
	"strings"

	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/draft"
	"github.com/assay-sql/assay/internal/suggest"
)

// keySet holds the keys that one part of a document may have, apart by spaces. old=new gives an older spelling.
type keySet string

const (
	sharedKeys  keySet = "id name description authoritativeDefinitions tags customProperties "
	elementKeys        = sharedKeys + "physicalName physicalType logicalType businessName properties relationships quality "

	documentKeys = sharedKeys + "version kind apiVersion tenant status servers dataProduct domain schema support price team roles " +
		"slaDefaultElement slaProperties contractCreatedTs quality dataset=schema slaDefaultColumn=slaDefaultElement"
	objectKeys   = elementKeys + "dataGranularityDescription table=name columns=properties fields=properties"
	propertyKeys = elementKeys + "primaryKey primaryKeyPosition logicalTypeOptions required unique partitioned partitionKeyPosition " +
		"classification encryptedName transformSourceObjects transformLogic transformDescription examples criticalDataElement items " +
		"isNullable column=name isPrimary=primaryKey isPrimaryKey=primaryKey primary=primaryKey isUnique=unique"
	optionKeys keySet = "minLength maxLength pattern format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf timezone " +
		"defaultTimezone minItems maxItems uniqueItems minProperties maxProperties required enum"
	qualityKeys = sharedKeys + "businessImpact dimension method schedule scheduler severity type unit metric arguments query engine " +
		"implementation validValues mustBe mustNotBe mustBeGreaterThan mustBeGreaterOrEqualTo mustBeLessThan mustBeLessOrEqualTo " +
		"mustBeBetween mustNotBeBetween rule=metric mustBeGreaterThanOrEqualTo=mustBeGreaterOrEqualTo " +
		"mustBeLessThanOrEqualTo=mustBeLessOrEqualTo mustBeEqualTo=mustBe mustNotBeEqualTo=mustNotBe"
	relationshipKeys keySet = "id type from to customProperties"
	serviceLevelKeys keySet = "id property value valueExt unit element driver description scheduler schedule column=element"
)

// fields are a mapping's values under today's spellings of its keys.
type fields struct {
	node   contract.Node
	values map[string]contract.Node
}

// read warns of each key that is unknown or has an older spelling, and leaves out those without a value.
func (c *converter) read(node contract.Node, keys keySet) fields {
	var known []string
	spellings := map[string]string{}
	for entry := range strings.FieldsSeq(string(keys)) {
		written, current, older := strings.Cut(entry, "=")
		if !older {
			current, known = written, append(known, written)
		}
		spellings[simplified(written)] = current
	}
	written, f := draft.Fields(node), fields{node, map[string]contract.Node{}}
	for _, key := range written.Keys() {
		current := spellings[simplified(key)]
		switch {
		case current == "":
			c.warn(written.Key(key), "unknown key %q is ignored%s", key, suggest.Hint(key, known))
			if near, _ := suggest.Nearest(key, known); holdsRule(near) || strings.HasPrefix(simplified(key), "must") {
				c.lose(written.Key(key), key, "the standard has no such key"+suggest.Hint(key, known))
			}
			continue
		case current != key && (slices.Contains(written.Keys(), current) || f.has(current)):
			c.warn(written.Key(key), "%q is ignored, since %q is given too", key, current)
			continue
		case current != key:
			c.warn(written.Key(key), "%q is read as %q, which is how version 3.1 spells it", key, current)
		}
		if draft.Given(written.Get(key)) {
			f.values[current] = written.Get(key)
		} else if strings.HasPrefix(current, "must") {
			c.lose(written.Key(key), key, "it has no value")
		}
	}
	return f
}

// holdsRule is true for a key whose misspelling would lose a check, where that of another loses only a remark.
func holdsRule(key string) bool {
	return slices.Contains(strings.Fields(string(optionKeys)+" unique primaryKey quality relationships properties items schema "+
		"logicalType physicalType logicalTypeOptions slaProperties"), key)
}

// lose records a rule that cannot run because it is misspelt.
func (c *converter) lose(at contract.Node, name, reason string) {
	c.lost = append(c.lost, draft.Omission{At: at.Position(), Name: name, Reason: reason, Executable: true})
}

// simplified lets primary_key and PrimaryKey stand for primaryKey.
func simplified(word string) string { return strings.ToLower(strings.ReplaceAll(word, "_", "")) }

func (f fields) get(key string) contract.Node { return f.values[key] }
func (f fields) has(key string) bool          { return f.values[key].Present() }
func (f fields) text(key string) string       { return draft.Text(f.values[key]) }
func (f fields) flag(key string) bool         { return f.values[key].Bool() }

// description passes over one that is not plain text, since nothing depends on it.
func (f fields) description() string {
	if node := f.get("description"); node.IsMapping() || node.IsList() {
		return ""
	}
	return strings.TrimSpace(f.text("description"))
}
