package config

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/assay-sql/assay/contract"
)

// ChannelKind says what a channel's URL expects to be sent.
type ChannelKind string

// The kinds of channel.
const (
	Slack   ChannelKind = "slack"
	Webhook ChannelKind = "webhook"
)

// notifyKeys are the keys of an entry of `notify`, which has exactly one of them.
var notifyKeys = []string{string(Slack), string(Webhook)}

// Channel is somewhere that alerts go.
type Channel struct {
	Kind ChannelKind
	// Name stands for the channel in logs, metrics and the history, since its URL is a secret: slack, slack#2.
	Name string

	template urlTemplate
}

func decodeChannels(list contract.Node) []Channel {
	var channels []Channel
	seen := map[ChannelKind]int{}
	for _, entry := range list.List() {
		fields := entry.Fields(notifyKeys...)
		fields.RequireAny(notifyKeys...)
		if fields.Get(string(Slack)).Present() && fields.Get(string(Webhook)).Present() {
			entry.Errorf("each entry of notify is one channel: start the second with a dash")
		}
		for _, key := range notifyKeys {
			node := fields.Get(key)
			if !node.Present() {
				continue
			}
			c := Channel{Kind: ChannelKind(key), Name: key, template: decodeTemplate(node)}
			seen[c.Kind]++
			if seen[c.Kind] > 1 {
				c.Name = fmt.Sprintf("%s#%d", key, seen[c.Kind])
			}
			if text := c.template.text; text != "" && !contract.Variable.MatchString(text) && parseWebURL(text) == nil {
				node.Errorf("%s %s", key, needsWebURL)
			}
			channels = append(channels, c)
		}
	}
	return channels
}

const needsWebURL = "needs a URL that starts with https:// or http://"

// URL fills in the channel's address, all of which is a secret.
func (c Channel) URL() (*url.URL, error) {
	text, err := c.template.expand()
	if err != nil {
		return nil, err
	}
	if u := parseWebURL(text); u != nil {
		return u, nil
	}
	return nil, fmt.Errorf("%s: %s %s", c.template.position, c.Kind, needsWebURL)
}

func parseWebURL(text string) *url.URL {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil
	}
	return u
}
