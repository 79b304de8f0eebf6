package harness

import (
	"context"
	"crypto/pbkdf2"
	"crypto/sha1"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/testcontainers/testcontainers-go"
	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/assay-sql/assay/dialects/trino"
)

// Trino keeps its sandboxes in the memory connector, unless the URL of a running server names another catalog.
var Trino = &Engine{
	Name: "trino", Dialect: trino.Dialect{}, Start: startTrino, Rounds: 8,
	Running:  "SELECT query FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED')",
	Spelling: Spelling{Types: trinoTypes, Select: trinoSelect, Declare: func(sqlType string, _ bool) string { return sqlType }},
	Skips: map[string]string{
		"an empty table fails only its row count":                           trinoLacksNotNull,
		"a column stricter than its contract is advisory and stops nothing": trinoLacksNotNull,
		"one blocking finding makes the result blocking":                    trinoLacksNotNull,
	},
	Generator: &Generator{
		Rows: 5_000_000, Quotient: "(%s / %s)",
		// sequence gives 10,000 values at most.
		Numbers: "(SELECT a * 10000 + b AS n FROM UNNEST(sequence(0, %[1]d / 10000)) AS x(a), UNNEST(sequence(0, 9999)) AS y(b) WHERE a * 10000 + b < %[1]d)",
		Text:    "CAST(%s AS varchar)", Digest: "lower(to_hex(md5(to_big_endian_64(%s))))", UUID: "CAST(md5(to_big_endian_64(%s)) AS uuid)",
		Random:    "from_big_endian_64(xxhash64(to_big_endian_64(%s)))",
		Timestamp: "date_add('second', %s, TIMESTAMP '2026-01-01 00:00:00.000000')", Matches: "regexp_like(%s, %s)",
	},
}

const trinoLacksNotNull = "the memory connector cannot declare NOT NULL; the case runs on Iceberg instead"

var trinoTypes = map[string]string{
	"string": "varchar", "binary": "varbinary", "array": "array(%s)",
	"time": "time(6)", "timestamp": "timestamp(6)", "timestamptz": "timestamp(6) with time zone",
}

// trinoSelect sends the rows as one JSON text, since Trino plans each value of a VALUES list by itself.
func trinoSelect(rows [][]*string, columns []Column) (string, error) {
	values := make([]string, len(columns))
	for i, column := range columns {
		sqlType, err := Spelling{Types: trinoTypes}.TypeName(column.Type)
		if err != nil {
			return "", err
		}
		values[i] = fmt.Sprintf("CAST(r[%d] AS %s)", i+1, sqlType)
	}
	text, err := json.Marshal(rows)
	return "SELECT " + strings.Join(values, ", ") + " FROM UNNEST(CAST(json_parse(" + trino.Dialect{}.String(string(text)) +
		") AS array(array(varchar)))) AS all_rows(r)", err
}

// TrinoTokenKey signs the tokens that the server accepts, with HS256.
const TrinoTokenKey = "a key of thirty-two bytes or more"

// Over HTTP anyone may be any user. HTTPS takes a password or a token.
const trinoConfig = `coordinator=true
discovery.uri=http://localhost:8080
internal-communication.shared-secret=` + Password + `
http-server.https.enabled=true
http-server.https.port=8443
http-server.https.keystore.path=/etc/trino/server.pem
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=/etc/trino/token.key
http-server.authentication.allow-insecure-over-http=true
http-server.log.enabled=false
query.min-expire-age=30s
`

// The user partial may not read columns named secret, and the user fixed may set no session property. The user
// filtered sees only the positive ids of a table named policed, none of one named closed, and x for a secret.
const trinoRules = `{
  "tables": [
    {"user": "partial", "table": "locked", "privileges": ["INSERT"]},
    {"user": "partial", "privileges": ["SELECT"], "columns": [{"name": "secret", "allow": false}]},
    {"user": "filtered", "table": "policed", "privileges": ["SELECT", "GRANT_SELECT"], "filter": "id > 0"},
    {"user": "filtered", "table": "closed", "privileges": ["SELECT"], "filter": "false"},
    {"user": "filtered", "table": "masked", "privileges": ["SELECT"], "columns": [{"name": "secret", "mask": "'x'"}]},
    {"privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]}
  ],
  "procedures": [{"privileges": ["EXECUTE"]}],
  "system_session_properties": [{"user": "fixed", "allow": false}, {"allow": true}]
}`

