package acceptance_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
)

func TestSurrogateSavesEvaluations(t *testing.T) {
	for name, c := range map[string]struct {
		f       objective
		n       int
		saving  float64
		options []cmaes.Option
	}{
		"sphere":    {sphereAt(1), 8, 20, nil},
		"ellipsoid": {rotated(ellipsoidAt(1, 1e6), 6), 6, 5, nil},
		"cone":      {func(x []float64) float64 { return math.Sqrt(sphere(x)) }, 4, 2, nil},
		"corner":    {func(x []float64) float64 { return sphere(x) - 4 }, 4, 1.5, []cmaes.Option{box(4, 1, 5)}},
		"integers":  {ellipsoidAt(1, 100), 6, 3, []cmaes.Option{cmaes.WithIntegers(0, 1, 2), cmaes.WithWorkers(3)}},
		"diagonal":  {ellipsoidAt(1, 1e4), 6, 3, []cmaes.Option{cmaes.WithCovariance(cmaes.Diagonal)}},
	} {
		t.Run(name, func(t *testing.T) {
			wantMedianBelow(t, "share of the plain search's evaluations", 1/c.saving, func(t *testing.T, seed uint64) float64 {
				options := append([]cmaes.Option{cmaes.WithSeed(seed), cmaes.WithTarget(1e-8)}, c.options...)
				plain := minimize(t, c.f, filled(c.n, 3), 2, options...)
				res := minimize(t, c.f, filled(c.n, 3), 2, append(options, cmaes.WithSurrogate())...)
				wantStop(t, res, cmaes.StopTarget)
				return float64(res.Evaluations) / float64(plain.Evaluations)
			})
		})
	}
}

// A staircase transform keeps the ranks, and so the plain search, but leaves the
// model little to fit.
func TestUselessSurrogateCostsLittle(t *testing.T) {
	f := func(x []float64) float64 {
		l := 8 * math.Log(rotated(ellipsoidAt(0, 100), 4)(x))
		return l + 0.99*math.Sin(l)
	}
	plain, modelled := 0, 0
	for seed := range uint64(16) {
		target := cmaes.WithTarget(8 * math.Log(1e-8))
		plain += minimize(t, f, filled(4, 3), 2, cmaes.WithSeed(seed), target).Evaluations
		res := minimize(t, f, filled(4, 3), 2, cmaes.WithSeed(seed), target, cmaes.WithSurrogate())
		wantStop(t, res, cmaes.StopTarget)
		modelled += res.Evaluations
	}
	// The sums are about equal, give or take a tenth.
	if 3*modelled > 4*plain {
		t.Errorf("%d evaluations with the surrogate, and %d without", modelled, plain)
	}
}

func TestSurrogateKeepsStopsTrue(t *testing.T) {
	surrogate := cmaes.WithSurrogate()
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, scale := range []float64{1e-300, 1, 1e300} {
			res := minimize(t, func(x []float64) float64 { return scale * sphereAt(1)(x) }, filled(3, 0), 0.5, seed, surrogate)
			wantConverged(t, res)
			wantNear(t, res.X, filled(3, 1), 1e-5)
		}
		res := minimize(t, func(x []float64) float64 {
			if x[0] < 0 {
				return math.NaN()
			}
			return sphereAt(0.1)(x)
		}, filled(3, 0), 1, seed, surrogate)
		wantSolved(t, res, 1e-10, 3000)
		wantConverged(t, minimize(t, func(x []float64) float64 { return sphereAt(1)(x[:2]) }, filled(4, 0), 1, seed, surrogate))
		wantStop(t, minimize(t, func([]float64) float64 { return 1 }, filled(2, 0), 1, seed, surrogate), cmaes.StopFlat)
		wantStop(t, minimize(t, func(x []float64) float64 { return x[0] }, filled(2, 0), 1, seed, surrogate), cmaes.StopDiverged)
	})
}

func TestSurrogateTriesEveryNeighbourOnAGrid(t *testing.T) {
	const n = 6
	f := rotated(ellipsoidAt(0, 1e4), n)
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, f, filled(n, 9), 4, seed, cmaes.WithSurrogate(), cmaes.WithIntegers(span(0, n)...))
		for move := range 2 * n {
			x := slices.Clone(res.X)
			x[move/2] += float64(2*(move%2) - 1)
			if f(x) < res.F {
				t.Errorf("%q at %v, but %v is better", res.Stop, res.X, x)
			}
		}
	})
}

func TestSurrogateServesManyVariables(t *testing.T) {
	res := minimize(t, sphereAt(1), filled(120, 3), 2, cmaes.WithSeed(1), cmaes.WithSurrogate(), cmaes.WithTarget(1e-3), cmaes.WithMaxEvaluations(300))
	wantStop(t, res, cmaes.StopTarget)
}

