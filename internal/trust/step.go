package trust

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/gp"
)

// lowest returns the model's lowest point within the radius, as far as a few Newton steps find it.
func lowest(model *gp.Process, radius float64) []float64 {
	z := make([]float64, model.Points.Cols)
	for range 3 {
		gradient, hessian := model.Derivatives(z)
		floats.Sub(gradient, times(hessian, z))
		next := backtrack(model, z, lowestInBall(gradient, hessian, radius))
		if next == nil {
			break
		}
		z = next
	}
	return z
}

// backtrack returns a point on the way to another where the model is lower, or nil.
func backtrack(model *gp.Process, from, to []float64) []float64 {
	level := model.Mean(from)
	for halvings := 0; to != nil && halvings < 5; halvings++ {
		if model.Mean(to) < level {
			return to
		}
		floats.Add(to, from)
		floats.Scale(0.5, to)
	}
	return nil
}

// lowestInBall returns the lowest point of a quadratic within the radius, or nil. It is
// -(H + shift·I)⁻¹·g for the least shift that makes that definite and short enough (Moré and
// Sorensen 1983, "Computing a Trust Region Step").
func lowestInBall(gradient []float64, hessian *mat.SymDense, radius float64) []float64 {
	values, vectors := eigen.Decompose(hessian)
	if values == nil {
		return nil
	}
	slopes, step := times(vectors.T(), gradient), make([]float64, len(gradient))
	setStep := func(shift float64) {
		for i, value := range values {
			step[i] = -slopes[i] / (value - min(0, values[0]) + shift)
		}
	}
	enough := floats.Norm(slopes, 2) / radius
	short := 1e-14 * enough
	for range 16 {
		middle := math.Sqrt(short) * math.Sqrt(enough)
		setStep(middle)
		if floats.Norm(step, 2) > radius {
			short = middle
		} else {
			enough = middle
		}
	}
	setStep(enough)
	return times(vectors, step)
}

func times(m mat.Matrix, x []float64) []float64 {
	var product mat.VecDense
	product.MulVec(m, mat.NewVecDense(len(x), x))
	return product.RawVector().Data
}
