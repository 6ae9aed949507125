package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cmaes/cmaes"
)

// A noise turns the height in a bowl into a value.
type noise struct {
	name string
	draw func(height float64, rng *rand.Rand) float64
	mean func(height float64) float64
}

func plus(offset float64) func(float64) float64 {
	return func(height float64) float64 { return height + offset }
}

// chance returns one with the probability p, and otherwise zero.
func chance(p float64, rng *rand.Rand) float64 { return math.Floor(rng.Float64() + p) }

func losses(name string, p float64) noise {
	draw := func(h float64, rng *rand.Rand) float64 { return h + 0.1*rng.NormFloat64() + 100*chance(p, rng) }
	return noise{name, draw, plus(100 * p)}
}

func failures(name string, least float64) noise {
	rate := func(h float64) float64 { return least + (0.9-least)*h/(h+4) }
	return noise{name, func(h float64, rng *rand.Rand) float64 { return chance(rate(h), rng) }, rate}
}

var (
	normal    = noise{"normal", func(h float64, rng *rand.Rand) float64 { return h + rng.NormFloat64() }, plus(0)}
	logNormal = noise{"log-normal", func(h float64, rng *rand.Rand) float64 { return h + math.Exp(rng.NormFloat64()) }, plus(math.Sqrt(math.E))}
	noises    = []noise{
		normal, logNormal,
		{"exponential", func(h float64, rng *rand.Rand) float64 { return h + rng.ExpFloat64() }, plus(1)},
		{"log-normal factor", func(h float64, rng *rand.Rand) float64 { return h * math.Exp(rng.NormFloat64()-0.5) }, plus(0)},
		losses("losses in 5%", 0.05), losses("losses in 1%", 0.01),
		failures("0/1, at best 30%", 0.3), failures("0/1, at best 5%", 0.05),
	}
)

func bowl(x []float64) (sum float64) {
	for _, v := range x {
		sum += v * v
	}
	return sum
}

// minimize searches a bowl in three variables, from a point with all of them at x0.
func (n *noise) minimize(x0 float64, rng *rand.Rand, options ...cmaes.Option) (cmaes.Result, error) {
	f := func(x []float64) float64 { return n.draw(bowl(x), rng) }
	return cmaes.Minimize(f, slices.Repeat([]float64{x0}, 3), 1, append(options, cmaes.WithNoise())...)
}

// A verdict is how far F was from the truth, and how far it said.
type verdict struct{ miss, stdErr float64 }

func printErrors() {
	fmt.Printf("runs in which F ± 2·StdErr covers the mean (and the median of StdErr), for budgets %v\n", *budgets)
	for _, n := range noises {
		printRow(fmt.Sprintf("%-20s", n.name), n.judge, verdictCell)
	}
}

func (n *noise) judge(budget int, seed uint64, rng *rand.Rand) (verdict, error) {
	res, err := n.minimize(1, rng, cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(budget))
	return verdict{math.Abs(res.F - n.mean(bowl(res.X))), res.StdErr}, err
}

func verdictCell(verdicts []verdict) string {
	covered, stdErrs := 0, []float64(nil)
	for _, v := range verdicts {
		if v.miss <= 2*v.stdErr {
			covered++
		}
		stdErrs = append(stdErrs, v.stdErr)
	}
	return fmt.Sprintf("%5.1f%% (%7.3g)", percent(covered), quantile(0.5, stdErrs))
}
