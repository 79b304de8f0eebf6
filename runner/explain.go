package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// Script is the SQL of a run, for review.
type Script struct {
	// Statements each start with a comment that names the checks which they serve.
	Statements []string
	// Unplanned holds the results of checks that need no query to fail, or for which none could be compiled.
	Unplanned []plan.TableReport
}

// Explain returns the queries that Run would start with. It reads catalogs and probes, but checks nothing.
// For a source made by Review it reads nothing at all, and gives the plain plan.
func Explain(ctx context.Context, tasks []Task, options Options) Script {
	type part struct {
		group      *group
		job        *compiler.Job
		statements []string
		unplanned  plan.TableReport
	}
	groups := groupBySource(tasks, options.withDefaults())
	for _, g := range groups {
		_, g.offline = g.source.(*reviewSource)
		if g.offline {
			g.options.Plain = true
		}
	}
	parts := eachJob(ctx, groups, func(g *group, job placedJob) part {
		p := part{group: g, job: job.Job}
		for _, setup := range job.Setup() {
			p.statements = append(p.statements, compiler.Heading(job.Dialect, job.Subject.String(), []string{"reads a file once, for the checks below"})+setup)
		}
		step := g.drive(ctx, job.Job, func(query plan.Query) bool { return query.Probe })
		for _, query := range step.Queries {
			p.statements = append(p.statements, query.SQL)
		}
		p.unplanned = step.Report
		p.unplanned.Results = slices.DeleteFunc(p.unplanned.Results, func(r plan.Result) bool { return r.Status == plan.Pass })
		return p
	})

	var script Script
	jobs := map[*group][]*compiler.Job{}
	for _, p := range parts {
		jobs[p.group] = append(jobs[p.group], p.job)
	}
	shown := map[string]bool{}
	for _, p := range parts {
		if own := jobs[p.group]; own[0] == p.job {
			script.addLookups(p.group.catalog.lookups, own)
		}
		for _, statement := range p.statements {
			if !shown[statement] {
				shown[statement] = true
				script.Statements = append(script.Statements, statement)
			}
		}
		if len(p.unplanned.Results) > 0 {
			script.Unplanned = append(script.Unplanned, p.unplanned)
		}
	}
	return script
}

func (s *Script) addLookups(lookups []compiler.Lookup, jobs []*compiler.Job) {
	for _, lookup := range lookups {
		var headings []string
		for _, job := range jobs {
			own, first := job.Subject.Table, lookup.Refs[0]
			if job.Subject.File == nil && own.Catalog == first.Catalog && own.Schema == first.Schema && len(job.CatalogChecks()) > 0 {
				headings = append(headings, compiler.Heading(job.Dialect, job.Subject.String(), job.CatalogChecks()))
			}
		}
		heading := strings.Join(headings, "")
		if heading == "" {
			heading = compiler.Heading(jobs[0].Dialect, lookup.Refs[0].String(), []string{"references"})
		}
		if lookup.Err == nil {
			s.Statements = append(s.Statements, heading+lookup.SQL)
			continue
		}
		result := plan.Result{Name: "table_exists", Reason: lookup.Err.Error()}
		s.Unplanned = append(s.Unplanned, plan.TableReport{Table: lookup.Refs[0].String(), Results: []plan.Result{result}})
	}
}

// Review returns a source that is only a dialect, for Explain.
func Review(d dialects.Dialect) Source { return &reviewSource{d} }

type reviewSource struct{ dialect dialects.Dialect }

func (r *reviewSource) Dialect() dialects.Dialect { return r.dialect }
func (r *reviewSource) Address() string           { return r.dialect.Name() }
func (*reviewSource) Redact(text string) string   { return text }
func (*reviewSource) Diagnose(error) *plan.Fault  { return nil }

func (*reviewSource) Connect(context.Context, Session) (Conn, error) {
	return nil, &plan.Fault{Kind: plan.SignIn, Message: "it is a dialect for review, with no server behind it"}
}
