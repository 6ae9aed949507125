package suite

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A shape is least, and zero, at the origin, and rises by about one at distance one
// in its gentlest direction.
type shape func(z []float64) float64

// ramp returns n weights that rise by equal factors from 1 to ratio.
func ramp(n int, ratio float64) []float64 {
	return floats.LogSpan(make([]float64, n), 1, ratio)
}

func quadratic(weights []float64) shape {
	return func(z []float64) (sum float64) {
		for j, v := range z {
			sum += weights[j] * v * v
		}
		return sum
	}
}

func sumNorm(weights []float64) shape {
	return func(z []float64) (sum float64) {
		for j, v := range z {
			sum += weights[j] * math.Abs(v)
		}
		return sum
	}
}

func maxNorm(weights []float64) shape {
	return func(z []float64) (most float64) {
		for j, v := range z {
			most = max(most, weights[j]*math.Abs(v))
		}
		return most
	}
}

// ridge has a floor that rises as |z₀|^power between walls of the given slope.
func ridge(slope, power float64) shape {
	return func(z []float64) float64 {
		return math.Pow(math.Abs(z[0]), power) + slope*floats.Norm(z[1:], 2)
	}
}

func logCosh(z []float64) (sum float64) {
	for _, v := range z {
		// This form of cosh − 1 does not cancel near zero.
		half := math.Sinh(v / 2)
		sum += math.Log1p(2 * half * half)
	}
	return sum
}

// rosenbrock is moved so that its optimum is at the origin.
func rosenbrock(z []float64) (sum float64) {
	for j, v := range z[:len(z)-1] {
		wall := z[j+1] - v*(v+2)
		sum += 100*wall*wall + v*v
	}
	return sum
}

func (s shape) rotated(rows [][]float64) shape {
	return func(z []float64) float64 {
		y := make([]float64, len(rows))
		for i, row := range rows {
			y[i] = floats.Dot(row, z)
		}
		return s(y)
	}
}

func (s shape) tilted(slopes []float64) shape {
	return func(z []float64) float64 { return s(z) + floats.Dot(slopes, z) }
}

func (s shape) times(factor float64) shape {
	return func(z []float64) float64 { return factor * s(z) }
}
