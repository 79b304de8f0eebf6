package integration

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// asCommand makes the test binary act as assay, which spares linking a second one.
const asCommand = "ASSAY_TEST_AS_COMMAND"

// command is a run of assay as a process of its own.
type command struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func newCommand(t *testing.T, args ...string) *command {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	c := &command{Cmd: exec.CommandContext(t.Context(), self, args...)}
	c.Env, c.Stdout, c.Stderr = append(os.Environ(), asCommand+"=1"), &c.stdout, &c.stderr
	return c
}

// exitCode waits for the process to end.
func (c *command) exitCode() int {
	_ = c.Wait() // the code tells all
	return c.ProcessState.ExitCode()
}

func writeContract(t *testing.T, contract string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "contract.yaml")
	must(t, os.WriteFile(path, []byte(contract), 0o600))
	return path
}
