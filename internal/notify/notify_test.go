package notify

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assay-sql/assay/internal/config"
	"github.com/assay-sql/assay/internal/history"
	"github.com/assay-sql/assay/plan"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runOf reads "table:status table@source:status ...".
func runOf(tables string) *plan.Report {
	run := &plan.Report{}
	for table := range strings.FieldsSeq(tables) {
		name, status, _ := strings.Cut(table, ":")
		result := map[string]plan.Result{"pass": {Status: plan.Pass}, "fail": {Status: plan.Fail}, "warn": {Status: plan.Fail, Severity: plan.Advisory}}[status]
		name, source, _ := strings.Cut(name, "@")
		run.Tables = append(run.Tables, plan.TableReport{Table: name, Source: source, Results: []plan.Result{result}})
	}
	return run
}

func TestOnlyChangesAreAnnounced(t *testing.T) {
	var standings history.Standings
	for i, step := range []struct{ run, want string }{
		{"a:pass b:warn", ""},
		{"a:fail a:pass b:error", "a failing, b error"},
		{"a:pass a:fail b:error", ""},
		{"a:error b:pass", "a error, b recovered"},
		{"a:fail", "a failing"},
		// Neither broken contracts nor a glob that cannot be expanded make a failing table recover, or start failing again.
		{"(contracts):error", "(contracts) error"},
		{"*:error", "* error, (contracts) recovered"},
		{"(contracts):error", "(contracts) error"},
		{"a:fail", "(contracts) recovered, * recovered"},
		{"b:pass", "a removed"},
		{"b:pass", ""},
		// A table stays the same one while other sources come and go, and while its own cannot be opened.
		{"a@x:fail", "a failing"},
		{"a@x:fail a@y:pass", ""},
		{"a@x:fail", ""},
		{"a:error a@y:pass", "a error"},
		{"a@y:pass a@x:fail", "a@x failing"},
		{"a@y:pass", "a@x removed"},
		{"a@y:fail", "a failing"},
		{"a@moved:fail", ""},
		{"a@moved:fail (history):error", "(history) error"},
		{"(contracts):error", "(contracts) error, (history) recovered"},
	} {
		var changes []change
		standings, changes = compare(standings, runOf(step.run))
		var got []string
		for _, c := range changes {
			got = append(got, strings.TrimSuffix(c.Table+"@"+c.Source, "@")+" "+string(c.Event))
		}
		if strings.Join(got, ", ") != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}

func TestAlertsCarryCountsAndKeepNamesAsText(t *testing.T) {
	run := runOf("<!channel>&:fail")
	run.Tables[0].Results[0] = plan.Result{
		Name: "a\nb", Status: plan.Fail, Observed: plan.Fields{}.With("rows", plan.Count(7)).With("newest", plan.Text("Marker")),
		Samples: []plan.Fields{plan.Fields{}.With("id", plan.Text("Marker"))}, SQL: "Marker", Fault: &plan.Fault{Cause: fmt.Errorf("Marker")},
	}
	_, messages, err := Announce(plan.Run{ID: 1, Schedule: "s", Report: run}, nil, []config.Channel{{Kind: config.Webhook}, {Kind: config.Slack}})
	must(t, err)
	if all := fmt.Sprint(messages); strings.Contains(all, "Marker") || !strings.Contains(all, `"observed":{"rows":7}`) || !strings.Contains(all, `"mrkdwn":false`) {
		t.Error(all)
	}
	_, changes := compare(nil, run)
	if text := slackMessageOf(alert{Changes: changes}).Text; !strings.Contains(text, "&lt;!channel&gt;&amp; is failing") || !strings.Contains(text, `a\nb`) {
		t.Error(text)
	}
}

func TestAnOutageOfManyTablesIsOneShortMessage(t *testing.T) {
	var tables strings.Builder
	for i := range 500 {
		fmt.Fprintf(&tables, "t%d:error ", i)
	}
	_, changes := compare(nil, runOf(tables.String()))
	if text := slackMessageOf(alert{Changes: changes}).Text; len(text) > 4000 || !strings.HasSuffix(text, "more: see assay history") {
		t.Error(text)
	}
}

func courierTo(t *testing.T, address string, log io.Writer) *Courier {
	t.Helper()
	settings, err := config.Parse("assay.yaml", []byte("notify: [webhook: '"+address+"/Marker']"))
	must(t, err)
	courier, err := NewCourier(settings.Notify[0], slog.New(slog.NewTextHandler(log, nil)))
	must(t, err)
	courier.firstWait = time.Millisecond
	return courier
}

func TestDeliveryIsRetriedInOrder(t *testing.T) {
	answers := map[string][]int{"a": {503, 302, 404, 200}, "b": {400, 400, 400, 400, 400}, "c": {204}}
	attempts := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text, _ := io.ReadAll(r.Body)
		body := string(text)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(answers[body][0])
		answers[body] = answers[body][1:]
		attempts <- body
	}))
	defer receiver.Close()
	keeper, err := history.Keep(t.Context(), filepath.Join(t.TempDir(), "history.db"))
	must(t, err)
	defer keeper.Close()
	waiting := []history.Message{{ID: 1, Channel: "webhook", Body: "a"}, {ID: 2, Channel: "webhook", Body: "b"}, {ID: 3, Channel: "webhook", Body: "c"}}
	_, err = keeper.Record(t.Context(), history.Entry{Report: &plan.Report{}, Announce: func(int64) (history.Alerts, error) {
		return history.Alerts{Waiting: waiting}, nil
	}})
	must(t, err)

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	got := make(chan string)
	go func() {
		order := ""
		for !strings.HasSuffix(order, "c") && ctx.Err() == nil {
			select {
			case body := <-attempts:
				order += body
			case <-ctx.Done():
			}
		}
		stop()
		got <- order
	}()
	var log bytes.Buffer
	courier := courierTo(t, receiver.URL, &log)
	courier.Run(ctx, NewOutbox(waiting), keeper)
	store, err := keeper.Open(t.Context())
	must(t, err)
	defer store.Close()
	left, err := store.Waiting(t.Context())
	must(t, err)
	if order := <-got; order != "aaaabbbbbc" || len(left) > 0 || courier.Dropped.Load() != 1 || courier.Delivered.Load() != 2 || strings.Contains(log.String(), "Marker") {
		t.Errorf("attempts %s, left %v\n%s", order, left, &log)
	}
}

func TestAnErrorHoldsNoPartOfTheURL(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	err := courierTo(t, gone.URL, io.Discard).post(t.Context(), "")
	if err == nil || strings.Contains(err.Error(), "Marker") || strings.Contains(err.Error(), "127.0.0.1") {
		t.Errorf("got %v", err)
	}
}
