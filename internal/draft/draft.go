// Package draft builds ordinary contracts for init and the importers. A draft can be written out as YAML, or be
// handed straight to the parser of contracts, so what is checked and what is printed cannot differ.
package draft

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/schema"
)

// Contract is a contract in the making.
type Contract struct {
	// At is where its source stands, if it has one.
	At contract.Position
	Subject
	Description string
	Strict      bool
	Columns     []Mapping
	Expect      []Mapping
	// Omitted holds what the source asks for and the contract does not.
	Omitted []Omission

	names      map[string]bool
	references []reference
}

// Subject is a table or, if File is set, a file.
type Subject struct {
	Table schema.Ref
	// File is absolute, or relative to the working directory.
	File   string
	Format string
	CSV    Mapping
}

// Omission is a rule that was not converted.
type Omission struct {
	At           contract.Position
	Name, Reason string
	// Executable is false for what is meant for people, and no tool would run.
	Executable bool
}

// Problem words the omission as a message with a position.
func (o Omission) Problem() contract.Problem {
	verdict := "skipped"
	if o.Executable {
		verdict = "not converted"
	}
	return contract.Problem{Position: o.At, Message: OneLine(fmt.Sprintf("%s: %s: %s", verdict, o.Name, o.Reason))}
}

// String is the subject's name.
func (s Subject) String() string {
	if s.File != "" {
		return s.File
	}
	return s.Table.String()
}

// AddTo names the subject in a mapping of a contract that lies in folder.
func (s Subject) AddTo(m Mapping, folder string) Mapping {
	if s.File == "" {
		return m.Text("table", s.Table.String())
	}
	m.Text("file", filepath.ToSlash(relative(s.File, folder))).Text("format", s.Format)
	if !s.CSV.IsEmpty() {
		m.Nest("csv", s.CSV)
	}
	return m
}

func relative(path, folder string) string {
	from, fromErr := filepath.Abs(folder)
	to, toErr := filepath.Abs(path)
	// From inside a linked folder, .. leads to the parent of its target.
	if target, err := filepath.EvalSymlinks(from); err == nil {
		from = target
	}
	if rel, err := filepath.Rel(from, to); !filepath.IsAbs(path) && errors.Join(fromErr, toErr, err) == nil {
		return rel
	}
	return path
}

// Claim returns a name for a check that no other has: the one wanted, or that with a number. It keeps "" as it is.
func (c *Contract) Claim(wanted string) string {
	if c.names == nil {
		c.names = map[string]bool{}
	}
	name := wanted
	for n := 2; name != "" && c.names[name] || compiler.IsReserved(name); n++ {
		name = fmt.Sprintf("%s#%d", wanted, n)
	}
	c.names[name] = true
	return name
}

// Add appends an entry to `expect`, and returns it for the keys that stand beside its kind.
func (c *Contract) Add(at contract.Position) Mapping {
	c.Expect = append(c.Expect, Block(at))
	return c.Expect[len(c.Expect)-1]
}

// reference is a foreign key. It is spelt out last, since the path of a file depends on where the contract lies.
type reference struct {
	at       contract.Position
	body     Mapping
	from, to []string
	parent   Subject
}

// Refer is Add for a `references` expectation.
func (c *Contract) Refer(at contract.Position, from []string, parent Subject, to []string) Mapping {
	body := Flow(at)
	c.references = append(c.references, reference{at, body, from, to, parent})
	return c.Add(at).Nest("references", body)
}

func (c *Contract) mapping(folder string) Mapping {
	for _, r := range c.references {
		*r.body.node = *r.parent.AddTo(Flow(r.at).Names("columns", r.from...), folder).Names("to", r.to...).node
	}
	m := c.AddTo(Block(c.At), folder).Text("description", strings.TrimSpace(c.Description))
	if c.Strict && len(c.Columns) > 0 {
		m.Word("strict", "true")
	}
	m.entries("columns", c.Columns)
	m.entries("expect", c.Expect)
	return m
}

// Prepare parses and validates the draft as any contract is. It leaves out what was omitted.
func (c *Contract) Prepare(vars contract.Vars, problems *contract.Problems) *compiler.Spec {
	document := c.mapping(filepath.Dir(c.At.File)).Node(c.At.File, problems)
	return compiler.Prepare(contract.Decode(document, vars), problems)
}

// Marshal writes contracts as one YAML file that is to lie in folder. What was omitted is listed in comments.
func Marshal(folder string, contracts ...*Contract) ([]byte, error) {
	var out bytes.Buffer
	for i, c := range contracts {
		if i > 0 {
			out.WriteString("---\n")
		}
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(c.mapping(folder).node), encoder.Close()); err != nil {
			return nil, fmt.Errorf("cannot write the contract for %s: %w", c.Subject, err)
		}
		for _, omission := range c.Omitted {
			fmt.Fprintln(&out, "#", omission.Problem().Message)
		}
	}
	// The encoder leaves the characters that turn the direction of text as they are, though in double quotes.
	return []byte(printable.Lines(out.String())), nil
}

// Validate holds drafts to the parser. Variables need no values yet: they are filled when a contract is run.
func Validate(contracts []*Contract, problems *contract.Problems) {
	for _, c := range contracts {
		vars := contract.Vars{}
		for name := range c.mapping(".").Node(c.At.File, problems).Variables() {
			vars[name] = name
		}
		c.Prepare(vars, problems)
	}
}

// CheckType says why a contract could not declare a type.
func CheckType(text string) error {
	t, err := schema.ParseType(text)
	if err != nil {
		return err
	}
	return t.Validate()
}
