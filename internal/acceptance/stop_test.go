package acceptance_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cmaes/cmaes"
)

func TestStopsWithoutWaste(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, sphere, filled(10, 3), 2, seed)
		wantSolved(t, res, 1e-12, 3500)
		wantConverged(t, res)

		res = minimize(t, func(x []float64) float64 { return 1 + sphere(x) }, filled(10, 3), 2, seed)
		wantSolved(t, res, 1+1e-12, 3500)
		wantConverged(t, res)

		loose := minimize(t, sphere, filled(10, 3), 2, seed, cmaes.WithTolerances(1e-3, 1e-4))
		wantSolved(t, loose, 1e-5, 1500)
	})
}

func TestConvergesWhateverTheScale(t *testing.T) {
	scaled := func(factor float64) objective {
		return func(x []float64) float64 { return factor * sphereAt(1)(x) }
	}
	for _, c := range []struct {
		name                        string
		f                           objective
		n                           int
		x0, sigma0, want, tolerance float64
	}{
		{"one variable", sphereAt(3), 1, 0, 1, 3, 1e-8},
		{"f times 1e-300", scaled(1e-300), 3, 0, 0.5, 1, 1e-5},
		{"f times 1e-20", scaled(1e-20), 3, 0, 0.5, 1, 1e-5},
		{"f times 1e300", scaled(1e300), 3, 0, 0.5, 1, 1e-5},
		{"tiny sigma0", sphereAt(1), 5, 0, 1e-10, 1, 1e-8},
		{"huge sigma0", sphereAt(1), 5, 0, 1e6, 1, 1e-8},
		{"huge sigma0 and x0", sphereAt(1), 5, 1e6, 1e6, 1, 1e-8},
		{"far from the origin", sphereAt(1e12 + 3), 5, 1e12, 1, 1e12 + 3, 1e-3},
		{"from the optimum", sphere, 5, 0, 1, 0, 0},
		{"condition 1e20", ellipsoidAt(1, 1e20), 5, 0, 1, 1, 1e-6},
		{"condition 1e20 at the origin", ellipsoidAt(0, 1e20), 5, 1, 1, 0, 1e-6},
		{"a cone", func(x []float64) float64 { return math.Sqrt(sphereAt(1)(x)) }, 5, 0, 1, 1, 1e-8},
	} {
		t.Run(c.name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				res := minimize(t, c.f, filled(c.n, c.x0), c.sigma0, seed)
				wantNear(t, res.X, filled(c.n, c.want), c.tolerance)
				wantConverged(t, res)
			})
		})
	}
}

func TestClassicSolvesBadScaling(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		wantNear(t, minimize(t, ellipsoidAt(1, 1e20), filled(5, 0), 1, seed, cmaes.WithClassic()).X, filled(5, 1), 1e-6)
	})
}

func TestAbsurdSigmaEnds(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, sigma0 := range []float64{1e-200, 1e-30, 1e30} {
			res := minimize(t, sphereAt(1), filled(5, 0), sigma0, seed)
			if res.Evaluations > 20_000 || res.Stop.Converged() && res.F > 1e-10 {
				t.Errorf("sigma0 = %v: %+v", sigma0, res)
			}
		}
	})
}

func TestIrrelevantVariables(t *testing.T) {
	for name, f := range map[string]objective{
		"at the origin": func(x []float64) float64 { return sphere(x[:2]) },
		"elsewhere":     func(x []float64) float64 { return sphereAt(2)(x[:2]) },
		"rotated":       rotated(func(x []float64) float64 { return sphereAt(2)(x[:2]) }, 4),
	} {
		t.Run(name, func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				res := minimize(t, f, filled(4, 1), 1, seed)
				wantSolved(t, res, 1e-15, 40_000)
				wantConverged(t, res)
			})
		})
	}
}

func TestFailedEvaluations(t *testing.T) {
	f, target := sphereAt(0.1), cmaes.WithTarget(1e-10)
	for _, failure := range []float64{math.NaN(), inf, math.MaxFloat64} {
		t.Run(fmt.Sprint(failure), func(t *testing.T) {
			overSeeds(t, func(t *testing.T, seed cmaes.Option) {
				where := func(fails func(x []float64) bool) objective {
					return func(x []float64) float64 {
						if fails(x) {
							return failure
						}
						return f(x)
					}
				}
				rng := rand.New(rand.NewPCG(1, 2))
				for _, g := range []objective{
					where(func(x []float64) bool { return x[0] < 0 }),
					where(func([]float64) bool { return rng.IntN(5) == 0 }),
				} {
					res := minimize(t, g, filled(5, 0), 1, seed)
					wantSolved(t, res, 1e-10, 40_000)
					wantConverged(t, res)
				}
				if !allFinite([]float64{failure}) {
					island := where(func(x []float64) bool { return sphere(x) > 1 })
					wantSolved(t, minimize(t, island, filled(5, 0), 100, seed, target), 1e-10, 5000)
				}
			})
		})
	}
}

func TestOnlyFailures(t *testing.T) {
	for _, failure := range []float64{math.NaN(), inf} {
		for _, limit := range []cmaes.Option{cmaes.WithTarget(inf), cmaes.WithMaxEvaluations(10), cmaes.WithMaxEvaluations(1e6)} {
			res, err := cmaes.Minimize(func([]float64) float64 { return failure }, filled(3, 1), 1, limit)
			if !errors.Is(err, cmaes.ErrNoFiniteValue) || res.Evaluations > 5000 || !math.IsNaN(res.F) {
				t.Errorf("got %+v, %v", res, err)
			}
			wantStop(t, res, cmaes.StopNoFiniteValue)
			wantSame(t, res.X, filled(3, 1))
		}
	}
}

