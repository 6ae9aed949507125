package squares

import (
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/num"
)

// CheckCurve returns the first fault of the fields of a fit.Curve, for fitting or drawing it.
func CheckCurve(model func(float64, []float64) float64, xs, ys, errors []float64) error {
	switch {
	case model == nil:
		return fault.Invalid("Model is nil")
	case len(xs) == 0:
		return fault.Invalid("X is empty")
	case len(ys) != len(xs):
		return fault.Invalid("Y has length %d, but X has length %d", len(ys), len(xs))
	case errors != nil && len(errors) != len(xs):
		return fault.Invalid("Errors has length %d, but X has length %d", len(errors), len(xs))
	}
	for i, x := range xs {
		switch {
		case !num.IsFinite(x) || !num.IsFinite(ys[i]):
			return fault.Invalid("X[%d] = %v and Y[%d] = %v must be finite: leave out missing points", i, x, i, ys[i])
		case errors != nil && !num.IsPositive(errors[i]):
			return fault.Invalid("Errors[%d] = %v must be positive and finite", i, errors[i])
		}
	}
	return nil
}
