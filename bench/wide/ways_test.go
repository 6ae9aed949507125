package main

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cmaes/cmaes/bench/internal/timing"
)

// calls makes one search, and returns how many evaluations it took.
func calls(t testing.TB, run timing.Runner, n int, seed uint64) int64 {
	t.Helper()
	var count atomic.Int64
	f := objectiveIn(n)
	err := run(func(x []float64) float64 {
		count.Add(1)
		return f(x)
	}, n, seed)
	if err != nil {
		t.Fatal(err)
	}
	return count.Load()
}

func TestEveryWayRunsThroughEveryInterface(t *testing.T) {
	for _, w := range slices.Concat(ways, models) {
		w.budget = 60
		for name, usual := range drivers {
			t.Run(w.name+" via "+name, func(t *testing.T) {
				if got := calls(t, w.runner(usual), 3, 1); got < 1 || got > 60 {
					t.Errorf("%d evaluations, want 1 to 60", got)
				}
			})
		}
	}
}

func BenchmarkWays(b *testing.B) {
	for _, w := range slices.Concat(ways, models) {
		for _, n := range *sizes {
			b.Run(strings.ReplaceAll(w.name, "/", "-")+"/"+strconv.Itoa(n), func(b *testing.B) {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				evaluations := 0.0
				for seed := uint64(1); b.Loop(); seed++ {
					evaluations += float64(calls(b, w.runner(drivers[*via]), n, seed))
				}
				runtime.ReadMemStats(&after)
				b.ReportMetric(evaluations/float64(b.N), "evaluations/op")
				b.ReportMetric(float64(after.Mallocs-before.Mallocs)/evaluations, "allocs/evaluation")
			})
		}
	}
}
