package acceptance_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/cmaes/cmaes"
)

// TestMain fixes the seed of the property tests; -rapid.seed chooses another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	debug.SetGCPercent(400) // the heap is tiny, so the collector would run all the time
	os.Exit(m.Run())
}

// drawSetting draws a dimension and the options that choose an algorithm.
func drawSetting(t *rapid.T, full bool) (n int, options []cmaes.Option) {
	options = append(options, cmaes.WithSeed(rapid.Uint64().Draw(t, "seed")))
	if rapid.Bool().Draw(t, "classic") {
		options = append(options, cmaes.WithClassic())
	} else if !full {
		options = append(options, cmaes.WithCovariance(rapid.SampledFrom(models).Draw(t, "model")))
	}
	if rapid.Bool().Draw(t, "set population") {
		options = append(options, cmaes.WithPopulation(rapid.IntRange(4, 40).Draw(t, "lambda")))
	}
	return rapid.IntRange(1, 9).Draw(t, "n"), slices.Clip(options)
}

func TestOnlyRanksMatter(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		n, options := drawSetting(t, false)
		monotone := rapid.SampledFrom([]func(float64) float64{
			math.Log, math.Sqrt, func(v float64) float64 { return -1 / v }, func(v float64) float64 { return v * v * v },
		}).Draw(t, "transform")
		f := rotated(ellipsoidAt(0, 1e3), n)
		a, b := mustNew(outer, filled(n, 1), 1, options...), mustNew(outer, filled(n, 1), 1, options...)
		for range 25 {
			if !slices.EqualFunc(step(outer, a, f), step(outer, b, func(x []float64) float64 { return monotone(f(x)) }), slices.Equal) {
				t.Fatal("the runs parted")
			}
		}
	})
}

// Powers of two rescale without rounding, so the two runs must agree exactly.
func TestUnitsDoNotMatter(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		n, options := drawSetting(t, false)
		power := rapid.Map(rapid.IntRange(-200, 200), func(e int) float64 { return math.Ldexp(1, e) })
		unitF, unitX := power.Draw(t, "unit of f"), rapid.SliceOfN(power, n, n).Draw(t, "units of x")
		lower, offset := rapid.SampledFrom([]float64{-inf, -1, 0.5}).Draw(t, "lower"), float64(rapid.IntRange(0, 1).Draw(t, "offset"))
		convert := func(x []float64) []float64 {
			for j := range x {
				x[j] *= unitX[j]
			}
			return x
		}
		f := func(x []float64) float64 { return offset + ellipsoidAt(0.25, 10)(x) }
		want := minimize(outer, f, filled(n, 1), 0.5, append(options, box(n, lower, 3))...)
		got := minimize(outer, func(x []float64) float64 {
			for j := range x {
				x[j] /= unitX[j]
			}
			return unitF * f(x)
		}, convert(filled(n, 1)), 0.5,
			append(options, cmaes.WithScales(unitX), cmaes.WithBounds(convert(filled(n, lower)), convert(filled(n, 3))))...)
		if got.Evaluations != want.Evaluations || got.Stop != want.Stop || !slices.Equal(got.X, convert(want.X)) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	})
}

func TestCovarianceStaysPositiveDefinite(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		setRates := rapid.Bool().Draw(t, "set rates")
		n, options := drawSetting(t, setRates)
		if setRates {
			options = append(options, cmaes.WithLearningRates(0.01, rapid.Float64Range(0, 0.8).Draw(t, "cMu")))
		}
		// Punishing one direction is the hardest case for negative weights.
		f := rotated(func(x []float64) float64 { return math.Abs(x[0]) }, n)
		o := mustNew(outer, filled(n, 0), 1, options...)
		for range 12 {
			step(outer, o, f)
			if !new(mat.Cholesky).Factorize(mat.NewSymDense(n, slices.Concat(o.Covariance()...))) {
				t.Fatalf("not positive definite: %v", o.Covariance())
			}
		}
	})
}

func TestPointsStayInAnyBox(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		n, options := drawSetting(t, false)
		lower, x0, upper := make([]float64, n), make([]float64, n), make([]float64, n)
		for j := range n {
			v := rapid.SliceOfN(rapid.Float64(), 3, 3).Draw(t, "range")
			slices.Sort(v)
			lower[j], x0[j], upper[j] = v[0], v[1], v[2]
		}
		sigma0 := math.Pow(10, rapid.Float64Range(-30, 30).Draw(t, "log sigma0"))
		o := mustNew(outer, x0, sigma0, append(options, cmaes.WithBounds(lower, upper))...)
		for range 30 {
			for _, x := range append(step(outer, o, func(x []float64) float64 { return x[0] - x[n-1]/2 }), o.Mean()) {
				for j, v := range x {
					if !(v >= lower[j] && v <= upper[j]) {
						t.Fatalf("x[%d] = %v is outside [%v, %v]", j, v, lower[j], upper[j])
					}
				}
			}
		}
	})
}

func TestSigmaDoesNotDriftUnderRandomRanking(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		const runs, generations = 12, 60
		n, options := drawSetting(t, false)
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "ranking"), 0))
		drift := 0.0
		for range runs {
			o := mustNew(outer, filled(n, 0), 1, append(options, cmaes.WithSeed(rng.Uint64()))...)
			for f := scrambled(rng.Uint64()); o.Result().Generations < generations; {
				step(outer, o, f)
			}
			drift += math.Log(o.Sigma()) / (runs * generations)
		}
		// Five standard errors of the random walk, for a hundred cases. Selection moves ln σ by 0.1 to 0.3.
		if math.Abs(drift) > 0.069/math.Sqrt(float64(n)) {
			t.Fatalf("ln σ drifts by %v a generation", drift)
		}
	})
}
