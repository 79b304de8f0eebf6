// Package serve runs the schedules of assay.yaml, records each run, sends alerts, and shows its state over HTTP.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/internal/notify"
)

// Options shape a server.
type Options struct {
	Config *config.Config
	Log    *slog.Logger
	// RunAtStart runs every schedule once before it is first due.
	RunAtStart bool
	// Redact cleans a message that may repeat what a user wrote, before it is recorded or sent.
	Redact func(string) string
}

// Server is ready to run.
type Server struct {
	Options
	store    *history.Store
	couriers []*notify.Courier
	jobs     []*job
}

// New finds what would keep a server from working, and opens its history.
func New(ctx context.Context, options Options) (*Server, error) {
	s := &Server{Options: options}
	for _, channel := range s.Config.Notify {
		courier, err := notify.NewCourier(channel, s.Log)
		if err != nil {
			return nil, err
		}
		s.couriers = append(s.couriers, courier)
	}
	var err error
	if s.store, err = history.Create(ctx, s.Config.History); err != nil {
		return nil, err
	}
	for _, schedule := range s.Config.Schedules {
		j := newJob(s, schedule)
		if err := j.restore(ctx); err != nil {
			return nil, errors.Join(err, s.store.Close())
		}
		s.jobs = append(s.jobs, j)
	}
	return s, nil
}

// Run works until ctx ends. It then cancels the queries under way, waits for them, and closes the history.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{
		Handler: s.handler(listener.Addr()), ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	s.Log.Info("started", "url", "http://"+listener.Addr().String(), "schedules", len(s.jobs), "history", s.Config.History)

	var workers sync.WaitGroup
	var webErr error
	workers.Go(func() {
		defer stop()
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			webErr = fmt.Errorf("the status page stopped: %w", err)
		}
	})
	for _, courier := range s.couriers {
		workers.Go(func() { courier.Run(ctx, s.store) })
	}
	for _, j := range s.jobs {
		workers.Go(func() { j.loop(ctx) })
	}
	<-ctx.Done()
	s.Log.Info("stopping")
	closeErr := web.Close()
	workers.Wait()
	err := errors.Join(webErr, closeErr, s.store.Close())
	s.Log.Info("stopped")
	return err
}