func TestTheBottomOfARoundedBowlIsSoonAccepted(t *testing.T) {
	f := func(x []float64) float64 { return 1 + math.Round(100*sphereAt(3)(x))/100 }
	wantMedianBelow(t, "evaluations", 4000, func(t *testing.T, seed uint64) float64 {
		res := minimize(t, f, filled(2, 0), 1, cmaes.WithSeed(seed))
		wantSolved(t, res, 1.005, 20_000)
		return float64(res.Evaluations)
	})
}

func TestPlateausAreNotConvergence(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, setting := range []cmaes.Option{seed, cmaes.WithClassic()} {
			res := minimize(t, func(x []float64) float64 { return min(1, sphereAt(2)(x)) }, filled(2, 0), 1, seed, setting)
			if res.F > 1e-10 {
				wantStop(t, res, cmaes.StopFlat)
			}
			for _, f := range []objective{
				func([]float64) float64 { return 7 },
				func([]float64) float64 { return 0 },
				func(x []float64) float64 { return math.Floor(sphere(x)) },
			} {
				wantStop(t, minimize(t, f, filled(3, 5), 1, seed, setting), cmaes.StopFlat)
			}
		}
	})
}

func TestUnbounded(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, func(x []float64) float64 {
			if x[0] < 0 {
				return -inf
			}
			return sphere(x)
		}, filled(2, 1), 1, seed)
		wantStop(t, res, cmaes.StopUnbounded)
	})
}

func TestDivergence(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, f := range []objective{
			func(x []float64) float64 { return x[0] },
			func(x []float64) float64 { return x[0] + x[1] - x[2] },
			func(x []float64) float64 { return -sphere(x) },
		} {
			wantStop(t, minimize(t, f, filled(3, 0), 1, seed), cmaes.StopDiverged)
			wantStop(t, minimize(t, f, filled(3, 0), 1, seed, cmaes.WithClassic()), cmaes.StopDiverged)
		}
	})
}

func TestNoiseIsNotConvergence(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, n := range []int{1, 2, 10} {
			for _, level := range []float64{1e-4, 1, 1e4} {
				res, err := cmaes.Minimize(func(x []float64) float64 { return sphere(x) + level*rng.NormFloat64() }, filled(n, 3), 1, seed)
				if err != nil || !res.Noisy || res.Stop.Converged() || res.Evaluations > 100_000 {
					t.Errorf("n = %d, noise %v: %q after %d evaluations", n, level, res.Stop, res.Evaluations)
				}
			}
		}
	})
}

func TestGoingOnAfterDone(t *testing.T) {
	for name, f := range map[string]objective{
		"bowl":     func(x []float64) float64 { return sphere([]float64{x[0] - 3, 10 * (x[1] + 2)}) },
		"origin":   sphere,
		"slope":    func(x []float64) float64 { return x[0] + x[1] },
		"constant": func([]float64) float64 { return 0 },
	} {
		for _, setting := range []cmaes.Option{cmaes.WithSeed(1), cmaes.WithClassic()} {
			o := mustNew(t, []float64{0, 0}, 1, cmaes.WithSeed(2), setting)
			for range 20_000 {
				for _, x := range step(t, o, f) {
					if !allFinite(x) {
						t.Fatalf("%s: got the point %v", name, x)
					}
				}
			}
			if res := o.Result(); !o.Done() || res.F >= 1e-20 || res.Generations < 18_000 {
				t.Errorf("%s: %+v", name, res)
			}
		}
	}
}

// Along these valleys σ grows by a hundred orders of magnitude, and the covariance
// shrinks to match.
func TestLongCurvedValleyIsFollowedToItsEnd(t *testing.T) {
	valley := func(x []float64) float64 { return sphere([]float64{500 - x[0], 10 * (x[1] - x[0]*x[0])}) }
	endless := func(x []float64) float64 { return sphere([]float64{x[1] - x[0]*x[0]}) - x[0] }
	for _, setting := range [][]cmaes.Option{nil, {cmaes.WithClassic()}} {
		// The median is 13,000, but one search in some hundreds takes six times that.
		wantMedianBelow(t, "evaluations", 30_000, func(t *testing.T, seed uint64) float64 {
			options := append(setting, cmaes.WithSeed(seed))
			// It may stagnate where the valley becomes narrower than rounding, far out.
			end := minimize(t, endless, filled(2, 0), 1, append(options, cmaes.WithMaxEvaluations(40_000))...)
			if end.Stop.Converged() || end.Stop != cmaes.StopBudget && end.F > -1e6 {
				t.Errorf("without a bottom: got %+v", end)
			}
			res := minimize(t, valley, filled(2, 0), 1, options...)
			wantSolved(t, res, 1e-10, math.MaxInt)
			return float64(res.Evaluations)
		})
	}
}

func TestConstantPenaltyAroundASmallRegion(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, radius := range []float64{0.1, 1e-5} {
			res := minimize(t, func(x []float64) float64 {
				if sphere(x) > radius*radius {
					return 1e10
				}
				return sphereAt(radius/10)(x) / (radius * radius)
			}, filled(5, 0), 1, seed)
			wantSolved(t, res, 1e-10, 5000)
		}
	})
}

func TestLargePopulationSettlesInALopsidedBowl(t *testing.T) {
	// Its terms cancel at the optimum, and leave only their rounding errors.
	bowl := func(x []float64) (sum float64) {
		for _, v := range x {
			sum += math.Exp(v) - v - 1
		}
		return sum
	}
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		res := minimize(t, bowl, filled(10, 1), 2, seed, cmaes.WithPopulation(500))
		wantSolved(t, res, 1e-14, 250_000)
		wantConverged(t, res)
	})
}
