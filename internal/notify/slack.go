package notify

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/internal/printable"
	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

// slackMessage is plain text: with markup off, no name can become a link or a mention.
type slackMessage struct {
	Text   string `json:"text"`
	Markup bool   `json:"mrkdwn"`
	Unfurl bool   `json:"unfurl_links"`
}

func slackMessageOf(a alert) slackMessage {
	// Slack splits a message that is longer than 4,000 characters.
	const mostBytes, mostIssues, mostRunes = 3000, 5, 400
	wording := map[event]string{
		eventFailing: "❌ %s is failing", eventUnchecked: "❓ %s cannot be checked", eventRecovered: "✅ %s has recovered", eventRemoved: "➖ %s is no longer checked",
	}
	var text strings.Builder
	line := func(format string, args ...any) {
		runes := []rune(printable.Text(fmt.Sprintf(format, args...)))
		if len(runes) > mostRunes {
			runes = append(runes[:mostRunes], '…')
		}
		text.WriteString(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(string(runes)) + "\n")
	}
	line("assay: %s", report.Caption(plan.Run{ID: a.Run, Schedule: a.Schedule}))
	for i, c := range a.Changes {
		if text.Len() > mostBytes {
			line("… and %d more: see assay history", len(a.Changes)-i)
			break
		}
		if c.Source != "" {
			c.Table += " on " + c.Source
		}
		if c.Counts == (report.Tally{}) {
			line(wording[c.Event], c.Table)
		} else {
			line(wording[c.Event]+" (%s)", c.Table, c.Counts)
		}
		for j, problem := range c.Issues {
			if j == mostIssues || text.Len() > mostBytes {
				line("    • and %d more", len(c.Issues)-j)
				break
			}
			line("    • %s: %s", problem.Check, problem.Reason)
		}
	}
	return slackMessage{Text: strings.TrimSpace(text.String())}
}
