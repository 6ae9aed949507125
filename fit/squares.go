package fit

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
)

// LeastSquares finds the parameters at which the sum of the squared residuals is least,
// starting at x0, and estimates their errors from the scatter that is left. residuals must
// always return the same number of values, and NaN where it cannot be evaluated.
//
// A fit that ends without converging is not an error; [Result.Stop] tells how it ended.
func LeastSquares(residuals func(x []float64) []float64, x0 []float64, options ...cmaes.Option) (Result, error) {
	var q Squares
	if residuals != nil {
		q.Residuals = func(_ context.Context, x []float64) ([]float64, error) { return residuals(x), nil }
	}
	return q.Fit(context.Background(), x0, options...)
}

// Squares is a problem of least squares. Only Residuals is needed.
type Squares struct {
	// Residuals is as in [LeastSquares]. An error ends the fit, except under [cmaes.WithContinueOnError].
	Residuals func(ctx context.Context, x []float64) ([]float64, error)

	// Standardized says that each residual has been divided by its known standard deviation.
	// The parameters' errors then follow from those, and not from the scatter.
	Standardized bool

	// Robust gives less weight to large residuals, and none to those beyond 4.7 times the
	// scatter of the others. The errors always follow from the scatter; Standardized
	// only keeps the limit from falling below 4.7.
	Robust bool

	// Profile finds the intervals by moving each parameter and fitting the others again. They
	// are right for curved models too, and cost several more fits for each parameter.
	Profile bool

	// Level is the probability of the intervals. Zero means 0.95.
	Level float64
}

// Fit is like [LeastSquares]. If ctx ends, it returns the best result so far with the error.
func (q Squares) Fit(ctx context.Context, x0 []float64, options ...cmaes.Option) (Result, error) {
	if q.Residuals == nil {
		return noResult, fault.Invalid("the function for the residuals is nil")
	}
	s := newStages(x0, options)
	if err := cmp.Or(checkLevel(q.Level), checkMeaning(ctx, s.asked)); err != nil {
		return noResult, err
	}
	w := weighted{residuals: q.Residuals}
	if q.Robust {
		w = w.fromStart(ctx, s)
	}
	if s.halted {
		return s.finish(noResult)
	}
	found, err := solve(ctx, w.evaluate, x0, s.first(q.Robust || q.Profile))
	if !s.begin(found.Result, err) {
		return noResult, err
	}
	r := newResult(found.Result, s)
	if q.Robust {
		w, found = w.settle(ctx, s, found, q.Standardized)
	}
	q.describe(&r, found, w)
	if q.Profile {
		profiler{stages: s, result: &r, unit: r.spread.variance, cost: w.cost, refit: w.refit}.run(ctx)
	}
	return s.finish(r)
}

// describe puts a solution and its statistics into the result.
func (q Squares) describe(r *Result, found solution, w weighted) {
	r.X, r.F, r.Residuals, r.Outliers = found.X, found.F, w.undo(found.Residuals), w.outliers()
	s := spreadOfSquares(found, r.region)
	rank := len(s.axes) + len(s.unknown)
	r.DegreesOfFreedom = max(len(r.Residuals)-len(r.Outliers)-rank, 0)
	freedom := float64(r.DegreesOfFreedom)
	r.Scatter = math.NaN()
	if freedom > 0 {
		r.Scatter = math.Sqrt(r.F / freedom)
	}
	switch {
	case q.Standardized && !q.Robust:
		freedom = math.Inf(1)
	case freedom == 0:
		s.variance = math.Inf(1)
	case w.scale > 0:
		s.variance = w.variance(r.Residuals, rank)
		r.Scatter = math.Sqrt(s.variance) // the weights make F too small
		// This variance is less sure than a plain one. The half is from simulations.
		freedom = (freedom + 1) / 2
	default:
		s.variance = r.F / freedom
	}
	r.setErrors(s, freedom, q.Level)
	r.AtBound = r.region.atBound(r.X, func(j int, bound float64) bool {
		const negligible = 1e-3 // standard errors
		return s.alone[j] == 0 || math.Abs(r.X[j]-bound) <= negligible*s.alone[j]*math.Sqrt(r.F/float64(len(r.Residuals)))
	})
}

// cost is the weighted sum of squares.
func (w weighted) cost(ctx context.Context, x []float64) (float64, error) {
	r, err := w.evaluate(ctx, x)
	return floats.Dot(r, r), err
}

func (w weighted) refit(ctx context.Context, x []float64, options []cmaes.Option) (cmaes.Result, error) {
	found, err := solve(ctx, w.evaluate, x, options)
	return found.Result, err
}
