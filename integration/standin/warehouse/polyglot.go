package warehouse

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/assay-sql/assay/integration/standin"
)

//go:embed transpile.mjs
var script string

// Polyglot is a parser and transpiler of Snowflake's SQL that shares nothing with assay. It runs in node.
type Polyglot struct {
	process  *exec.Cmd
	input    io.WriteCloser
	mutex    sync.Mutex
	output   *json.Decoder
	answered map[request]answer
}

type request struct {
	Received string `json:"received"`
	Prepared string `json:"prepared"`
}

type answer struct {
	Statements []string
	Refusal    string
}

// StartPolyglot looks for the package in the folder that ASSAY_TEST_POLYGLOT names, or else where CI installs it.
func StartPolyglot() (*Polyglot, error) {
	folder := cmp.Or(os.Getenv("ASSAY_TEST_POLYGLOT"), filepath.Join(cmp.Or(os.Getenv("ASSAY_CI_CACHE"), "/var/tmp/assay-ci"), "polyglot"))
	if _, err := os.Stat(filepath.Join(folder, "node_modules", "@polyglot-sql", "sdk")); err != nil {
		return nil, fmt.Errorf("the Snowflake stand-in needs polyglot, which `. .ci/lib.sh; . .ci/tools/snowflake.sh` installs: %w", err)
	}
	// Optimising polyglot's WebAssembly would cost more processor time than it saves.
	p := &Polyglot{process: exec.Command("node", "--liftoff-only", "--input-type=module", "--eval", script), answered: map[request]answer{}}
	p.process.Dir, p.process.Stderr = folder, os.Stderr
	output, outputErr := p.process.StdoutPipe()
	input, inputErr := p.process.StdinPipe()
	if err := errors.Join(outputErr, inputErr); err != nil {
		return nil, err
	}
	p.input, p.output = input, json.NewDecoder(output)
	return p, p.process.Start()
}

// Parse returns an error unless the text is valid in Snowflake's grammar.
func (p *Polyglot) Parse(sql string) error {
	_, err := p.transpile(sql, sql)
	return err
}

// transpile judges the SQL as it was received, and translates it as it was prepared.
func (p *Polyglot) transpile(received, prepared string) ([]string, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	asked := request{received, prepared}
	a, known := p.answered[asked]
	if !known {
		if err := json.NewEncoder(p.input).Encode(asked); err != nil {
			return nil, fmt.Errorf("write to polyglot: %w", err)
		}
		if err := p.output.Decode(&a); err != nil {
			return nil, fmt.Errorf("read from polyglot: %w", err)
		}
		p.answered[asked] = a
	}
	if a.Refusal != "" {
		return nil, syntaxError(a.Refusal)
	}
	return a.Statements, nil
}

func syntaxError(message string) error {
	return standin.Failure{Number: 1003, State: "42000", Message: "SQL compilation error: " + message}
}

// Close ends the process.
func (p *Polyglot) Close() error { return errors.Join(p.input.Close(), p.process.Wait()) }
