package assay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/dialects/clickhouse"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
	"github.com/assay-sql/assay/runner/duckdb"
)

func Example() {
	contracts, err := assay.Load(nil, "examples/broken")
	if err != nil {
		log.Fatal(err)
	}
	// For a warehouse, the source comes from postgres.Open(url), clickhouse.Open(url) and so on.
	report := assay.Check(context.Background(), duckdb.Files(), contracts, assay.Options{})

	fmt.Println("passed:", report.Passed())
	for _, result := range report.Tables[0].Results {
		if result.Kind == "primary_key" && result.Status == plan.Fail {
			fmt.Println(result.Observed)
		}
	}
	// Output:
	// passed: false
	// null_rows: 1, duplicate_keys: 1, duplicate_rows: 1
}

func Example_review() {
	contracts, err := assay.Parse(nil, "orders.yaml", []byte("{table: shop.orders, expect: [not_null: id]}"))
	if err != nil {
		log.Fatal(err)
	}
	script := runner.Explain(context.Background(), assay.Tasks(runner.Review(clickhouse.Dialect{}), contracts), assay.Options{})
	fmt.Println(script.Statements[1])
	// Output:
	// -- shop.orders: not_null(id)
	// SELECT
	//   COUNT(*) AS "all: rows",
	//   COUNT(CASE WHEN "id" IS NULL THEN 1 END) AS "not_null(id): failing_rows"
	// FROM "shop"."orders"
}

func ExampleParse_mistakes() {
	_, err := assay.Parse(nil, "orders.yaml", []byte("table: orders\nexpect:\n  - primary_keys: [id]\n"))
	fmt.Println(err)
	// Output: orders.yaml:3:5: unknown key "primary_keys" (did you mean "primary_key"?)
}
