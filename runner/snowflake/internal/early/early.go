// Package early keeps Snowflake's driver from making ~/.cache/snowflake, which it does as it is initialised, in every
// run of a program that links it.
//
// Go initialises packages in the order of their import paths, as far as their imports allow. This one sorts before
// the driver and imports only what the driver does too, so it always runs first.
package early

import (
	"cmp"
	"os"
	"path/filepath"
)

const cacheVariable = "SF_TEMPORARY_CREDENTIAL_CACHE_DIR"

var diverted = divert()

// divert names a folder that exists already, and that the driver finds too open to keep a token in. A cache that is
// there is left in use, for a program that has its own need of the driver.
func divert() bool {
	if _, chosen := os.LookupEnv(cacheVariable); chosen {
		return false
	}
	caches := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	_, err := os.Stat(filepath.Join(caches, "snowflake"))
	return err != nil && os.Setenv(cacheVariable, "/") == nil
}

// Restore leaves the environment as it was. It is for after the driver has been initialised.
func Restore() {
	if diverted {
		_ = os.Unsetenv(cacheVariable) // it was set by this very name
	}
}
