package cmaes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/workers"
)

// Minimize searches for the lowest value of f, starting at x0 with the standard
// deviation sigma0: about a quarter of the distance within which the optimum is
// expected. f may keep or overwrite its argument, and returns NaN where it
// cannot be evaluated.
//
// A search that ends without converging is not an error; [Result.Stop] tells how
// it ended. Once the search has begun, an error comes with the best result so far.
func Minimize(f func(x []float64) float64, x0 []float64, sigma0 float64, options ...Option) (Result, error) {
	if f == nil {
		return noResult, errNilObjective
	}
	o, err := New(x0, sigma0, options...)
	if err != nil {
		return noResult, err
	}
	if o.config.CommonSeeds {
		return noResult, fault.Invalid("WithCommonSeeds needs an objective that can read its seed: use Run and Seed")
	}
	return o.run(context.Background(), func(_ context.Context, x []float64) (float64, []float64, error) { return f(x), nil, nil }, false)
}

// Maximize is like [Minimize], but searches for the highest value.
func Maximize(f func(x []float64) float64, x0 []float64, sigma0 float64, options ...Option) (Result, error) {
	return Minimize(f, x0, sigma0, append(slices.Clip(options), WithMaximize())...)
}

// Run evaluates f until the search is done, on as many goroutines as
// [WithWorkers] allows.
//
// If ctx ends, the time limit passes or f returns an error, Run cancels the
// context of the calls under way, waits for them as long as the time limits allow,
// and returns the best result so far with the error. A panic in f resurfaces in the
// caller of Run. After any of these the optimizer can go on, and asks only for the
// values it still lacks. A call that gave no value counts as an evaluation all the
// same. Its point is tried again after the rest of its batch, and after three errors
// counts as having given NaN.
func (o *Optimizer) Run(ctx context.Context, f func(ctx context.Context, x []float64) (float64, error)) (Result, error) {
	if f == nil {
		return noResult, errNilObjective
	}
	return o.run(ctx, func(ctx context.Context, x []float64) (float64, []float64, error) {
		value, err := f(ctx, x)
		return value, nil, err
	}, false)
}

// RunConstrained is like [Optimizer.Run] under [WithToldConstraints], for an objective
// that returns the constraint values too.
func (o *Optimizer) RunConstrained(ctx context.Context, f func(ctx context.Context, x []float64) (value float64, constraints []float64, err error)) (Result, error) {
	if f == nil {
		return noResult, errNilObjective
	}
	return o.run(ctx, f, true)
}

// run evaluates f, which gives constraint values if told is set.
func (o *Optimizer) run(ctx context.Context, f workers.Objective, told bool) (Result, error) {
	if o.optimizer == nil {
		return noResult, errZeroOptimizer
	}
	c, crew := o.config, o.newCrew()
	crew.Objective, crew.Fitting, crew.Packed = f, c.Fit && c.Open, c.Front
	if c.IsConstrained() {
		crew.Constraints = &c.constraints
	}
	if s, isStream := o.schedule.(stream); isStream {
		crew.Streaming = true
		return o.drive(ctx, crew, told, func(ctx context.Context) error { return s.flow(ctx, crew) })
	}
	if s := &o.session; s.noting || s.progress != nil || crew.Policy != (workers.Policy{}) {
		crew.Called = o.called
	}
	return o.drive(ctx, crew, told, func(ctx context.Context) error { return o.loop(ctx, crew.Evaluate) })
}

func (o *optimizer) newCrew() *workers.Crew {
	c := o.config
	crew := &workers.Crew{Ledger: o.ledger, Workers: c.Workers, Variables: len(c.X0), Timed: len(c.records) > 0}
	crew.Policy = workers.Policy{Limit: c.CallTimeLimit.Value, Tolerant: c.Tolerant}
	crew.Shared = c.Workers > 1 || c.TimeLimit.Set || c.Async
	return crew
}

