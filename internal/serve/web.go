package serve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/report"
)

func (s *Server) handler(address net.Addr) http.Handler {
	page := func(handler http.HandlerFunc) http.HandlerFunc { return handler }
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsLoopback() {
		page = onlyLocalNames
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", s.serveHealth)
	mux.HandleFunc("GET /metrics", page(s.metrics().ServeHTTP))
	mux.HandleFunc("GET /{$}", page(s.serveStatus))
	mux.HandleFunc("GET /runs/{id}", page(s.serveRun))
	return mux
}

// onlyLocalNames keeps a web site from reading a loopback server by pointing a name of its own at 127.0.0.1.
func onlyLocalNames(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); !strings.EqualFold(host, "localhost") && net.ParseIP(host) == nil {
			http.Error(w, "assay listens on loopback, and answers only to localhost or an IP address", http.StatusForbidden)
			return
		}
		next(w, r)
	}
}

// serveHealth speaks of the server and not of the tables: a restart would not mend a failing check.
func (s *Server) serveHealth(w http.ResponseWriter, _ *http.Request) {
	for _, j := range s.jobs {
		if j.snapshot().historyErr != nil {
			http.Error(w, "the history cannot be written", http.StatusServiceUnavailable)
			return
		}
	}
	fmt.Fprintln(w, "ok")
}

func (s *Server) serveStatus(w http.ResponseWriter, r *http.Request) {
	s.servePage(w, func(page io.Writer) error {
		status := report.Status{Now: time.Now()}
		for _, j := range s.jobs {
			state := j.snapshot()
			status.Schedules = append(status.Schedules, report.ScheduleStatus{
				Name: j.schedule.Name, Timetable: j.schedule.Cron + " · " + j.schedule.Location.String(),
				Running: state.running, Next: state.next, LastSuccess: state.lastSuccess, Latest: state.latest,
			})
		}
		if err := s.addRecent(r.Context(), status.Schedules); err != nil {
			status.Warnings = append(status.Warnings, err.Error())
		}
		for _, courier := range s.couriers {
			if pending := s.outbox.Pending(courier.Channel.Name); pending > 0 {
				status.Warnings = append(status.Warnings, fmt.Sprintf("Alerts waiting to be delivered to %s: %d", courier.Channel.Name, pending))
			}
		}
		return status.HTML(page)
	})
}

func (s *Server) addRecent(ctx context.Context, schedules []report.ScheduleStatus) error {
	store, err := s.keeper.Read(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	for i := range schedules {
		if schedules[i].Recent, err = store.Recent(ctx, schedules[i].Name); err != nil {
			return err
		}
	}
	return nil
}

var errNoRun = errors.New("the history holds no such run")

func (s *Server) serveRun(w http.ResponseWriter, r *http.Request) {
	s.servePage(w, func(page io.Writer) error {
		id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
		if err != nil || id < 1 {
			return errNoRun
		}
		store, err := s.keeper.Read(r.Context())
		if err != nil {
			return err
		}
		defer store.Close()
		run, err := store.Latest(r.Context(), history.Filter{Run: id})
		if run == nil {
			return cmp.Or(err, errNoRun)
		}
		trends, err := store.Trends(r.Context(), *run)
		if err != nil {
			return err
		}
		return report.Page{Trends: trends, Caption: report.Caption(*run), Home: "../"}.HTML(page, run.Report)
	})
}

func (s *Server) servePage(w http.ResponseWriter, render func(io.Writer) error) {
	var page bytes.Buffer
	if err := render(&page); errors.Is(err, errNoRun) {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	} else if err != nil {
		s.Log.Warn("page not served", "error", err.Error())
		http.Error(w, "the history cannot be read", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = page.WriteTo(w) // the reader has gone
}
