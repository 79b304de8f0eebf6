package harness

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"
)

// Password is that of every login in a container. It is also a marker that no output may hold.
const Password = "s3cr3t-Marker"

const startTimeout = 3 * time.Minute

// Container is a server that the harness has started. Its zero value stands for one that was running already.
type Container struct {
	container testcontainers.Container
}

// RunningURL returns the URL of a server that is running already, or nil.
func RunningURL(engine string) (*url.URL, error) {
	text := os.Getenv("ASSAY_TEST_" + strings.ToUpper(engine))
	if text == "" {
		return nil, nil
	}
	return url.Parse(text)
}

type quiet struct{}

func (quiet) Printf(string, ...any) {}

var silence = sync.OnceFunc(func() { log.SetDefault(quiet{}) })

// StartContainer starts an engine's image, or the one that the environment names in its place.
func StartContainer(ctx context.Context, engine string, request testcontainers.ContainerRequest) (*Container, error) {
	silence()
	request.Image = cmp.Or(os.Getenv("ASSAY_TEST_"+strings.ToUpper(engine)+"_IMAGE"), request.Image)
	container, err := testcontainers.GenericContainer(ctx, testcontainers.GenericContainerRequest{ContainerRequest: request, Started: true})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", request.Image, err), testcontainers.TerminateContainer(container))
	}
	return &Container{container}, nil
}

// FindOrStart returns the server that the environment names, or else starts one. The URL is then login, with the
// address of the request's first port as its host.
func FindOrStart(ctx context.Context, engine string, login url.URL, request testcontainers.ContainerRequest) (*Container, *url.URL, error) {
	if running, err := RunningURL(engine); running != nil || err != nil {
		return &Container{}, running, err
	}
	container, err := StartContainer(ctx, engine, request)
	if err != nil {
		return nil, nil, err
	}
	if login.Host, err = container.Address(ctx, request.ExposedPorts[0]); err != nil {
		return nil, nil, errors.Join(err, container.Stop(ctx))
	}
	return container, &login, nil
}

// File makes a file for a container.
func File(path, content string) testcontainers.ContainerFile {
	return testcontainers.ContainerFile{ContainerFilePath: path, Reader: strings.NewReader(content), FileMode: 0o644}
}

// IsOurs reports whether the harness started the server, and so knows its logins and may stop it.
func (c *Container) IsOurs() bool { return c.container != nil }

// Address returns the host and port at which one of the container's ports is published.
func (c *Container) Address(ctx context.Context, port string) (string, error) {
	host, err := c.container.Host(ctx)
	if err != nil {
		return "", err
	}
	mapped, err := c.container.MappedPort(ctx, port)
	if err != nil {
		return "", err
	}
	return net.JoinHostPort(host, mapped.Port()), nil
}

// IsRunning is false for a server that has exited.
func (c *Container) IsRunning(ctx context.Context) bool {
	state, err := c.container.State(ctx)
	return err == nil && state.Running
}

// Await waits until the server answers a query. If it never does, the error holds its log and it is stopped.
func (c *Container) Await(ctx context.Context, db *sql.DB) error { return c.await(ctx, db, "SELECT 1") }

func (c *Container) await(ctx context.Context, db *sql.DB, query string) error {
	var err error
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		attempt, cancel := context.WithTimeout(ctx, 10*time.Second)
		err = db.QueryRowContext(attempt, query).Scan(new(int))
		cancel()
		if err == nil || !c.IsOurs() {
			return err
		}
		if !c.IsRunning(ctx) {
			break
		}
	}
	var output []byte
	if logs, logsErr := c.container.Logs(ctx); logsErr == nil {
		output, _ = io.ReadAll(logs) // whatever there is helps
	}
	return errors.Join(fmt.Errorf("the server did not start: %w\n%s", err, output), c.Stop(ctx))
}

// Halt kills the server but keeps its data, as a crash would.
func (c *Container) Halt(ctx context.Context) error { return c.container.Stop(ctx, new(time.Duration)) }

// Resume starts a halted server again. Its published ports may have changed.
func (c *Container) Resume(ctx context.Context) error { return c.container.Start(ctx) }

// Stop implements Server.
func (c *Container) Stop(ctx context.Context) error {
	if !c.IsOurs() {
		return nil
	}
	return c.container.Terminate(ctx, testcontainers.StopTimeout(0))
}

// NewSQLSandbox returns a sandbox that writes through a database/sql handle, which it closes when it is dropped.
func NewSQLSandbox(sourceURL string, db *sql.DB, drop string) *Sandbox {
	exec := func(ctx context.Context, statement string) error {
		_, err := db.ExecContext(ctx, statement)
		return err
	}
	return &Sandbox{
		URL: sourceURL, Exec: exec,
		Read: func(use func(*sql.DB) error) error { return use(db) },
		Drop: func(ctx context.Context) error { return errors.Join(exec(ctx, drop), db.Close()) },
	}
}

// WithOption returns a URL with one more option.
func WithOption(u url.URL, name, value string) *url.URL {
	options := u.Query()
	options.Set(name, value)
	u.RawQuery = options.Encode()
	return &u
}
