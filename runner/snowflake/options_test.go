package snowflake

import (
	"fmt"
	"strings"
	"testing"
)

// Nothing in this file connects.

func TestWhereAURLLeads(t *testing.T) {
	for url, want := range map[string]string{
		"u:p@org-acct/db/shop":                       "org-acct https://org-acct.snowflakecomputing.com:443 snowflake://org-acct/db/shop",
		"me@corp.example:p@org-acct/db/":             "org-acct https://org-acct.snowflakecomputing.com:443 snowflake://org-acct/db",
		"u:p@org-acct?database=db&schema=shop":       "org-acct https://org-acct.snowflakecomputing.com:443 snowflake://org-acct/db/shop",
		"u:p@org-acct.snowflakecomputing.com/db":     "org-acct https://org-acct.snowflakecomputing.com:443 snowflake://org-acct/db",
		"u:p@xy123.eu-central-1":                     "xy123 https://xy123.eu-central-1.snowflakecomputing.com:443 snowflake://xy123.eu-central-1",
		"u:p@xy123?region=eu-central-1":              "xy123 https://xy123.eu-central-1.snowflakecomputing.com:443 snowflake://xy123.eu-central-1",
		"u:p@xy123.us-west-2":                        "xy123 https://xy123.snowflakecomputing.com:443 snowflake://xy123",
		"u:p@xy123.cn-northwest-1.aws":               "xy123 https://xy123.cn-northwest-1.aws.snowflakecomputing.cn:443 snowflake://xy123.cn-northwest-1.aws",
		"u:p@org-acct.privatelink":                   "org-acct https://org-acct.privatelink.snowflakecomputing.com:443 snowflake://org-acct.privatelink",
		"u:p@gateway.example:8443/db?account=org-ac": "org-ac https://gateway.example:8443 snowflake://gateway.example:8443/db",
	} {
		s, err := open("snowflake://" + url)
		if err != nil {
			t.Errorf("%s: %v", url, err)
			continue
		}
		c := s.config
		if got := fmt.Sprintf("%s %s://%s:%d %s", c.Account, c.Protocol, c.Host, c.Port, s.Address()); got != want {
			t.Errorf("%s:\nwant %s\ngot  %s", url, want, got)
		}
	}
}

func TestRefusedURLs(t *testing.T) {
	for url, want := range map[string]string{
		"u:p@a?connectionDiagnosticsEnabled=true":   "exit with status 0",
		"u:p@a?connection_diagnostics_enabled=true": "exit with status 0",
		"u:p@a?ROWS_PER_RESULTSET=1":                `"rows_per_resultset" cannot be changed`,
		"u:p@a?timezone=CET":                        `"timezone" cannot be changed`,
		"u:p@a?warehose=w":                          `did you mean "warehouse"`,
		"u:p@a?tracing=debug":                       "unknown option",
		"u:p@a/db?database=other":                   `"database" is given twice`,
		"u:p@a/db/shop/orders":                      "more than a database and a schema",
		"u:p@a?protocol=http":                       "in the clear",
		"u:p@a?port=x":                              "the port is not a number",
		"u:p@a?authenticator=externalbrowser":       "the authenticator must be",
		"u:p@gateway.example:8443":                  "the account is missing",
		"a?password=p":                              "the user is missing",
		"u@a":                                       "nothing to sign in with",
		"u@a?authenticator=oauth":                   "the token is missing",
		"u@a?authenticator=snowflake_jwt":           "the private key is missing",
		"u@a?token=t&token_file_path=f":             "not both",
		"u@a?private_key_file=" + secret:            "cannot read the file that private_key_file names",
	} {
		wantRefusal(t, "snowflake://"+url, want)
	}
}

// TestSlipsShowNoSecret drops each separator of a URL, swaps it for each other, and puts each into the secret.
func TestSlipsShowNoSecret(t *testing.T) {
	t.Setenv("SNOWFLAKE_HOME", t.TempDir())
	const separators = ":/@?&=#;% ,"
	var slips []string
	for _, url := range []string{
		"snowflake://u:" + secret + "@org-acct/db/shop?warehouse=w",
		"snowflake://u@org-acct/db/shop?password=" + secret + "&role=r",
		"snowflake://u@org-acct?token=" + secret,
		"snowflake://u:p@org-acct/db?warehouse=w&private_key_file_pwd=" + secret,
		"snowflake://u@org-acct/db?private_key_file=key.p8&private_key_file_pwd=" + secret,
		"snowflake://?connection=c&token=" + secret,
	} {
		for _, other := range append(strings.Split(separators, ""), "") {
			slips = append(slips, strings.Replace(url, secret, "12"+other+secret, 1), strings.Replace(url, secret, secret+other+secret, 1))
			for i, r := range url {
				if strings.ContainsRune(separators, r) {
					slips = append(slips, url[:i]+other+url[i+1:])
				}
			}
		}
	}
	for _, url := range slips {
		s, err := open(url)
		shown := fmt.Sprint(err)
		if err == nil {
			// The driver's errors quote these as a part of the address that it asked.
			shown = s.Address() + s.Redact(fmt.Sprint(s.config.Host, s.config.Database, s.config.Schema, s.config.Warehouse, s.config.Role))
		}
		if strings.Contains(shown, secret) {
			t.Errorf("%s shows %s", url, shown)
		}
	}
}
