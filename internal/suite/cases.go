package suite

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cmaes/cmaes"
)

// Cases returns fixed problems, each of which invites a wrong verdict in its own way.
// Each is a kind by itself.
func Cases() []Problem {
	cases := []Problem{
		coolingCurve(), tinyRate(200), tinyRate(1e-16),
		pairedRidges(20, 1000), pairedRidges(30, 1000), pairedRidges(2, 100),
		hugeBox(1e38), hugeBox(1e100), hugeBox(1e300), hugeBox(math.MaxFloat64),
		coupledIntegers(1e2), coupledIntegers(1e4), coupledIntegers(1e6),
		binomial(), increasingOnly(), cappedOnPlane(), lopsided(),
		corner("linear", func(x []float64) float64 { return 2 - x[0] - x[1] }),
		corner("quadratic", func(x []float64) float64 { return (1-x[0])*(1-x[0]) + (1-x[1])*(1-x[1]) }),
		cancellingCosh(), manyInitialPoints(),
	}
	for i := range cases {
		cases[i].Kind = cases[i].Name
	}
	return cases
}

// zeroAt returns a problem whose least value is zero, at best.
func zeroAt(name string, best, x0 []float64, sigma0 float64, f func([]float64) float64) Problem {
	return Problem{Name: name, F: f, X0: x0, Sigma0: sigma0, OptimumX: best, Scale: 1, slack: 1e-6}
}

func sphere(x []float64) float64 { return floats.Dot(x, x) }

// counting is least at (1, 2, 3, ...).
func counting(x []float64) (sum float64) {
	for j, v := range x {
		miss := v - float64(j+1)
		sum += miss * miss
	}
	return sum
}

// coolingCurve starts where the exponential has vanished, and a constant fits.
func coolingCurve() Problem {
	y := []float64{59.4, 47.9, 39.4, 33.1, 28.4, 24.9, 22.3, 20.4, 19.0, 18.0, 17.2, 16.6}
	data := &dataset{curve(decay).raised(), floats.Span(make([]float64, len(y)), 25, 300), y}
	p := data.problem([]float64{60, 0.012, 15})
	p.Name = "cooling-curve"
	p.X0 = repeat(3, 1)
	p.Sigma0 = 1
	return p
}

func tinyRate(sigma0 float64) Problem {
	name := fmt.Sprintf("tiny-rate sigma0=%g", sigma0)
	p := zeroAt(name, []float64{4e-16, 1000}, []float64{1e-16, 500}, sigma0, func(x []float64) (sum float64) {
		for i := range 8 {
			u := 5e14 * float64(i+1)
			r := x[1]*math.Exp(-x[0]*u) - 1000*math.Exp(-4e-16*u)
			sum += r * r
		}
		return sum
	})
	p.slack = 1e-8
	return p
}

func pairedRidges(n int, slope float64) Problem {
	name := fmt.Sprintf("paired-ridges n=%d ratio=%g", n, slope)
	return zeroAt(name, repeat(n, 1), repeat(n, 0), 1, func(x []float64) (sum float64) {
		for j := 0; j < n; j += 2 {
			sum += slope*math.Abs(x[j]-x[j+1]) + math.Abs(x[j]+x[j+1]-2)
		}
		return sum
	})
}

func hugeBox(bound float64) Problem {
	p := zeroAt(fmt.Sprintf("huge-box bound=%.2g", bound), repeat(3, 0), []float64{3, -2, 1}, bound/2, sphere)
	p.Lower = repeat(3, -bound)
	p.Upper = repeat(3, bound)
	p.slack = 1e-8
	return p
}

func coupledIntegers(condition float64) Problem {
	const n = 20
	cosines := make([][]float64, n)
	for i := range cosines {
		for j := range n {
			angle := math.Pi * (float64(i) + 0.5) * (float64(j) + 0.5) / n
			cosines[i] = append(cosines[i], math.Sqrt(2.0/n)*math.Cos(angle))
		}
	}
	name := fmt.Sprintf("coupled-integers condition=%g", condition)
	p := zeroAt(name, repeat(n, 0), repeat(n, 3), 2, quadratic(ramp(n, condition)).rotated(cosines))
	p.Integers = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	return p
}

// binomial is a likelihood in which the whole N can move only together with p.
func binomial() Problem {
	const fewest = 6
	seen := []float64{1, 3, 7, 14, 23, 31, 35, 32, 25, 16, 8, 4, 1}
	f := func(x []float64) (sum float64) {
		for i, times := range seen {
			sum -= times * distuv.Binomial{N: x[0], P: x[1]}.LogProb(float64(fewest+i))
		}
		return sum
	}
	var successes float64
	for i, times := range seen {
		successes += times * float64(fewest+i)
	}
	best := []float64{21, successes / floats.Sum(seen) / 21}
	return Problem{
		Name: "binomial-likelihood", F: f, X0: []float64{100, 0.5}, Sigma0: 1,
		Lower: []float64{18, 0.001}, Upper: []float64{200, 0.999}, Integers: []int{0},
		Optimum: f(best), OptimumX: best, Scale: 1, slack: 1e-6,
	}
}

// increasingOnly fails at the start, and at all but one in 120 points around it.
func increasingOnly() Problem {
	return zeroAt("increasing-only", []float64{1, 2, 3, 4, 5}, repeat(5, 0), 2, func(x []float64) float64 {
		for j, v := range x[1:] {
			if v <= x[j] {
				return math.NaN()
			}
		}
		return counting(x)
	})
}

// cappedOnPlane is flat on most of the plane that its equality allows.
func cappedOnPlane() Problem {
	return Problem{
		Name: "capped-on-plane", X0: repeat(3, 0), Sigma0: 2,
		F:       func(x []float64) float64 { return min(5, counting(x)) },
		Optimum: 3, OptimumX: []float64{2, 3, 4}, Scale: 1,
		// The equality's tolerance alone moves F by 2e-6 either way.
		slack:      1e-5,
		Equalities: func(x []float64) []float64 { return []float64{floats.Sum(x) - 9} },
		Tolerance:  1e-6,
	}
}

func lopsided() Problem {
	p := zeroAt("lopsided-sphere", repeat(44, 0), repeat(44, 1), 1, func(x []float64) (sum float64) {
		for _, v := range x {
			weight := 1.0
			if v < 0 {
				weight = 1e6
			}
			sum += weight * v * v
		}
		return sum
	})
	p.extra = []cmaes.Option{cmaes.WithPopulation(300)}
	p.slack = 1e-7
	return p
}

// corner reaches exactly zero, where no relative tolerance can be met.
func corner(name string, f func([]float64) float64) Problem {
	p := zeroAt("zero-in-corner "+name, repeat(2, 1), repeat(2, 0.5), 0.25, f)
	p.Lower = repeat(2, 0)
	p.Upper = repeat(2, 1)
	return p
}

// cancellingCosh rounds to exactly zero all around its optimum.
func cancellingCosh() Problem {
	return zeroAt("cancelling-cosh", repeat(2, 1), repeat(2, 0), 0.5, func(x []float64) float64 {
		return math.Cosh(x[0]-1) + math.Cosh(x[1]-1) - 2
	})
}

// manyInitialPoints goes on injecting bad points long after it is solved.
func manyInitialPoints() Problem {
	const n = 5
	d := newDraw(0, casesStream)
	points := make([][]float64, 10_000)
	for i := range points {
		points[i] = d.vector(n, -5, 5)
	}
	p := zeroAt("many-initial-points", repeat(n, 0), repeat(n, 1), 1, sphere)
	p.extra = []cmaes.Option{cmaes.WithInitialPoints(points...)}
	return p
}
