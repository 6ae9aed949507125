package suite

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
)

// ConstrainedCases returns fixed problems whose constraints are each hard in their own
// way. Each is a kind by itself, and some come with a budget.
func ConstrainedCases() []Problem {
	cases := []Problem{
		portfolio(), circleFit(1), circleFit(2), equalityChain(), leastCoordinate(),
		oblique(20, 20), oblique(20, 30), oblique(30, 20), oblique(30, 30),
		signOfPlane(2), signOfPlane(5), signOfBall(2), signOfBall(5),
	}
	for i := range cases {
		cases[i].Kind = cases[i].Name
	}
	return cases
}

// portfolio has a feasible start, and a tolerance that chance never meets again.
func portfolio() Problem {
	const n = 20
	risks := floats.Span(make([]float64, n), 1, n)
	best := floats.DivTo(make([]float64, n), repeat(n, 1), risks)
	floats.Scale(1/floats.Sum(best), best)
	risk := quadratic(risks)
	return Problem{
		Name: "portfolio", F: risk, X0: repeat(n, 0.05), Sigma0: 0.04,
		Equalities: func(x []float64) []float64 { return []float64{floats.Sum(x) - 1} },
		Tolerance:  1e-9,
		Optimum:    risk(best), OptimumX: best, Scale: 1, slack: 1e-6,
		extra: []cmaes.Option{cmaes.WithMaxEvaluations(2000)},
	}
}

// circleFit has the centre, the radius and a foot point for each sample as variables.
// Every equality is given in so many copies.
func circleFit(copies int) Problem {
	var samples, feet []float64
	for i := range 6 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 3)
		radius := 2.1 - 0.2*float64(i%2)
		samples = append(samples, 1+radius*cos, -1+radius*sin)
		feet = append(feet, 1+2*cos, -1+2*sin)
	}
	return Problem{
		Name: fmt.Sprintf("circle copies=%d", copies),
		F:    func(x []float64) float64 { return math.Pow(floats.Distance(x[3:], samples, 2), 2) },
		X0:   append([]float64{0, 0, 1}, samples...), Sigma0: 0.5,
		Equalities: func(x []float64) (misses []float64) {
			for foot := range slices.Chunk(x[3:], 2) {
				u, v := foot[0]-x[0], foot[1]-x[1]
				misses = append(misses, u*u+v*v-x[2]*x[2])
			}
			return slices.Repeat(misses, copies)
		},
		Tolerance: 1e-6,
		Optimum:   0.06, OptimumX: append([]float64{1, -1, 2}, feet...), Scale: 1, slack: 1e-6,
	}
}

// equalityChain leaves Rosenbrock's function two degrees of freedom out of twenty.
func equalityChain() Problem {
	const n = 20
	p := zeroAt("equality-chain", repeat(n, 1), repeat(n, 0), 1, func(x []float64) (sum float64) {
		for j, v := range x[:n-1] {
			rise := v*v - x[j+1]
			sum += 100*rise*rise + (v-1)*(v-1)
		}
		return sum
	})
	p.Equalities = func(x []float64) []float64 {
		misses := make([]float64, n-2)
		for j := range misses {
			a, b, c := x[j], x[j+1], x[j+2]
			misses[j] = 3*b*b*b + 4*b + 2*c - 8 + math.Sin(b-c)*math.Sin(b+c) - a*math.Exp(a-b)
		}
		return misses
	}
	p.Tolerance = 1e-6
	p.Lower = repeat(n, -5)
	p.Upper = repeat(n, 5)
	p.runnerUp = 6.23246
	p.extra = []cmaes.Option{cmaes.WithMaxEvaluations(20_000)}
	return p
}

// leastCoordinate hides a hundred active constraints in one.
func leastCoordinate() Problem {
	const n = 100
	return Problem{
		Name: "least-coordinate", F: floats.Sum, X0: repeat(n, 0), Sigma0: 5,
		Inequalities: func(x []float64) []float64 { return []float64{-20 - slices.Min(x)} },
		Optimum:      -2000, OptimumX: repeat(n, -20), Scale: 2000, slack: 2000 * eightDigits,
		extra: []cmaes.Option{cmaes.WithMaxEvaluations(300_000)},
	}
}

// oblique presses a sphere against planes that follow neither the axes nor each other.
func oblique(n, active int) Problem {
	d := newDraw(uint64(100*n+active), casesStream)
	p := Problem{Optimum: 1, OptimumX: d.vector(n, -3, 3), Scale: 1}
	p.constrain(d, layout{n: n, bowl: sphere, pressure: 1, active: active, feasibleStart: true})
	p.Name = fmt.Sprintf("oblique n=%d active=%d", n, active)
	return p
}

// signOfPlane keeps a sphere from its centre.
func signOfPlane(n int) Problem {
	return Problem{
		Name: fmt.Sprintf("sign-of-plane n=%d", n), F: sphere, X0: repeat(n, 3), Sigma0: 1,
		Inequalities: signOnly(func(x []float64) float64 { return float64(n) - floats.Sum(x) }),
		Optimum:      float64(n), OptimumX: repeat(n, 1), Scale: float64(n), slack: float64(n) * eightDigits,
	}
}

// signOfBall has an objective that falls without end outside the ball.
func signOfBall(n int) Problem {
	return Problem{
		Name: fmt.Sprintf("sign-of-ball n=%d", n), F: floats.Sum, X0: repeat(n, 0), Sigma0: 0.5,
		Inequalities: signOnly(func(x []float64) float64 { return sphere(x) - float64(n) }),
		Optimum:      -float64(n), OptimumX: repeat(n, -1), Scale: float64(n), slack: float64(n) * eightDigits,
	}
}

// signOnly tells whether g is violated, and not by how much.
func signOnly(g func(x []float64) float64) func(x []float64) []float64 {
	return func(x []float64) []float64 {
		if g(x) > 0 {
			return []float64{1}
		}
		return []float64{-1}
	}
}
