package contract

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

var durationForm = regexp.MustCompile(`^(?:(\d+(?:\.\d+)?)([dw]))?([\d.hms]*)$`)

var hoursPerUnit = map[string]time.Duration{"": 1, "d": 24, "w": 7 * 24}

// ParseDuration reads a length of time such as 90m, 36h, 2d, 1w or 1d12h.
func ParseDuration(text string) (time.Duration, error) {
	invalid := fmt.Errorf("%q is not a length of time such as 90m, 36h or 2d", text)
	match := durationForm.FindStringSubmatch(strings.ReplaceAll(text, " ", ""))
	if match == nil || match[0] == "" {
		return 0, invalid
	}
	hours, hoursErr := time.ParseDuration("0" + match[1] + "h")
	rest, restErr := time.ParseDuration("0s" + match[3])
	factor := hoursPerUnit[match[2]]
	if hoursErr != nil || restErr != nil || hours > (math.MaxInt64-rest)/factor {
		return 0, invalid
	}
	return hours*factor + rest, nil
}

// Duration reads a length of time as ParseDuration does.
func (n Node) Duration() time.Duration {
	text := n.Text()
	if text == "" {
		return 0
	}
	duration, err := ParseDuration(text)
	if err != nil {
		n.Errorf("%s: %v", n.key, err)
	}
	return duration
}
