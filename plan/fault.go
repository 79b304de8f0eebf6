package plan

// Fault is why something could not be checked.
type Fault struct {
	Kind FaultKind
	// Code is the engine's own code for the error, if it gave one.
	Code string
	// Message is in our own words. It holds no value from the data and no secret, so it may go into reports.
	Message string
	// Cause holds the engine's words, which may quote a value. They are for the operator's terminal only.
	Cause error
}

// FaultKind sorts faults by what can be done about them.
type FaultKind int

// The kinds of fault.
const (
	// Rejected means that the engine refused the SQL or failed on a value. Other SQL may still work.
	Rejected FaultKind = iota
	// Unreachable means that there is no connection. Trying again later may help.
	Unreachable
	// SignIn means that the server refused the login, or the session cannot be made safe.
	SignIn
	Denied
	TimedOut
	OutOfMemory
	Cancelled
	// Malformed means that a file is not a table. It fails the check, where the other kinds leave it unanswered.
	Malformed
)

var faultMessages = [...]string{
	Rejected:    "the engine rejected the query",
	Unreachable: "the connection failed",
	SignIn:      "the server refused the sign-in",
	Denied:      "this login may not read it",
	TimedOut:    "the query ran past its time limit (--timeout)",
	OutOfMemory: "the server ran out of memory",
	Cancelled:   "the run was cancelled",
	Malformed:   "the file is malformed",
}

// String says in our own words what a fault of this kind means.
func (k FaultKind) String() string { return faultMessages[k] }

// Error is safe for reports: it leaves out the Cause.
func (f *Fault) Error() string {
	message := f.Message
	if message == "" {
		message = f.Kind.String()
	}
	if f.Code != "" {
		message += " (" + f.Code + ")"
	}
	return message
}

// Unwrap returns the Cause.
func (f *Fault) Unwrap() error { return f.Cause }
