package snowflake

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/youmark/pkcs8"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

func encryptedKey(key any, cipher pkcs8.Cipher) string {
	options := &pkcs8.Opts{Cipher: cipher, KDFOpts: pkcs8.DefaultOpts.KDFOpts}
	return pemOf("ENCRYPTED PRIVATE KEY", must(pkcs8.MarshalPrivateKey(key, []byte(secret), options)))
}

func TestSignIn(t *testing.T) {
	const keyPair, accessToken = "SNOWFLAKE_JWT", "PROGRAMMATIC_ACCESS_TOKEN"
	key, der := plainKey(userKey()), must(x509.MarshalPKCS8PrivateKey(userKey()))
	file := func(content string) string { return "private_key_file=" + url.QueryEscape(tempFile(t, content)) }
	for name, c := range map[string]struct{ password, options, variable, value, want string }{
		"key file":               {options: file(key), want: keyPair},
		"key saved on Windows":   {options: file("\uFEFF" + strings.ReplaceAll(key, "\n", "\r\n")), want: keyPair},
		"PKCS#1 key":             {options: file(pemOf("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(userKey()))), want: keyPair},
		"key under AES":          {options: file(encryptedKey(userKey(), pkcs8.AES256CBC)) + "&private_key_file_pwd=" + secret, want: keyPair},
		"key under 3DES":         {options: file(encryptedKey(userKey(), pkcs8.TripleDESCBC)), variable: "PRIVATE_KEY_PASSPHRASE", value: secret, want: keyPair},
		"key as the driver's":    {options: "authenticator=SNOWFLAKE_JWT&privateKey=" + base64.URLEncoding.EncodeToString(der), want: keyPair},
		"key with bare pluses":   {options: "private_key=" + base64.StdEncoding.EncodeToString(der), want: keyPair},
		"key in the environment": {variable: "SNOWFLAKE_PRIVATE_KEY", value: key, want: keyPair},
		"key before password":    {password: "other", options: file(key), want: keyPair},
		"access token":           {options: "token=" + secret + "-access", want: accessToken},
		"token as password":      {password: secret + "-access", options: "authenticator=programmatic_access_token", want: accessToken},
		"token from environment": {variable: "SNOWFLAKE_TOKEN", value: secret + "-access", want: accessToken},
		"OAuth":                  {options: "authenticator=oauth&token=" + secret + "-oauth", want: "OAUTH"},
		"password":               {password: secret + "/p@ss word"},
		"password from env":      {variable: "SNOWFLAKE_PASSWORD", value: secret + "/p@ss word"},
		"URL before environment": {password: secret + "/p@ss word", variable: "SNOWFLAKE_TOKEN", value: "other"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			server := serve(t, standin.Config{})
			wantOne(t, connect(t, urlOf(server, url.UserPassword("checker", c.password).String(), "warehouse=small&role=reader&"+c.options)))
			got := server.Sessions()[0]
			if got.Authenticator != c.want || got.Database != "DB" || got.Schema != "SHOP" || got.Warehouse != "SMALL" || got.Role != "READER" {
				t.Errorf("got the session %+v", got)
			}
			if strings.Contains(fmt.Sprint(got.Parameters), secret) {
				t.Errorf("a secret went into %v", got.Parameters)
			}
		})
	}
}

func TestWrongCredentials(t *testing.T) {
	server := serve(t, standin.Config{})
	stranger := tempFile(t, plainKey(must(rsa.GenerateKey(rand.Reader, 2048))))
	for options, want := range map[string]string{
		"password=" + secret:                     "the user or the password is wrong",
		"token=" + secret:                        "the access token is wrong or has expired",
		"token_file_path=" + tempFile(t, secret): "the access token is wrong or has expired",
		"authenticator=oauth&token=" + secret:    "the OAuth token is not valid",
		"private_key_file=" + stranger:           "RSA_PUBLIC_KEY",
	} {
		wantFault(t, faultOf(t.Context(), t, urlOf(server, "checker", options), assay.Options{}), plan.SignIn, want)
	}
}

func TestUnusableKeys(t *testing.T) {
	curved := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	for _, c := range []struct{ content, passphrase, want string }{
		{plainKey(curved), "", "not an RSA key"},
		{pemOf("EC PRIVATE KEY", must(x509.MarshalECPrivateKey(curved))), "", "not an RSA key"},
		{encryptedKey(curved, pkcs8.AES256CBC), secret, "not an RSA key"},
		{encryptedKey(userKey(), pkcs8.AES256CBC), "", "PRIVATE_KEY_PASSPHRASE"},
		{encryptedKey(userKey(), pkcs8.AES256CBC), secret + "x", "cannot decrypt"},
		{pemOf("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(&userKey().PublicKey))), "", "the public one"},
		{pemOf("OPENSSH PRIVATE KEY", []byte(secret)), "", "PKCS#8"},
		{plainKey(userKey())[:200], "", "malformed"},
		{secret, "", "malformed"},
		{"", "", "malformed"},
	} {
		wantRefusal(t, "snowflake://u@a?private_key_file_pwd="+c.passphrase+"&private_key_file="+tempFile(t, c.content), c.want)
	}
}

func TestTokenFileIsReadForEachRun(t *testing.T) {
	server, path := serve(t, standin.Config{}), tempFile(t, "stale")
	source := must(Open(urlOf(server, "checker", "authenticator=oauth&token_file_path="+path)))
	session := runner.Session{Timeout: time.Minute, Concurrency: 1}
	if _, err := source.Connect(t.Context(), session); err == nil {
		t.Fatal("the stale token was accepted")
	}
	writeFile(t, path, secret+"-oauth\n")
	conn, err := source.Connect(t.Context(), session)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got := source.Redact(secret + "-oauth"); got != "***" {
		t.Errorf("the new token is shown as %q", got)
	}
}

func TestNamedConnection(t *testing.T) {
	server, folder := serve(t, standin.Config{}), t.TempDir()
	t.Setenv("SNOWFLAKE_HOME", folder)
	wantRefusal(t, "snowflake://", "there is no connections.toml")

	address, number, _ := net.SplitHostPort(server.Host())
	shared := fmt.Sprintf("account = %q\nuser = 'checker'\nhost = %q\nport = %s\nprotocol = 'http'\n", standin.Account, address, number)
	path := writeFile(t, filepath.Join(folder, "connections.toml"), "\uFEFF[default]\r\n"+shared+`
		warehouse = "first"
		password = "`+secret+`/p@ss word"
		[nightly]
		`+shared+`
		warehouse = "second"
		authenticator = "SNOWFLAKE_JWT"
		private_key_file = '`+tempFile(t, encryptedKey(userKey(), pkcs8.AES256CBC))+`'
		private_key_file_pwd = "`+secret+`"
		rows_per_resultset = 1
		connection_diagnostics_enabled = true
		[proxied]
		proxy_host = "proxy"`)
	signsIn := func(url, warehouse, authenticator string) {
		t.Helper()
		wantOne(t, connect(t, url))
		sessions := server.Sessions()
		got := sessions[len(sessions)-1]
		if got.Warehouse != warehouse || got.Authenticator != authenticator ||
			got.Parameters["ROWS_PER_RESULTSET"] != "0" || strings.Contains(fmt.Sprint(got.Parameters), secret) {
			t.Errorf("%s: got the session %+v", url, got)
		}
	}
	signsIn("snowflake://", "FIRST", "")
	signsIn("snowflake://?connection=nightly", "SECOND", "SNOWFLAKE_JWT")
	signsIn("snowflake:///db?connection=nightly&warehouse=third&token="+secret+"-access", "THIRD", "PROGRAMMATIC_ACCESS_TOKEN")
	t.Setenv("SNOWFLAKE_DEFAULT_CONNECTION_NAME", "nightly")
	signsIn("snowflake://", "SECOND", "SNOWFLAKE_JWT")

	wantRefusal(t, "snowflake://?connection=nighty", `did you mean "nightly"`)
	wantRefusal(t, "snowflake://?connection=proxied", "HTTPS_PROXY")
	writeFile(t, path, "[default]\npassword = "+secret)
	wantRefusal(t, "snowflake://", "connections.toml:2: this is not valid TOML")
	if err := os.Chmod(path, 0o666); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "snowflake://", "chmod 600")
}
