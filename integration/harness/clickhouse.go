package harness

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/testcontainers/testcontainers-go"

	"github.com/assay-sql/assay/dialects/clickhouse"
	"github.com/assay-sql/assay/schema"
)

// ClickHouse has, besides its administrator, the logins and the cluster of clickHouseUsers and clickHouseConfig.
var ClickHouse = &Engine{
	Name: "clickhouse", Dialect: clickhouse.Dialect{}, Start: startClickHouse,
	Running: "SELECT query FROM system.processes",
	Spelling: Spelling{
		Types: map[string]string{
			"timestamp": "DateTime64(6)", "timestamptz": "DateTime64(6, 'UTC')", "date": "Date32", "time": "Time64(6)",
			"uuid": "UUID", "string": "String", "binary": "String", "array": "Array(%s)",
		},
		Declare: func(sqlType string, notNull bool) string {
			if notNull || strings.HasPrefix(sqlType, "Array") {
				return sqlType
			}
			return "Nullable(" + sqlType + ")"
		},
		TableSuffix: "ENGINE = MergeTree ORDER BY tuple()",
		Value: func(text, quoted string, t schema.Type) (string, error) {
			switch {
			case t.Kind == schema.Float:
				// An expression is parsed exactly, which a plain value in an INSERT is not.
				return "toFloat" + strconv.Itoa(t.Bits) + "(" + strings.Replace(strings.ToLower(text), "infinity", "inf", 1) + ")", nil
			case t.Kind.IsNumber(), t.Kind == schema.Boolean:
				return text, nil
			}
			return quoted, nil
		},
	},
	Generator: &Generator{
		Rows: 20_000_000, Numbers: "(SELECT toInt64(number) AS n FROM numbers(%d))", Quotient: "intDiv(%s, %s)",
		Text: "toString(%s)", Digest: "lower(hex(MD5(toString(%s))))", UUID: "reinterpretAsUUID(MD5(toString(%s)))",
		Random: "toInt64(intHash64(%s))", Timestamp: "toDateTime64('2026-01-01', 6) + %s",
		Matches: "match(%s, %s)", Analyze: "OPTIMIZE TABLE %s FINAL", JoinSuffix: " SETTINGS join_use_nulls = 1",
		Indexed: []string{
			"CREATE OR REPLACE TABLE %[1]s ENGINE = MergeTree ORDER BY (id, created_at) EMPTY AS SELECT * FROM %[1]s",
			"ALTER TABLE %[1]s ADD INDEX by_time created_at TYPE minmax",
		},
	},
}

const clickHouseUsers = `<clickhouse>
  <profiles>
    <reader><readonly>1</readonly></reader>
    <sloppy>
      <max_rows_to_read>20000</max_rows_to_read><read_overflow_mode>break</read_overflow_mode>
      <count_distinct_implementation>uniq</count_distinct_implementation>
    </sloppy>
    <sloppy_reader><profile>sloppy</profile><readonly>1</readonly></sloppy_reader>
  </profiles>
  <users>
    <admin><password>` + Password + `</password><networks><ip>::/0</ip></networks><access_management>1</access_management></admin>
    <reader><password>` + Password + `</password><networks><ip>::/0</ip></networks><profile>reader</profile></reader>
    <sloppy><password>` + Password + `</password><networks><ip>::/0</ip></networks><profile>sloppy</profile></sloppy>
    <sloppy_reader><password>` + Password + `</password><networks><ip>::/0</ip></networks><profile>sloppy_reader</profile></sloppy_reader>
    <narrow>
      <password>` + Password + `</password><networks><ip>::/0</ip></networks><grants><query>GRANT SELECT ON assay_*.*</query></grants>
    </narrow>
    <partial>
      <password>` + Password + `</password><networks><ip>::/0</ip></networks>
      <grants>
        <query>GRANT SELECT(id) ON guarded.t</query><query>GRANT SHOW ON guarded.locked</query>
        <query>GRANT SELECT(id) ON guarded.derived</query>
      </grants>
    </partial>
    <filtered><password>` + Password + `</password><networks><ip>::/0</ip></networks>` + clickHouseFilters + `</filtered>
    <filtered_reader>
      <password>` + Password + `</password><networks><ip>::/0</ip></networks><profile>reader</profile>
      <grants><query>GRANT SELECT ON shop.*</query><query>GRANT SELECT ON lake.*</query></grants>` + clickHouseFilters + `
    </filtered_reader>
  </users>
</clickhouse>`

