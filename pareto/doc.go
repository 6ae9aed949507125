// Package pareto finds the trade-off between several objectives, such as cost and
// quality. One point dominates another if it is better in some objective and worse in
// none. The front is the points that nothing dominates.
//
//	res, err := pareto.Minimize(f, x0, sigma0, cmaes.WithMaxEvaluations(5000))
//	knee, ok := res.Knee()
//
// f returns two or more values. They need no weights, reference point or common unit.
// All are minimized, except those named by [WithMaximized].
//
// [Result.Front] holds the feasible points that no evaluation dominates. Above 5,000 points,
// those that add least to its hypervolume are dropped. [Result.Knee] and [Result.Spread]
// choose among them, and [Result.Hypervolume] compares fronts. The objectives must be
// repeatable; [Result.Noisy] says if they were found not to be.
//
// The options are those of package cmaes. One that has no meaning for a front, such as
// [cmaes.WithTarget], is refused. For a context, errors and constraints, or to evaluate
// the points yourself, use an [Optimizer].
package pareto
