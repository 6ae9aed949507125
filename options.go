package cmaes

import (
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/settings"
)

// An Option changes one setting of [New], [Minimize] or [Maximize]. Options
// copy the slices they are given. Those that list indices or names, and those for
// constraints, equalities, observers and records add up; of two of any other kind, the later counts.
type Option func(*config)

// given returns a copy of x that is not nil, for nil stands for an option left out.
func given(x []float64) []float64 { return append([]float64{}, x...) }

// WithSeed makes the run repeatable. Zero is a seed like any other. Without
// this option a seed is drawn at random and reported in [Result.Seed].
func WithSeed(seed uint64) Option {
	return func(c *config) { c.seed = &seed }
}

// WithSource draws all random numbers from source, in place of the default
// generator. Nothing else may use source while the optimizer does.
func WithSource(source rand.Source) Option {
	return func(c *config) { c.source, c.OwnSource = source, true }
}

// WithConstraints makes a point feasible only if every value of g there is at most
// zero. g must always return the same number of values; NaN counts as violated. It
// is called once for each evaluation, concurrently under [WithWorkers].
//
// The objective is called at infeasible points too, and x0 may be one. [Result.X] is
// the best feasible point; if there is none, the error is [ErrInfeasible]. Several such
// options add up.
func WithConstraints(g func(x []float64) []float64) Option {
	return func(c *config) { c.constraints.Inequalities = append(c.constraints.Inequalities, g) }
}

// WithEqualities is like [WithConstraints] for values of h that must be zero, to
// within a positive tolerance.
func WithEqualities(h func(x []float64) []float64, tolerance float64) Option {
	return func(c *config) {
		c.constraints.Equalities = append(c.constraints.Equalities, h)
		c.constraints.Tolerances = append(c.constraints.Tolerances, tolerance)
	}
}

// WithToldConstraints is like [WithConstraints] for values that come from the same
// simulation as the objective's. Hand over both through [Optimizer.RunConstrained],
// [Optimizer.Report], [Optimizer.TellConstrained] or [Optimizer.TellOneConstrained].
func WithToldConstraints() Option {
	return func(c *config) { c.ToldConstraints = true }
}

// WithMaximize searches for the highest value. [Maximize] implies it.
func WithMaximize() Option {
	return func(c *config) { c.Maximize = true }
}

// WithMaxEvaluations sets a budget that is never exceeded.
func WithMaxEvaluations(evaluations int) Option {
	return func(c *config) { c.Budget = settings.Some(evaluations) }
}

// WithTarget ends the search once a value is at least as good as target, and its point has
// given that value a second time.
func WithTarget(target float64) Option {
	return func(c *config) { c.Target = settings.Some(target) }
}

// WithTimeLimit ends the search with [ErrTimeLimit] after this much time. The
// clock starts with [New] or [Restore], and anew with each [Optimizer.Run].
//
// Calls under way have their contexts cancelled, and about a tenth of the limit to return, at
// most five seconds. One that takes longer is left running, and its value is not used.
func WithTimeLimit(limit time.Duration) Option {
	return func(c *config) { c.TimeLimit = settings.Some(limit) }
}

// WithCallTimeLimit makes a call of the objective that takes longer a failed evaluation, with
// [ErrCallTimeLimit]. Its context is cancelled. Go cannot stop a function that ignores that,
// so it is left running beside the next calls. It applies to [Minimize] and the Run methods.
func WithCallTimeLimit(limit time.Duration) Option {
	return func(c *config) { c.CallTimeLimit = settings.Some(limit) }
}

// WithContinueOnError makes an error of the objective a failed evaluation, as NaN is, where
// it would end a Run. [WithRecord] shows each, and a search in which all fail returns the first.
func WithContinueOnError() Option {
	return func(c *config) { c.Tolerant = true }
}

// Restarts is a rule for starting again when a run has ended.
type Restarts int

const (
	// IPOP doubles the population at each restart (Auger and Hansen 2005). It
	// suits many local optima with a global trend.
	IPOP Restarts = iota + 1
	// BIPOP takes turns between growing populations and short runs with small
	// populations and steps (Hansen 2009), so it also suits optima without a trend.
	// Except in the classic setting and under noise, it adds the jumps of
	// [WithLongJumps] from its first restart on. If all variables are continuous and
	// there are no constraint functions, it also adds runs that average out deep
	// ripples, favours the kind of run that does best, and sizes the last to the budget.
	BIPOP
)

