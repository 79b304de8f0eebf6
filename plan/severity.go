package plan

// Severity says whether a failure stops a pipeline.
type Severity int

// The severities.
const (
	Blocking Severity = iota
	Advisory
)

var severityNames = [...]string{Blocking: "blocking", Advisory: "advisory"}

// String is the severity as contracts and results spell it.
func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the reverse of Severity.String. Any other text is Blocking, so that a slip lets nothing through.
func ParseSeverity(text string) Severity {
	if text == Advisory.String() {
		return Advisory
	}
	return Blocking
}
