package harness

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strings"

	dialect "github.com/assay-sql/assay/dialects/snowflake"
	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/integration/standin/warehouse"
	"github.com/assay-sql/assay/runner/snowflake"
	"github.com/assay-sql/assay/schema"
)

// Snowflake is a STAND-IN, unless ASSAY_TEST_SNOWFLAKE is the URL of a real account. That URL's path must name a
// database in which the role may create schemas.
var Snowflake = &Engine{
	Name: "snowflake", Dialect: dialect.Dialect{}, Start: startSnowflake,
	Spelling: Spelling{
		Types: map[string]string{"timestamp": "TIMESTAMP_NTZ", "timestamptz": "TIMESTAMP_TZ", "json": "VARIANT", "array": "ARRAY(%s)"},
		Value: func(_, quoted string, t schema.Type) (string, error) {
			if t.Kind == schema.Float {
				return strings.Replace(quoted, "Infinity", "inf", 1), nil
			}
			return quoted, nil
		},
	},
	Skips: map[string]string{
		"integers and floats widen": "Snowflake has one integer type and one float type, so neither can widen",
	},
}

// SnowflakeServer is the stand-in, or a real account.
type SnowflakeServer struct {
	// Database holds the sandboxes.
	Database string
	url      *url.URL
	db       *sql.DB
	// standIn and warehouse are nil for a real account.
	standIn   *standin.Server
	warehouse *warehouse.Warehouse
}

func startSnowflake(ctx context.Context) (Server, error) {
	s := &SnowflakeServer{}
	var err error
	if s.url, err = RunningURL("snowflake"); err != nil {
		return nil, errors.New("ASSAY_TEST_SNOWFLAKE is not a URL") // the parser's error would show its secrets
	}
	if s.url == nil {
		if s.warehouse, err = warehouse.Start(ctx); err != nil {
			return nil, err
		}
		s.standIn = standin.Start(standin.Config{Execute: s.warehouse.Execute, Password: Password})
		s.url = &url.URL{
			Scheme: "snowflake", User: url.UserPassword(standin.User, Password), Host: s.standIn.Host(),
			Path: "/" + warehouse.Database, RawQuery: standin.Options + "&warehouse=small",
		}
	}
	if s.Database, _, _ = strings.Cut(strings.TrimPrefix(s.url.Path, "/"), "/"); s.Database == "" {
		return nil, errors.New("the path of ASSAY_TEST_SNOWFLAKE must name a database")
	}
	if s.db, err = openSnowflake(s.url.String()); err != nil {
		return nil, errors.Join(err, s.Stop(ctx))
	}
	return s, nil
}

// CreateSchema implements Server.
func (s *SnowflakeServer) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	if _, err := s.db.ExecContext(ctx, "CREATE SCHEMA "+name); err != nil {
		return nil, err
	}
	own := *s.url
	own.Path, own.RawPath = "/"+s.Database+"/"+name, ""
	db, err := openSnowflake(own.String())
	return NewSQLSandbox(own.String(), db, "DROP SCHEMA "+name+" CASCADE"), err
}

// Stop implements Server.
func (s *SnowflakeServer) Stop(context.Context) error {
	var err error
	if s.db != nil {
		err = s.db.Close()
	}
	if s.standIn != nil {
		s.standIn.Close()
		err = errors.Join(err, s.warehouse.Close())
	}
	return err
}

// openSnowflake signs in as assay would, but with the right to write.
func openSnowflake(url string) (*sql.DB, error) {
	source, err := snowflake.Open(url)
	if err != nil {
		return nil, err
	}
	return source.(interface{ Writable() (*sql.DB, error) }).Writable()
}
