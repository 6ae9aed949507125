// Package testfn holds the objectives that tests in several packages share.
package testfn

import (
	"math"
	"slices"
)

// An Objective is a function to minimize.
type Objective = func([]float64) float64

// Filled returns the point whose n coordinates all equal value.
func Filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

// SphereAt returns the squared distance from the point whose coordinates all equal c.
func SphereAt(c float64) Objective {
	return func(x []float64) (sum float64) {
		for _, v := range x {
			sum += (v - c) * (v - c)
		}
		return sum
	}
}

// Sphere returns the squared distance from the origin.
func Sphere(x []float64) float64 { return SphereAt(0)(x) }

// EllipsoidAt is SphereAt with weights that rise from 1 to condition.
func EllipsoidAt(c, condition float64) Objective {
	return func(x []float64) (sum float64) {
		weight, ratio := 1.0, math.Pow(condition, 1/float64(max(1, len(x)-1)))
		for _, v := range x {
			sum += weight * (v - c) * (v - c)
			weight *= ratio
		}
		return sum
	}
}

// Rosenbrock is a curved valley that leads to 0 at (1, ..., 1).
func Rosenbrock(x []float64) (sum float64) {
	for j := range len(x) - 1 {
		sum += 100*(x[j+1]-x[j]*x[j])*(x[j+1]-x[j]*x[j]) + (1-x[j])*(1-x[j])
	}
	return sum
}

// Rastrigin has a local optimum near every whole point, and is 0 at the origin.
func Rastrigin(x []float64) (sum float64) {
	for _, v := range x {
		sum += v*v + 10 - 10*math.Cos(2*math.Pi*v)
	}
	return sum
}

// Rotated applies two reflections before f, which couples all n variables.
func Rotated(f Objective, n int) Objective {
	var normals [2][]float64
	for j := range n {
		sin, cos := math.Sincos(float64(j + 1))
		normals[0], normals[1] = append(normals[0], sin), append(normals[1], cos)
	}
	return func(x []float64) float64 {
		y := slices.Clone(x)
		for _, u := range normals {
			along := 0.0
			for j := range y {
				along += u[j] * y[j]
			}
			along *= 2 / Sphere(u)
			for j := range y {
				y[j] -= along * u[j]
			}
		}
		return f(y)
	}
}
