package acceptance_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cmaes/cmaes"
)

// minimizeWithin is minimize in a box, which every point must respect.
func minimizeWithin(t *testing.T, f objective, lower, upper, x0 []float64, sigma0 float64, options ...cmaes.Option) cmaes.Result {
	t.Helper()
	check := func(x []float64) {
		for j, v := range x {
			if v < lower[j] || v > upper[j] {
				t.Fatalf("%v is outside the box", x)
			}
		}
	}
	res := minimize(t, func(x []float64) float64 {
		check(x)
		return f(x)
	}, x0, sigma0, append(options, cmaes.WithBounds(lower, upper))...)
	check(res.Mean)
	return res
}

func TestOptimumInABox(t *testing.T) {
	type vector = []float64
	const huge = math.MaxFloat64
	for _, c := range []struct {
		name                   string
		f                      objective
		lower, upper, x0, want vector
		sigma0, tolerance      float64
	}{
		{
			"on a face", func(x vector) float64 { return sphere(vector{x[0] - 1, x[1] - 2.5}) },
			vector{0, 0}, vector{2, 2}, vector{0.5, 0.5}, vector{1, 2}, 0.5, 1e-6,
		},
		{"one variable", sphereAt(3), vector{9.9}, vector{10.1}, vector{10}, vector{9.9}, 1, 1e-9},
		{"fixed variable", sphereAt(1), vector{-5, 2, -5}, vector{5, 2, 5}, vector{0, 2, 0}, vector{1, 2, 1}, 1, 1e-6},
		{"all fixed", sphere, vector{1, 2}, vector{1, 2}, vector{1, 2}, vector{1, 2}, 1, 0},
		{"one-sided", sphere, vector{1, -inf, -1}, vector{inf, -2, inf}, vector{5, -5, 5}, vector{1, -2, 0}, 1, 1e-6},
		{"from a corner", sphereAt(1), filled(4, 0), filled(4, 3), filled(4, 3), filled(4, 1), 0.5, 1e-8},
		{"far from the origin", sphere, filled(3, 1000), filled(3, 1001), filled(3, 1000.5), filled(3, 1000), 0.3, 1e-9},
		{"needlessly wide", sphereAt(1), filled(3, 0), filled(3, 1e15), filled(3, 2), filled(3, 1), 1, 1e-8},
		{"as wide as can be", sphereAt(1), filled(3, -huge), filled(3, huge), filled(3, 2), filled(3, 1), 1, 1e-8},
	} {
		t.Run(c.name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				res := minimizeWithin(t, c.f, c.lower, c.upper, c.x0, c.sigma0, seed)
				wantNear(t, res.X, c.want, c.tolerance)
				wantConverged(t, res)
			})
		})
	}
}

func TestLinearFunctionEndsOnItsBound(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimizeWithin(t, func(x []float64) float64 { return x[1] }, filled(2, -1.5), filled(2, 1.5), filled(2, 0), 0.5, seed)
		wantSolved(t, res, -1.5+1e-9, 4000)
		wantConverged(t, res)
	})
}

func TestSigmaWiderThanTheBox(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimizeWithin(t, sphereAt(0.9), filled(30, 0), filled(30, 1), filled(30, 0), 2, seed, cmaes.WithTarget(1e-8))
		wantSolved(t, res, 1e-8, 8000)
	})
}

func TestCornersAreAsQuickAsTheInterior(t *testing.T) {
	const n = 20
	evaluations := func(onBounds int) (sum int) {
		lower := append(filled(onBounds, 1), filled(n-onBounds, -4)...)
		for seed := range uint64(4) {
			target := float64(onBounds) + 1e-9
			res := minimizeWithin(t, sphere, lower, filled(n, 6), filled(n, 3), 1.5, cmaes.WithSeed(seed), cmaes.WithTarget(target))
			wantStop(t, res, cmaes.StopTarget)
			sum += res.Evaluations
		}
		return sum
	}
	interior := evaluations(0)
	for _, onBounds := range []int{1, n / 2, n} {
		got := evaluations(onBounds)
		t.Logf("%d variables on a bound: %.2f times the evaluations", onBounds, float64(got)/float64(interior))
		if got > interior*5/4 {
			t.Errorf("%d variables on a bound: %d evaluations, against %d for none", onBounds, got, interior)
		}
	}
}

func TestRangesOfVeryDifferentSize(t *testing.T) {
	for _, c := range []struct{ narrow, wide, sigma0 float64 }{
		{1e-3, 1e6, 1e-4}, {1e-3, 1e6, 1}, {1e-3, 1e6, 3e5}, {1e-6, 1e9, 1e-7}, {1e-9, 1e12, 1e-10}, {1e-9, 1e12, 1e11},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				f := func(x []float64) float64 {
					return sphere([]float64{x[0]/c.narrow - 0.3, x[1]/c.wide - 0.8, x[2] - 0.5})
				}
				res := minimizeWithin(t, f, filled(3, 0), []float64{c.narrow, c.wide, 1}, []float64{c.narrow / 2, c.wide / 2, 0.2}, c.sigma0, seed)
				wantSolved(t, res, 1e-12, 10_000)
			})
		})
	}
}

func TestOptionsKeepTheCallersIndices(t *testing.T) {
	o := mustNew(t, []float64{2, 0, 0}, 0.5,
		cmaes.WithBounds([]float64{2, -50, -50}, []float64{2, 50, 50}), cmaes.WithScales([]float64{1, 2, 6}))
	wantSame(t, o.StdDevs(), []float64{0, 1, 3})
	wantSame(t, o.Covariance(), [][]float64{{0, 0, 0}, {0, 1, 0}, {0, 0, 9}})
}
