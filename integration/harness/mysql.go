package harness

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"net/url"
	"strconv"
	"strings"

	driver "github.com/go-sql-driver/mysql"
	"github.com/testcontainers/testcontainers-go"

	"github.com/assay-sql/assay/dialects/mysql"
	"github.com/assay-sql/assay/schema"
)

// MySQL and MariaDB run with every default changed that assay must not depend on.
var (
	MySQL   = mySQLEngine("mysql", map[string]string{"uuid": "MySQL has no UUID type"}, "--skip-log-bin", "--loose-innodb-redo-log-capacity=512M")
	MariaDB = mySQLEngine("mariadb", map[string]string{}, "--innodb-file-per-table=OFF", "--default-regex-flags=EXTENDED,MULTILINE",
		// Without hash joins, the LEFT JOIN that the benchmark races would take hours.
		"--join-cache-level=8", "--join-buffer-size=64M", "--join-buffer-space-limit=256M")
)

var mySQLFlags = []string{
	"--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=OFF", "--innodb-buffer-pool-size=1G",
	"--performance-schema=OFF", "--secure-file-priv=/tmp", "--local-infile=ON",

	"--default-time-zone=+12:00", "--sql-mode=NO_BACKSLASH_ESCAPES,ANSI_QUOTES,HIGH_NOT_PRECEDENCE,PAD_CHAR_TO_FULL_LENGTH,NO_ZERO_DATE,ONLY_FULL_GROUP_BY",
	"--max-sort-length=64", "--group-concat-max-len=4", "--transaction-isolation=READ-UNCOMMITTED",
}

func mySQLEngine(name string, lacks map[string]string, flags ...string) *Engine {
	lacks["array"] = "there are no arrays, only JSON"
	uuid := ""
	if lacks["uuid"] == "" {
		uuid = "INSERT(INSERT(MD5(%s), 13, 1, '4'), 17, 1, '8')" // MariaDB refuses some versions and variants
	}
	return &Engine{
		Name: name, Dialect: mysql.Dialect{}, LooseText: true,
		Running: "SELECT info FROM information_schema.processlist",
		Start: func(ctx context.Context) (Server, error) {
			running, err := RunningURL(name)
			if err != nil {
				return nil, err
			}
			if running != nil {
				return connectMySQL(ctx, &Container{}, running)
			}
			return StartMySQL(ctx, name, testcontainers.ContainerRequest{Cmd: flags})
		},
		Spelling: Spelling{
			Types: map[string]string{
				"string": "varchar(255)", "binary": "blob", "real": "float",
				"time": "time(6)", "timestamp": "datetime(6)", "timestamptz": "timestamp(6)",
			},
			Lacks: lacks, Value: mySQLValue,
		},
		Generator: &Generator{
			Rows: 2_000_000, Numbers: mySQLNumbers, Quotient: "(%s DIV %s)",
			Text: "CAST(%s AS CHAR)", Digest: "LEFT(SHA2(%s, 256), 32)",
			UUID:      uuid,
			Random:    "CAST(CONV(LEFT(SHA2(%s, 256), 15), 16, 10) AS SIGNED)",
			Timestamp: "TIMESTAMP '2026-01-01 00:00:00' + INTERVAL (%s) SECOND",
			Matches:   "%s REGEXP %s", Analyze: "ANALYZE TABLE %s", Enforce: "ALTER TABLE %s ADD PRIMARY KEY (id)", CountsLists: true,
			Indexed: []string{"ALTER TABLE %[1]s ADD INDEX (id), ADD INDEX (created_at)"},
		},
	}
}

const mySQLNumbers = "(WITH RECURSIVE d(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM d WHERE i < 999)" +
	" SELECT a.i * 1000000 + b.i * 1000 + c.i AS n FROM d AS a, d AS b, d AS c" +
	" WHERE a.i * 1000000 < %[1]d AND a.i * 1000000 + b.i * 1000 + c.i < %[1]d) AS numbers"

func mySQLValue(text, quoted string, t schema.Type) (string, error) {
	switch t.Kind {
	case schema.Boolean:
		return text, nil
	case schema.Float:
		number, err := strconv.ParseFloat(text, t.Bits)
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return "", Unsupported("a float cannot be NaN or infinite")
		}
		return strconv.FormatFloat(number, 'e', -1, 64), err
	case schema.TimestampTZ:
		if text < "1970-01-01 00:00:01" || text > "2038-01-19" {
			return "", Unsupported("a TIMESTAMP lies between 1970 and 2038")
		}
	}
	return quoted, nil
}

// MySQLServer is a running MySQL or MariaDB.
type MySQLServer struct {
	*Container
	url *url.URL
	db  *sql.DB
}

// StartMySQL starts the engine mysql or mariadb. The request gives any more flags and files.
func StartMySQL(ctx context.Context, engine string, request testcontainers.ContainerRequest) (*MySQLServer, error) {
	request.Image = map[string]string{"mysql": "mysql:9.6", "mariadb": "mariadb:10.11"}[engine]
	request.ExposedPorts = []string{"3306/tcp"}
	request.Env = map[string]string{strings.ToUpper(engine) + "_ROOT_PASSWORD": Password}
	request.Cmd = append(request.Cmd, mySQLFlags...)
	container, err := StartContainer(ctx, engine, request)
	if err != nil {
		return nil, err
	}
	address := &url.URL{Scheme: engine, User: url.UserPassword("root", Password)}
	if address.Host, err = container.Address(ctx, "3306/tcp"); err != nil {
		return nil, errors.Join(err, container.Stop(ctx))
	}
	return connectMySQL(ctx, container, address)
}

func connectMySQL(ctx context.Context, container *Container, address *url.URL) (*MySQLServer, error) {
	s := &MySQLServer{Container: container, url: address}
	var err error
	if s.db, err = s.open(""); err != nil {
		return nil, errors.Join(err, s.Stop(ctx))
	}
	return s, s.Await(ctx, s.db)
}

func (s *MySQLServer) open(database string) (*sql.DB, error) {
	config := driver.NewConfig()
	config.Net, config.Addr, config.DBName, config.User = "tcp", s.url.Host, database, s.url.User.Username()
	config.Passwd, _ = s.url.User.Password()
	config.Params = map[string]string{"time_zone": "'+00:00'", "sql_mode": "'STRICT_ALL_TABLES'"}
	config.Logger = &driver.NopLogger{}
	connector, err := driver.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// CreateSchema implements Server.
func (s *MySQLServer) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	if _, err := s.db.ExecContext(ctx, "CREATE DATABASE "+name+" CHARACTER SET utf8mb4"); err != nil {
		return nil, err
	}
	own := *s.url
	own.Path = "/" + name
	db, err := s.open(name)
	return NewSQLSandbox(own.String(), db, "DROP DATABASE "+name), err
}
