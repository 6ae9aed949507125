// Package gp is Gaussian-process regression around a point of interest, the origin
// (Rasmussen and Williams 2006, "Gaussian Processes for Machine Learning").
//
// The function is a polynomial about the origin plus a stationary term for what that misses.
// The variance of each term, and the metric of the points, are learned from the likelihood.
// The caller scales its points and values so that those near the origin are about one.
package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/kernel"
)

// Data are points and their values.
type Data struct {
	Points kernel.Matrix // one in each row
	Values []float64
	Sizes  []float64 // to which the Relative errors are in proportion
}

// A Process is a fit to data. Its zero value is ready to fit, and a later fit reuses its memory.
type Process struct {
	Data
	prior        Prior
	norm2, alpha []float64 // by point: its squared length, and its weight K⁻¹·Values

	// By pair of points. Of locals and k, only the upper triangles hold.
	dots, locals, k kernel.Matrix
	u, spare        kernel.Matrix // the Cholesky factor of k, and scratch

	vectors, weighted kernel.Matrix // scratch for the derivatives
}

const (
	constantVariance = 100
	rounding         = 1e-13 // a share of each variance that outweighs the errors of the factor
)

// Fit reports whether the data could be fitted. The other methods need a fit.
func (p *Process) Fit(data Data, prior Prior) bool {
	size := len(data.Values)
	p.Data, p.prior, p.norm2 = data, prior, make([]float64, size)
	for _, m := range []*kernel.Matrix{&p.dots, &p.locals, &p.k, &p.u, &p.spare} {
		m.Resize(size, size)
	}
	kernel.Dots(&p.dots, &p.Points, &p.Points)
	for i := range size {
		p.norm2[i] = p.dots.Row(i)[i]
	}
	for i := range size {
		p.fillRow(i)
	}
	definite := kernel.Cholesky(&p.u, &p.k)
	if !definite {
		return false
	}
	p.alpha = append(p.alpha[:0], p.Values...)
	kernel.SolveLower(p.alpha, &p.u)
	kernel.SolveUpper(p.alpha, &p.u)
	return true
}

func (p *Process) fillRow(i int) {
	own, others := p.norm2[i], p.norm2[i:]
	dots, locals, k := p.dots.Row(i)[i:], p.locals.Row(i)[i:], p.k.Row(i)[i:]
	for j, dot := range dots {
		locals[j] = p.prior.local(own + others[j] - 2*dot)
		k[j] = constantVariance + p.prior.covariance(dot, own*others[j], locals[j])
	}
	relative, remote := p.errors(i)
	k[0] += rounding*k[0] + p.prior.Variances[Relative]*relative + p.prior.Variances[Remote]*remote
}

// errors returns the variances of point i's errors, for terms with a variance of one.
func (p *Process) errors(i int) (relative, remote float64) {
	q := p.norm2[i]
	return p.Sizes[i] * p.Sizes[i], q * q * q * q * q
}

// covariances returns those of the value at z with the data's.
func (p *Process) covariances(z []float64) []float64 {
	k, own := make([]float64, len(p.alpha)), kernel.Dot(z, z)
	for i, other := range p.norm2 {
		dot := kernel.Dot(z, p.Points.Row(i))
		k[i] = constantVariance + p.prior.covariance(dot, own*other, p.prior.local(own+other-2*dot))
	}
	return k
}

// Mean returns the expected value at z.
func (p *Process) Mean(z []float64) float64 { return kernel.Dot(p.covariances(z), p.alpha) }

// Predict returns the expected value at z, and its standard deviation (equations 2.25 and 2.26).
func (p *Process) Predict(z []float64) (mean, deviation float64) {
	k, own := p.covariances(z), kernel.Dot(z, z)
	mean = kernel.Dot(k, p.alpha)
	kernel.SolveLower(k, &p.u)
	return mean, math.Sqrt(max(0, constantVariance+p.prior.covariance(own, own*own, 1)-kernel.Dot(k, k)))
}

// Derivatives returns the gradient and the Hessian of the mean at z.
func (p *Process) Derivatives(z []float64) (gradient []float64, hessian *mat.SymDense) {
	n, own := len(z), kernel.Dot(z, z)
	// Each point gives two outer products: of itself, and of its offset from z.
	vectors, scratch := &p.vectors, &p.weighted
	vectors.Resize(2*len(p.alpha), n)
	scratch.Resize(2*len(p.alpha), n)
	slopes, bends := make([]float64, vectors.Rows), make([]float64, vectors.Rows)
	round := 2 * p.prior.Variances[Round] * kernel.Dot(p.alpha, p.norm2)
	diagonal := round
	for i, alpha := range p.alpha {
		point := p.Points.Row(i)
		copy(vectors.Row(2*i), point)
		floats.SubTo(vectors.Row(2*i+1), z, point)
		dot := kernel.Dot(z, point)
		local := p.prior.local(own + p.norm2[i] - 2*dot)
		slope := 2 * alpha * p.prior.localSlope(local)
		slopes[2*i], bends[2*i] = alpha*p.prior.slope(dot), alpha*p.prior.bend(dot)
		slopes[2*i+1], bends[2*i+1] = slope, -3*slope*p.prior.Sharpness*local*local
		diagonal += slope
	}
	gradient = make([]float64, n)
	kernel.Combine(gradient, slopes, vectors)
	floats.AddScaled(gradient, round, z)
	h := kernel.NewMatrix(n, n)
	h.SetIdentity()
	kernel.AddOuter(&h, diagonal, vectors, bends, scratch)
	return gradient, symmetric(&h)
}

// symmetric returns the matrix that has the upper triangle of m.
func symmetric(m *kernel.Matrix) *mat.SymDense {
	data := make([]float64, 0, m.Rows*m.Cols)
	for i := range m.Rows {
		data = append(data, m.Row(i)...)
	}
	return mat.NewSymDense(m.Rows, data)
}
