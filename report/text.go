package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
)

// Style is how text is dressed. The zero value is plain.
type Style struct {
	Colour bool
}

type colour string

const (
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "1;31"
	green  colour = "32"
	yellow colour = "33"
	purple colour = "1;35"
)

func (s Style) paint(c colour, text string) string {
	if !s.Colour || c == "" || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Text writes the report plainly: one line a check, more for a failure, and a summary last.
func Text(w io.Writer, report *plan.Report) error { return Style{}.Text(w, report) }

// Text writes the report in this style.
func (s Style) Text(w io.Writer, report *plan.Report) error {
	out := bufio.NewWriter(w)
	for i, title := range titlesOf(report) {
		s.writeTable(out, report, title, report.Tables[i])
	}
	if err := s.Summary(out, report); err != nil {
		return err
	}
	return out.Flush()
}

// Summary writes the last line of Text.
func (s Style) Summary(w io.Writer, report *plan.Report) error {
	outcome := report.Outcome()
	_, err := fmt.Fprintf(w, "%s  %s\n", s.paint(outcomeColours[outcome], verdictOf(outcome)), summaryOf(report))
	return err
}

var outcomeColours = map[plan.Outcome]colour{plan.Passed: green, plan.Failed: red, plan.Incomplete: purple}

const (
	// maxNameWidth keeps one long name from pushing every reason to the right.
	maxNameWidth = 32
	// maxDetail keeps a long list of accepted values from filling the screen.
	maxDetail = 200
	indent    = "         "
)

func (s Style) writeTable(out *bufio.Writer, report *plan.Report, title string, table plan.TableReport) {
	heading := s.paint(bold, printable.Text(title))
	if table.Window != nil {
		heading += s.paint(faint, "  "+printable.Text(describeWindow(table.Window)))
	}
	if len(table.Results)+len(table.Skipped) == 0 {
		heading += s.paint(faint, "  the contract asks nothing")
	}
	fmt.Fprintln(out, heading)
	width := 0
	for _, result := range table.Results {
		width = max(width, utf8.RuneCountInString(result.Name))
	}
	for _, skip := range table.Skipped {
		width = max(width, utf8.RuneCountInString(skip.Name))
	}
	line := func(c colour, label, name string, remarkColour colour, remark string) {
		name, remark = printable.Text(name), printable.Text(remark)
		if remark != "" {
			name = fmt.Sprintf("%-*s  ", min(width, maxNameWidth), name)
		}
		fmt.Fprintf(out, "  %s  %s%s\n", s.paint(c, fmt.Sprintf("%-5s", label)), name, s.paint(remarkColour, remark))
	}
	for _, result := range table.Results {
		switch gradeOf(report, result) {
		case passed:
			line(green, "pass", result.Name, faint, passRemark(result))
		case unchecked:
			line(purple, "ERROR", result.Name, "", result.Reason)
		case failed:
			line(red, "FAIL", result.Name, "", result.Reason)
			s.writeFailure(out, result)
		default:
			line(yellow, "warn", result.Name, "", result.Reason)
			s.writeFailure(out, result)
		}
	}
	for _, skip := range table.Skipped {
		line(faint, "skip", skip.Name, faint, skip.Reason)
	}
	fmt.Fprintln(out)
}

// passRemark shows the measurement where it is worth a glance: a count, an age or a value, and not a row of zeros.
func passRemark(result plan.Result) string {
	if result.Reason != "" || len(result.Observed) == 0 {
		return result.Reason
	}
	if first := result.Observed[0].Name; first == "rows" || first == "value" || first == "newest" {
		return result.Observed.String()
	}
	return ""
}

func (s Style) writeFailure(out *bufio.Writer, result plan.Result) {
	detail := func(label, text string) {
		if text != "" {
			fmt.Fprintf(out, "%s%s %s\n", indent, s.paint(faint, fmt.Sprintf("%-8s", label)), text)
		}
	}
	observed, expected := differences(result)
	detail("observed", clip(observed.String()))
	detail("expected", clip(expected.String()))
	for _, sample := range result.Samples {
		detail("sample", clip(sample.String()))
	}
	// A file's query follows the statements that load it, which are too long to be read here.
	if strings.HasPrefix(result.RowsSQL, "SELECT") {
		lines := strings.Split(printable.Statement(result.RowsSQL), "\n")
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		detail("rows", s.paint(faint, strings.Join(lines, " ")))
	} else if result.RowsSQL != "" && len(result.Samples) == 0 {
		detail("rows", s.paint(faint, "--samples 5 shows some; --format json has the query"))
	}
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxDetail {
		text = string(runes[:maxDetail]) + "…"
	}
	return printable.Text(text)
}
