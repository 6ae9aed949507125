// Package cmaes minimizes functions without gradients, by the covariance matrix
// adaptation evolution strategy (CMA-ES).
//
// CMA-ES samples points from a distribution about a mean, ranks them by their
// values, and moves and reshapes it towards the better ones. It needs only
// values, and copes with bad scaling, coupled variables, kinks, mild noise and
// failed evaluations. Expect it to take from a hundred to a few thousand
// evaluations for each variable.
//
// # Starting
//
// [Minimize] and [Maximize] take the objective, a starting point x0, and sigma0,
// about a quarter of the distance within which you expect the optimum:
//
//	res, err := cmaes.Minimize(f, x0, 0.5)
//
// If the variables have limits, add [WithBounds]: before it stops, the search may
// try points far from x0. If they have different units, [WithScales] saves
// evaluations. To evaluate points yourself, create an [Optimizer] with [New] and
// alternate [Optimizer.Ask] and [Optimizer.Tell], or for one point at a time
// [Optimizer.Next] and [Optimizer.Report].
//
// # Harder problems
//
//   - Many local optima: [WithRestarts], and [WithLongJumps] if they are rugged.
//   - Expensive evaluations: [WithSurrogate], [WithAsync], [WithCallTimeLimit], [WithCheckpoint].
//   - Whole numbers and steps: [WithIntegers], [WithSteps].
//   - Decades, angles and labels: [WithLogScale], [WithPeriodic], [WithCategories].
//   - Constraints beyond bounds: [WithLinearConstraints], [WithConstraints],
//     [WithEqualities].
//   - Noisy values: [WithNoise].
//   - Thousands of variables: [WithCovariance].
//
// Package fit fits models to data, tune finds the best values for the fields of a
// struct, and pareto the trade-off between several objectives. The module's docs
// directory has a page on each topic.
//
// # What you can rely on
//
//   - [Result.F] is exactly what the objective returned at [Result.X], the best of
//     all calls. x0 is evaluated too, so the result is never worse than the start.
//     Under constraints only feasible points count, and under noise, declared by
//     [WithNoise] or found, the result is an estimate and [Result.Noisy] is set.
//   - Every point lies within the bounds, and the budget is never exceeded.
//   - NaN means a failed evaluation, and ranks last.
//   - The search stops by itself, and [Result.Stop] says why. Except under
//     noise, it examines the best point before it claims convergence, and on
//     any sign of trouble tries other scales and starts. [Result.NoEffect] and
//     [Result.Runaway] name the variables that it could not determine.
//   - Rescaling the objective, or a variable with its bounds and scale, changes
//     neither the search nor when it stops.
//   - Slices are never shared: the package copies what it is given, and what it
//     hands out is yours.
//   - Bad input gives an error, not a panic, and a refused call changes nothing.
//   - The same seed gives the same bits on the same build and kind of CPU; under
//     [WithAsync], for values that arrive in the same order.
//
// # The algorithm
//
// The default is CMA-ES with the active covariance update, diagonal decoding and
// samples that are orthogonal, mirrored and of even length, and so not exactly normal.
// [WithClassic] selects the textbook algorithm, and [Optimizer.Params] shows the
// constants of either.
package cmaes