// called follows a call for a batch.
func (o *optimizer) called(q *ledger.Request, call workers.Call) error {
	o.note(q, &call)
	if !q.Told || o.ledger.Waiting() == 0 {
		return nil // the work stops, or the batch is about to be closed
	}
	return o.moveOn(o.saveIfDue)
}

// RunBatch is like [Optimizer.Run] for an objective that evaluates many points
// in one call, and returns their values in the same order. A call that returns
// an error counts as no evaluation, and its points are asked for again; so
// return NaN, not an error, for a single point that fails. Under [WithContinueOnError]
// and [WithCallTimeLimit], all points of such a call have failed.
func (o *Optimizer) RunBatch(ctx context.Context, f func(ctx context.Context, points [][]float64) ([]float64, error)) (Result, error) {
	switch {
	case f == nil:
		return noResult, errNilObjective
	case o.optimizer == nil:
		return noResult, errZeroOptimizer
	}
	crew := o.newCrew()
	evaluate := func(ctx context.Context) error { return o.callBatch(ctx, crew, f) }
	return o.drive(ctx, crew, false, func(ctx context.Context) error { return o.loop(ctx, evaluate) })
}

// callBatch records the missing values of the batch, from one call.
func (o *Optimizer) callBatch(ctx context.Context, crew *workers.Crew, f func(context.Context, [][]float64) ([]float64, error)) error {
	points, pending := o.points(), o.Pending()
	for k, i := range pending {
		points[k], pending[k] = points[i], o.ledger.Round.Batch[i]
		o.session.startClock(o.ledger.At(i).ID)
	}
	var values []float64
	err := crew.Outside(func() error {
		return workers.Limited(ctx, crew.Limit, func(ctx context.Context) (err error) {
			values, err = f(ctx, points[:len(pending)])
			return err
		})
	})
	switch {
	case err != nil && crew.Excuses(ctx, err):
		for _, i := range pending {
			o.fail(&o.ledger.Round.Requests[i], err)
		}
		return nil
	case err != nil:
		return workers.Failed(err)
	case len(values) != len(pending):
		return fault.Invalid("the objective returned %d values for %d points", len(values), len(pending))
	}
	err = o.record(pending, values, nil)
	if err != nil {
		o.ledger.Evaluations += len(pending)
	}
	return err
}

// loop evaluates one batch after another. evaluate records the missing values of the open
// batch, or as many as it can.
func (o *optimizer) loop(ctx context.Context, evaluate func(context.Context) error) error {
	for done := o.done(); !done; done = o.session.concluded {
		if err := o.runBatch(ctx, evaluate); err != nil {
			return err
		}
	}
	return nil
}

func (o *optimizer) runBatch(ctx context.Context, evaluate func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	o.openBatch()
	if err := o.saveIfDue(); err != nil {
		return err
	}
	err := evaluate(ctx)
	if o.ledger.Waiting() > 0 {
		return cmp.Or(err, ctx.Err())
	}
	return o.moveOn(o.saveIfDue)
}

// errEnough ends a stream whose search has no use for the calls under way.
var errEnough = errors.New("enough")

// flow gives each free worker a point. A search that converges waits for the calls under way,
// since one of them may yet be better.
func (s stream) flow(ctx context.Context, crew *workers.Crew) error {
	arrived := func() error {
		err := s.moveOn(s.saveIfDue)
		if stop := s.stop(); err == nil && (s.session.halt != Running || stop == StopTarget || stop == StopUnbounded) {
			return errEnough
		}
		return err
	}
	crew.Called = func(q *ledger.Request, call workers.Call) error {
		s.note(q, &call)
		return arrived()
	}
	next := func(taken func(*ledger.Request) bool) (*ledger.Request, error) {
		if s.done() {
			return nil, nil
		}
		q := s.next(taken)
		if s.id != [2]uint64{} {
			return q, s.save() // the call's name must outlive the process
		}
		return q, s.saveIfDue()
	}
	return cmp.Or(crew.Stream(ctx, workers.Feed{Next: next, Abandoned: arrived, IsDone: s.done}), ctx.Err())
}
