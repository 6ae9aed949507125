package workers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
)

// An Objective gives a value, and the values of any constraints that come with it.
type Objective func(context.Context, []float64) (float64, []float64, error)

// Failed wraps an objective's error.
func Failed(err error) error { return fmt.Errorf("cmaes: objective: %w", err) }

// A Misuse is an objective's error that is the fault of the program and not of the point, such as
// a wrong number of values. It ends the work with Err, whatever the policy.
type Misuse struct{ Err error }

func (m Misuse) Error() string { return m.Err.Error() }

type seedKey struct{}

// SeedOf returns the seed of the request for which the objective was called with ctx.
func SeedOf(ctx context.Context) uint64 {
	seed, _ := ctx.Value(seedKey{}).(uint64)
	return seed
}

// A Policy says what becomes of calls that take long or fail.
type Policy struct {
	Limit    time.Duration // of a call, or zero
	Tolerant bool          // an error is a failed evaluation, and the work goes on
}

// Excuses reports whether a call's error makes a failed evaluation, and no end of the work.
// One that follows a cancellation is not the point's fault.
func (p Policy) Excuses(ctx context.Context, err error) bool {
	return ctx.Err() == nil && (p.Tolerant || errors.Is(err, fault.ErrCallTimeLimit))
}

// A Call is what an evaluation gave.
type Call struct {
	Value    float64
	Reading  ledger.Reading
	Err      error
	Duration time.Duration // zero if it was not timed
}

// A Crew evaluates the requests of a ledger. Its methods want the gate held.
type Crew struct {
	Gate
	Policy
	Ledger      *ledger.Ledger
	Objective   Objective
	Constraints *ledger.Constraints // nil without any
	Workers     int
	Variables   int
	Deadline    time.Time // for calls to return, or zero
	Streaming   bool      // the work is a Stream
	Fitting     bool      // the objective gives residuals beside its value
	Packed      bool      // it gives several values, as by [ledger.Pack]

	// Called follows each call once it is booked, with or without a value. An error stops
	// the work. It may be nil. Calls are timed for it only if Timed is set.
	Called func(q *ledger.Request, call Call) error
	Timed  bool

	slab  []float64 // fresh memory
	spare int       // the points that it still has room for
	busy  []job     // the calls under way, if the gate is shared
	team  group     // the goroutines that make them

	values   int         // the calls that gave a number
	patience *time.Timer // of a stream; fires when the only calls left seem to hang

	// A batch's points are claimed in passes, those with the fewest errors first.
	pass, next, unclaimed int
}

// A job is a call under way.
type job struct {
	id    int
	began time.Time
}

// slabSize is how many numbers are allocated at once for points, unless one point
// needs more: enough for several small batches, and few enough to stay in the cache.
const slabSize = 2048

// together runs work on several goroutines, each with the gate.
func (c *Crew) together(ctx context.Context, workers int, work func(context.Context) error) error {
	return c.Outside(func() error {
		return c.team.together(ctx, workers, func(ctx context.Context) error {
			c.Lock()
			defer c.Unlock()
			return work(ctx)
		})
	})
}

// serve calls the objective for a request, outside the gate, and books what it gives.
func (c *Crew) serve(ctx context.Context, q *ledger.Request) error {
	x, spare, j := c.memory(), []float64(nil), job{id: q.ID}
	c.Ledger.Present(x, q)
	if c.Constraints != nil {
		spare = c.memory()
		copy(spare, x) // the objective may overwrite x
	}
	if c.Timed {
		j.began = time.Now()
	}
	if c.Shared {
		c.busy = append(c.busy, j)
	}
	returned := false
	defer func() {
		if !returned {
			c.Lock()
			_ = c.book(ctx, c.finish(j, q), j, &Call{Err: errPanic}) // the panic matters more
		}
	}()
	if q.Seed != 0 {
		ctx = context.WithValue(ctx, seedKey{}, q.Seed)
	}
	var call Call
	c.Unlock()
	if c.Limit == 0 {
		c.call(ctx, x, spare, &call)
	} else {
		call = c.callLimited(ctx, x, spare)
	}
	c.Lock()
	returned = true
	return c.book(ctx, c.finish(j, q), j, &call)
}

