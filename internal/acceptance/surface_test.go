package acceptance_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

// slanted is a quadratic with a condition of 1e4, whose steep axis follows no variable.
func slanted(x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	return sphere(x) + 1e4*sum*sum/float64(len(x))
}

func TestSurrogateSeesAQuadraticThroughNoise(t *testing.T) {
	// Without the surrogate, these errors are typically 0.08 or more.
	for name, c := range map[string]struct {
		f       objective
		least   float64
		options []cmaes.Option
	}{
		"declared":   {sphere, 0, []cmaes.Option{cmaes.WithNoise()}},
		"found":      {sphere, 0, nil},
		"slanted":    {slanted, 0, []cmaes.Option{cmaes.WithNoise()}},
		"in a box":   {slanted, 0, []cmaes.Option{cmaes.WithNoise(), box(5, -5, 5)}},
		"on a bound": {sphere, 5, []cmaes.Option{cmaes.WithNoise(), box(5, 1, 9)}},
		"integers":   {sphere, 0, []cmaes.Option{cmaes.WithNoise(), cmaes.WithIntegers(0, 1)}},
		"async":      {sphere, 0, []cmaes.Option{cmaes.WithNoise(), cmaes.WithAsync()}},
	} {
		wantMedianBelow(t, name, 0.04, func(t *testing.T, seed uint64) float64 {
			options := append(slices.Clip(c.options), cmaes.WithSurrogate(), cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(500))
			return c.f(finish(t, mustNew(t, filled(5, 3), 2, options...), noisy(c.f, 1, seed)).X) - c.least
		})
	}
}

func TestSurrogateUnderNoiseHasNoUnits(t *testing.T) {
	const unit = 0x1p40
	search := func(unit float64) []float64 {
		f := noisy(sphere, 1, 1)
		o := mustNew(t, filled(2, 3*unit), 2*unit, cmaes.WithNoise(), cmaes.WithSurrogate(), cmaes.WithSeed(1), cmaes.WithMaxEvaluations(300))
		x := finish(t, o, func(x []float64) float64 { return f([]float64{x[0] / unit, x[1] / unit}) / unit }).X
		return []float64{x[0] / unit, x[1] / unit}
	}
	wantNear(t, search(unit), search(1), 1e-9)
}

func TestSurrogateUnderNoiseResumesBitForBit(t *testing.T) {
	for name, options := range map[string][]cmaes.Option{
		"the surface":    {cmaes.WithNoise(), cmaes.WithMaxEvaluations(200)},
		"the opening":    {cmaes.WithNoise(), cmaes.WithMaxEvaluations(40), box(2, -5, 5)},
		"a late opening": {cmaes.WithMaxEvaluations(60), box(2, -5, 5)},
	} {
		t.Run(name, func(t *testing.T) {
			search := func(resumed bool) cmaes.Result {
				o := mustNew(t, filled(2, 3), 2, append(options, cmaes.WithSurrogate(), cmaes.WithSeed(1))...)
				for f := noisy(sphere, 1, 1); !o.Done(); {
					step(t, o, f)
					if resumed {
						wantError(t, o.UnmarshalBinary(mustMarshal(t, o)), nil)
					}
				}
				return o.Result()
			}
			wantSame(t, search(true), search(false))
		})
	}
}

func TestNoisyKnobsEndWithFreshValuesAtTheModelsBest(t *testing.T) {
	const budget, reserve = 60, 8
	for name, options := range map[string][]cmaes.Option{
		"declared": {cmaes.WithNoise()},
		"found":    nil,
		"async":    {cmaes.WithNoise(), cmaes.WithAsync()},
	} {
		// Noise that must first be found leaves a median of up to 0.035; x0 is 1.6 above the best.
		wantMedianBelow(t, name, 0.06, func(t *testing.T, seed uint64) float64 {
			var points [][]float64
			var values []float64
			f := noisy(sphereAt(0.25), 0.1, seed)
			options := append(slices.Clip(options), box(3, -1, 1), cmaes.WithIntegers(0), cmaes.WithSurrogate(), cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(budget))
			res := finish(t, mustNew(t, filled(3, 1), 0.5, options...), func(x []float64) float64 {
				points, values = append(points, slices.Clone(x)), append(values, f(x))
				return values[len(values)-1]
			})
			average := 0.0
			for i := budget - reserve; i < budget; i++ {
				wantSame(t, points[i], res.X)
				average += values[i] / reserve
			}
			if math.Abs(res.F-average) > 1e-12 {
				t.Errorf("F is %v, but the last values average %v", res.F, average)
			}
			return sphereAt(0.25)(res.X) - 0.0625
		})
	}
}