// WithRestarts starts a new run whenever one ends, until the target, the budget
// or the time limit is reached, and keeps the best point of all. Without any of
// the three it stops after the ninth doubling of the population; with only a
// target, after about a hundred large runs. If no evaluation succeeds, it stops five
// runs after the last of any [WithRestartPoints].
//
// A variable with two finite bounds restarts at a random place between them, and
// any other at x0, or near it where runs would repeat each other. A run that clearly
// cannot beat the best point is cut short.
func WithRestarts(rule Restarts) Option {
	return func(c *config) { c.Restarts = settings.Some(settings.Rule(rule)) }
}

// WithRestartPoints begins the first restarts at these points, in order.
func WithRestartPoints(points ...[]float64) Option {
	points = num.CloneAll(points)
	return func(c *config) { c.RestartPoints = points }
}

// WithInitialPoints injects points at the start, as [Optimizer.Inject] does.
func WithInitialPoints(points ...[]float64) Option {
	points = num.CloneAll(points)
	return func(c *config) { c.InitialPoints = points }
}

// WithInitialCovariance starts the first run with the covariance sigma0²·matrix,
// times any scales. To go on from another optimizer, pass its
// [Optimizer.Covariance] with sigma0 = 1.
func WithInitialCovariance(matrix [][]float64) Option {
	m := num.CloneAll(matrix)
	return func(c *config) { c.Covariance = m }
}

// WithWarmStart fits the first run's mean and covariance to the best tenth of
// the points evaluated on a related task. The values are that task's, and only
// their order matters. No direction starts below a third of its usual deviation.
func WithWarmStart(points [][]float64, values []float64) Option {
	p, v := num.CloneAll(points), slices.Clone(values)
	return func(c *config) { c.WarmPoints, c.WarmValues, c.WarmRepeats = p, v, 0 }
}

// WithWorkers lets [Minimize], [Maximize] and [Optimizer.Run] call the objective
// on this many goroutines at once. They share each batch and wait for its slowest call, so the
// result does not depend on their number. [WithAsync] keeps them all busy instead.
func WithWorkers(workers int) Option {
	return func(c *config) { c.Workers, c.MostOut = workers, workers }
}

// WithCheckpoint saves the search to a file as it goes and when it ends, and goes
// on from that file if it is there. The options must be the same, except for the
// budget, the time limits, the workers and [WithContinueOnError]. A search that had ended is not run
// again: its result comes back with [ErrFinished].
//
// A value is in the file when the call that told it returns, or that call returns
// [ErrNotSaved]. Only [Minimize] and the Run methods save a cheap objective less often.
func WithCheckpoint(path string) Option {
	return func(c *config) { c.checkpoint = &path }
}

// WithKey names the objective in checkpoints, so that one saved under another
// key is refused. Change the key when the objective or its data change.
func WithKey(key string) Option {
	return func(c *config) { c.Key = key }
}

// WithProgress prints a table to w, at most a row a second, and at the end why
// the search stopped and what to try next. Until a point meets the constraints, a row
// shows the value of the least violating one, and ends in "(infeasible)". While a Run
// gets no value, another goroutine writes to w to say so.
func WithProgress(w io.Writer) Option {
	return func(c *config) { c.progress = &w }
}

// WithObserver calls observe after each generation, never twice at once,
// and stops the search if it returns true. observe may read, save or
// inject into the optimizer, but must not ask, tell or run it. Several observers are
// all called, in their order.
func WithObserver(observe func(Generation) (stop bool)) Option {
	return func(c *config) {
		if observe != nil {
			c.observers = append(c.observers, observe)
		}
	}
}

// WithTolerances sets when a run counts as converged. Both are relative: value
// to the size of the objective's values (default 1e-12), and step to sigma0,
// or to the distance travelled where that is less (default 1e-11). Zero goes
// on until rounding stops all progress.
func WithTolerances(value, step float64) Option {
	return func(c *config) { c.TolValue, c.TolStep = value, step }
}

// WithClassic runs the textbook (μ/μ_w, λ)-CMA-ES of Hansen's tutorial, with
// positive weights and independent samples B·D·z from the latest
// eigendecomposition.
//
// The default needs fewer evaluations and less time. It adds the active
// update, diagonal decoding and orthogonal, mirrored samples, and carries a triangular
// factor forward between decompositions by matrix products. Under constraints it
// also steps by models of their values.
func WithClassic() Option {
	return func(c *config) { c.Classic = true }
}

// A Model is a form of the covariance matrix. All but [Full] take time and memory
// in proportion to the number of variables.
type Model int

