package notify

import (
	"fmt"
	"strings"

	"github.com/assay-sql/assay/plan"
	"github.com/assay-sql/assay/report"
)

// slackMessage is plain text: with markup off, no name can become a link or a mention.
type slackMessage struct {
	Text   string `json:"text"`
	Markup bool   `json:"mrkdwn"`
	Unfurl bool   `json:"unfurl_links"`
}

func slackMessageOf(a Alert) slackMessage {
	// Slack splits a message that is longer than 4,000 characters.
	const mostBytes, mostIssues, mostRunes = 3000, 5, 400
	wording := map[Event]string{
		Failing: "❌ %s is failing", Unchecked: "❓ %s cannot be checked", Recovered: "✅ %s has recovered", Removed: "➖ %s is no longer checked",
	}
	var text strings.Builder
	line := func(format string, args ...any) {
		runes := []rune(report.Printable(fmt.Sprintf(format, args...)))
		if len(runes) > mostRunes {
			runes = append(runes[:mostRunes], '…')
		}
		text.WriteString(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(string(runes)) + "\n")
	}
	line("assay: %s", report.Caption(plan.Run{ID: a.Run, Schedule: a.Schedule}))
	for i, change := range a.Changes {
		if text.Len() > mostBytes {
			line("… and %d more: see assay history", len(a.Changes)-i)
			break
		}
		if change.Source != "" {
			change.Table += " on " + change.Source
		}
		if change.Counts == (report.Tally{}) {
			line(wording[change.Event], change.Table)
		} else {
			line(wording[change.Event]+" (%s)", change.Table, change.Counts)
		}
		for j, issue := range change.Issues {
			if j == mostIssues || text.Len() > mostBytes {
				line("    • and %d more", len(change.Issues)-j)
				break
			}
			line("    • %s: %s", issue.Check, issue.Reason)
		}
	}
	return slackMessage{Text: strings.TrimSpace(text.String())}
}
