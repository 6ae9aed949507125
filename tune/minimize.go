package tune

import (
	"context"
	"slices"

	"github.com/cmaes/cmaes"
)

// Minimize searches for the struct at which f is lowest, beginning with start. It returns the
// very struct that gave the result's F. f may keep or change its argument's tagged fields.
//
// Errors and NaN from f, and the end of ctx, are handled as by [cmaes.Optimizer.Run]. An error
// comes with the best struct so far, which at first is start.
func Minimize[T any](ctx context.Context, start T, f func(context.Context, T) (float64, error), options ...cmaes.Option) (T, cmaes.Result, error) {
	if f == nil {
		return start, noResult, errNilObjective
	}
	t, err := New(start, options...)
	if err != nil {
		return start, noResult, err
	}
	return t.Run(ctx, f)
}

// Maximize is like [Minimize], but searches for the highest value.
func Maximize[T any](ctx context.Context, start T, f func(context.Context, T) (float64, error), options ...cmaes.Option) (T, cmaes.Result, error) {
	return Minimize(ctx, start, f, append(slices.Clip(options), cmaes.WithMaximize())...)
}

// MinimizeConstrained is like [Minimize] for an objective that also measures constraints. A struct
// is feasible if each of their values is at most zero. If none is, the error is [cmaes.ErrInfeasible].
func MinimizeConstrained[T any](ctx context.Context, start T, f func(context.Context, T) (value float64, constraints []float64, err error), options ...cmaes.Option) (T, cmaes.Result, error) {
	if f == nil {
		return start, noResult, errNilObjective
	}
	t, err := New(start, append(slices.Clip(options), cmaes.WithToldConstraints())...)
	if err != nil {
		return start, noResult, err
	}
	return t.RunConstrained(ctx, f)
}

// MaximizeConstrained is like [MinimizeConstrained], but searches for the highest value.
func MaximizeConstrained[T any](ctx context.Context, start T, f func(context.Context, T) (value float64, constraints []float64, err error), options ...cmaes.Option) (T, cmaes.Result, error) {
	return MinimizeConstrained(ctx, start, f, append(slices.Clip(options), cmaes.WithMaximize())...)
}
