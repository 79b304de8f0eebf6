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
	keeper   *history.Keeper
	outbox   *notify.Outbox
	couriers []*notify.Courier
	jobs     []*job
	// failure takes the first error that ends the server.
	failure chan error
}

// New finds what would keep a server from working, and takes hold of its history until Close.
func New(ctx context.Context, options Options) (*Server, error) {
	s := &Server{Options: options, failure: make(chan error, 1)}
	for _, channel := range s.Config.Notify {
		courier, err := notify.NewCourier(channel, s.Log)
		if err != nil {
			return nil, err
		}
		s.couriers = append(s.couriers, courier)
	}
	var err error
	if s.keeper, err = history.Keep(ctx, s.Config.History); err != nil {
		return nil, err
	}
	if err := s.restore(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// restore takes up where the last process left off.
func (s *Server) restore(ctx context.Context) error {
	store, err := s.keeper.Read(ctx)
	if err != nil {
		return err
	}
	defer store.Close()
	for _, schedule := range s.Config.Schedules {
		j := newJob(s, schedule)
		if err := j.restore(ctx, store); err != nil {
			return err
		}
		s.jobs = append(s.jobs, j)
	}
	waiting, err := store.Waiting(ctx)
	s.outbox = notify.NewOutbox(waiting)
	return err
}

// Close lets another server have the history.
func (s *Server) Close() error { return s.keeper.Close() }

func (s *Server) fail(err error) {
	select {
	case s.failure <- err:
	default:
	}
}

// Run works until ctx ends. It then cancels the queries under way and waits for them.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{
		Handler: s.handler(listener.Addr()), ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	s.Log.Info("started", "url", "http://"+listener.Addr().String(), "schedules", len(s.jobs), "history", s.Config.History)

	var workers sync.WaitGroup
	workers.Go(func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.fail(fmt.Errorf("the status page stopped: %w", err))
		}
	})
	for _, courier := range s.couriers {
		workers.Go(func() { courier.Run(ctx, s.outbox, s.keeper) })
	}
	for _, j := range s.jobs {
		workers.Go(func() { j.loop(ctx) })
	}
	var err error
	select {
	case <-ctx.Done():
	case err = <-s.failure:
		stop()
	}
	s.Log.Info("stopping")
	err = errors.Join(err, web.Close())
	workers.Wait()
	s.Log.Info("stopped")
	return err
}
