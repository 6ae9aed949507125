package fit

import (
	"cmp"
	"context"
	"math"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/squares"
)

// Curve is the problem of fitting y = Model(x, parameters) to points. Its residuals are
// Y less the model, divided by any Errors. An evaluation is one pass over all points.
type Curve struct {
	Model func(x float64, parameters []float64) float64
	X, Y  []float64

	// Errors are the standard deviations of Y, or nil if they are equal and unknown.
	Errors []float64

	// Relative says that Errors are right only up to a common factor, which the scatter gives.
	Relative bool

	Robust  bool    // as in [Squares]
	Profile bool    // likewise
	Level   float64 // likewise
}

// Fit finds the parameters, starting at those given. It is otherwise like [Squares.Fit].
func (c Curve) Fit(ctx context.Context, start []float64, options ...cmaes.Option) (Result, error) {
	if err := squares.CheckCurve(c.Model, c.X, c.Y, c.Errors); err != nil {
		return noResult, err
	}
	q := Squares{Residuals: c.residuals, Standardized: c.Errors != nil && !c.Relative, Robust: c.Robust, Profile: c.Profile, Level: c.Level}
	return q.Fit(ctx, start, options...)
}

func (c Curve) residuals(_ context.Context, parameters []float64) ([]float64, error) {
	r := make([]float64, len(c.X))
	for i, x := range c.X {
		r[i] = c.Y[i] - c.Model(x, parameters)
		if c.Errors != nil {
			r[i] /= c.Errors[i]
		}
	}
	return r, nil
}

// Band returns the confidence interval of the fitted curve at x, at the result's level. It
// is for the curve, not for a new point, and leaves out what the data do not determine at all.
// Its ends are NaN if the result has no errors.
func (c Curve) Band(r Result, x float64) Interval {
	if c.Model == nil || len(r.X) == 0 || len(r.spread.alone) != len(r.X) {
		return Interval{Lower: math.NaN(), Upper: math.NaN()}
	}
	at := func(j int, value float64) float64 { return c.Model(x, replaced(r.X, j, value)) }
	gradient := make([]float64, len(r.X))
	for _, j := range r.region.free() {
		// Over a tenth of its error the model is straight, unless the error is vast.
		// A parameter that an equality determines has no error alone.
		stdErr := cmp.Or(r.spread.alone[j], r.spread.axes.extent(j))
		step := min(0.1*stdErr*math.Sqrt(r.spread.variance), 0.01*r.region.sizes[j])
		if low, high := r.region.clamp(j, r.X[j]-step), r.region.clamp(j, r.X[j]+step); low < high {
			gradient[j] = (at(j, high) - at(j, low)) / (high - low)
		}
	}
	y, reach := at(0, r.X[0]), r.reach*r.spread.stdErr(gradient)
	return Interval{Lower: y - reach, Upper: y + reach}
}
