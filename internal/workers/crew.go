package workers

import (
	"context"
	"fmt"
	"slices"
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

	// Recorded follows each value but the batch's last, one call at a time. An error
	// stops the work.
	Recorded func() error

	shared bool
	mu     sync.Mutex // if shared, guards the ledger and these
	next   int        // the first point of the batch that nobody has claimed
	slab   []float64  // fresh memory for points
}

// slabSize is how many numbers are allocated at once for points, unless one point
// needs more: enough for several small batches, and few enough to stay in the cache.
const slabSize = 2048

// Evaluate records the missing values of the batch, or as many as it can.
func (c *Crew) Evaluate(ctx context.Context) error {
	workers := min(c.Workers, c.Ledger.Waiting())
	c.next, c.shared = 0, workers > 1
	if c.shared {
		return Together(ctx, workers, c.work)
	}
	return c.work(ctx)
}

// work evaluates points until none is left, or the work must stop. It holds the lock
// except during a call.
func (c *Crew) work(ctx context.Context) error {
	calling := false
	c.lock()
	defer func() {
		if calling { // a call that panics counts too
			c.lock()
			c.Ledger.Evaluations++
		}
		c.unlock()
	}()
	for c.next < c.Ledger.Size() && ctx.Err() == nil {
		i, q := c.next, c.Ledger.At(c.next)
		c.next++
		if q.Told {
			continue
		}
		x := c.memory()
		calling = true
		c.unlock()
		c.Ledger.Point(x, q)
		value, reading, err := c.call(ctx, x)
		c.lock()
		calling = false
		if err := c.record(i, value, reading, err); err != nil {
			return err
		}
	}
	return nil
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

// call evaluates the objective at x, and the constraints if there are any.
func (c *Crew) call(ctx context.Context, x []float64) (float64, *ledger.Reading, error) {
	if c.Constraints == nil {
		value, _, err := c.Objective(ctx, x)
		return value, nil, err
	}
	value, told, err := c.Objective(ctx, slices.Clone(x))
	if err != nil {
		return value, nil, err
	}
	reading := c.Constraints.Read(x, value, told)
	return value, &reading, nil
}

// record books a call, which counts as an evaluation even if it gave no value.
func (c *Crew) record(i int, value float64, reading *ledger.Reading, err error) error {
	if err != nil {
		err = Failed(err)
	} else if reading != nil {
		err = c.Ledger.Admit(*reading)
	}
	if err != nil {
		c.Ledger.Evaluations++
		return err
	}
	c.Ledger.Record(i, value)
	if reading != nil {
		c.Ledger.RecordReading(i, *reading)
	}
	if c.Recorded == nil || c.Ledger.Waiting() == 0 {
		return nil
	}
	return c.Recorded()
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
