package acceptance_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

var models = []cmaes.Model{cmaes.Full, cmaes.Diagonal, cmaes.LowRank, cmaes.LimitedMemory}

func TestEveryModelIsRestoredWithItsAxes(t *testing.T) {
	for _, model := range models {
		o := mustNew(t, filled(12, 1), 1, cmaes.WithCovariance(model), cmaes.WithSeed(1), box(12, -2, 3), cmaes.WithMaxEvaluations(1500))
		wantRestoresAnywhere(t, o, rotated(cigar, 12))
	}
}

func TestEveryModel(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(t *testing.T, model, seed cmaes.Option){
		"sizes": func(t *testing.T, model, seed cmaes.Option) {
			for _, n := range []int{1, 2, 3, 9, 33} {
				res := minimize(t, sphereAt(1), filled(n, 0), 1, model, seed)
				wantSolved(t, res, 1e-16, 500+600*n)
				wantConverged(t, res)
			}
		},
		"populations": func(t *testing.T, model, seed cmaes.Option) {
			for _, lambda := range []int{3, 100} {
				res := minimize(t, sphereAt(1), filled(6, 0), 1, model, seed, cmaes.WithPopulation(lambda), cmaes.WithTarget(1e-10))
				wantStop(t, res, cmaes.StopTarget)
			}
		},
		"bounds": func(t *testing.T, model, seed cmaes.Option) {
			res := minimizeWithin(t, sphere, []float64{1, 2, -5, -inf, 1}, []float64{5, 2, 5, -1, inf}, []float64{3, 2, 3, -3, 3}, 1, model, seed)
			wantNear(t, res.X, []float64{1, 2, 0, -1, 1}, 1e-5)
		},
		"grids": func(t *testing.T, model, seed cmaes.Option) {
			res := minimize(t, sphereAt(3), filled(8, 0), 1, model, seed, cmaes.WithIntegers(0, 1, 2, 3), cmaes.WithTarget(1e-10))
			wantSolved(t, res, 1e-10, 4000)
		},
		"restarts": func(t *testing.T, model, seed cmaes.Option) {
			res := minimize(t, rastrigin, filled(3, 3), 2, model, seed, cmaes.WithRestarts(cmaes.IPOP), cmaes.WithTarget(1e-8))
			wantSolved(t, res, 1e-8, 200_000)
		},
		"injection": func(t *testing.T, model, seed cmaes.Option) {
			f := rotated(ellipsoidAt(0, 100), 6)
			o := mustNew(t, filled(6, 50), 1e-3, model, seed, cmaes.WithTarget(1e-10))
			for range 8 {
				step(t, o, f)
			}
			before := o.Sigma()
			wantError(t, o.Inject(filled(6, 0.01)), nil)
			step(t, o, f)
			if o.Sigma() > 3*before || sphere(o.Mean()) > 1 {
				t.Errorf("sigma went from %v to %v, and the mean to %v", before, o.Sigma(), o.Mean())
			}
			wantStop(t, finish(t, o, f), cmaes.StopTarget)
		},
		"divergence": func(t *testing.T, model, seed cmaes.Option) {
			o := mustNew(t, filled(4, 0), 1, model, seed)
			slope := func(x []float64) float64 { return x[0] + x[1] }
			wantStop(t, finish(t, o, slope), cmaes.StopDiverged)
			for range 1000 {
				points := step(t, o, slope)
				if !allFinite(slices.Concat(points...)) {
					t.Fatalf("got the points %v", points)
				}
			}
		},
		"deviations": func(t *testing.T, model, seed cmaes.Option) {
			o := mustNew(t, filled(30, 1), 1, model, seed, cmaes.WithMaxEvaluations(5000))
			finish(t, o, rotated(cigar, 30))
			for j, row := range o.Covariance() {
				wantNear(t, []float64{math.Sqrt(row[j]) / o.StdDevs()[j]}, []float64{1}, 1e-6)
			}
		},
	} {
		for _, model := range models {
			t.Run(fmt.Sprint(name, model), func(t *testing.T) {
				overSeeds(t, func(t *testing.T, seed cmaes.Option) { test(t, cmaes.WithCovariance(model), seed) })
			})
		}
	}
}

func cigar(x []float64) float64 { return x[0]*x[0] + 1e6*sphere(x[1:]) }

// diagonalCigar has its long axis along (1, ..., 1), after the variables are
// multiplied by factors from 1 to scaling.
func diagonalCigar(n int, scaling float64) objective {
	return func(x []float64) float64 {
		y, mean, factor := slices.Clone(x), 0.0, 1.0
		ratio := math.Pow(scaling, 1/float64(n-1))
		for j := range y {
			y[j] *= factor
			mean += y[j] / float64(n)
			factor *= ratio
		}
		return float64(n)*mean*mean + 1e6*sphereAt(mean)(y)
	}
}

func TestEachModelLearnsWhatItIsFor(t *testing.T) {
	const n = 100
	for _, c := range []struct {
		model       cmaes.Model
		f           objective
		evaluations int
	}{
		{cmaes.Diagonal, ellipsoidAt(0, 1e6), 250 * n},
		{cmaes.LowRank, diagonalCigar(n, 1), 300 * n},
		{cmaes.LowRank, diagonalCigar(n, 1000), 600 * n},
		{cmaes.LimitedMemory, diagonalCigar(n, 1), 400 * n},
	} {
		res := minimize(t, c.f, filled(n, 3), 2, cmaes.WithSeed(1), cmaes.WithCovariance(c.model), cmaes.WithTarget(1e-8), cmaes.WithMaxEvaluations(1000*n))
		wantSolved(t, res, 1e-8, c.evaluations)
	}
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLargeProblemsTakeLinearMemory(t *testing.T) {
	const n = 100_000
	x0 := filled(n, 1)
	bytes := allocatedBy(func() { step(t, mustNew(t, x0, 0.01), sphere) })
	if bytes > 2500*n {
		t.Errorf("the default model took %d bytes", bytes)
	}
	bytes = allocatedBy(func() {
		_, err := cmaes.New(x0, 1, cmaes.WithCovariance(cmaes.Full))
		wantError(t, err, cmaes.ErrTooLarge)
	})
	if bytes > n {
		t.Errorf("a refusal took %d bytes", bytes)
	}
}

func TestCovarianceDescribesTheSamples(t *testing.T) {
	const lambda = 4000
	o := mustNew(t, filled(3, 1), 1, cmaes.WithSeed(1), cmaes.WithPopulation(lambda), cmaes.WithScales([]float64{1, 2, 3}))
	wantNear(t, append(o.StdDevs(), o.Sigma()), []float64{1, 2, 3, 1}, 0)
	for range 3 {
		step(t, o, rotated(ellipsoidAt(0, 100), 3))
	}
	mean, std, points := o.Mean(), o.StdDevs(), o.Ask()
	for i, row := range o.Covariance() {
		wantNear(t, []float64{row[i] / (std[i] * std[i])}, []float64{1}, 1e-12)
		for j, want := range row {
			got := 0.0
			for _, x := range points {
				got += (x[i] - mean[i]) * (x[j] - mean[j]) / lambda
			}
			wantNear(t, []float64{got}, []float64{want}, 0.08*std[i]*std[j])
		}
	}
}
