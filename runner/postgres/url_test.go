package postgres

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestURLWithoutAHost(t *testing.T) {
	t.Setenv("PGHOST", "fallback.invalid")
	for url, host := range map[string]string{
		"postgres://?host=db.invalid&sslmode=verify-full":        "db.invalid",
		"postgresql:///shop?host=db.invalid&sslmode=verify-full": "db.invalid",
		"postgres://me@?host=db.invalid&sslmode=verify-full":     "db.invalid",
		"postgres://?sslmode=verify-full":                        "fallback.invalid",
	} {
		opened, err := Open(url)
		if err != nil {
			t.Fatalf("%s: %v", url, err)
		}
		config := opened.(*source).config.ConnConfig
		if config.Host != host || config.TLSConfig == nil || config.TLSConfig.InsecureSkipVerify || len(config.Fallbacks) > 0 {
			t.Errorf("%s should go to %s alone and verify it, and goes to %s", url, host, config.Host)
		}
	}
	if opened, err := Open("postgres://"); err != nil || opened.Address() != "postgres://fallback.invalid" {
		t.Errorf("the bare scheme should take all from the environment: %v", err)
	}
}

func TestIgnoredSafeguardsAreRefused(t *testing.T) {
	for _, c := range []struct{ option, variable, value string }{
		{"requiressl", "PGREQUIRESSL", "1"},
		{"gssencmode", "PGGSSENCMODE", "require"},
		{"sslcrl", "PGSSLCRL", "root.crl"},
		{"sslcrldir", "PGSSLCRLDIR", "lists"},
		{"hostaddr", "PGHOSTADDR", "127.0.0.1"},
		{"requirepeer", "PGREQUIREPEER", "postgres"},
		{"ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "TLSv1.3"},
	} {
		t.Run(c.option, func(t *testing.T) {
			const url = "postgres://db.invalid/shop?sslmode=prefer"
			_, inURL := Open(url + "&" + c.option + "=" + c.value)
			t.Setenv(c.variable, c.value)
			_, inEnvironment := Open(url)
			for _, err := range []error{inURL, inEnvironment} {
				if err == nil || !strings.Contains(err.Error(), c.variable) {
					t.Errorf("got %v", err)
				}
			}
		})
	}
	opened, err := Open("postgres://db.invalid/shop?sslmode=require&requiressl=1&gssencmode=disable")
	if err != nil {
		t.Fatal(err)
	}
	if params := opened.(*source).config.ConnConfig.RuntimeParams; params["requiressl"]+params["gssencmode"] != "" {
		t.Errorf("the server would refuse %v", params)
	}
}

func TestSplitSettings(t *testing.T) {
	settings, startup := splitSettings(map[string]string{
		"options":  `-c search_path=a,\ b  -cjit=on endpoint=e1 --Work-Mem=2MB -c x.y=a\\b=c -c x.z= -c ignore_system_indexes=on -e -c`,
		"Work_Mem": "1MB", "role": "reader", "application_name": "x", "log_connections": "on",
	})
	wantSettings := []setting{
		{"search_path", "a, b"}, {"jit", "on"}, {"work_mem", "2MB"}, {"x.y", `a\b=c`}, {"x.z", ""}, {"work_mem", "1MB"},
		{"application_name", "x"}, {"role", "reader"},
	}
	wantStartup := map[string]string{"options": "endpoint=e1 -c ignore_system_indexes=on -e -c", "log_connections": "on"}
	if !slices.Equal(settings, wantSettings) || !maps.Equal(startup, wantStartup) {
		t.Errorf("got the settings %q and the start-up parameters %q", settings, startup)
	}
}