const (
	// Full learns every scale and correlation.
	Full Model = iota + 1
	// Diagonal learns a scale for each variable, and no correlations (sep-CMA-ES).
	Diagonal
	// LowRank learns the scales and a few long axes, as many as prove useful
	// (VkD-CMA).
	LowRank
	// LimitedMemory stretches the distribution along the recent steps of the
	// mean, which suits many long axes (LM-CMA). It learns no scales.
	LimitedMemory
)

// WithCovariance chooses the form of the covariance matrix. The default is [Full]
// for up to 1000 free variables, and [LowRank] above.
func WithCovariance(model Model) Option {
	return func(c *config) { c.Model = settings.Some(settings.Model(model)) }
}

// WithNoise is for an objective that gives different values at the same point, whose mean is
// to be optimized. Without it the search finds out by itself, unless few values differ. The
// search keeps its steps long enough to see through the noise, and enlarges the
// population as needed. With a budget, noise alone does not end it.
//
// The luckiest value is then not the result. [Result.X] is the best estimate of the
// optimum, and [Result.F] the average of fresh evaluations there, which are paid from
// the budget. A target counts once fresh evaluations show it to be reached, and
// constraints, which may be noisy too, once they show their means to be met; both with 99%
// confidence.
func WithNoise() Option {
	return func(c *config) { c.Noise = true }
}

// WithCommonSeeds is [WithNoise] for a simulation that can be given its random seed. Points that
// are compared with each other share one, so that much of their noise cancels, and every estimate
// of the result uses fresh ones. Read a point's seed from [Seed], [Trial] or [Optimizer.Seeds].
func WithCommonSeeds() Option {
	return func(c *config) { c.Noise, c.CommonSeeds = true, true }
}

// WithSurrogate spends computing time, up to some milliseconds an evaluation, to
// save evaluations. With up to 40 continuous variables and no constraints but bounds, the
// search begins with descents on a model of its values, which may end it before the first
// generation, and so before an observer is called. In the generations, a quadratic proposes
// its optimum, and ranks the population as long as it predicts well. It pays most on smooth
// objectives. Most batches hold a single point, so [WithWorkers] needs [WithAsync].
// Constraints are modelled too; near one that no quadratic fits, such as a yes or no,
// every sample is evaluated.
//
// A search of up to 30 bounded variables, some of them discrete, periodic or on a log scale,
// begins with Bayesian optimization of the whole box, for up to 200 evaluations.
//
// Under noise, a quadratic through all samples that it fits takes the place of the descents and
// the ranking, for up to 60 variables. A box with a budget of up to 300 gets Bayesian optimization throughout.
func WithSurrogate() Option {
	return func(c *config) { c.Surrogate = true }
}

// WithLongJumps suits rugged and stepped landscapes. Between generations it tries
// jumps of one or two variables from the best point, with lengths from a few
// thousandths of sigma0 to over three times sigma0. The jumps get from a twentieth to
// nearly all of the evaluations, as their success deserves. Combine it with
// [WithRestarts] and a budget, or the search ends when the first run converges.
func WithLongJumps() Option {
	return func(c *config) { c.LongJumps = true }
}

// WithPopulation sets λ, the number of points in a generation, to 2 or more.
// The other parameters follow from it. The default is 4 + ⌊3 ln n⌋.
func WithPopulation(lambda int) Option {
	return func(c *config) { c.Lambda = settings.Some(lambda) }
}

// WithParents sets μ, the number of best points that form the next mean. The
// default is half the population.
func WithParents(mu int) Option {
	return func(c *config) { c.Mu = settings.Some(mu) }
}

// WithWeights sets the parents' weights, best first, and with them μ. They must
// be positive and must not increase; they are scaled to sum to one.
func WithWeights(weights []float64) Option {
	w := given(weights)
	return func(c *config) { c.Weights = w }
}

// WithLearningRates sets the rates of the rank-one and rank-μ covariance
// updates. Neither may be negative, and their sum is at most one. The scales
// are learned as much more slowly as these are below the defaults, so with two zeros
// only the step size adapts.
func WithLearningRates(c1, cMu float64) Option {
	return func(c *config) { c.C1, c.CMu = settings.Some(c1), settings.Some(cMu) }
}

// WithCumulation sets the rates, in (0, 1], at which the evolution paths of
// the step size and of the covariance forget.
func WithCumulation(cSigma, cc float64) Option {
	return func(c *config) { c.CSigma, c.CC = settings.Some(cSigma), settings.Some(cc) }
}

// WithDamping sets dσ. The larger it is, the more slowly the step size changes.
func WithDamping(dSigma float64) Option {
	return func(c *config) { c.DSigma = settings.Some(dSigma) }
}
