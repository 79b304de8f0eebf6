package odcs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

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
	serverKeys keySet = "id server type description environment roles customProperties account catalog database dataset delimiter " +
		"endpointUrl format host location path port project region regionName schema serviceName stagingDir stream warehouse"
	relationshipKeys keySet = "id type from to customProperties"
	serviceLevelKeys keySet = "id property value valueExt unit element driver description scheduler schedule column=element"
)

// What a slip in a key costs. That in any other loses only a remark.
const (
	// ruleKeys hold a check.
	ruleKeys = optionKeys + " unique primaryKey isNullable quality relationships properties items schema logicalType physicalType " +
		"logicalTypeOptions slaProperties metric query validValues missingValues"
	// foreignRuleKeys are what other formats call a check.
	foreignRuleKeys keySet = "min max regex nullable notNull values allowedValues acceptedValues references constraints checks tests rules"
	// steeringKeys say what is checked, or how. Without one, a check runs on something else.
	steeringKeys keySet = "physicalName unit arguments element slaDefaultElement from defaultTimezone servers"
	// locatingKeys are those of a server that steer.
	locatingKeys keySet = "type schema database dataset path format delimiter"
)

func (s keySet) list() []string      { return strings.Fields(string(s)) }
func (s keySet) has(key string) bool { return slices.Contains(s.list(), key) }

// fields are a mapping's values under today's spellings of its keys.
type fields struct {
	node   contract.Node
	values map[string]contract.Node
}

// read warns of each key that is unknown or has an older spelling, and leaves out those without a value.
func (c *converter) read(node contract.Node, keys keySet) fields {
	var known []string
	spellings := map[string]string{}
	for _, entry := range keys.list() {
		written, current, older := strings.Cut(entry, "=")
		if !older {
			current = written
			known = append(known, written)
		}
		spellings[simplified(written)] = current
	}
	written := draft.Fields(node)
	f := fields{node, map[string]contract.Node{}}
	for _, key := range written.Keys() {
		current := spellings[simplified(key)]
		switch {
		case current == "":
			c.judgeUnknown(written, key, keys, known)
			continue
		case current != key && (slices.Contains(written.Keys(), current) || f.has(current)):
			c.warn(written.Key(key), "%q is ignored, since %q is given too", key, current)
			if kept := cmp.Or(written.Get(current).YAML(), f.get(current).YAML()); holdsRule(current) && !sameScalar(kept, written.Get(key).YAML()) {
				c.omit(written.Key(key), key, fmt.Sprintf("%q is given too", current))
			}
			continue
		case current != key:
			c.warn(written.Key(key), "%q is read as %q, which is how version 3.1 spells it", key, current)
		}
		if draft.Given(written.Get(key)) {
			f.values[current] = written.Get(key)
		} else if strings.HasPrefix(current, "must") {
			c.omit(written.Key(key), key, "it has no value")
		}
	}
	return f
}

// judgeUnknown reads past a key only if nothing that is checked can depend on it.
func (c *converter) judgeUnknown(written contract.Fields, key string, keys keySet, known []string) {
	at := written.Key(key)
	hint := suggest.Hint(key, known)
	near, _ := suggest.Nearest(key, known)
	// A short key resembles too many others for more than a slip to count.
	steers := steeringKeys.has(near) || keys == serverKeys && locatingKeys.has(near) && (len(near) > len("path") || suggest.IsSlip(key, near))
	if steers && draft.Given(written.Get(key)) && !written.Get(near).Present() {
		at.Errorf("unknown key %q%s", key, hint)
		return
	}
	c.warn(at, "unknown key %q is ignored%s", key, hint)
	switch {
	case keys == serverKeys:
	case holdsRule(near), holdsRule(simplified(key)), resemblesRule(key), keys == optionKeys, keys == propertyKeys && key == "type":
		c.omit(at, key, "the standard has no such key here"+cmp.Or(placementHint(key), hint))
	}
}

func holdsRule(key string) bool { return ruleKeys.has(key) || strings.HasPrefix(key, "must") }

// resemblesRule is true for a rule that belongs elsewhere. Short words resemble too many others to allow for a slip.
func resemblesRule(key string) bool {
	const shortWord = 6
	near, ok := suggest.Nearest(simplified(key), (ruleKeys + " " + foreignRuleKeys).list())
	return ok && (len(near) > shortWord || simplified(near) == simplified(key))
}

func placementHint(key string) string {
	if optionKeys.has(key) && key != "required" {
		return " (it belongs in a property's logicalTypeOptions)"
	}
	return ""
}

func sameScalar(a, b *yaml.Node) bool {
	return a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode && a.Value == b.Value
}

// omit records a rule that cannot run. Convert gives it to the object that was being read.
func (c *converter) omit(at contract.Node, name, reason string) {
	c.omitted = append(c.omitted, draft.Omission{At: at.Position(), Name: name, Reason: reason, Executable: true})
}

// takeOmitted returns the rules omitted since it was last called.
func (c *converter) takeOmitted() []draft.Omission {
	omitted := c.omitted
	c.omitted = nil
	return omitted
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