var errPanic = errors.New("the call panicked")

// finish ends a job, and returns its request, which other goroutines may have moved.
func (c *Crew) finish(j job, q *ledger.Request) *ledger.Request {
	if !c.Shared {
		return q
	}
	c.busy = slices.DeleteFunc(c.busy, func(other job) bool { return other.id == j.id })
	return c.Ledger.Find(j.id)
}

// stride aligns every point alike, since the rounding of gonum's floats.Sum depends on that,
// and an objective's value must not depend on the worker.
func (c *Crew) stride() int { return (c.Variables + 1) &^ 1 }

// memory returns fresh room for a point.
func (c *Crew) memory() []float64 {
	x, _ := c.memories(1)
	return x[:c.Variables:c.Variables]
}

// memories returns it for one point at least, and at most for those wanted.
func (c *Crew) memories(wanted int) (room []float64, count int) {
	stride := c.stride()
	if c.spare == 0 {
		c.spare = max(1, slabSize/stride)
		c.slab = make([]float64, c.spare*stride)
	}
	count = min(wanted, c.spare)
	c.spare -= count
	return c.slab[c.spare*stride:][:count*stride], count
}

// call evaluates the objective at x, and any constraints at spare.
func (c *Crew) call(ctx context.Context, x, spare []float64, call *Call) {
	var told []float64
	call.Value, told, call.Err = c.Objective(ctx, x)
	var residuals, objectives []float64
	if c.Packed && call.Err == nil {
		call.Value, objectives, told = ledger.Unpack(call.Value, told)
	}
	if c.Fitting {
		residuals, told = told, nil
	}
	if call.Err == nil && c.Constraints != nil {
		call.Reading = c.Constraints.Read(spare, call.Value, told)
	}
	call.Reading.Residuals, call.Reading.Objectives = residuals, objectives
}

func (c *Crew) callLimited(ctx context.Context, x, spare []float64) Call {
	var call Call
	err := Limited(ctx, c.Limit, func(ctx context.Context) error {
		c.call(ctx, x, spare, &call)
		return call.Err
	})
	if err != nil {
		return Call{Err: err}
	}
	return call
}

// book enters a call in the ledger, and returns the error with which the work must stop.
func (c *Crew) book(ctx context.Context, q *ledger.Request, j job, call *Call) (err error) {
	constrained := c.Constraints != nil
	if call.Err == nil && constrained {
		err = c.Ledger.Admit(call.Reading)
	}
	if misuse, ok := call.Err.(Misuse); ok { //nolint:errorlint // It is never wrapped.
		err = misuse.Err
	}
	switch {
	case err != nil:
		call.Err = err
		c.blame(ctx, q)
	case call.Err == nil:
		c.Ledger.Record(q, call.Value)
		c.values += num.Count(num.IsFinite(call.Value))
		if constrained {
			c.Ledger.RecordReading(q, call.Reading)
		}
	case c.Excuses(ctx, call.Err) && !errors.Is(call.Err, errPanic):
		c.Ledger.Fail(q, constrained)
	default:
		err = Failed(call.Err)
		if cause := context.Cause(ctx); cause != nil && !errors.Is(call.Err, cause) {
			call.Err = fmt.Errorf("%w: %w", cause, call.Err) // so that a record tells it from a failure
		}
		c.blame(ctx, q)
	}
	return c.announce(q, j, call, err)
}

// announce passes a call on to Called, and returns the first of err and that one's error.
func (c *Crew) announce(q *ledger.Request, j job, call *Call, err error) error {
	if c.Called == nil {
		return err
	}
	if call.Err != nil {
		call.Value, call.Reading = math.NaN(), ledger.Reading{}
	}
	if c.Timed {
		call.Duration = time.Since(j.began)
	}
	return cmp.Or(err, c.Called(q, *call))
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
