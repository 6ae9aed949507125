// Package surrogate fits a quadratic model to the latest evaluations.
//
// As in lq-CMA-ES (Hansen 2019, "A Global Surrogate Assisted CMA-ES"), the model
// ranks a population and proposes its own optimum. It is fitted differently: by
// ridge regression in the coordinates in which the search distribution is a unit
// sphere, with a prior that expects a round bowl there. So the one fit serves with
// any number of points. A few determine a slope and a common curvature, more give
// each variable its own, and enough give the full quadratic. The regression is
// solved in its dual form, whose cost depends on the number of points, and not on
// the number of coefficients.
//
// The priors and thresholds are empirical, from BBOB instances 6 and up.
package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
)

// Smoothness is what a model carries from one fit to the next.
type Smoothness struct {
	Roughness float64 // how far from a quadratic the costs have been found to be
	Smoothing bool    // the next roughness to try is a lower one
}

// A Model is a fit to some evaluated points.
type Model struct {
	*Smoothness
	n      int
	points [][]float64 // oldest first
	costs  []float64

	// The fit.
	frame       Frame
	z           features
	k, u, spare kernel.Matrix // the points' covariance, and its Cholesky factor once noise is added
	noise       []float64     // the variance of each point's error, for a roughness of one
	freedom     float64       // one, or next to zero for a round bowl
	likelihood  float64
	warp        warp
	alpha       []float64 // the weight of each point; nil without a fit
}

// A Frame gives the coordinates z = ((x - Center)/Scale)·Whiten, in which the
// search distribution is about N(0, I). Whiten and its inverse Color may be nil.
type Frame struct {
	Center, Scale []float64
	Whiten, Color *kernel.Matrix
}

// Predict returns the model's cost at each point.
func (m *Model) Predict(points [][]float64) []float64 {
	z := m.frame.features(points)
	k, scratch := kernel.NewMatrix(len(points), len(m.points)), kernel.NewMatrix(len(points), len(m.points))
	covariances(&k, &scratch, &z, &m.z, m.freedom)
	costs := make([]float64, len(points))
	for i := range costs {
		costs[i] = m.warp.undo(kernel.Dot(k.Row(i), m.alpha))
	}
	return costs
}

// Agreement returns Kendall's rank correlation between the costs of the newest
// points and what the model would predict for each, had it not seen that one.
func (m *Model) Agreement(newest int) float64 {
	size := len(m.costs)
	from := max(0, size-newest)
	predicted, column := make([]float64, size), make([]float64, size)
	for i := from; i < size; i++ {
		// The residual left out is alpha[i]/K⁻¹[i][i] (Rasmussen and Williams 2006,
		// "Gaussian Processes for Machine Learning", equation 5.12).
		clear(column)
		column[i] = 1
		kernel.SolveLower(column, &m.u)
		predicted[i] = m.warp.apply(m.costs[i]) - m.alpha[i]/floats.Dot(column, column)
	}
	// Not gonum's stat.Kendall, which counts a tie as agreement or its opposite.
	var sum, pairs float64
	for i := from; i < size; i++ {
		for j := from; j < i; j++ {
			pairs++
			if m.costs[i] != m.costs[j] {
				sum += math.Copysign(1, m.costs[i]-m.costs[j]) * math.Copysign(1, predicted[i]-predicted[j])
			}
		}
	}
	return sum / max(pairs, 1)
}
