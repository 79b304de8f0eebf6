package runner

import "testing"

func TestRequireVersion(t *testing.T) {
	for version, accepted := range map[string]bool{
		"8.0.17": true, "8.0.33-0ubuntu": true, "8.4": true, "10.0.0": true, "vendor-build": true,
		"8.0.9": false, "8.0": false, "5.7.44-log": false,
	} {
		if err := RequireVersion("MySQL", version, "8.0.17"); (err == nil) != accepted {
			t.Errorf("version %s: got %v", version, err)
		}
	}
	const want = "the server is MySQL 5.7.44, and assay needs MySQL 8.0.17 or later"
	if err := RequireVersion("MySQL", "5.7.44-log", "8.0.17"); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
