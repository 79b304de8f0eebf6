package report

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay/plan"
)

// jenkinsRules holds what junit-10.xsd, of Jenkins' xUnit plugin, asks of the elements that assay has a use for.
var jenkinsRules = map[string]struct{ required, optional, children string }{
	"testsuites": {"", "name time tests failures errors", "testsuite"},
	"testsuite":  {"name tests failures errors", "time skipped timestamp", "testcase system-out"},
	"testcase":   {"name", "time classname", "failure error skipped system-out"},
	"failure":    {"", "type message", ""},
	"error":      {"", "type message", ""},
	"skipped":    {"", "type message", ""},
	"system-out": {},
}

var jenkinsTime = regexp.MustCompile(`^\d+\.\d{3}$`)

type element struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []element  `xml:",any"`
	Text       string     `xml:",chardata"`
}

func (e element) wantValid(t *testing.T, allowed string) {
	t.Helper()
	name := e.XMLName.Local
	rule := jenkinsRules[name]
	if !slices.Contains(strings.Fields(allowed), name) || rule.children != "" && strings.TrimSpace(e.Text) != "" {
		t.Errorf("<%s> is out of place, or holds text", name)
	}
	missing := strings.Fields(rule.required)
	for _, attribute := range e.Attributes {
		key := attribute.Name.Local
		if !slices.Contains(strings.Fields(rule.required+" "+rule.optional), key) || key == "time" && !jenkinsTime.MatchString(attribute.Value) {
			t.Errorf("<%s> may not have %s=%q", name, key, attribute.Value)
		}
		missing = slices.DeleteFunc(missing, func(required string) bool { return required == key })
	}
	if len(missing) > 0 {
		t.Errorf("<%s> lacks %s", name, missing)
	}
	for _, child := range e.Children {
		child.wantValid(t, rule.children)
	}
}

func TestJUnitIsValidForJenkins(t *testing.T) {
	// Go's parser refuses the characters that XML forbids.
	const forbidden = "\x00\x08\x0b\x1f\ufffe\uffff\xed\xa0\x80\xff"
	odd := &plan.Report{Duration: 1000*time.Hour + time.Nanosecond, Tables: []plan.TableReport{{}, {
		Table: forbidden, Window: &plan.Window{Reason: forbidden}, Skipped: []plan.Skip{{Name: forbidden, Reason: forbidden}},
		Results: []plan.Result{{}, {Name: forbidden, Kind: forbidden, Status: plan.Fail, Reason: forbidden, RowsSQL: forbidden}},
	}}}
	for _, report := range []*plan.Report{example(), odd, {}} {
		var root element
		if err := xml.Unmarshal([]byte(render(t, JUnit, report)), &root); err != nil || len(root.Children) != len(report.Tables) {
			t.Fatal(err, root)
		}
		root.wantValid(t, "testsuites")
	}
}
