package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/testfn"
)

type problem struct {
	name         string
	n            int
	lower, upper float64
	f            func(x []float64) []float64
	volume       float64 // of the true front, up to 1.1 in each objective
	nsga, peer   float64 // their gaps after 100 n and 1,000 n; docs/performance.md has the set-up
}

func problems() []problem {
	return []problem{
		{"ZDT1", 30, 0, 1, zdt1, 1.21 - 1.0/3, 0.53, 0.00072},
		{"twin spheres", 10, -5, 5, twin(testfn.Sphere, 10), 1.21 - 1.0/6, 0.28, 0.0064},
		{"twin ellipsoids", 10, -5, 5, twin(testfn.Rotated(testfn.EllipsoidAt(0, 1e4), 10), 10), 1.21 - 1.0/6, 0.18, 0.0095},
		{"DTLZ2", 12, 0, 1, dtlz2, 1.331 - math.Pi/6, 0.56, 0.032},
	}
}

// zdt1 is from Zitzler, Deb and Thiele 2000.
func zdt1(x []float64) []float64 {
	g := 1 + 9*floats.Sum(x[1:])/float64(len(x)-1)
	return []float64{x[0], g * (1 - math.Sqrt(x[0]/g))}
}

// twin sets a quadratic around 1ⁿ against the same around -1ⁿ.
func twin(q func([]float64) float64, n int) func([]float64) []float64 {
	unit := q(testfn.Filled(n, 2))
	around := func(x []float64, centre float64) float64 {
		y := slices.Clone(x)
		floats.AddConst(-centre, y)
		return q(y) / unit
	}
	return func(x []float64) []float64 { return []float64{around(x, 1), around(x, -1)} }
}

// dtlz2, in three objectives, is from Deb, Thiele, Laumanns and Zitzler 2002.
func dtlz2(x []float64) []float64 {
	radius := 1 + testfn.SphereAt(0.5)(x[2:])
	sinA, cosA := math.Sincos(x[0] * math.Pi / 2)
	sinB, cosB := math.Sincos(x[1] * math.Pi / 2)
	return []float64{radius * cosA * cosB, radius * cosA * sinB, radius * sinA}
}
