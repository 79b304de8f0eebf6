package serve

import (
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

func (s *Server) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// collector reads the state at each scrape, so a table that is no longer checked leaves no series behind.
type collector struct{ server *Server }

// Describe says nothing, since the series come and go.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c collector) Collect(out chan<- prometheus.Metric) {
	for _, j := range c.server.jobs {
		series{out: out}.with("schedule", j.schedule.Name).ofSchedule(j.snapshot())
	}
	for _, courier := range c.server.couriers {
		channel := series{out: out}.with("channel", courier.Channel.Name)
		channel.emit("alerts_pending", "Alerts that wait to be delivered.", float64(c.server.outbox.Pending(courier.Channel.Name)))
		for result, count := range map[string]int64{"delivered": courier.Delivered.Load(), "failed": courier.Failed.Load(), "dropped": courier.Dropped.Load()} {
			channel.with("result", result).emit("alert_deliveries_total", "Attempts that delivered an alert or failed to, and alerts given up.", float64(count))
		}
	}
}

// series is some labels, and where their samples go.
type series struct {
	out           chan<- prometheus.Metric
	names, values []string
}

func (s series) with(name, value string) series {
	n := len(s.names)
	return series{s.out, append(s.names[:n:n], name), append(s.values[:n:n], printable.Text(value))}
}

func (s series) emit(name, help string, value float64) {
	kind := prometheus.GaugeValue
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	s.out <- prometheus.MustNewConstMetric(prometheus.NewDesc("assay_"+name, help, s.names, nil), kind, value, s.values...)
}

func (s series) ofSchedule(state state) {
	for _, outcome := range []plan.Outcome{plan.Passed, plan.Failed, plan.Incomplete} {
		s.with("outcome", report.OutcomeName(outcome)).emit("runs_total", "Runs that finished.", float64(state.runs[outcome]))
	}
	s.emit("runs_missed_total", "Times that the schedule was due while it was still running.", float64(state.missed))
	s.emit("retries_total", "Times that a source was tried again.", float64(state.retries))
	s.emit("running", "Whether a run is under way.", flag(state.running))
	s.emit("history_failing", "Whether the latest run could not be recorded.", flag(state.historyErr != nil))
	s.emit("next_run_timestamp_seconds", "When the schedule is next due.", seconds(state.next))
	s.emit("last_success_timestamp_seconds", "When the latest run that passed started, or 0.", seconds(state.lastSuccess))
	if state.latest == nil {
		return
	}
	latest := state.latest.Report
	s.emit("last_run_timestamp_seconds", "When the latest run started.", seconds(latest.Started))
	s.emit("last_run_duration_seconds", "How long the latest run took.", latest.Duration.Seconds())
	s.emit("last_run_exit_code", "The latest run's outcome: 0 passed, 1 failed, 3 incomplete.", float64(latest.Outcome()))
	for _, table := range report.ByTable(latest) {
		own := s.with("source", table.Source).with("table", table.Name)
		tally := report.Count(latest, table.Reports...)
		own.emit("table_passed", "Whether the table passed in the latest run.", flag(table.Outcome == plan.Passed))
		for status, count := range map[string]int{"pass": tally.Passed, "fail": tally.Failed, "warn": tally.Advisory, "error": tally.Errors, "skip": tally.Skipped} {
			own.with("status", status).emit("checks", "The table's checks in the latest run.", float64(count))
		}
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

func seconds(t time.Time) float64 { return float64(max(t.UnixMilli(), 0)) / 1000 }