func TestSurrogateSavesEvaluationsUnderConstraints(t *testing.T) {
	for name, c := range map[string]struct {
		f       objective
		g       limits
		optimum float64
	}{
		"active":           {sphere, halfSpace, 0.25},
		"inactive":         {sphereAt(2), halfSpace, 0},
		"no values":        {sphere, func([]float64) []float64 { return nil }, 0},
		"linear in a ball": {floats.Sum, func(x []float64) []float64 { return []float64{sphere(x) - 1} }, -2},
		"corner":           {sphere, func(x []float64) []float64 { return []float64{1e9 * (1 - x[0]), 1e-9 * (1 - x[1]), -1} }, 2},
	} {
		t.Run(name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				// The classic setting has no descent, which would get there first.
				target, classic := cmaes.WithTarget(c.optimum+1e-7), cmaes.WithClassic()
				plain := constrained(t, c.f, c.g, filled(4, -2), 1, seed, target, classic)
				res := constrained(t, c.f, c.g, filled(4, -2), 1, seed, target, classic, cmaes.WithSurrogate())
				wantSolved(t, res, c.optimum+1e-7, plain.Evaluations/2)
			})
		})
	}
}

func TestSurrogateEvaluatesAllUnderConstraintsThatDefyIt(t *testing.T) {
	for name, outside := range map[string]float64{"one or zero": 1, "NaN": math.NaN(), "infinite": inf} {
		g := func(x []float64) []float64 {
			if halfSpace(x)[0] > 0 {
				return []float64{outside}
			}
			return []float64{0}
		}
		t.Run(name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				res := constrained(t, sphere, g, filled(4, 1), 1, seed, cmaes.WithSurrogate(), cmaes.WithPopulation(10), cmaes.WithTarget(0.25+1e-7))
				wantSolved(t, res, 0.25+1e-7, 5000)
				// The model may serve while the boundary is out of sight.
				if res.Evaluations < 8*res.Generations {
					t.Errorf("%d evaluations in %d generations of 10", res.Evaluations, res.Generations)
				}
			})
		})
	}
}

func TestSurrogateTakesToldConstraintsAcrossCheckpoints(t *testing.T) {
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithSurrogate(), cmaes.WithTarget(1.0/3 + 1e-7)}
	want := constrained(t, sphere, halfSpace, filled(3, -2), 1, options...)
	o := mustNew(t, filled(3, -2), 1, append(options, cmaes.WithToldConstraints())...)
	for !o.Done() {
		for i, x := range o.Ask() {
			restored, err := cmaes.Restore(mustMarshal(t, o))
			wantError(t, err, nil)
			o = restored
			wantError(t, o.TellOneConstrained(i, sphere(x), halfSpace(x)), nil)
		}
	}
	wantSame(t, o.Result(), want)
}

// bent is a curved valley in three variables, with its optimum at ones.
func bent(x []float64) float64 {
	a, b, c := x[0]-1, x[1]-x[0]*x[0], x[2]-x[1]
	return a*a + 10*b*b + 100*c*c
}

func TestSurrogateDescendsAndSettles(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, bent, filled(3, -1), 1, seed, cmaes.WithSurrogate(), cmaes.WithTarget(1e-8))
		wantSolved(t, res, 1e-8, 150)
		res = minimize(t, bent, filled(3, -1), 1, seed, cmaes.WithSurrogate())
		wantConverged(t, res)
		wantNear(t, res.X, filled(3, 1), 1e-6)
	})
}

func TestSurrogateDescendsAlikeInAnyUnits(t *testing.T) {
	const length, height = 0x1p-40, 0x1p200
	scaled := func(x []float64) float64 { return height * bent([]float64{x[0] / length, x[1], x[2]}) }
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithSurrogate(), cmaes.WithMaxEvaluations(60)}
	want := minimize(t, bent, filled(3, -1), 1, options...)
	got := minimize(t, scaled, []float64{-length, -1, -1}, 1, append(options, cmaes.WithScales([]float64{length, 1, 1}))...)
	if got.F != height*want.F {
		t.Errorf("got %v, want %v", got.F/height, want.F)
	}
}

func TestSurrogateKeepsManyWorkersOnItsDescent(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		k := cluster{f: bent, workers: 12}
		k.o = mustNew(t, filled(3, -1), 1, seed, cmaes.WithSurrogate(), cmaes.WithAsync(), cmaes.WithWorkers(12), cmaes.WithTarget(1e-8))
		wantSolved(t, k.run(t, 1), 1e-8, 500)
	})
}

func TestSurrogateDescendsAcrossCheckpoints(t *testing.T) {
	options := []cmaes.Option{cmaes.WithSeed(1), cmaes.WithSurrogate(), cmaes.WithMaxEvaluations(40)}
	want := minimize(t, bent, filled(3, -1), 1, options...)
	o := mustNew(t, filled(3, -1), 1, options...)
	for !o.Done() {
		wantError(t, o.UnmarshalBinary(mustMarshal(t, o)), nil)
		step(t, o, bent)
	}
	wantSame(t, o.Result(), want)
}

func TestSurrogateDoesNotSettleWhereItsStepsDwarfThePoint(t *testing.T) {
	for _, bound := range []float64{1e12, 1e38, 1e100} {
		overSeeds(t, func(t *testing.T, seed cmaes.Option) {
			res := minimize(t, sphere, []float64{3, -2, 1}, bound/2, seed, box(3, -bound, bound), cmaes.WithSurrogate(), cmaes.WithMaxEvaluations(300))
			if res.Stop.Converged() && res.F > 1e-8 {
				t.Errorf("bound %v: got %+v", bound, res)
			}
		})
	}
}
