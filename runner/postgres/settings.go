package postgres

import (
	"maps"
	"slices"
	"strings"

	"github.com/assay-sql/assay/internal/lazy"
)

// setting is a server setting, with its name in lower case.
type setting struct{ name, value string }

// startupOnly lists what has no effect, or is refused, once a session has begun.
var startupOnly = []string{
	"replication", "ignore_system_indexes", "post_auth_delay", "log_connections", "log_disconnections",
	"jit_debugging_support", "jit_profiling_support", "local_preload_libraries", "session_preload_libraries",
}

// splitSettings takes the server settings out of the start-up parameters, where a pooler would refuse or drop them.
// They come in the order in which the server would apply them, so the last of one name holds.
func splitSettings(params map[string]string) (settings []setting, startup map[string]string) {
	settings, otherSwitches := parseSwitches(params["options"])
	startup = map[string]string{}
	if otherSwitches != "" {
		startup["options"] = otherSwitches
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		switch lower := strings.ToLower(name); {
		case name == "options":
		case slices.Contains(startupOnly, lower):
			startup[lower] = params[name]
		default:
			settings = append(settings, setting{lower, params[name]})
		}
	}
	return settings, startup
}

var (
	// Spaces part the words of options, and a backslash takes the next character as it is.
	switchWord    = lazy.Regexp(`(?s)(?:\\.|[^\s\\])+`)
	escapedChar   = lazy.Regexp(`(?s)\\(.)`)
	settingSwitch = lazy.Regexp(`(?s)^-[c-] ?([^=]+)=(.*)$`)
)

// parseSwitches reads the server's command-line switches, as in PGOPTIONS: -c name=value, -cname=value and
// --name=value. It returns the others as they were written, since some hosts route a connection by them.
func parseSwitches(options string) (settings []setting, others string) {
	var kept []string
	for words := switchWord().FindAllString(options, -1); len(words) > 0; words = words[1:] {
		written := words[0]
		if written == "-c" && len(words) > 1 {
			words = words[1:]
			written += " " + words[0]
		}
		var s setting
		if match := settingSwitch().FindStringSubmatch(escapedChar().ReplaceAllString(written, "$1")); match != nil {
			s = setting{strings.ToLower(strings.ReplaceAll(match[1], "-", "_")), match[2]}
		}
		if s.name == "" || slices.Contains(startupOnly, s.name) {
			kept = append(kept, written)
		} else {
			settings = append(settings, s)
		}
	}
	return settings, strings.Join(kept, " ")
}
