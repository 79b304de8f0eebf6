package notify

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
)

const (
	requestTimeout = 10 * time.Second
	longestWait    = 5 * time.Minute
	// refusals is how often a channel may refuse an alert's content before the alert gives way to those behind it.
	refusals = 5
)

// Courier delivers one channel's alerts in order, each at least once.
type Courier struct {
	Channel config.Channel
	// These count for the metrics.
	Pending, Delivered, Failed, Dropped atomic.Int64

	url       *url.URL
	log       *slog.Logger
	wake      chan struct{}
	firstWait time.Duration
}

// NewCourier fails if the channel's URL cannot be filled in.
func NewCourier(channel config.Channel, log *slog.Logger) (*Courier, error) {
	address, err := channel.URL()
	if err != nil {
		return nil, err
	}
	return &Courier{Channel: channel, url: address, log: log.With("channel", channel.Name), wake: make(chan struct{}, 1), firstWait: time.Second}, nil
}

// Wake tells the courier that the outbox may hold more.
func (c *Courier) Wake() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Run delivers until ctx ends. What is left then stays in the outbox.
func (c *Courier) Run(ctx context.Context, store *history.Store) {
	waits := &backoff.ExponentialBackOff{InitialInterval: c.firstWait, RandomizationFactor: 0.2, Multiplier: 2, MaxInterval: longestWait}
	var progress progress
	var retry <-chan time.Time
	for {
		// An alert that is on its way is seen through, or a restart would send it twice.
		messages, err := store.Pending(context.WithoutCancel(ctx), c.Channel.Name)
		c.Pending.Store(int64(len(messages)))
		if retry == nil && len(messages) > 0 {
			err = c.deliver(context.WithoutCancel(ctx), store, messages[0], &progress)
			if err == nil {
				waits.Reset()
				c.Wake()
			}
		}
		if err != nil {
			wait := waits.NextBackOff()
			if answer, ok := errors.AsType[*answerError](err); ok {
				wait = max(wait, min(answer.retryAfter, longestWait))
			}
			c.log.Warn("alert not delivered", "error", err.Error(), "retry_in", wait.Round(time.Millisecond).String())
			retry = time.After(wait)
		}
		select {
		case <-ctx.Done():
		case <-retry:
			retry = nil
		case <-c.wake:
		}
		if ctx.Err() != nil {
			return
		}
	}
}

// progress is how far the oldest alert has come.
type progress struct {
	refused int
	// done keeps an alert from being sent again while the history cannot be written.
	done bool
}

func (c *Courier) deliver(ctx context.Context, store *history.Store, message history.Message, p *progress) error {
	if !p.done {
		err := c.Send(ctx, message)
		if answer, ok := errors.AsType[*answerError](err); ok && answer.isAboutContent() {
			p.refused++
		}
		if err != nil && p.refused < refusals {
			return err
		}
		if p.done = true; err != nil {
			c.Dropped.Add(1)
			c.log.Error("alert dropped", "error", err.Error(), "alert", message.Body)
		}
	}
	err := store.Settle(ctx, message)
	if err == nil {
		*p = progress{}
	}
	return err
}

// Send makes one attempt. Its error holds no part of the URL.
func (c *Courier) Send(ctx context.Context, message history.Message) error {
	if err := c.post(ctx, message.Body); err != nil {
		c.Failed.Add(1)
		return err
	}
	c.Delivered.Add(1)
	c.log.Info("alert delivered")
	return nil
}

func (c *Courier) post(ctx context.Context, body string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url.String(), strings.NewReader(body))
	if err != nil {
		return c.withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "assay")
	// A redirect would turn the POST into a GET, whose success would mean nothing.
	client := http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return c.withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	return &answerError{response.StatusCode, time.Duration(seconds) * time.Second}
}

func (c *Courier) withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return errors.New(strings.NewReplacer(c.url.Host, "***", c.url.Hostname(), "***").Replace(err.Error()))
}

type answerError struct {
	status     int
	retryAfter time.Duration
}

func (e *answerError) Error() string {
	return fmt.Sprintf("the answer was %d %s", e.status, http.StatusText(e.status))
}

// isAboutContent is false for what a mended URL or a mended receiver would put right.
func (e *answerError) isAboutContent() bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, e.status)
}
