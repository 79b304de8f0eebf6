package compiler

import (
	"slices"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/schema"
)

// pendingMeasurement is one that some checks are waiting for.
type pendingMeasurement struct {
	measurement
	id     plan.MeasurementID
	checks []string
	// userSQL holds the contract's own SQL that it may contain.
	userSQL []fragment
	// maxBatchSize is the most measurements that its query may take, or zero for no limit.
	maxBatchSize int
}

// pendingList holds each measurement once, in the order in which they were first asked for.
type pendingList struct {
	all  []*pendingMeasurement
	byID map[plan.MeasurementID]*pendingMeasurement
}

func (l *pendingList) add(id plan.MeasurementID, m measurement, asker *scope, maxBatchSize int) {
	if l.byID == nil {
		l.byID = map[plan.MeasurementID]*pendingMeasurement{}
	}
	if m.alone || asker.mayAffectOthers() {
		maxBatchSize = 1
	}
	pending := l.byID[id]
	if pending == nil {
		pending = &pendingMeasurement{measurement: m, id: id, userSQL: asker.userSQL(), maxBatchSize: maxBatchSize}
		l.byID[id] = pending
		l.all = append(l.all, pending)
	}
	pending.checks = append(pending.checks, asker.name)
}

// queries are those that the round wants next. Probes go first and alone: they are quick, and decide what else is wanted.
func (r *round) queries() []plan.Query {
	probes := slices.DeleteFunc(slices.Clone(r.pending.all), func(p *pendingMeasurement) bool { return !p.probe })
	if len(probes) > 0 {
		return r.batched(probes)
	}
	return r.batched(r.pending.all)
}

// ownSQL is the queries that took a check's measurements, cut down to those. Whole, a wide table's would make its results
// grow with the square of its rules.
func (s *scope) ownSQL() []string {
	var own pendingList
	for _, m := range s.used {
		own.add(m.id(), m, s, 0)
	}
	var statements []string
	for _, query := range s.batched(own.all) {
		statements = append(statements, query.SQL)
	}
	return nonEmpty(append(statements, s.catalogSQL))
}

// batched puts measurements over the same rows into one query, as far as the engine's limits allow.
func (r *round) batched(measurements []*pendingMeasurement) []plan.Query {
	type batchKey struct {
		rows         string
		maxBatchSize int
		free         bool
	}
	// A free count joins a scan of all rows, but would keep one of some rows from skipping the others.
	readsAll := slices.ContainsFunc(measurements, func(p *pendingMeasurement) bool {
		return p.filter == "" && !p.free && p.query.From == r.subject.sql && len(p.query.Where) == 0
	})
	limits := r.syntax
	if table := r.subject.table; r.tuning.QuickColumns > 0 && table != nil && table.Kind == schema.Stored {
		limits.MaxColumns = r.tuning.QuickColumns
	}
	var batches []*batch
	open := map[batchKey]*batch{}
	for _, p := range measurements {
		key := batchKey{p.query.Selecting().Identity(), p.maxBatchSize, p.free && !readsAll}
		if b := open[key]; b == nil || !b.hasRoom(p) {
			open[key] = newBatch(r.Dialect, limits)
			batches = append(batches, open[key])
		}
		open[key].add(p)
	}
	queries := make([]plan.Query, len(batches))
	for i, b := range batches {
		queries[i] = b.query(r.Subject.String())
	}
	return queries
}
