package snowflake

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/assay-sql/assay/integration/standin"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/runner"
)

// child is a whole process's use of the driver: it signs in, sends a query that fails, and signs out.
func child(url string) int {
	// Open must turn the probing off by itself. If it does not, the child ends before anything can connect.
	const variable = "SNOWFLAKE_DISABLE_PLATFORM_DETECTION"
	err := os.Setenv(variable, "false")
	source := must(Open(url))
	if err != nil || os.Getenv(variable) != "true" || os.Getenv("SF_TEMPORARY_CREDENTIAL_CACHE_DIR") != "" {
		fmt.Println("the environment is not as it should be")
		return 1
	}
	conn := must(source.Connect(context.Background(), runner.Session{Timeout: time.Minute, Concurrency: 1}))
	defer conn.Close()
	if _, err := conn.Query(context.Background(), plan.Query{SQL: "SELECT 1"}); err == nil {
		return 1
	}
	return 0
}

func TestDriverDoesNothingUnasked(t *testing.T) {
	logs := t.TempDir()
	logConfig := tempFile(t, fmt.Sprintf(`{"common": {"log_level": "debug", "log_path": %q}}`, logs))
	for _, extra := range []string{"NOTHING=", "SF_CLIENT_CONFIG_FILE=" + logConfig} {
		server, home := serve(t, standin.Config{}), t.TempDir()
		process := exec.CommandContext(t.Context(), must(os.Executable()))
		process.Dir = home
		process.Env = []string{
			childVariable + "=" + urlOf(server, "checker", "token="+secret+"-access"),
			"HOME=" + home, "TMPDIR=" + home, "GOCOVERDIR=" + t.TempDir(), extra,
		}
		if output, err := process.CombinedOutput(); err != nil || len(output) > 0 {
			t.Fatalf("%s: got %v and the output %s", extra, err, output)
		}
		if written := append(must(filepath.Glob(home+"/*")), must(filepath.Glob(logs+"/*/*"))...); len(written) > 0 {
			t.Errorf("%s: it wrote %v", extra, written)
		}
		// The stand-in asks for telemetry.
		if got := server.Paths(); !slices.Equal(got, []string{signInPath, queryPath, "/session"}) {
			t.Errorf("it requested %v", got)
		}
		if got := server.Sessions()[0]; !slices.Equal(got.Platforms, []string{"disabled"}) || !got.NativeLibraryOff {
			t.Errorf("it reported %+v", got)
		}
	}
}
