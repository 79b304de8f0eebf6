package snowflake

import (
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/assay-sql/assay/plan"
)

func (*source) Diagnose(err error) *plan.Fault {
	if engines, ok := errors.AsType[*gosnowflake.SnowflakeError](err); ok {
		fault := &plan.Fault{Code: fmt.Sprintf("Snowflake %06d", engines.Number)}
		fault.Kind, fault.Message = meaning(engines.Number, engines.SQLState)
		return fault
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return &plan.Fault{Kind: plan.SignIn, Message: "the server's TLS certificate is for another name: check the account identifier"}
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &plan.Fault{Kind: plan.Unreachable, Message: "something other than Snowflake answered, perhaps a proxy"}
	}
	// The driver has no type for running out of retries.
	if strings.HasSuffix(err.Error(), "Hanging?") {
		return &plan.Fault{Kind: plan.Unreachable, Message: "Snowflake stayed unavailable through every retry"}
	}
	return nil
}

func meaning(number int, state string) (plan.FaultKind, string) {
	switch number {
	case 606:
		return plan.SignIn, "no warehouse is in use: add warehouse=NAME to the URL, and grant the role USAGE on it"
	case 2003, 2043:
		return plan.Denied, "a table, schema or database is missing or not granted: the role needs USAGE on the database and the schema, and SELECT on the table"
	case 90105, 90106:
		return plan.SignIn, "no database or schema is in use: put them in the URL's path or in the table's name, and grant the role USAGE on them"
	case 90030:
		return plan.Rejected, "the schema is too large for Snowflake to list at once: name its tables, or use a narrower schema"
	case 630:
		return plan.TimedOut, "the query ran past its time limit (--timeout, or the warehouse's STATEMENT_TIMEOUT_IN_SECONDS)"
	case 604:
		return plan.Cancelled, "the query was cancelled on the server"
	case 390100:
		return plan.SignIn, "the user or the password is wrong"
	case 390144:
		return plan.SignIn, "the key pair was refused: check the account, the user, the user's RSA_PUBLIC_KEY and this machine's clock"
	case 390303:
		return plan.SignIn, "the OAuth token is not valid"
	case 390318:
		return plan.SignIn, "the OAuth token has expired: get a new one"
	case 394400:
		return plan.SignIn, "the access token is wrong or has expired, or its user has no network policy (an OAuth token needs authenticator=oauth)"
	case 390111, 390112, 390114:
		return plan.Unreachable, "the session has expired or was ended: run again"
	case 390186, 390189:
		return plan.SignIn, "the role is missing, or not granted to this user"
	case 390201:
		return plan.SignIn, "the database, the schema or the warehouse is missing, or the role has no USAGE on it"
	case gosnowflake.ErrCodeFailedToConnect, gosnowflake.ErrFailedToAuth:
		return plan.SignIn, "the server turned the sign-in away: check the account identifier and the network policy"
	case gosnowflake.ErrCodeClientConfigFailed:
		return plan.SignIn, "the driver cannot use the sf_client_config.json that it found: mend or remove it"
	case gosnowflake.ErrCodeServiceUnavailable, gosnowflake.ErrFailedToPostQuery, gosnowflake.ErrFailedToRenewSession, gosnowflake.ErrFailedToGetChunk:
		return plan.Unreachable, ""
	}
	switch {
	case state == "42501":
		return plan.Denied, ""
	case state == "57P03":
		return plan.SignIn, "the warehouse is not available: it may be suspended, or over its quota"
	case state == gosnowflake.SQLStateConnectionRejected:
		return plan.SignIn, ""
	case strings.HasPrefix(state, "08"):
		return plan.Unreachable, ""
	default:
		return plan.Rejected, ""
	}
}
