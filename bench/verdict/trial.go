package main

import (
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/suite"
)

type trial struct {
	problem     suite.Problem
	seed        uint64
	localCounts bool // converging at a local optimum is not false

	result                   cmaes.Result
	err                      error // an outcome to count, like any other way of not solving
	solved, converged, wrong bool
	untilSolved              int // evaluations up to the first solution; zero if there was none
}

func (t *trial) run(options []cmaes.Option) {
	p := t.problem
	options = slices.Concat(p.Options(), options, []cmaes.Option{cmaes.WithSeed(t.seed)})
	calls := 0
	watched := func(x []float64) float64 {
		calls++
		if t.untilSolved == 0 && p.Solved(x) {
			t.untilSolved = calls
		}
		return p.F(x)
	}
	res, err := cmaes.Minimize(watched, p.X0, p.Sigma0, options...)
	t.err = err
	t.result = res
	t.solved = p.Solved(res.X)
	t.converged = res.Stop.Converged()
	t.wrong = t.converged && !t.solved
	if t.wrong && t.localCounts {
		t.wrong = !p.IsLocalOptimum(res.X)
	}
}
