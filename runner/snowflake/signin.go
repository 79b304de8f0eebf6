package snowflake

import (
	"cmp"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"
	"github.com/youmark/pkcs8"
)

var credentials = []option{keyFile, keyText, token, tokenFile, password}

// addEnvironment takes the secrets that were not given from the environment, which keeps them out of command lines.
func (o options) addEnvironment() {
	o.fillFrom(options{keyPassphrase: os.Getenv("PRIVATE_KEY_PASSPHRASE")})
	if !o.hasAny(credentials...) {
		o.fillFrom(options{keyText: os.Getenv("SNOWFLAKE_PRIVATE_KEY"), token: os.Getenv("SNOWFLAKE_TOKEN"), password: os.Getenv("SNOWFLAKE_PASSWORD")})
	}
}

// The values of the authenticator option.
const (
	byKeyPair     = "snowflake_jwt"
	byAccessToken = "programmatic_access_token"
	byOAuth       = "oauth"
	byPassword    = "snowflake"
)

func (o options) signInMethod() string {
	switch {
	case o[authenticator] != "":
		return strings.ToLower(o[authenticator])
	case o.hasAny(keyFile, keyText):
		return byKeyPair
	case o.hasAny(token, tokenFile):
		return byAccessToken
	default:
		return byPassword
	}
}

func (s *source) chooseSignIn() (err error) {
	method := s.options.signInMethod()
	if s.config.User == "" && (method == byKeyPair || method == byPassword) {
		return errors.New("the user is missing: write " + urlForm)
	}
	switch method {
	case byKeyPair:
		s.config.Authenticator = gosnowflake.AuthTypeJwt
		s.config.PrivateKey, err = s.options.privateKey()
	case byAccessToken:
		s.config.Authenticator = gosnowflake.AuthTypePat
		_, err = s.currentToken()
	case byOAuth:
		s.config.Authenticator = gosnowflake.AuthTypeOAuth
		_, err = s.currentToken()
	case byPassword:
		s.config.Password = s.options[password]
		if s.config.Password == "" {
			err = fmt.Errorf("there is nothing to sign in with: give %s, %s or a password", keyFile, token)
		}
	default:
		err = fmt.Errorf("the authenticator must be %s, %s, %s or %s", byKeyPair, byAccessToken, byOAuth, byPassword)
	}
	return err
}

// currentToken reads a token file anew for each run, since whatever wrote it may have renewed it.
// It returns "" for a method that needs no token.
func (s *source) currentToken() (string, error) {
	if method := s.config.Authenticator; method != gosnowflake.AuthTypePat && method != gosnowflake.AuthTypeOAuth {
		return "", nil
	}
	text, err := s.options.givenOrRead(token, tokenFile)
	if err != nil {
		return "", err
	}
	text = strings.TrimSpace(cmp.Or(text, s.options[password]))
	if text == "" {
		return "", fmt.Errorf("the token is missing or empty: give %s or %s, or set SNOWFLAKE_TOKEN", token, tokenFile)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if text != s.token {
		s.token = text
		s.endpoint.AddSecret(text)
	}
	return text, nil
}

// givenOrRead returns a secret that one option holds or another names the file of.
func (o options) givenOrRead(given, file option) (string, error) {
	switch {
	case o[file] == "":
		return o[given], nil
	case o[given] != "":
		return "", fmt.Errorf("give %s or %s, not both", given, file)
	}
	content, err := os.ReadFile(expandHome(o[file]))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		// The path is left out, since it may be the secret itself under the wrong option.
		return "", fmt.Errorf("cannot read the file that %s names: %w", file, pathErr.Err)
	}
	return strings.TrimPrefix(string(content), "\uFEFF"), err
}

func expandHome(path string) string {
	rest, inHome := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// privateKey reads the key here because the driver cannot decrypt one, and panics on one that is not RSA.
func (o options) privateKey() (*rsa.PrivateKey, error) {
	text, err := o.givenOrRead(keyText, keyFile)
	if err != nil {
		return nil, err
	}
	if !o.hasAny(keyText, keyFile) {
		return nil, fmt.Errorf("the private key is missing: give %s, or set SNOWFLAKE_PRIVATE_KEY", keyFile)
	}
	var key any
	switch block := keyBlock(text); {
	case strings.Contains(block.Type, "PUBLIC"):
		return nil, errors.New("the key is the public one: give the private key")
	case block.Type == "OPENSSH PRIVATE KEY", block.Headers["DEK-Info"] != "":
		return nil, errors.New("the private key is not in PKCS#8 form: convert it with openssl pkcs8 -topk8 or ssh-keygen -p -m PKCS8")
	case block.Type == "ENCRYPTED PRIVATE KEY":
		if o[keyPassphrase] == "" {
			return nil, fmt.Errorf("the private key is encrypted: give %s, or set PRIVATE_KEY_PASSPHRASE", keyPassphrase)
		}
		if key, err = pkcs8.ParsePKCS8PrivateKey(block.Bytes, []byte(o[keyPassphrase])); err != nil {
			return nil, fmt.Errorf("cannot decrypt the private key: %w", err)
		}
	case block.Type == "RSA PRIVATE KEY":
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	case strings.HasPrefix(block.Type, "EC "):
	default:
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	}
	if err != nil {
		return nil, errors.New("the private key is malformed: it must be a PEM file, or the base64 text of an unencrypted one")
	}
	if key, ok := key.(*rsa.PrivateKey); ok {
		return key, nil
	}
	return nil, errors.New("the private key is not an RSA key: make one with openssl genrsa 2048")
}

// keyBlock reads PEM, or bare base64 in either alphabet. Text that is neither gives a block that does not parse.
func keyBlock(text string) *pem.Block {
	if block, _ := pem.Decode([]byte(strings.TrimSpace(text))); block != nil {
		return block
	}
	// A + that was not escaped in a URL has become a space.
	standard := strings.NewReplacer("-", "+", "_", "/", " ", "+", "=", "").Replace(text)
	der, _ := base64.RawStdEncoding.DecodeString(standard)
	return &pem.Block{Bytes: der}
}
