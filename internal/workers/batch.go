package workers

import (
	"context"

	"github.com/cmaes/cmaes/internal/ledger"
)

// Evaluate records the missing values of the batch, or as many as it can. Values are
// recorded by position, so their order of arrival has no effect on the search.
func (c *Crew) Evaluate(ctx context.Context) error {
	if !c.Shared && c.Constraints == nil && c.Called == nil && c.Policy == (Policy{}) {
		return c.sweep(ctx)
	}
	return c.passes(ctx)
}

func (c *Crew) passes(ctx context.Context) error {
	c.pass, c.next, c.unclaimed = 0, 0, c.Ledger.Waiting()
	if workers := min(c.Workers, c.unclaimed); workers > 1 {
		return c.together(ctx, workers, c.work)
	}
	return c.work(ctx)
}

// sweep is Evaluate with nothing but the calls, which for a cheap objective in a few variables
// saves a tenth of the whole time. It leaves points that have had errors to the passes.
func (c *Crew) sweep(ctx context.Context) error {
	var calling *ledger.Request
	defer func() {
		if calling != nil {
			c.blame(ctx, calling)
		}
	}()
	l, n, stride := c.Ledger, c.Variables, c.stride()
	for from := 0; from < l.Size(); {
		points, count := c.memories(l.Size() - from)
		l.PresentBatch(points, stride, from, from+count)
		for i, place := range l.Round.Batch[from : from+count] {
			q := &l.Round.Requests[place]
			if q.Told || q.Errors > 0 || q.Seed != 0 || ctx.Err() != nil {
				return c.passes(ctx)
			}
			calling = q
			value, _, err := c.Objective(ctx, points[i*stride:][:n:n])
			if err != nil {
				return Failed(err)
			}
			calling = nil
			l.Record(q, value)
		}
		from += count
	}
	return nil
}

// work evaluates points of the batch until none is left, or the work must stop.
func (c *Crew) work(ctx context.Context) error {
	for c.unclaimed > 0 && ctx.Err() == nil {
		q := c.claim()
		if q == nil {
			continue
		}
		if err := c.serve(ctx, q); err != nil {
			return err
		}
	}
	return nil
}

// claim looks at the next point of the pass, and returns its request if it is to be called.
func (c *Crew) claim() *ledger.Request {
	if c.next == c.Ledger.Size() {
		c.pass, c.next = c.pass+1, 0
	}
	q := c.Ledger.At(c.next)
	c.next++
	if q.Told || q.Errors != c.pass {
		return nil
	}
	c.unclaimed--
	if c.pass == ledger.MostErrors {
		c.Ledger.Abandon(q, c.Constraints != nil)
		return nil
	}
	return q
}
