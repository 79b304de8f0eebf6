package trino

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/internal/lazy"
	"github.com/assay-sql/assay/plan"
)

// queryInfo is the part of a query's record that says what access control did to it. A plan would not do, since a
// connector may take a filter in, and a view's own conditions look the same.
type queryInfo struct {
	ReferencedTables []struct {
		Catalog, Schema string
		Filters         []string
		// Columns are those that the query uses. Older servers list several masks.
		Columns []struct {
			Mask  string
			Masks []string
		}
	}
}

var pollAddress = lazy.Regexp(`/v1/statement/(?:queued|executing)/([^/]+)/.*`)

// confirmUnfiltered returns an error if a row filter or a column mask applied to a query.
// Every user may see their own queries, but a proxy may keep them from it, and then nothing can be told.
func (t *transport) confirmUnfiltered(ctx context.Context, query *exchange) error {
	poll := query.lastPoll.Load()
	if poll == nil || !pollAddress().MatchString(poll.URL.Path) {
		return nil
	}
	request := poll.Clone(ctx)
	request.Header = query.submission.Load().Header.Clone() // a poll does not name the user
	request.URL.Path, request.URL.RawQuery = pollAddress().ReplaceAllString(request.URL.Path, "/v1/query/$1"), ""
	request.Header.Del("Accept-Encoding") // which leaves unpacking to the transport
	response, err := t.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
		return &plan.Fault{Kind: plan.Unreachable, Code: fmt.Sprintf("HTTP %d", status), Message: "the server did not say whether a row filter applied"}
	}
	if response.StatusCode != http.StatusOK || !strings.Contains(response.Header.Get("Content-Type"), "json") {
		return nil
	}
	var info queryInfo
	if err := json.NewDecoder(response.Body).Decode(&info); err != nil {
		return fmt.Errorf("read the query's record: %w", err)
	}
	if err := info.restriction(); err != nil {
		return &plan.Fault{Kind: plan.Denied, Message: err.Error()}
	}
	return nil
}

func (info queryInfo) restriction() error {
	for _, table := range info.ReferencedTables {
		if table.Catalog == "system" || table.Schema == "information_schema" {
			continue
		}
		if slices.ContainsFunc(table.Filters, func(filter string) bool { return !strings.EqualFold(filter, "true") }) {
			return dialects.ErrRowPolicy
		}
		for _, column := range table.Columns {
			if column.Mask != "" || len(column.Masks) > 0 {
				return errors.New("a column mask applies to this login: exempt it, or add row_security=on to the URL to check what it sees")
			}
		}
	}
	return nil
}
