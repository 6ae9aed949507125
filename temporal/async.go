package temporal

import (
	"context"
	"errors"
)

// asyncOptimizer is apart from [Optimizer], which types without these methods must
// go on satisfying.
type asyncOptimizer[R any] interface {
	Optimizer[R]
	IsAsync() bool
	Run(ctx context.Context, f func(ctx context.Context, x []float64) (float64, error)) (R, error)

	// CallID names the call whose context this is: alike after a resume, and unlike
	// any call of another search.
	CallID(ctx context.Context) string
}

// A setback is an error of the driver's, as the cause for which it ended the search.
type setback struct{ error }

func (s setback) Unwrap() error { return s.error }

// runAsync makes each point a batch of its own.
func runAsync[R any](ctx context.Context, opt asyncOptimizer[R], d *driver) (res R, err error) {
	if ctx == nil {
		return resultSoFar(opt), wrap(ErrInvalidArgument, "the context is nil")
	}
	// The search's identity must be saved before any workflow bears it.
	if _, err := opt.BatchID(); err != nil {
		return resultSoFar(opt), err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	res, err = opt.Run(ctx, func(ctx context.Context, x []float64) (float64, error) {
		values, err := d.evaluate(ctx, opt.CallID(ctx), [][]float64{x})
		if err == nil {
			return values[0], nil
		}
		// The optimizer would blame an error on the point, but not a cancellation.
		if ctx.Err() == nil {
			abort(setback{err})
		}
		return 0, err
	})
	var s setback
	if errors.As(err, &s) {
		return res, s.error // the caller has cancelled nothing
	}
	return res, err
}
