package shape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

func (f *Full) decompose(u *Update) {
	if f.Classic {
		f.decomposeClassic(u)
	} else {
		f.decomposeSymmetric(u)
	}
}

// decomposeClassic sets A = B·D, where C = B·D²·Bᵀ.
func (f *Full) decomposeClassic(u *Update) {
	// The tutorial keeps pσ in the frame of C^(-1/2), which is B times ours.
	floats.Div(u.PSigma, f.axes)
	f.unwhiten(u.PSigma)
	f.unwhiten(u.PC)

	c := &f.u
	mirrorUpper(&f.pending)
	kernel.Mul(&f.spare, &f.pending, &f.factor, 0)
	kernel.MulT(c, &f.factor, &f.spare, 0)
	if isBadlyScaled(c) {
		f.moveScale(c, u.D, u.PC)
	}
	ok := f.solve(f.axes, c)
	if !ok {
		f.reset(u)
		return
	}
	f.project(u.PSigma, c)
	f.project(u.PC, c)
	floats.Div(u.PC, f.axes)
	f.scaleRows(&f.factor, c)
}

// decomposeSymmetric moves C's diagonal into d and sets A = B·D·Bᵀ. That samples
// the same distribution as B·D, and keeps each entry of z tied to its own
// coordinate, as diagonal decoding needs.
func (f *Full) decomposeSymmetric(u *Update) {
	paths := [...][]float64{u.PSigma, u.PC, u.PD}
	for _, p := range paths {
		f.unwhiten(p)
	}
	c := &f.u
	kernel.MulT(c, &f.factor, &f.factor, 0)
	f.moveScale(c, u.D, paths[:]...)
	ok := f.solve(f.axes, c)
	if !ok {
		f.reset(u)
		return
	}
	for _, p := range paths {
		f.project(p, c)
		floats.DivTo(f.vector, p, f.axes)
		kernel.Combine(p, f.vector, c)
	}
	f.scaleRows(&f.spare, c)
	kernel.MulT(&f.factor, c, &f.spare, 0)
}

// unwhiten replaces p by A·p.
func (f *Full) unwhiten(p []float64) {
	copy(f.vector, p)
	kernel.Combine(p, f.vector, &f.factor)
}

// project replaces p by Bᵀ·p.
func (f *Full) project(p []float64, bT *kernel.Matrix) {
	copy(f.vector, p)
	for k := range p {
		p[k] = kernel.Dot(bT.Row(k), f.vector)
	}
}

// scaleRows sets dst to D·Bᵀ.
func (f *Full) scaleRows(dst, bT *kernel.Matrix) {
	for k, axis := range f.axes {
		floats.ScaleTo(dst.Row(k), axis, bT.Row(k))
	}
}

// moveScale turns c into a correlation matrix, and changes d and the steps to
// match. The distribution stays the same.
func (f *Full) moveScale(c *kernel.Matrix, d []float64, steps ...[]float64) {
	scale := f.vector
	for j := range scale {
		scale[j] = math.Sqrt(c.Row(j)[j])
		if !num.IsPositive(scale[j]) {
			return // the decomposition repairs this, or fails
		}
	}
	for i := range scale {
		row := c.Row(i)
		for j := range row {
			row[j] /= scale[i] * scale[j]
		}
	}
	floats.Mul(d, scale)
	for _, step := range steps {
		floats.Div(step, scale)
	}
}

// reset forgets all correlations. It is the way out of a failed decomposition.
func (f *Full) reset(u *Update) {
	f.factor.SetIdentity()
	copy(f.axes, f.ones)
	clear(u.PSigma)
	clear(u.PC)
	clear(u.PD)
}

// isBadlyScaled reports whether c's diagonal alone uses up much of the
// precision or the range of a float64.
func isBadlyScaled(c *kernel.Matrix) bool {
	low, high := math.Inf(1), 0.0
	for j := range c.Rows {
		low, high = min(low, c.Row(j)[j]), max(high, c.Row(j)[j])
	}
	return high > 1e8*low || low < 1e-50 || high > 1e50
}

func mirrorUpper(m *kernel.Matrix) {
	for i := range m.Rows {
		for j := range i {
			m.Data[i*m.Stride+j] = m.Data[j*m.Stride+i]
		}
	}
}
