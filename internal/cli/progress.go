package cli

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/assay-sql/assay/plan"
)

// progress keeps one line on a terminal up to date while a run goes on. Elsewhere it does nothing.
type progress struct {
	tables  atomic.Int64
	done    chan struct{}
	drawing sync.WaitGroup
}

func startProgress(w io.Writer) *progress {
	p := &progress{done: make(chan struct{})}
	if terminal := terminalOf(w); terminal != nil {
		p.drawing.Go(func() { p.draw(terminal) })
	}
	return p
}

func (p *progress) draw(w io.Writer) {
	const clearLine = "\r\x1b[K"
	started := time.Now()
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			fmt.Fprintf(w, "%schecking: %d done, %s", clearLine, p.tables.Load(), time.Since(started).Round(time.Second))
		case <-p.done:
			fmt.Fprint(w, clearLine)
			return
		}
	}
}

func (p *progress) finished(plan.TableReport) { p.tables.Add(1) }

func (p *progress) stop() {
	close(p.done)
	p.drawing.Wait()
}
