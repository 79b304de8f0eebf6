package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	duckDBShell  = regexp.MustCompile(`(?s)^duckdb (\S+) "(.*)"$`)
)

// TestGettingStarted runs the page's commands, and looks for each line that it shows in their output.
func TestGettingStarted(t *testing.T) {
	page, err := os.ReadFile("../../docs/getting-started.md")
	if err != nil {
		t.Fatal(err)
	}
	var script []string
	for _, block := range consoleBlock.FindAllStringSubmatch(string(page), -1) {
		steps := strings.Split("\n"+block[1], "\n$ ")[1:]
		for i, step := range steps {
			code := "0"
			if i+1 < len(steps) && strings.HasPrefix(steps[i+1], "echo $?") {
				code = strings.Fields(steps[i+1])[2]
			}
			script = append(script, asScript(strings.TrimSpace(step), code)...)
		}
	}
	if !strings.Contains(strings.Join(script, "\n"), "exits 1 assay check") {
		t.Fatal("the page never comes to a failing check")
	}
	path := filepath.Join(t.TempDir(), "page.txtar")
	if err := os.WriteFile(path, []byte(strings.Join(script, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{path},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "sql": writeDatabase},
	})
}

func asScript(step, exitCode string) []string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	if match := duckDBShell.FindStringSubmatch(step); match != nil {
		return []string{"sql " + match[1] + " " + quote(strings.ReplaceAll(match[2], "\n", " "))}
	}
	command, output, _ := strings.Cut(step, "\n")
	program, rest, _ := strings.Cut(command, " ")
	lines, search := []string{"exits " + exitCode + " " + command}, "stdout %"
	switch {
	case program == "echo":
		return nil
	case program == "export":
		return []string{"env " + rest}
	case program == "cat":
		lines, search = nil, "grep % "+rest
	case strings.HasPrefix(output, "wrote"):
		search = "stderr %"
	}
	for line := range strings.Lines(output) {
		pattern := regexp.QuoteMeta(strings.TrimSuffix(strings.TrimSpace(line), "..."))
		lines = append(lines, strings.Replace(search, "%", quote(pattern), 1))
	}
	return lines
}
