package acceptance_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

func TestSeeds(t *testing.T) {
	x0 := filled(3, 1)
	alone, other := minimize(t, sphere, x0, 1, cmaes.WithSeed(0)), minimize(t, sphere, x0, 1, cmaes.WithSeed(1))
	if slices.Equal(alone.X, other.X) {
		t.Error("two seeds gave the same run")
	}
	a, b := mustNew(t, x0, 1, cmaes.WithSeed(0)), mustNew(t, x0, 1, cmaes.WithSeed(1))
	for !a.Done() || !b.Done() {
		for _, o := range []*cmaes.Optimizer{a, b} {
			if !o.Done() {
				step(t, o, sphere)
			}
		}
	}
	wantSame(t, a.Result(), alone)
	wantSame(t, b.Result(), other)

	drawn := minimize(t, sphere, x0, 1)
	wantSame(t, minimize(t, sphere, x0, 1, cmaes.WithSeed(drawn.Seed)), drawn)
	if minimize(t, sphere, x0, 1).Seed == drawn.Seed {
		t.Error("the same seed was drawn twice")
	}
}

func TestCallersSource(t *testing.T) {
	run := func(seed uint64) cmaes.Result {
		return minimize(t, sphere, filled(3, 1), 1, cmaes.WithSource(rand.NewPCG(seed, 0)))
	}
	wantSame(t, run(1), run(1))
	wantConverged(t, run(1))
	if slices.Equal(run(1).X, run(2).X) {
		t.Error("the source was ignored")
	}
}
