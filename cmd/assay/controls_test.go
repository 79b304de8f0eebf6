package main

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// steering would clear a terminal, turn its text around, and start a line. spelt is how it is shown.
const (
	steering = "\x1b[2J\t\r\x7f\u009b\u202e\u2066\nFORGED"
	spelt    = `\x1b[2J\t\r\u007f\u009b\u202e\u2066\nFORGED`
)

var rawControl = regexp.MustCompile(`[\x00-\x09\x0b-\x1f\x7f-\x9f\x{202e}\x{2066}]|\n\s*FORGED`)

// project is a folder to run the command in.
type project struct {
	t      *testing.T
	folder string
}

func (p project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p project) write(name, text string) {
	p.must(os.WriteFile(filepath.Join(p.folder, name), []byte(text), 0o600))
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), "assay", args...)
	cmd.Dir, cmd.Env = p.folder, append(os.Environ(), "TMPDIR="+p.folder)
	return cmd
}

// run wants an exit code, and no raw control character on either stream.
func (p project) run(code int, args ...string) (stdout, stderr string) {
	p.t.Helper()
	var out, errOut bytes.Buffer
	cmd := p.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err := cmd.Run()
	if both := out.String() + errOut.String(); cmd.ProcessState.ExitCode() != code || rawControl.MatchString(both) {
		p.t.Errorf("%q: %v, and %q in\n%s", args, err, rawControl.FindString(both), both)
	}
	return out.String(), errOut.String()
}

// serve returns a running server, and its log up to the end of its first run.
func (p project) serve(args ...string) (*exec.Cmd, string) {
	p.t.Helper()
	cmd := p.command(append([]string{"serve", "--run-at-start", "--listen", "127.0.0.1:0"}, args...)...)
	stderr, err := cmd.StderrPipe()
	p.must(err)
	p.must(cmd.Start())
	var log strings.Builder
	for lines := bufio.NewReader(stderr); !strings.Contains(log.String(), "run finished"); {
		line, err := lines.ReadString('\n')
		if log.WriteString(line); err != nil {
			p.t.Fatal(err, &log)
		}
	}
	return cmd, log.String()
}

func (p project) kill(cmd *exec.Cmd) {
	p.must(cmd.Process.Kill())
	if cmd.Wait() == nil {
		p.t.Error("it had ended already")
	}
}

// steeringProject has steering in the names of a table, a column, a check and files, and in a value and a type.
func steeringProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	db, err := sql.Open("duckdb", filepath.Join(p.folder, "dw.duckdb"))
	p.must(err)
	_, err = db.Exec(strings.ReplaceAll(`CREATE TABLE "t@" ("c@" VARCHAR, e ENUM('@')); INSERT INTO "t@" VALUES ('v@', '@');
		CREATE TABLE u AS SELECT 'v@' AS "c@"`, "@", steering))
	p.must(err)
	p.must(db.Close())
	for name, text := range map[string]string{
		"assay.yaml": `{sources: {dw: "duckdb:dw.duckdb"}, schedules: [{name: s, cron: "0 3 1 1 *", source: dw, contracts: c.yaml, keep_going: true}]}`,
		"c.yaml": `{table: "\"t@\"", columns: [{name: "c@"}, {name: e, type: integer}], expect: [
			{name: "n@", accepted_values: {column: "c@", values: ["w@"]}}, {expression: "\"c@\"::INTEGER > 0"}]}`,
		"old.yaml":              `{table: "\"t@\"", columns: [{name: "d@"}]}`,
		"schema.yml":            `models: [{name: "t@", description: "d\u202e", columns: [{name: "c@", tests: [{accepted_values: {values: ["w@"]}}, "x@"]}]}]`,
		"bad" + steering:        `{table: t, "k@": 1}`,
		"f" + steering + ".csv": "a\n1\n",
	} {
		p.write(name, strings.ReplaceAll(text, "@", spelt))
	}
	t.Setenv("ASSAY_SOURCE", "dw")
	return p
}

func TestNoCommandWritesAControlCharacter(t *testing.T) {
	p := steeringProject(t)
	for _, test := range []struct {
		code int
		line string
	}{
		{0, "sql c.yaml --dialect duckdb"}, {0, "sql c.yaml --dialect postgres"}, {0, "sql c.yaml --dialect clickhouse"},
		{0, "sql c.yaml --dialect mysql"}, {0, "sql c.yaml --dialect trino"}, {0, "sql c.yaml --dialect snowflake"}, {1, "sql c.yaml"},
		{1, "check c.yaml --keep-going --samples 1 --record"}, {1, "check c.yaml --keep-going --samples 1 -f json"},
		{1, "check c.yaml --keep-going --samples 1 -f junit"}, {1, "check c.yaml --keep-going --samples 1 -f markdown"},
		{1, "check c.yaml --keep-going --samples 1 -f html"}, {1, "check c.yaml -f json -o /dev/stdout"},
		{0, "history *"}, {0, "history -f json"}, {0, "history --run 1"}, {0, "history -f junit"}, {0, "history -f markdown"}, {0, "history -f html"},
		{1, "diff old.yaml c.yaml"}, {1, "diff old.yaml c.yaml -f json"}, {1, "diff old.yaml c.yaml -f markdown"},
		{2, "lint bad@"}, {2, "lint absent@"}, {2, "check c.yaml --config absent@"}, {2, "check --flag@"},
		{0, "init * --profile"}, {0, "init f@.csv"}, {0, "init u -o out@"}, {2, "init absent@.csv"}, {0, "import dbt schema.yml"},
	} {
		args := strings.Fields(test.line)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "@", steering)
		}
		if stdout, stderr := p.run(test.code, args...); !strings.Contains(stdout+stderr, "FORGED") {
			t.Errorf("%s leaves the name out:\n%s%s", test.line, stdout, stderr)
		}
	}
	for _, format := range []string{"text", "json"} {
		server, log := p.serve("--log-format", format)
		p.kill(server)
		if rawControl.MatchString(log) || !strings.Contains(log, "FORGED") {
			t.Errorf("%q", log)
		}
	}
}

func TestSpeltNamesReadBackAsTheyWere(t *testing.T) {
	p := steeringProject(t)
	contracts, _ := p.run(0, "init", "*", "--profile")
	p.write("drafted.yaml", contracts)
	results, _ := p.run(0, "check", "drafted.yaml", "--format", "json")
	var report struct{ Checks []struct{ Table string } }
	p.must(json.Unmarshal([]byte(results), &report))
	if got := fmt.Sprint(report.Checks); !strings.Contains(got, "t"+steering) {
		t.Errorf("%q", got)
	}
}

func TestSQLSaysWhereItIsNotWhatIsSent(t *testing.T) {
	p := steeringProject(t)
	p.write("two.yaml", `{table: "\"t`+spelt+`\"", expect: [row_count: {min: 1}]}`+"\n---\n{table: u, expect: [row_count: {min: 1}]}")
	script, _ := p.run(0, "sql", "two.yaml", "--dialect", "postgres")
	noted := map[bool]int{}
	for statement := range strings.SplitSeq(script, "\n\n") {
		hasNote := strings.HasPrefix(statement, "-- Control characters are shown as escapes")
		if noted[hasNote]++; hasNote != strings.Contains(statement, "FORGED") {
			t.Error(statement)
		}
	}
	if !strings.Contains(script, "\nFROM \"t"+spelt+"\";") || noted[false] < 2 {
		t.Error(script)
	}
}
