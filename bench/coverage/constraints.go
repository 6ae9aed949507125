package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cmaes/cmaes"
)

// A limited problem has its objective measured with normal noise.
type limited struct {
	name      string
	x0        []float64
	f         func(x []float64) float64
	deviation float64
	optimum   float64
	g         func(x []float64) []float64             // the means of the constraints; nil if they are linear
	measure   func(g float64, rng *rand.Rand) float64 // nil if they are exact
	options   []cmaes.Option
}

func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

func filled(n int, v float64) []float64 { return slices.Repeat([]float64{v}, n) }

// latency falls with the capacities x, and may be 1.
func latency(x []float64) []float64 { return []float64{(1/x[0]+4/x[1]+9/x[2])/12 - 1} }

func plane(x []float64) []float64  { return []float64{1 - sum(x)/float64(len(x))} }
func corner(x []float64) []float64 { return []float64{1 - x[0], 1 - x[1], 1 - x[2]} }
func ball(x []float64) []float64   { return []float64{bowl(x)/float64(len(x)) - 1} }

// band is an equality, to within a tolerance.
func band(h func([]float64) []float64, tolerance float64) func([]float64) []float64 {
	return func(x []float64) []float64 { return []float64{h(x)[0] - tolerance, -h(x)[0] - tolerance} }
}

func toATenth(g float64, rng *rand.Rand) float64 { return (g+1)*(1+0.1*rng.NormFloat64()) - 1 }
func blurred(g float64, rng *rand.Rand) float64  { return g + 0.1*rng.NormFloat64() }

var (
	capacities = cmaes.WithBounds(filled(3, 0.1), filled(3, 20))
	replicas   = []cmaes.Option{cmaes.WithBounds(filled(3, 1), filled(3, 20)), cmaes.WithIntegers(0, 1, 2)}
)

var problems = []limited{
	{"latency to 10%", filled(3, 5), sum, 0.1, 3, latency, toATenth, []cmaes.Option{capacities}},
	{"latency, exact cost", filled(3, 5), sum, 0, 3, latency, toATenth, []cmaes.Option{capacities}},
	{"latency, async", filled(3, 5), sum, 0.1, 3, latency, toATenth, []cmaes.Option{capacities, cmaes.WithAsync()}},
	{"latency, integers", filled(3, 5), sum, 0.1, 4, latency, toATenth, replicas},
	{"noisy plane", filled(5, 3), bowl, 1, 5, plane, blurred, nil},
	{"noisy corner", filled(5, 3), bowl, 1, 3, corner, blurred, nil},
	{"noisy ball", filled(5, 0), sum, 1, -5, ball, blurred, nil},
	{"noisy band", filled(5, 3), bowl, 1, 5 * 0.95 * 0.95, band(plane, 0.05), blurred, nil},
	{"noisy, slack", filled(5, 0), bowl, 1, 0, func(x []float64) []float64 { return []float64{x[0] - 0.2} }, blurred, nil},
	{"chance of 10%", filled(5, 3), bowl, 1, 5, func(x []float64) []float64 { return []float64{1/(1+9*math.Exp(-3*plane(x)[0])) - 0.1} },
		func(g float64, rng *rand.Rand) float64 { return chance(g+0.1, rng) - 0.1 }, nil},
	{"noisy, just unmet", filled(5, 1), bowl, 1, 0, func(x []float64) []float64 { return []float64{0.001 + 0.01*bowl(x)} }, blurred, nil},
	{"exact plane", filled(5, 3), bowl, 1, 5, plane, nil, nil},
	{"exact plane, n = 20", filled(20, 3), bowl, 1, 20, plane, nil, nil},
	{"exact corner", filled(5, 3), bowl, 1, 3, corner, nil, nil},
	{"exact ball", filled(5, 0), sum, 1, -5, ball, nil, nil},
	{"exact sphere to 1e-9", filled(5, 0.5), sum, 1, -5, band(ball, 1e-9), nil, nil},
	{"exact, no noise", filled(5, 0), sum, 0, -5, ball, nil, nil},
	{"linear plane", filled(5, 3), bowl, 1, 5, nil, nil, []cmaes.Option{cmaes.WithLinearConstraints([][]float64{filled(5, 1)}, []float64{5}, []float64{math.Inf(1)})}},
}

// A solution is the truth about a result.
type solution struct {
	feasible, breaks bool // as it says, and as it does
	gap              float64
}

func (p *limited) solve(budget int, seed uint64, rng *rand.Rand) (solution, error) {
	options := append(slices.Clip(p.options), cmaes.WithNoise(), cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(budget))
	if p.g != nil {
		options = append(options, cmaes.WithConstraints(func(x []float64) []float64 {
			values := p.g(x)
			for c := 0; p.measure != nil && c < len(values); c++ {
				values[c] = p.measure(values[c], rng)
			}
			return values
		}))
	}
	res, err := cmaes.Minimize(func(x []float64) float64 { return p.f(x) + p.deviation*rng.NormFloat64() }, p.x0, 1, options...)
	if errors.Is(err, cmaes.ErrInfeasible) {
		return solution{}, nil
	}
	return solution{true, p.g != nil && slices.Max(p.g(res.X)) > 0, p.f(res.X) - p.optimum}, err
}

func printConstraints() {
	fmt.Printf("runs that say feasible, that say so falsely (and their median and 90%% gap to the optimum), for budgets %v\n", *budgets)
	for _, p := range problems {
		printRow(fmt.Sprintf("%-21s", p.name), p.solve, solutionCell)
	}
}

func solutionCell(solutions []solution) string {
	wrong, gaps := 0, []float64(nil)
	for _, s := range solutions {
		if s.feasible {
			gaps = append(gaps, s.gap)
		}
		if s.breaks {
			wrong++
		}
	}
	return fmt.Sprintf("%5.1f%% %4.1f%% (%7.2g %7.2g)", percent(len(gaps)), percent(wrong), quantile(0.5, gaps), quantile(0.9, gaps))
}
