package runner

import (
	"context"
	"slices"

	"github.com/assay-sql/assay/compiler"
	"github.com/assay-sql/assay/contract"
	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// group is the tasks of one source, each known by its place in the run.
type group struct {
	source  Source
	dialect dialects.Dialect
	tasks   []Task
	places  []int
	options Options
	offline bool
	// conn is nil if nothing is to be read, or if the group is offline.
	conn    *connection
	catalog *catalog
}

func groupBySource(tasks []Task, options Options) []*group {
	var groups []*group
	for place, task := range tasks {
		subject := task.Subject()
		if options.Select != nil && !subject.Table.IsGlob() && !options.Select(subject.String()) {
			continue
		}
		i := slices.IndexFunc(groups, func(g *group) bool { return g.source == task.Source })
		if i < 0 {
			i = len(groups)
			groups = append(groups, &group{source: task.Source, dialect: task.Source.Dialect(), options: options})
		}
		groups[i].tasks = append(groups[i].tasks, task)
		groups[i].places = append(groups[i].places, place)
	}
	return groups
}

func (g *group) open(ctx context.Context) {
	var subjects []contract.Subject
	for _, task := range g.tasks {
		subjects = append(subjects, task.subjects()...)
	}
	g.openFor(ctx, subjects)
}

// openFor connects and reads the catalog.
func (g *group) openFor(ctx context.Context, subjects []contract.Subject) {
	session := Session{Timeout: g.options.Timeout, Concurrency: g.options.Concurrency}
	var refs []schema.Ref
	for _, subject := range subjects {
		if subject.File != nil {
			session.Files = append(session.Files, *subject.File)
		} else {
			refs = append(refs, subject.Table)
		}
	}
	if !g.offline && len(refs)+len(session.Files) > 0 {
		g.conn = connect(ctx, g.source, session)
		if refiner, ok := g.conn.conn.(Refiner); ok {
			g.dialect = refiner.Dialect()
		}
	}
	g.catalog = readCatalog(ctx, g.dialect, g.conn, refs)
}

func (g *group) close() {
	if g.conn != nil {
		g.conn.close()
	}
}

// placedJob is a job and the place of its task in the run.
type placedJob struct {
	*compiler.Job
	place int
}

// jobs makes one job for each table, so several for a glob.
func (g *group) jobs() []placedJob {
	var jobs []placedJob
	taken := map[string]map[string]bool{}
	for i, task := range g.tasks {
		subject, matches := task.Subject(), []*compiler.Found{nil}
		if subject.File == nil {
			matches = g.catalog.find(subject.Table)
		}
		for _, found := range matches {
			job := &compiler.Job{
				Spec: task.Spec, Dialect: g.dialect, Subject: matched(subject, found), Found: found, Transfer: task.Transfer, Options: g.options.Options,
			}
			// A glob that could not be expanded may have covered a selected table.
			name := job.Subject.String()
			if g.options.Select != nil && !g.options.Select(name) && (found == nil || found.Fault == nil) {
				continue
			}
			if taken[name] == nil {
				taken[name] = map[string]bool{}
			}
			job.Name(taken[name])
			jobs = append(jobs, placedJob{job, g.places[i]})
		}
	}
	return jobs
}

// matched replaces a glob with the name of the table that was found for it.
func matched(subject contract.Subject, found *compiler.Found) contract.Subject {
	if found != nil && found.Table != nil && subject.Table.IsGlob() {
		subject.Table.Table = schema.Literal(found.Table.Name.Table)
	}
	return subject
}

// prepare stages a job's files, and finds the other tables that it reads.
func (g *group) prepare(ctx context.Context, job placedJob) {
	if job.Subject.File != nil {
		job.Found = g.conn.stage(ctx, job.Spec.FileUse(*job.Subject.File))
	}
	job.Related = map[*compiler.Related]*compiler.Found{}
	for _, related := range job.Spec.Related() {
		switch {
		case job.Options.OnlyColumns:
		case related.Subject.File != nil:
			job.Related[related] = g.conn.stage(ctx, related.FileUse())
		default:
			job.Related[related] = g.catalog.find(related.Subject.Table)[0]
		}
	}
	if g.options.Recall != nil {
		job.Memory = g.options.Recall(job.place, job.StoredName())
	}
}

// send runs one of a job's queries, unless it would miss rows. No verdict rests on the rows that a probe sees.
func (g *group) send(ctx context.Context, job *compiler.Job, query plan.Query) ([]plan.Row, *plan.Fault) {
	if !query.Probe {
		if err := g.dialect.ConfirmRows(g.conn.asker(ctx), job.Read(query)); err != nil {
			return nil, inspectionFault(err)
		}
	}
	return g.conn.query(ctx, query)
}
