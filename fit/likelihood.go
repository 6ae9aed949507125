package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
)

// Likelihood is a problem of maximum likelihood. Only NegLog is needed.
//
// The errors come from the curvature at the optimum. They are NaN where that means nothing: for a
// parameter on a bound, at a kink, and against a constraint that is not linear. Use Profile there.
type Likelihood struct {
	// NegLog returns the negative natural logarithm of the likelihood, not twice that, and NaN
	// where it cannot be evaluated. An error ends the fit, except under [cmaes.WithContinueOnError].
	NegLog func(ctx context.Context, x []float64) (float64, error)

	Profile bool    // as in [Squares]
	Level   float64 // likewise
}

// Fit finds the likeliest parameters, starting at x0. If ctx ends, it returns the best
// result so far with the error.
func (l Likelihood) Fit(ctx context.Context, x0 []float64, options ...cmaes.Option) (Result, error) {
	if l.NegLog == nil {
		return noResult, fault.Invalid("NegLog is nil")
	}
	s := newStages(x0, options)
	if err := cmp.Or(checkLevel(l.Level), checkMeaning(ctx, s.asked)); err != nil {
		return noResult, err
	}
	found, err := minimize(ctx, l.NegLog, x0, slices.Insert(s.first(true), 0, cmaes.WithScales(scalesOf(s.x0, s.asked))))
	if !s.begin(found, err) {
		return noResult, err
	}
	r := newResult(found, s)
	r.likelihood = true
	rise := func(x []float64) float64 { return s.call(ctx, l.NegLog, s.wrapped(x)) - r.F }
	r.AtBound = s.region.atBound(r.X, func(j int, bound float64) bool {
		const negligible = 1e-6
		return !(rise(replaced(r.X, j, (r.X[j]+bound)/2)) > negligible) // the bound itself may have no value
	})
	r.setErrors(newBowl(&r, s.asked.Linear, rise).spread(), math.Inf(1), l.Level)
	if l.Profile {
		profiler{stages: s, result: &r, unit: 0.5, cost: l.NegLog, refit: l.refitter(&r, s)}.run(ctx)
	}
	return s.finish(r)
}

// refitter returns a search that starts with steps of about the errors, and is only as exact
// as a profile needs.
func (l Likelihood) refitter(r *Result, s *stages) func(context.Context, []float64, []cmaes.Option) (cmaes.Result, error) {
	scales := scalesOf(s.x0, s.asked)
	for j, stdErr := range r.StdErrs {
		if slices.Contains(s.asked.LogScale, j) {
			stdErr = min(stdErr/r.X[j], 1)
		}
		if num.IsPositive(stdErr) {
			scales[j] = stdErr
		}
	}
	const exactness = 1e-6 // of the log-likelihood
	near := []cmaes.Option{cmaes.WithScales(scales), cmaes.WithTolerances(exactness/max(math.Abs(r.F), 1), exactness)}
	return func(ctx context.Context, x []float64, options []cmaes.Option) (cmaes.Result, error) {
		return minimize(ctx, l.NegLog, x, slices.Concat(options, near))
	}
}
