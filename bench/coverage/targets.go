package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/cmaes/cmaes"
)

// coin gives ±1 anywhere, in one call of ten.
var coin = noise{"coin, 90% NaN", func(_ float64, rng *rand.Rand) float64 {
	if rng.Float64() < 0.9 {
		return math.NaN()
	}
	return math.Copysign(1, rng.NormFloat64())
}, func(float64) float64 { return 0 }}

// A goal is a target under some noise.
type goal struct {
	noise
	x0, target float64
}

var targets = []goal{
	{failures("0/1, at best 5%", 0.05), 1, 0.01}, {failures("0/1, at best 5%", 0.05), 0, 0.01},
	{failures("0/1, at best 5%", 0.05), 1, 0.049}, {coin, 1, -0.9}, {coin, 1, -0.001},
	{normal, 1, -0.001}, {logNormal, 1, 1.648}, {losses("losses in 5%", 0.05), 1, 4.999}, {losses("losses in 1%", 0.01), 1, 0.999},
	{normal, 1, 1}, {normal, 1, 0.3}, {logNormal, 1, 3}, {failures("0/1, at best 5%", 0.05), 1, 0.2},
}

// A claim is the end of a search with a target.
type claim struct {
	made, isFalse bool
	evaluations   int
}

func printTargets() {
	fmt.Printf("runs that claim a target, that do so falsely (and the median evaluations to a claim), for budgets %v\n", *budgets)
	for _, t := range targets {
		printRow(fmt.Sprintf("%-16s from %v to %-7v", t.name, t.x0, t.target), t.pursue, claimCell)
	}
}

func (g *goal) pursue(budget int, seed uint64, rng *rand.Rand) (claim, error) {
	res, err := g.minimize(g.x0, rng, cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(budget), cmaes.WithTarget(g.target))
	if errors.Is(err, cmaes.ErrNoFiniteValue) {
		return claim{}, nil
	}
	return claim{res.Stop == cmaes.StopTarget, g.mean(bowl(res.X)) > g.target, res.Evaluations}, err
}

func claimCell(claims []claim) string {
	wrong, evaluations := 0, []float64(nil)
	for _, c := range claims {
		if c.made {
			evaluations = append(evaluations, float64(c.evaluations))
		}
		if c.made && c.isFalse {
			wrong++
		}
	}
	return fmt.Sprintf("%5.1f%% %4.1f%% (%5.0f)", percent(len(evaluations)), percent(wrong), quantile(0.5, evaluations))
}
