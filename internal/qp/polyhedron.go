package qp

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// A Polyhedron holds the points x at which Rows[i]·x ≤ Limits[i] for every i. The bounds are
// further rows, whose limits follow those of the others.
type Polyhedron struct {
	Rows   [][]float64
	Bounds []Bound
	Limits []float64
}

// A Bound is a row with a single entry, which takes neither the time nor the memory of one.
type Bound struct {
	K      int
	Weight float64
}

// Row writes row i to dst, be it a bound or not.
func (p *Polyhedron) Row(dst []float64, i int) {
	if i < len(p.Rows) {
		copy(dst, p.Rows[i])
		return
	}
	b := p.Bounds[i-len(p.Rows)]
	clear(dst)
	dst[b.K] = b.Weight
}

// length returns that of row i.
func (p *Polyhedron) length(i int) float64 {
	if i < len(p.Rows) {
		return num.Norm(p.Rows[i])
	}
	return math.Abs(p.Bounds[i-len(p.Rows)].Weight)
}

// product returns that of row i and x.
func (p *Polyhedron) product(i int, x []float64) float64 {
	if i < len(p.Rows) {
		return kernel.Dot(p.Rows[i], x)
	}
	return p.Bounds[i-len(p.Rows)].product(x)
}

func (b Bound) product(x []float64) float64 { return b.Weight * x[b.K] }

// size returns the sum of the sizes of that product's terms.
func (p *Polyhedron) size(i int, x []float64) (size float64) {
	if i >= len(p.Rows) {
		return math.Abs(p.product(i, x))
	}
	for j, a := range p.Rows[i][:len(x)] {
		size += math.Abs(a * x[j])
	}
	return size
}
