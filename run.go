package cmaes

import (
	"cmp"
	"context"
	"slices"

	"github.com/cmaes/cmaes/internal/fault"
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
		return Result{}, errNilObjective
	}
	o, err := New(x0, sigma0, options...)
	if err != nil {
		return Result{}, err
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
// context of the calls under way, waits for them, and returns the best result so
// far with the error. A panic in f resurfaces in the caller of Run. After any of
// these the optimizer can go on, and asks only for the values it still lacks. A
// call that gave no value counts as an evaluation all the same. Its point is tried
// again after the rest of its batch, and after three errors counts as having given NaN.
func (o *Optimizer) Run(ctx context.Context, f func(ctx context.Context, x []float64) (float64, error)) (Result, error) {
	if f == nil {
		return Result{}, errNilObjective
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
		return Result{}, errNilObjective
	}
	return o.run(ctx, f, true)
}

// run evaluates f, which gives constraint values if told is set.
func (o *Optimizer) run(ctx context.Context, f workers.Objective, told bool) (Result, error) {
	if o.optimizer == nil {
		return Result{}, errZeroOptimizer
	}
	c := o.config
	crew := &workers.Crew{Ledger: o.ledger, Objective: f, Workers: c.Workers, Variables: len(c.X0)}
	if c.IsConstrained() {
		crew.Constraints = &c.constraints
	}
	if o.session.saver != nil {
		crew.Recorded = func(i int) error {
			o.note(i)
			if o.ledger.Waiting() == 0 {
				return nil // the batch is saved once it is closed
			}
			return o.saveIfDue()
		}
	}
	return o.drive(ctx, crew.Evaluate, told)
}

// RunBatch is like [Optimizer.Run] for an objective that evaluates many points
// in one call, and returns their values in the same order. A call that returns
// an error counts as no evaluation, and its points are asked for again; so
// return NaN, not an error, for a single point that fails.
func (o *Optimizer) RunBatch(ctx context.Context, f func(ctx context.Context, points [][]float64) ([]float64, error)) (Result, error) {
	if f == nil {
		return Result{}, errNilObjective
	}
	return o.drive(ctx, func(ctx context.Context) error {
		points, pending := o.points(), o.Pending()
		for k, i := range pending {
			points[k] = points[i]
		}
		values, err := f(ctx, points[:len(pending)])
		switch {
		case err != nil:
			return workers.Failed(err)
		case len(values) != len(pending):
			return fault.Invalid("the objective returned %d values for %d points", len(values), len(pending))
		}
		all := make([]float64, len(points))
		for k, i := range pending {
			all[i] = values[k]
		}
		err = o.record(0, all, nil)
		if err != nil {
			o.ledger.Evaluations += len(pending)
		}
		return err
	}, false)
}

// drive is the loop behind Run and RunBatch. evaluate records the missing values
// of the open batch, or as many as it can.
func (o *Optimizer) drive(ctx context.Context, evaluate func(context.Context) error, told bool) (Result, error) {
	switch {
	case ctx == nil:
		return Result{}, fault.Invalid("the context is nil")
	case o.optimizer == nil:
		return Result{}, errZeroOptimizer
	}
	if err := o.config.checkTelling(told); err != nil {
		return Result{}, err
	}
	s := &o.session
	s.begin(o.config)
	if s.saver != nil && !s.finished {
		if err := s.saver.Hold(); err != nil {
			s.interrupt(ctx, err)
			return o.Result(), o.Err()
		}
		defer s.saver.Release()
		s.saver.Start()
	}
	if o.config.TimeLimit.Set {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, s.deadline, ErrTimeLimit)
		defer cancel()
	}
	o.loop(ctx, evaluate)
	return o.Result(), o.Err()
}

func (o *optimizer) loop(ctx context.Context, evaluate func(context.Context) error) {
	o.session.driving = true
	// Whatever ends the loop, a panic included, what was paid for is kept.
	defer o.pause()
	for done := o.done(); !done; done = o.session.concluded {
		if err := o.runBatch(ctx, evaluate); err != nil {
			o.session.interrupt(ctx, err)
			return
		}
	}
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
	return o.closeBatch(o.saveIfDue)
}

// pause leaves the optimizer ready to go on, and reports and saves where it is.
func (o *optimizer) pause() {
	o.session.driving = false
	o.trimBatch()
	if !o.session.concluded {
		_ = o.conclude() // the session keeps the error
	}
}

// trimBatch withdraws a batch that the budget no longer covers.
func (o *optimizer) trimBatch() {
	if o.ledger.Waiting() > max(0, o.ledger.Remaining()) {
		o.closeRound()
	}
}

// conclude saves and reports a search that has ended or paused.
func (o *optimizer) conclude() (err error) {
	s := &o.session
	s.concluded = true
	if !s.finished {
		o.outdate()
		err = o.save()
	}
	if s.progress != nil {
		o.printEnd(s.progress)
	}
	return err
}
