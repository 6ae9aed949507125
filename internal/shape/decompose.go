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
		f.normalize(u)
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
	for k, axis := range f.axes {
		floats.ScaleTo(f.factor.Row(k), axis, c.Row(k))
	}
}

// normalize moves C's diagonal into d, measures the axes of the correlations that remain,
// and keeps their ratio within its limit.
func (f *Full) normalize(u *Update) {
	kernel.Moments(f.vector, f.variance, f.ones, f.ones, &f.factor)
	for j, variance := range f.variance {
		if !num.IsPositive(variance) {
			f.reset(u)
			return
		}
		f.width[j] = math.Sqrt(variance)
	}
	floats.Mul(u.D, f.width)
	for i := range f.factor.Rows {
		floats.Div(f.factor.Row(i), f.width)
	}
	c := &f.u
	kernel.MulT(c, &f.factor, &f.factor, 0)
	copy(f.spare.Data, c.Data)
	ok := f.solve(f.axes, &f.spare)
	longest := f.axes[len(f.axes)-1]
	switch floor := longest * longest / MaxCondition; {
	case ok && f.axes[0]*f.axes[0] < 1.01*floor:
		ok = f.refactor(u, c, floor, floor)
	case ok && !f.upper:
		ok = f.refactor(u, c, 0, floor)
	}
	if !ok {
		f.reset(u)
	}
}

// refactor makes A the triangular root of c + ridge·I. Where rounding errors leave that without
// one, the ridge grows from floor on.
func (f *Full) refactor(u *Update, c *kernel.Matrix, ridge, floor float64) (ok bool) {
	paths := [...][]float64{u.PSigma, u.PC, u.PD}
	for _, p := range paths {
		f.unwhiten(p)
	}
	for tries := 0; !ok && tries < 10; tries++ {
		addToDiagonal(c, ridge)
		ok, ridge = kernel.Cholesky(&f.factor, c), max(2*ridge, floor)
	}
	for _, p := range paths {
		kernel.SolveLower(p, &f.factor)
	}
	f.upper = true
	return ok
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

// moveScale turns c into a correlation matrix, and changes d and the step to
// match. The distribution stays the same.
func (f *Full) moveScale(c *kernel.Matrix, d, step []float64) {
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
	floats.Div(step, scale)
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
