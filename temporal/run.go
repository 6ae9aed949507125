package temporal

import (
	"context"

	"go.temporal.io/sdk/client"
)

// Optimizer is what [Run] needs of a *cmaes.Optimizer, whose R is cmaes.Result.
type Optimizer[R any] interface {
	// RunBatch calls f for one batch after another until the search is done.
	RunBatch(ctx context.Context, f func(ctx context.Context, points [][]float64) ([]float64, error)) (R, error)

	// BatchID names the present batch: alike after a resume, and unlike any batch
	// of another search.
	BatchID() (string, error)
}

// Run drives opt until its search is done, and has the workers of taskQueue
// evaluate the objective that they registered under that name.
//
// If ctx ends or the search cannot go on, Run cancels the remote work and returns
// the best result of the complete batches with the error. A later Run, with this
// optimizer or one resumed from its checkpoint, evaluates only the points that had
// not finished.
//
// Under cmaes.WithAsync there are no batches: as many points as cmaes.WithWorkers says
// are out at a time, and each value makes room for the next point.
func Run[R any](ctx context.Context, opt Optimizer[R], c client.Client, taskQueue, objective string, options ...Option) (R, error) {
	switch {
	case opt == nil:
		return resultSoFar(opt), wrap(ErrInvalidArgument, "the optimizer is nil")
	case c == nil:
		return resultSoFar(opt), wrap(ErrInvalidArgument, "the client is nil")
	}
	config, err := newConfig(taskQueue, objective, options)
	if err != nil {
		return resultSoFar(opt), err
	}
	if seeded, ok := opt.(interface{ Seeds() []uint64 }); ok && seeded.Seeds() != nil {
		return resultSoFar(opt), wrap(ErrInvalidArgument, "WithCommonSeeds cannot work, since a worker gets only the point; use WithNoise")
	}
	d := &driver{config: config, client: c}
	defer d.close()
	if async, ok := opt.(asyncOptimizer[R]); ok && async.IsAsync() {
		return runAsync(ctx, async, d)
	}
	return opt.RunBatch(ctx, func(ctx context.Context, points [][]float64) ([]float64, error) {
		batchID, err := opt.BatchID()
		if err != nil {
			return nil, err
		}
		return d.evaluate(ctx, batchID, points)
	})
}

// resultSoFar comes with a refusal, for a zero result would show the value 0 as if it had been found.
func resultSoFar[R any](opt Optimizer[R]) (result R) {
	if known, ok := opt.(interface{ Result() R }); ok {
		return known.Result()
	}
	return result
}
