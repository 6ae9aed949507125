// Package restart says where runs begin: the first, one that goes back to the best
// point, and those of IPOP and BIPOP.
package restart

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

// Plain returns a start at x0, with the caller's steps and population.
func Plain(s *settings.Settings, sp *space.Space) part.Start {
	from := part.Start{Start: stop.Start{Origin: sp.Encoded(sp.Inside(sp.Wrapped(s.X0))), Rival: math.Inf(1)}, Space: sp, Sigma: 1, Lambda: s.Population(sp.Dimension())}
	if s.ModelFor(sp.Dimension()) == settings.Full {
		from.D, from.Root = isotropic(sp)
	}
	return from
}

// isotropic returns the deviations and correlations that linear equalities call for, or nil.
func isotropic(sp *space.Space) ([]float64, *kernel.Matrix) {
	covariance := sp.Isotropic()
	if covariance == nil {
		return nil, nil
	}
	d, err := deviations(covariance, sp)
	if err != nil {
		return nil, nil
	}
	root, _ := correlationRoot(covariance, d) // the run can learn them too
	return d, root
}

// First returns the start of the first run, which may be a warm one.
func First(s *settings.Settings, sp *space.Space) (from part.Start, err error) {
	from = Plain(s, sp)
	var covariance entries
	switch {
	case sp.IsPoint() || s.Covariance == nil && s.WarmPoints == nil:
		return from, nil
	case s.Covariance != nil:
		covariance = func(k, l int) float64 { return s.Covariance[sp.Free[k]][sp.Free[l]] / sp.Slope(k, 0) / sp.Slope(l, 0) }
	default:
		from.Origin, covariance = warm(s, sp)
	}
	from.D, err = deviations(covariance, sp)
	if err == nil && s.ModelFor(sp.Dimension()) == settings.Full {
		from.Root, err = correlationRoot(covariance, from.D)
	}
	return from, err
}

// entries gives the entries of a covariance matrix, in units.
type entries func(k, l int) float64

// Elite returns the best tenth of a warm start's points, best first.
func Elite(s *settings.Settings) [][]float64 {
	points := warmPoints(s)
	return points[:max(1, len(points)/10)]
}

// Repeats returns the warm start's points that are to be evaluated again: the best within the bounds.
func Repeats(s *settings.Settings) (points [][]float64) {
	if s.WarmRepeats == 0 {
		return nil
	}
	for _, x := range warmPoints(s) {
		isSame := func(y []float64) bool { return slices.Equal(x, y) }
		if len(points) < s.WarmRepeats && !slices.ContainsFunc(points, isSame) && s.CheckPoints("", [][]float64{x}) == nil {
			points = append(points, x)
		}
	}
	return points
}

// warmPoints returns those that have a value, best first.
func warmPoints(s *settings.Settings) (points [][]float64) {
	costs, usable := make([]float64, len(s.WarmValues)), 0
	for i, value := range s.WarmValues {
		costs[i] = num.Cost(s.Sign(), value)
		usable += num.Count(!math.IsInf(costs[i], 1))
	}
	for _, i := range num.Ranked(costs)[:usable] {
		points = append(points, s.WarmPoints[i])
	}
	return points
}

// warm fits a mean and a covariance to the best points of a related task (Nomura et al. 2021,
// "Warm Starting CMA-ES for Hyperparameter Optimization").
func warm(s *settings.Settings, sp *space.Space) ([]float64, entries) {
	elite := Elite(s)
	mean, best := make([]float64, sp.Dimension()), make([][]float64, len(elite))
	for rank, x := range num.CloneAll(elite) {
		sp.Unwrap(x, elite[0])
		best[rank] = sp.Encoded(x)
		floats.AddScaled(mean, 1/float64(len(best)), best[rank])
	}
	for _, g := range best {
		floats.Sub(g, mean)
		floats.Div(g, sp.Unit)
	}
	return mean, func(k, l int) (c float64) {
		for _, g := range best {
			c += g[k] * g[l] / float64(len(best))
		}
		if k == l {
			// The paper adds 0.1² in a unit cube, where one would start with a
			// deviation of 0.3.
			c = c*(1+1e-9) + 1.0/9
		}
		return c
	}
}

func deviations(covariance entries, sp *space.Space) ([]float64, error) {
	d := make([]float64, sp.Dimension())
	for k := range d {
		d[k] = math.Sqrt(covariance(k, k))
		if !(d[k] >= 1e-20 && d[k] <= 1e20) {
			return nil, fault.Invalid("the starting covariance gives variable %d %v times its deviation, outside [1e-20, 1e20]", sp.Free[k], d[k])
		}
	}
	return d, nil
}

// correlationRoot returns the Cholesky factor of the correlations.
func correlationRoot(covariance entries, d []float64) (*kernel.Matrix, error) {
	n := len(d)
	correlation, root := kernel.NewMatrix(n, n), kernel.NewMatrix(n, n)
	for k := range n {
		for l := k; l < n; l++ {
			correlation.Row(k)[l] = covariance(k, l) / (d[k] * d[l])
		}
	}
	ok := kernel.Cholesky(&root, &correlation)
	if !ok {
		return nil, fault.Invalid("the starting covariance is not positive definite")
	}
	return &root, nil
}
