package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/qp"
)

// A Bottom is the lowest point of a regression.
type Bottom struct {
	X    []float64
	Gain float64 // by which the quadratic is lower there than where the step began
	Risk float64 // by which the errors of its slopes are expected to miss the true optimum
}

// An axis is a principal direction of the quadratic, as a step in z that has a curvature of one.
type axis []float64

// Bottom steps from a point to the lowest between the bounds. Equal bounds hold a coordinate
// still. It reports whether there is such a point.
func (r *Regression) Bottom(from, lower, upper []float64) (Bottom, bool) {
	z, c := r.scaled(from), r.coefficients()
	var free []int
	for k := range z {
		if lower[k] < upper[k] {
			free = append(free, k)
		}
	}
	axes := r.axes(c, z, free)
	if axes == nil {
		return Bottom{}, false
	}
	// Along such axes the bowl is round, so its lowest point in a box is the nearest to its centre.
	newton := make([]float64, len(axes))
	for i, a := range axes {
		newton[i] = -floats.Dot(c, slopeTerms(z, a))
	}
	rows, limits := walls(axes, free, z, r.scaled(lower), r.scaled(upper))
	lengths, _, _ := qp.Nearest(newton, rows, limits)
	to := slices.Clone(z)
	for i, length := range lengths {
		floats.AddScaled(to, length, axes[i])
	}
	b := Bottom{X: slices.Clone(from), Gain: r.Unit * (floats.Dot(c, terms(z)) - floats.Dot(c, terms(to)))}
	for _, k := range free {
		b.X[k] = min(max(r.Center[k]+r.Scale[k]*to[k], lower[k]), upper[k])
	}
	for _, a := range axes {
		_, stdErr := r.estimate(slopeTerms(to, a))
		b.Risk += r.Unit * stdErr * stdErr / 2
	}
	return b, lengths != nil && num.AllFinite(b.X) && num.IsFinite(b.Gain+b.Risk)
}

// axes returns those within the free coordinates, or nil. A curvature counts as at least some
// of its standard errors, which keeps the step short where the values show no bowl.
func (r *Regression) axes(c, z []float64, free []int) []axis {
	const caution = 3
	if len(free) == 0 {
		return nil
	}
	_, vectors := eigen.Decompose(hessian(c, len(z), free))
	if vectors == nil {
		return nil
	}
	axes := make([]axis, len(free))
	for i := range axes {
		a := make(axis, len(z))
		for j, k := range free {
			a[k] = vectors.At(j, i)
		}
		curvature, stdErr := r.estimate(bendTerms(a))
		if curvature < -caution*stdErr {
			return nil
		}
		floats.Scale(1/math.Sqrt(max(curvature, caution*stdErr)), a)
		axes[i] = a
	}
	return axes
}

// hessian returns that of the quadratic with the coefficients c, in the free ones of n coordinates.
func hessian(c []float64, n int, free []int) *mat.SymDense {
	bend := func(j, k int, sign float64) float64 {
		step := make([]float64, n)
		step[j]++
		step[k] += sign
		return floats.Dot(c, bendTerms(step))
	}
	h := mat.NewSymDense(len(free), nil)
	for i, j := range free {
		for l, k := range free[:i+1] {
			h.SetSym(i, l, (bend(j, k, 1)-bend(j, k, -1))/4)
		}
	}
	return h
}

// slopeTerms returns the derivatives of the terms at z along a step, which a central difference
// gives exactly.
func slopeTerms(z, step []float64) []float64 {
	length := floats.Norm(step, 2)
	ahead := terms(floats.AddScaledTo(make([]float64, len(z)), z, 1/length, step))
	floats.Sub(ahead, terms(floats.AddScaledTo(make([]float64, len(z)), z, -1/length, step)))
	floats.Scale(length/2, ahead)
	return ahead
}

// bendTerms returns their second derivatives along a step.
func bendTerms(step []float64) []float64 {
	bends := terms(step)
	clear(bends[:1+len(step)])
	floats.Scale(2, bends)
	return bends
}

// walls returns the bounds as limits on the lengths of steps from z along the axes.
func walls(axes []axis, free []int, z, lower, upper []float64) (rows [][]float64, limits []float64) {
	add := func(k int, sign, room float64) {
		if !num.IsFinite(room) {
			return
		}
		row := make([]float64, len(axes))
		for i, a := range axes {
			row[i] = sign * a[k]
		}
		rows, limits = append(rows, row), append(limits, room)
	}
	for _, k := range free {
		add(k, 1, upper[k]-z[k])
		add(k, -1, z[k]-lower[k])
	}
	return rows, limits
}
