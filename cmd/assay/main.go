// Command assay checks tables against contracts, with SQL that runs where the tables are.
package main

import (
	"os"
	_ "time/tzdata" // so that a contract's time zone means the same on a machine with no zone files

	"github.com/assay-sql/assay/internal/cli"
)

func main() { os.Exit(cli.Main()) }