// trinoJVM sets a zone far from UTC, so that a check which depends on it shows it.
func trinoJVM() string {
	flags := "-Xmx6G -XX:ReservedCodeCacheSize=256M -Dfile.encoding=UTF-8 -Duser.timezone=Pacific/Auckland -XX:+UseG1GC"
	if testing.Testing() {
		// Tests send many small queries, on which the optimising compiler costs more than it saves. The benchmark keeps it.
		flags += " -XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseParallelGC -Xms2G"
	}
	return strings.ReplaceAll(flags, " ", "\n") + "\n"
}

func trinoFiles(certificate Certificate) ([]testcontainers.ContainerFile, error) {
	const salt, iterations = "salt", 1000
	hash, err := pbkdf2.Key(sha1.New, Password, []byte(salt), iterations, sha1.Size)
	var files []testcontainers.ContainerFile
	for name, content := range map[string]string{
		"config.properties": trinoConfig,
		"jvm.config":        trinoJVM(),
		"log.properties":    "io.trino=WARN\nBootstrap=WARN\n",
		"server.pem":        certificate.Key + certificate.Public,
		"token.key":         base64.StdEncoding.EncodeToString([]byte(TrinoTokenKey)),

		"password-authenticator.properties": "password-authenticator.name=file\nfile.password-file=/etc/trino/passwords\n",
		"passwords":                         fmt.Sprintf("admin:%d:%x:%x\n", iterations, salt, hash),
		"access-control.properties":         "access-control.name=file\nsecurity.config-file=/etc/trino/rules.json\n",
		"rules.json":                        trinoRules,

		"catalog/memory.properties":  "connector.name=memory\nmemory.max-data-per-node=2GB\n",
		"catalog/iceberg.properties": "connector.name=iceberg\niceberg.catalog.type=testing_file_metastore\nhive.metastore.catalog.dir=file:///tmp/iceberg\n",
		"catalog/delta.properties":   "connector.name=delta_lake\nhive.metastore=file\nhive.metastore.catalog.dir=file:///tmp/delta\n",
		"catalog/hive.properties":    "connector.name=hive\nhive.metastore=file\nhive.metastore.catalog.dir=file:///tmp/hive\nhive.security=allow-all\n",
	} {
		files = append(files, File("/etc/trino/"+name, content))
	}
	return files, err
}

// TrinoServer is a running Trino. One that the harness started has the catalogs iceberg, delta and hive too.
type TrinoServer struct {
	*Container
	// Certificate is what its port 8443 presents, if the harness started it.
	Certificate Certificate
	url         *url.URL
}

func startTrino(ctx context.Context) (Server, error) {
	certificate, err := NewCertificate()
	if err != nil {
		return nil, err
	}
	request := testcontainers.ContainerRequest{Image: "trinodb/trino:434", ExposedPorts: []string{"8080/tcp", "8443/tcp"}}
	if request.Files, err = trinoFiles(certificate); err != nil {
		return nil, err
	}
	container, address, err := FindOrStart(ctx, "trino", url.URL{Scheme: "trino", User: url.User("admin"), Path: "/memory"}, request)
	if err != nil {
		return nil, err
	}
	s := &TrinoServer{Container: container, Certificate: certificate, url: address}
	db, err := s.open("", "")
	if err != nil {
		return nil, errors.Join(err, s.Stop(ctx))
	}
	defer db.Close()
	if !s.IsOurs() {
		return s, s.Await(ctx, db)
	}
	// It answers SELECT 1 a little before any node is ready to read a table.
	return s, s.await(ctx, db, "SELECT MAX(regionkey) FROM tpch.tiny.region")
}

func (s *TrinoServer) open(catalog, name string) (*sql.DB, error) {
	server := url.URL{Scheme: "http", User: s.url.User, Host: s.url.Host}
	if _, hasPassword := s.url.User.Password(); hasPassword {
		server.Scheme = "https"
	}
	connector, err := driver.NewConnector(&driver.Config{ServerURI: server.String(), Catalog: catalog, Schema: name, TimeZone: "UTC"})
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// In returns the same server with its sandboxes in another catalog.
func (s TrinoServer) In(catalog string) *TrinoServer {
	s.url = new(*s.url)
	s.url.Path = "/" + catalog
	return &s
}

// CreateSchema implements Server.
func (s *TrinoServer) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	db, err := s.open(strings.Trim(s.url.Path, "/"), name)
	if err != nil {
		return nil, err
	}
	box := NewSQLSandbox(s.url.JoinPath(name).String(), db, "DROP SCHEMA "+name+" CASCADE")
	return box, box.Exec(ctx, "CREATE SCHEMA "+name)
}
