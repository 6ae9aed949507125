package main

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/timing"
)

// ratio returns the median of a's time over b's, from runs in turn.
func ratio(repeats int, a, b func() error) float64 {
	seconds := func(f func() error) float64 {
		began := time.Now()
		if err := f(); err != nil {
			log.Fatal(err)
		}
		return time.Since(began).Seconds()
	}
	ratios := make([]float64, repeats)
	for i := range ratios {
		ratios[i] = seconds(a) / seconds(b)
	}
	slices.Sort(ratios)
	return ratios[repeats/2]
}

func search(cores int, f objective, n, budget int, given ...cmaes.Option) func() error {
	all := append(options{cmaes.WithSeed(1), cmaes.WithMaxEvaluations(budget), cmaes.WithRestarts(cmaes.BIPOP)}, given...)
	return func() error {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return minimize(f, filled(n, 3), all)
	}
}

func wallClock() {
	fmt.Println()
	// Each budget takes in several updates of the factor.
	for _, c := range []struct{ n, budget int }{{10, 200_000}, {100, 50_000}, {500, 20_000}, {1000, 20_000}} {
		f := timing.NewEllipsoid(c.n).Value
		fmt.Printf("two cores against one, n = %d: %.2f times as fast\n", c.n, ratio(3, search(1, f, c.n, c.budget), search(2, f, c.n, c.budget)))
	}

	f, lambda := timing.NewEllipsoid(10).Value, cmaes.WithPopulation(32)
	slow := func(x []float64) float64 {
		time.Sleep(10 * time.Millisecond)
		return f(x)
	}
	fmt.Printf("8 workers against one, 10 ms objective, λ = 32: %.2f times as fast\n",
		ratio(1, search(2, slow, 10, 321, lambda), search(2, slow, 10, 321, lambda, cmaes.WithWorkers(8))))
	fmt.Printf("4 workers against one, cheap objective: %.2f times the time\n",
		ratio(5, search(2, f, 10, 200_000, cmaes.WithWorkers(4)), search(2, f, 10, 200_000)))

	for _, c := range []struct{ n, budget int }{{10, 3_000_000}, {200, 200_000}} {
		f := timing.NewEllipsoid(c.n).Value
		saved := func() error {
			return withFile(func(path string) error { return search(2, f, c.n, c.budget, cmaes.WithCheckpoint(path))() })
		}
		fmt.Printf("with a checkpoint, n = %d: %.3f times the time\n", c.n, ratio(3, saved, search(2, f, c.n, c.budget)))
	}
}
