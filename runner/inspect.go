package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/assay-sql/assay/dialects"
	"github.com/assay-sql/assay/plan"
)

// asker lets a dialect put questions to the server. Each is sent once in a run.
func (c *connection) asker(ctx context.Context) dialects.Ask {
	return func(sql string) ([][]string, error) {
		answer, _ := c.asked.LoadOrStore(sql, sync.OnceValues(func() ([][]string, error) {
			rows, fault := c.query(ctx, plan.Query{SQL: dialects.Layout(sql)})
			switch {
			case fault == nil:
				return texts(rows), nil
			case fault.Kind == plan.Denied:
				return nil, fmt.Errorf("%w: %w", dialects.ErrDenied, fault)
			case fault.Kind == plan.Rejected:
				return nil, fmt.Errorf("%w: %w", dialects.ErrRejected, fault)
			default:
				return nil, fault
			}
		}))
		return answer.(func() ([][]string, error))()
	}
}

func texts(rows []plan.Row) [][]string {
	all := make([][]string, len(rows))
	for i, row := range rows {
		all[i] = make([]string, len(row))
		for j, value := range row {
			all[i][j] = value.Text
		}
	}
	return all
}

// inspectionFault gives the error of a dialect that was given an Ask as a new Fault, or nil for none.
func inspectionFault(err error) *plan.Fault {
	fault, isFault := errors.AsType[*plan.Fault](err)
	switch {
	case err == nil:
		return nil
	case isFault:
		return new(*fault)
	case errors.Is(err, dialects.ErrRowPolicy):
		return &plan.Fault{Kind: plan.Denied, Message: err.Error()}
	case errors.Is(err, dialects.ErrBehind):
		return &plan.Fault{Kind: plan.Unreachable, Message: err.Error()}
	default:
		return &plan.Fault{Kind: plan.Rejected, Message: err.Error()}
	}
}
