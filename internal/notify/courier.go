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
	Delivered, Failed, Dropped atomic.Int64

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
func (c *Courier) Run(ctx context.Context, outbox *Outbox, keeper *history.Keeper) {
	for ctx.Err() == nil {
		message, found := outbox.oldest(c.Channel.Name)
		if !found {
			select {
			case <-ctx.Done():
			case <-c.wake:
			}
			continue
		}
		if !c.deliver(ctx, message) {
			return
		}
		outbox.settle(c.Channel.Name)
		if err := keeper.Settle(context.WithoutCancel(ctx), message); err != nil {
			c.log.Warn("delivery not recorded yet", "error", err.Error())
		}
	}
}

// deliver tries until the alert is delivered or dropped. It returns false if ctx ends first.
func (c *Courier) deliver(ctx context.Context, message history.Message) bool {
	waits := &backoff.ExponentialBackOff{InitialInterval: c.firstWait, RandomizationFactor: 0.2, Multiplier: 2, MaxInterval: longestWait}
	for refused := 0; ; {
		// An alert that is on its way is seen through, or a restart would send it twice.
		err := c.post(context.WithoutCancel(ctx), message.Body)
		if err == nil {
			c.Delivered.Add(1)
			c.log.Info("alert delivered")
			return true
		}
		c.Failed.Add(1)
		wait := waits.NextBackOff()
		if answer, ok := errors.AsType[*answerError](err); ok {
			wait = max(wait, min(answer.retryAfter, longestWait))
			if answer.isAboutContent() {
				refused++
			}
		}
		if refused == refusals {
			c.Dropped.Add(1)
			c.log.Error("alert dropped", "error", err.Error(), "alert", message.Body)
			return true
		}
		c.log.Warn("alert not delivered", "error", err.Error(), "retry_in", wait.Round(time.Millisecond).String())
		select {
		case <-ctx.Done():
			return false
		case <-time.After(wait):
		}
	}
}

// post makes one attempt. Its error holds no part of the URL.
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
