package cmaes

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
)

// Result is the outcome of a search, in the caller's variables and sign.
type Result struct {
	// X is the best point evaluated, and F exactly what the objective returned
	// there. Before any finite value, X is x0 and F is NaN. A call that is refused
	// gives no X, and NaN for F.
	X []float64
	F float64

	// Noisy is set under WithNoise, and once the search has found noise by itself. X is then
	// the best estimate of the optimum of the objective's mean, F the average of fresh
	// evaluations there, and StdErr that average's standard error.
	Noisy  bool
	StdErr float64

	// Under constraints only feasible points count. Until one has a value, Infeasible
	// is set and X is the point that violates them least. Where they are noisy it is set
	// until X is shown to meet their means, with 99% confidence.
	Infeasible bool

	// NoEffect lists the variables that can be moved from X, to one side at least, without
	// changing F. Runaway lists those that the search drove far out, with no optimum in
	// sight. Both are filled in when a run's end is examined.
	NoEffect, Runaway []int

	// Mean is the centre of the search distribution. It has not been evaluated.
	Mean []float64

	Evaluations int    // calls of the objective
	Generations int    // populations ranked
	Restarts    int    // runs after the first, under WithRestarts
	Resumed     bool   // the search went on from a checkpoint file
	Seed        uint64 // repeats the run through WithSeed; zero under WithSource
	Stop        Stop   // why the search ended, or Running
}

// noResult comes with a call that is refused.
var noResult = Result{F: math.NaN()}

// Result returns the outcome so far. It may be called at any time.
func (o *Optimizer) Result() Result {
	if o.optimizer == nil {
		return noResult
	}
	best, nearest := o.ledger.Leaders()
	a := *o.answer(&best)
	res := Result{
		X: slices.Clone(a.X), F: o.value(a.Cost), Noisy: o.settings.Noise, StdErr: a.StdErr, Infeasible: o.config.IsConstrained() && !best.Exists() || a.Unmet,
		Mean: o.Mean(), Evaluations: o.ledger.Evaluations, Generations: o.course.Generations, Restarts: o.course.Restarts,
		Resumed: o.session.resumed, Seed: o.seed, Stop: o.stop(),
		NoEffect: slices.Clone(a.NoEffect), Runaway: slices.Clone(a.Runaway),
	}
	if !best.Exists() && nearest.X != nil {
		res.X, res.F = nearest.X, nearest.Value
	}
	o.space.Wrap(res.X)
	return res
}

// answer returns the best point, as the reporters amend it. It holds until the next call.
func (o *optimizer) answer(best *ledger.Best) *part.Answer {
	a := &o.latest
	*a = part.Answer{X: best.X, Cost: best.Cost, Assured: best.Cost, Standing: o.monitor.Standing(best)}
	if !best.Exists() {
		a.Assured = math.NaN()
	}
	for _, r := range o.reporters {
		r.Report(&o.view, a)
	}
	for _, f := range o.finishers {
		f.Report(&o.view, a)
	}
	return a
}

// value returns a cost in the caller's sign, or NaN for none.
func (o *optimizer) value(cost float64) float64 {
	if math.IsInf(cost, 1) {
		return math.NaN()
	}
	return o.config.Sign() * cost
}

// Params returns the constants in use. They are derived from the number of
// variables that are not fixed.
func (o *Optimizer) Params() Params {
	if o.optimizer == nil {
		return Params{}
	}
	return o.strategy.params()
}

// Mean returns the centre of the search distribution: the median on a log scale, and the
// likeliest label of a category.
func (o *Optimizer) Mean() []float64 {
	if o.optimizer == nil {
		return nil
	}
	return o.space.Wrapped(o.space.Decoded(o.strategy.Mean))
}

// Sigma returns the step size, which starts at sigma0. The covariance carries
// part of the scale too: [Optimizer.StdDevs] has the two together.
func (o *Optimizer) Sigma() float64 {
	if o.optimizer == nil {
		return math.NaN()
	}
	return o.strategy.Sigma * o.config.Sigma0
}

// StdDevs returns each variable's standard deviation in the search
// distribution, before that is mirrored into the bounds. It is zero for a fixed
// variable. On a log scale it is that of ln x, times the mean. For a category it is the
// chance of another label than the likeliest.
func (o *Optimizer) StdDevs() []float64 {
	if o.optimizer == nil {
		return nil
	}
	std := make([]float64, len(o.space.X0))
	for k, j := range o.space.Free {
		std[j] = o.view.Spread(k)
	}
	for i, c := range o.space.Categories {
		std[c.J] = o.states.Category.Doubt(i)
	}
	o.addDependentDeviations(std)
	return std
}

// Covariance returns the covariance matrix of the search distribution, step
// size included: its diagonal holds the squares of [Optimizer.StdDevs]. It
// returns nil for more than [MaxFullVariables].
func (o *Optimizer) Covariance() [][]float64 {
	if o.optimizer == nil || len(o.space.X0) > MaxFullVariables {
		return nil
	}
	n := len(o.space.X0)
	inner, c := o.strategy.covariance(), make([][]float64, n)
	for i := range c {
		c[i] = make([]float64, n)
	}
	// Rounding could leave an ill-conditioned matrix indefinite. Correlations that are
	// weaker by more than it keep the matrix fit for WithInitialCovariance.
	weaken := 1 - 16*float64(n)*num.Epsilon
	for k, i := range o.space.Free {
		c[i][i] = inner.Row(k)[k]
		for l, j := range o.space.Free[:k] {
			c[i][j], c[j][i] = weaken*inner.Row(k)[l], weaken*inner.Row(k)[l]
		}
	}
	for i, category := range o.space.Categories {
		c[category.J][category.J] = math.Pow(o.states.Category.Doubt(i), 2)
	}
	o.addDependentCovariances(c)
	return c
}
