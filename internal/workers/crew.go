package workers

import (
	"context"
	"fmt"
	"sync"

	"github.com/cmaes/cmaes/internal/ledger"
)

// An Objective gives a value, and the values of any constraints that come with it.
type Objective func(context.Context, []float64) (float64, []float64, error)

// Failed wraps an objective's error.
func Failed(err error) error { return fmt.Errorf("cmaes: objective: %w", err) }

// A Crew evaluates the open batch of a ledger. Values are recorded by position, so their
// order of arrival has no effect on the search.
type Crew struct {
	Ledger      *ledger.Ledger
	Objective   Objective
	Constraints *ledger.Constraints // nil without any
	Workers     int
	Variables   int

	// Recorded follows the value of point i, one call at a time. An error stops the work.
	Recorded func(i int) error

	shared bool
	mu     sync.Mutex // if shared, guards the ledger and the rest
	slab   []float64  // fresh memory for points

	// Points are claimed in passes over the batch, those with the fewest errors first.
	pass, next, unclaimed int
}

// slabSize is how many numbers are allocated at once for points, unless one point
// needs more: enough for several small batches, and few enough to stay in the cache.
const slabSize = 2048

// Evaluate records the missing values of the batch, or as many as it can.
func (c *Crew) Evaluate(ctx context.Context) error {
	c.pass, c.next, c.unclaimed = 0, 0, c.Ledger.Waiting()
	workers := min(c.Workers, c.unclaimed)
	c.shared = workers > 1
	if c.shared {
		return Together(ctx, workers, c.work)
	}
	return c.work(ctx)
}

// work evaluates points until none is left, or the work must stop. It holds the lock
// except during a call.
func (c *Crew) work(ctx context.Context) error {
	var calling *ledger.Request
	c.lock()
	defer func() {
		if calling != nil { // it panicked
			c.lock()
			c.blame(ctx, calling)
		}
		c.unlock()
	}()
	for c.unclaimed > 0 && ctx.Err() == nil {
		i, q := c.claim()
		if q == nil {
			continue
		}
		x, spare := c.memory(), []float64(nil)
		if c.Constraints != nil {
			spare = c.memory()
		}
		calling = q
		c.unlock()
		c.Ledger.Point(x, q)
		var reading ledger.Reading
		value, err := c.call(ctx, x, spare, &reading)
		c.lock()
		calling = nil
		if err := c.record(ctx, i, value, &reading, err); err != nil {
			return err
		}
	}
	return nil
}

// claim looks at the next point of the pass, and returns its request if it is to be called.
func (c *Crew) claim() (i int, q *ledger.Request) {
	if c.next == c.Ledger.Size() {
		c.pass, c.next = c.pass+1, 0
	}
	i, q = c.next, c.Ledger.At(c.next)
	c.next++
	if q.Told || q.Errors != c.pass {
		return i, nil
	}
	c.unclaimed--
	if c.pass == ledger.MostErrors {
		c.Ledger.Abandon(i, c.Constraints != nil)
		return i, nil
	}
	return i, q
}

// blame books a call that gave no value, which counts as an evaluation all the same. One
// that was cancelled is not the point's fault. The work ends with it.
func (c *Crew) blame(ctx context.Context, q *ledger.Request) {
	c.Ledger.Evaluations++
	c.unclaimed = 0
	if ctx.Err() == nil {
		q.Errors++
	}
}

func (c *Crew) memory() (x []float64) {
	n := c.Variables
	if len(c.slab) < n {
		c.slab = make([]float64, max(1, slabSize/n)*n)
	}
	rest := len(c.slab) - n
	x = c.slab[rest:][:n:n]
	c.slab = c.slab[:rest]
	return x
}

// call evaluates the objective at x. If there are constraints it reads them at a copy in spare,
// since the objective may overwrite x.
func (c *Crew) call(ctx context.Context, x, spare []float64, reading *ledger.Reading) (float64, error) {
	copy(spare, x)
	value, told, err := c.Objective(ctx, x)
	if err == nil && c.Constraints != nil {
		*reading = c.Constraints.Read(spare, value, told)
	}
	return value, err
}

func (c *Crew) record(ctx context.Context, i int, value float64, reading *ledger.Reading, err error) error {
	if err != nil {
		err = Failed(err)
	} else if c.Constraints != nil {
		err = c.Ledger.Admit(*reading)
	}
	if err != nil {
		c.blame(ctx, c.Ledger.At(i))
		return err
	}
	c.Ledger.Record(i, value)
	if c.Constraints != nil {
		c.Ledger.RecordReading(i, *reading)
	}
	if c.Recorded == nil {
		return nil
	}
	return c.Recorded(i)
}

func (c *Crew) lock() {
	if c.shared {
		c.mu.Lock()
	}
}

func (c *Crew) unlock() {
	if c.shared {
		c.mu.Unlock()
	}
}
