package surrogate

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
)

// The prior variances of the coefficients, relative to those of the slope.
const (
	constantPrior = 100
	roundPrior    = 0.3   // of |z|²
	diagonalPrior = 0.03  // of each z[j]², times the model's freedom
	productPrior  = 0.015 // of each z[j]·z[k], likewise
)

// features are points in a frame.
type features struct {
	z                kernel.Matrix // a point in each row
	columns, squares kernel.Matrix // the transpose of z, and its squares
	norm2            []float64
}

func (f *Frame) features(points [][]float64) features {
	rows, n := len(points), len(f.Center)
	z := kernel.NewMatrix(rows, n)
	for i, x := range points {
		row := z.Row(i)
		for j := range row {
			// The limits keep the powers finite; so far a point has no weight anyway.
			row[j] = min(max((x[j]-f.Center[j])/f.Scale[j], -1e20), 1e20)
		}
	}
	if f.Whiten != nil {
		scaled := z
		z = kernel.NewMatrix(rows, n)
		kernel.Mul(&z, &scaled, f.Whiten, 0)
	}
	columns, squares, norm2 := kernel.NewMatrix(n, rows), kernel.NewMatrix(n, rows), make([]float64, rows)
	for i := range rows {
		for j, v := range z.Row(i) {
			columns.Row(j)[i], squares.Row(j)[i] = v, v*v
			norm2[i] += v * v
		}
	}
	return features{z, columns, squares, norm2}
}

// covariances sets k to the prior covariance of the model's values at each pair of
// points. scratch must have the shape of k.
func covariances(k, scratch *kernel.Matrix, a, b *features, freedom float64) {
	kernel.MulT(k, &a.columns, &b.columns, 0)
	kernel.MulT(scratch, &a.squares, &b.squares, 0)
	for i, norm2 := range a.norm2 {
		row, squares := k.Row(i), scratch.Row(i)
		for j, dot := range row {
			row[j] = constantPrior + dot + roundPrior*norm2*b.norm2[j] + freedom*(diagonalPrior*squares[j]+productPrior*dot*dot)
		}
	}
}

// IsYoung reports whether there are too few points to tell each variable's
// curvature from its slope.
func (m *Model) IsYoung() bool { return len(m.points) <= 2*m.n+2 }

// Fit fits the model in the given frame, and reports whether that was possible.
func (m *Model) Fit(frame Frame) bool {
	size := len(m.points)
	m.alpha = nil
	if size < 3 {
		return false
	}
	for _, square := range []*kernel.Matrix{&m.k, &m.u, &m.spare} {
		square.Resize(size, size)
	}
	m.frame, m.z = frame, frame.features(m.points)
	m.noise = m.noise[:0]
	for _, norm2 := range m.z.norm2 {
		// What a quadratic leaves out grows as a higher power of the distance.
		m.noise = append(m.noise, math.Pow(0.03+norm2/float64(m.n), 3.5))
	}
	m.likelihood = math.Inf(-1)
	// While the points cannot pin a general quadratic, they may fit a round one.
	freedoms, candidates := []float64{1}, warps(m.costs)
	if m.IsYoung() {
		freedoms = []float64{1e-9, 1}
	}
	for _, freedom := range freedoms {
		covariances(&m.k, &m.spare, &m.z, &m.z, freedom)
		m.try(freedom, m.Roughness, candidates)
	}
	if m.alpha == nil {
		m.Roughness = min(100*m.Roughness, mostRoughness)
		return false
	}
	m.fitConstraints()
	return true
}

// The limits of the roughness.
const leastRoughness, mostRoughness = 1e-13, 1e3

// Refine follows a successful Fit. It tries the next roughness in the direction that
// last helped, and turns round if that makes the costs less likely.
func (m *Model) Refine() {
	step := 10.0
	if m.Smoothing {
		step = 0.1
	}
	better := m.try(1, min(max(m.Roughness*step, leastRoughness), mostRoughness), []warp{m.warp})
	if better {
		m.fitConstraints()
	} else {
		m.Smoothing = !m.Smoothing
	}
}

// try adopts the roughness and the likeliest of the warps, if that beats the present
// fit. k must hold the covariances for the given freedom.
func (m *Model) try(freedom, roughness float64, candidates []warp) (better bool) {
	diagonal := make([]float64, len(m.noise))
	for i, noise := range m.noise {
		diagonal[i] = m.k.Row(i)[i]
		m.k.Row(i)[i] += roughness*noise + 1e-13*diagonal[i] // the last outweighs rounding
	}
	u := &m.spare
	ok := kernel.Cholesky(u, &m.k)
	for i, k := range diagonal {
		m.k.Row(i)[i], diagonal[i] = k, u.Row(i)[i]
	}
	if !ok {
		return false
	}
	volume := logProduct(diagonal)
	for _, w := range candidates {
		// The likelihood is that under the best common factor of the prior
		// (Snelson, Rasmussen and Ghahramani 2004, "Warped Gaussian Processes").
		y, slopes := make([]float64, len(m.costs)), diagonal
		for i, cost := range m.costs {
			y[i] = w.apply(cost)
			slopes[i] = w.slope(y[i])
		}
		kernel.SolveLower(y, u)
		likelihood := logProduct(slopes) - volume - float64(len(y))/2*math.Log(kernel.Dot(y, y))
		if likelihood > m.likelihood && !math.IsInf(likelihood, 1) {
			m.likelihood, m.warp, m.alpha, better = likelihood, w, y, true
		}
	}
	if better {
		m.freedom, m.Roughness, m.u, m.spare = freedom, roughness, m.spare, m.u
		kernel.SolveUpper(m.alpha, &m.u)
	}
	return better
}

// logProduct returns the logarithm of the product of positive numbers, with few
// calls of Log.
func logProduct(factors []float64) (sum float64) {
	product := 1.0
	for _, f := range factors {
		product *= f
		if product > 1e100 || product < 1e-100 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return sum + math.Log(product)
}