// clickHouseFilters are row policies. The last one hides nothing.
const clickHouseFilters = `<databases>
  <shop>
    <policed><filter>id > 0</filter></policed><policed_memory><filter>id > 0</filter></policed_memory>
    <policed_view><filter>id > 0</filter></policed_view><closed><filter>0</filter></closed><open><filter>1</filter></open>
  </shop>
  <shard_1><policed><filter>id > 0</filter></policed></shard_1>
</databases>`

// ClickHouseLake is where the Iceberg REST catalog at http://127.0.0.1:8123/v1, as the server itself reaches it, says
// that its one table is. That is sales.orders, with an id and a note, after one INSERT.
const ClickHouseLake = "/var/lib/clickhouse/user_files/orders/"

const clickHouseLakeCatalog = `<http_handlers>
  <rule><url>/v1/config</url><handler><type>static</type><response_content>{"defaults": {}, "overrides": {}}</response_content></handler></rule>
  <rule><url>/v1/namespaces</url><empty_query_string/>
    <handler><type>static</type><response_content>{"namespaces": [["sales"]]}</response_content></handler></rule>
  <rule><url>/v1/namespaces</url><handler><type>static</type><response_content>{"namespaces": []}</response_content></handler></rule>
  <rule><url>/v1/namespaces/sales/tables</url>
    <handler><type>static</type><response_content>{"identifiers": [{"namespace": ["sales"], "name": "orders"}]}</response_content></handler></rule>
  <rule><url>/v1/namespaces/sales/tables/orders</url><handler><type>static</type><response_content>{
    "metadata-location": "file://` + ClickHouseLake + `metadata/v2.metadata.json",
    "metadata": {"format-version": 2, "location": "file://` + ClickHouseLake + `", "current-schema-id": 0, "schemas": [{
      "schema-id": 0, "type": "struct",
      "fields": [{"id": 1, "name": "id", "required": true, "type": "long"}, {"id": 2, "name": "note", "required": false, "type": "string"}]
    }]}
  }</response_content></handler></rule>
  <defaults/>
</http_handlers>`

// Each shard is a database of the one server. Its Keeper is the one in memory that ClickHouse has for tests.
const clickHouseConfig = `<clickhouse>
  <remote_servers><two_shards>
    <shard><replica><default_database>shard_1</default_database><host>127.0.0.1</host><port>9000</port>
      <user>admin</user><password>` + Password + `</password></replica></shard>
    <shard><replica><default_database>shard_2</default_database><host>127.0.0.1</host><port>9000</port>
      <user>admin</user><password>` + Password + `</password></replica></shard>
  </two_shards></remote_servers>
  <zookeeper><implementation>testkeeper</implementation></zookeeper>
  ` + clickHouseLakeCatalog + `
</clickhouse>`

// ClickHouseServer is a running ClickHouse.
type ClickHouseServer struct {
	*Container
	url *url.URL
	db  *sql.DB
}

func startClickHouse(ctx context.Context) (Server, error) {
	login := url.URL{Scheme: "clickhouse", User: url.UserPassword("admin", Password)}
	container, address, err := FindOrStart(ctx, "clickhouse", login, testcontainers.ContainerRequest{
		Image: "clickhouse/clickhouse-server:26.7", ExposedPorts: []string{"9000/tcp", "8123/tcp"},
		Files: []testcontainers.ContainerFile{
			File("/etc/clickhouse-server/users.d/assay.xml", clickHouseUsers),
			File("/etc/clickhouse-server/config.d/assay.xml", clickHouseConfig),
		},
	})
	if err != nil {
		return nil, err
	}
	s := &ClickHouseServer{Container: container, url: address}
	if s.db, err = sql.Open("clickhouse", s.url.String()); err != nil {
		return nil, errors.Join(err, s.Stop(ctx))
	}
	return s, s.Await(ctx, s.db)
}

// CreateSchema implements Server.
func (s *ClickHouseServer) CreateSchema(ctx context.Context, name string) (*Sandbox, error) {
	if _, err := s.db.ExecContext(ctx, "CREATE DATABASE "+name); err != nil {
		return nil, err
	}
	own := *s.url
	own.Path = "/" + name
	db, err := sql.Open("clickhouse", own.String())
	return NewSQLSandbox(own.String(), db, "DROP DATABASE "+name+" SYNC"), err
}
