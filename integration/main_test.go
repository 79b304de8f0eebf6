package integration

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/assay-sql/assay"
	"github.com/assay-sql/assay/integration/harness"
	"github.com/assay-sql/assay/internal/cli"
	"github.com/assay-sql/assay/plan"
)

// servers start when a test first needs them, and are shared until all tests have run.
var (
	selected []*harness.Engine
	servers  = map[*harness.Engine]func() (harness.Server, error){}
	// cleanups run after the last test.
	cleanups      []func() error
	cleanupsMutex sync.Mutex
)

func afterAllTests(cleanup func() error) {
	cleanupsMutex.Lock()
	defer cleanupsMutex.Unlock()
	cleanups = append(cleanups, cleanup)
}

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main())
	}
	// Without this, Snowflake's driver probes cloud metadata addresses on its first connection.
	err := os.Setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
	if err == nil {
		selected, err = harness.Selected()
	}
	for _, engine := range selected {
		servers[engine] = sync.OnceValues(func() (harness.Server, error) {
			server, err := engine.Start(context.Background())
			if err == nil {
				afterAllTests(func() error { return server.Stop(context.Background()) })
			}
			return server, err
		})
	}
	code := 1
	if err == nil {
		code = m.Run()
	}
	for _, cleanup := range cleanups {
		err = errors.Join(err, cleanup())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// onEachEngine runs a test on every selected engine, side by side.
func onEachEngine(t *testing.T, test func(t *testing.T, engine *harness.Engine)) {
	t.Helper()
	for _, engine := range selected {
		t.Run(engine.Name, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is slow, so only make integration runs it")
	}
}

// serverOf fails the test if a selected engine does not start.
func serverOf(t *testing.T, engine *harness.Engine) harness.Server {
	t.Helper()
	if !slices.Contains(selected, engine) {
		t.Skipf("ASSAY_TEST_ENGINES does not name %s", engine.Name)
	}
	server, err := servers[engine]()
	must(t, err)
	return server
}

func newSandbox(t *testing.T, engine *harness.Engine) *harness.Sandbox {
	t.Helper()
	box, err := engine.NewSandbox(t.Context(), serverOf(t, engine))
	must(t, err)
	t.Cleanup(func() { must(t, box.Drop(context.Background())) })
	return box
}

// fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check runs contracts through the library. ${schema} is the sandbox's.
func check(t fataler, box *harness.Sandbox, contracts string, options assay.Options) *plan.Report {
	t.Helper()
	specs, err := assay.Parse(assay.Vars{"schema": box.Schema}, "contract.yaml", []byte(contracts))
	must(t, err)
	return assay.Check(context.Background(), box.Source, specs, options)
}

// describe is a result as a failing test should show it.
func describe(r plan.Result) string {
	text := fmt.Sprintf("%s: %s {%s} %s", r.Name, r.Status, r.Observed, r.Reason)
	if r.Fault != nil && r.Fault.Cause != nil {
		text += "\n" + r.Fault.Cause.Error()
	}
	return fmt.Sprintf("%s\n%.1500s", text, r.SQL)
}
