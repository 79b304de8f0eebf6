package config

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"
)

func parse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := Parse("etc/assay.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEveryMistakeIsReportedWithItsPlace(t *testing.T) {
	_, err := Parse("assay.yaml", []byte(`sources:
  warehouse: postgres://u:s3cr3t${@h/db
  "postgres://u:s3cr3t@h": x
  bare: s3cr3t
histroy: x
retention: 0d
listen: 9470
schedules:
  - {name: a, cron: "0 0 30 2 *", source: warehous, contracts: c, timezone: Mars/Base}
  - {name: a, cron: "TZ=UTC", contracts: [], since: 5, timeout: 0s}
  - {name: b, cron: "@every 0s", source: "postgres://u:s3cr3t@h", vars: {x: "${X}"}}
notify:
  - slack: hooks.example/s3cr3t
  - {slack: "${A}", webhook: "${B}"}
`))
	want := `assay.yaml:2:14: a variable is written ${NAME} or ${NAME:-default}
assay.yaml:3:3: a name is made of letters, digits, _ . and -
assay.yaml:4:9: a source is a URL such as postgres://user:${PASSWORD}@host/database
assay.yaml:5:1: unknown key "histroy" (did you mean "history"?)
assay.yaml:6:12: retention is a length of time such as 90d, or forever, not "0d"
assay.yaml:7:9: listen: "9470" is not a host and a port such as 127.0.0.1:9470
assay.yaml:9:21: cron "0 0 30 2 *": there is no such day
assay.yaml:9:43: unknown source "warehous" (did you mean "warehouse"?): assay.yaml has bare, warehouse
assay.yaml:9:77: "Mars/Base" is not a time zone such as UTC or Europe/Berlin
assay.yaml:10:12: another schedule is named "a"
assay.yaml:10:21: cron "TZ=UTC": give the time zone as "timezone"
assay.yaml:10:42: contracts is an empty list
assay.yaml:10:53: since must be one of last, not "5"
assay.yaml:10:65: timeout must be more than zero
assay.yaml:11:5: an entry of schedules needs "contracts"
assay.yaml:11:21: cron "@every 0s": the interval must be 1s or more
assay.yaml:11:42: a source is given here by its name in assay.yaml, not by its URL
assay.yaml:11:77: ${...} is filled only in the URLs of sources and notify
assay.yaml:13:12: slack needs a URL that starts with https:// or http://
assay.yaml:14:5: each entry of notify is one channel: start the second with a dash`
	if fmt.Sprint(err) != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestAnyPasswordArrivesAsItIs(t *testing.T) {
	for _, password := range []string{"p@ss/w:rd?#&=+ %41", "${OTHER}", "ü\"'\\", "%"} {
		t.Setenv("PASSWORD", password+"\n")
		t.Setenv("LOGIN", "me:"+password)
		t.Setenv("HOST", "db:5432")
		for _, text := range []string{
			"x://me:${PASSWORD}@${HOST}/${UNSET_DB:-shop}?a=b&token=${PASSWORD}",
			"x://${LOGIN}@db:5432/shop?token=${PASSWORD}",
		} {
			expanded, err := urlTemplate{text: text}.expand()
			if err != nil {
				t.Fatal(err)
			}
			u, err := url.Parse(expanded)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := u.User.Password()
			if got != password || u.User.Username() != "me" || u.Host+u.Path != "db:5432/shop" || u.Query().Get("token") != password {
				t.Errorf("%s with %q gave %s", text, password, expanded)
			}
		}
	}
}

func TestAnUnsetVariableMattersOnlyToItsSource(t *testing.T) {
	t.Setenv("EMPTY", "")
	t.Setenv("WHOLE", "postgres://u:p%40@db/shop")
	sources := parse(t, "sources:\n  a: ${WHOLE}\n  b: postgres://u:${EMPTY}@db/shop\n  c: postgres://u:${EMPTY:-}@db/shop").Sources()
	for _, name := range []string{"a", "c"} {
		if source, err := sources.Open(name); err != nil || source.Address() != "postgres://db/shop" {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := sources.Open("b"); err == nil || !strings.Contains(err.Error(), "etc/assay.yaml:3:6: the environment variable EMPTY is not set") {
		t.Errorf("b: %v", err)
	}
}

func TestIdentityFollowsWhatDecidesTheTables(t *testing.T) {
	sources := parse(t, "").Sources()
	identity := func(address string) string {
		source, err := sources.Open(address)
		if err != nil {
			t.Fatal(err)
		}
		return sources.Identity(source)
	}
	base := identity("postgres://u:first@db/shop?password=one")
	if other := identity("postgres://u:second@db/shop?password=two"); other != base {
		t.Errorf("a new password changed %s to %s", base, other)
	}
	for _, address := range []string{"postgres://v:first@db/shop", "postgres://u:first@db/shop?search_path=b", "postgres://u:first@db/hr"} {
		if identity(address) == base {
			t.Errorf("%s is taken for %s", address, base)
		}
	}
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	c := parse(t, "schedules: [{name: n, cron: '@daily', contracts: [c/, /abs]}]")
	if got := fmt.Sprint(c.History, c.Schedules[0].Contracts); got != "etc/.assay/history.db[etc/c /abs]" {
		t.Error(got)
	}
	if got := withPath("duckdb:shop.duckdb?threads=1", c.resolve); got != "duckdb:etc/shop.duckdb?threads=1" {
		t.Error(got)
	}
}

func TestSchedulesKeepTheirTimeZone(t *testing.T) {
	c := parse(t, `schedules:
  - {name: berlin, cron: "0 3 * * *", timezone: Europe/Berlin, contracts: c}
  - {name: default, cron: "0 3 * * *", contracts: c}`)
	tokyo := time.FixedZone("", 9*3600)
	for _, test := range []struct {
		schedule int
		month    time.Month
		hour     int
	}{{0, time.January, 2}, {0, time.July, 1}, {1, time.July, 3}} {
		next := c.Schedules[test.schedule].Next(time.Date(2026, test.month, 1, 0, 0, 0, 0, tokyo))
		if next.UTC().Hour() != test.hour {
			t.Errorf("%+v: due at %s", test, next.UTC())
		}
	}
}

func TestARetentionOfMinutesIsRefused(t *testing.T) {
	for text, refused := range map[string]bool{"6m": true, "23h": true, "1d": false, "26w": false} {
		_, err := Parse("assay.yaml", []byte("retention: "+text))
		if strings.Contains(fmt.Sprint(err), "m is minutes") != refused {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
