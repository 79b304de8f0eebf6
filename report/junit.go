package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Time   string       `xml:"time,attr"`
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	// Skipped is not among the counts, since Jenkins' schema refuses it on testsuites.
	Skipped   int         `xml:"skipped,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
	Output    string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Details string `xml:",chardata"`
}

func countJUnit(name string, t Tally) junitCounts {
	return junitCounts{name, t.Passed + t.Failed + t.Advisory + t.Errors + t.Skipped, t.Failed, t.Errors}
}

// JUnit writes one suite for each table and one case for each check. A failure that does not fail the run is a case
// that passes and says so in its output, so that a CI system reaches the same verdict as the exit code.
func JUnit(w io.Writer, report *plan.Report) error {
	run := junitRun{junitCounts: countJUnit("assay", Count(report, report.Tables...)), Time: fmt.Sprintf("%.3f", report.Duration.Seconds())}
	for i, title := range titlesOf(report) {
		table := report.Tables[i]
		suite := junitSuite{junitCounts: countJUnit(printable.Text(title), Count(report, table)), Skipped: len(table.Skipped), Timestamp: report.Started.UTC().Format(time.RFC3339)}
		if table.Window != nil {
			suite.Output = printable.Text(describeWindow(table.Window))
		}
		for _, result := range table.Results {
			c := junitCase{Class: suite.Name, Name: printable.Text(result.Name)}
			note := &junitNote{printable.Text(result.Reason), result.Kind, junitDetails(result)}
			switch gradeOf(report, result) {
			case failed:
				c.Failure = note
			case unchecked:
				c.Error = note
			case warned:
				c.Output = "advisory failure: " + note.Message + "\n" + note.Details
			default:
				c.Output = printable.Text(passRemark(result))
			}
			suite.Cases = append(suite.Cases, c)
		}
		for _, skip := range table.Skipped {
			suite.Cases = append(suite.Cases, junitCase{Class: suite.Name, Name: printable.Text(skip.Name), Skipped: &junitNote{Message: printable.Text(skip.Reason)}})
		}
		run.Suites = append(run.Suites, suite)
	}
	text, err := xml.MarshalIndent(run, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func junitDetails(result plan.Result) string {
	var details strings.Builder
	add := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&details, "%s%s\n", label, text)
		}
	}
	observed, expected := differences(result)
	add("observed: ", printable.Text(observed.String()))
	add("expected: ", printable.Text(expected.String()))
	for _, sample := range result.Samples {
		add("sample: ", printable.Text(sample.String()))
	}
	add("failing rows:\n", printable.SQL(result.RowsSQL))
	return details.String()
}
