package acceptance_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
)

func TestInjectingAFarPoint(t *testing.T) {
	overSeeds(t, func(t *testing.T, seed cmaes.Option) {
		for _, setting := range []cmaes.Option{seed, cmaes.WithClassic()} {
			o := mustNew(t, filled(3, 1), 1e-9, seed, setting)
			wantError(t, o.Inject(filled(3, 0)), nil)
			step(t, o, sphere)
			if o.Sigma() > 1e-8 || o.Result().F != 0 {
				t.Fatalf("sigma = %v, F = %v", o.Sigma(), o.Result().F)
			}
			for range 50 {
				points := step(t, o, sphere)
				if !allFinite(slices.Concat(points...)) {
					t.Fatalf("got the points %v", points)
				}
			}
		}
	})
}

func TestInjectionAtAnyTime(t *testing.T) {
	twoBasins := func(x []float64) float64 { return min(1+sphere(x), sphereAt(100)(x)) }
	o := mustNew(t, filled(3, 1), 1, cmaes.WithSeed(1))
	finish(t, o, twoBasins)
	wantError(t, o.Inject(filled(3, 100.1), filled(2, 0)), cmaes.ErrInvalidArgument)
	if !o.Done() {
		t.Fatal("a refused injection changed the optimizer")
	}

	pending := o.Ask()
	wantError(t, o.Inject(filled(3, 1e300), filled(3, 100.1)), nil)
	wantSame(t, o.Ask(), pending)
	res := finish(t, o, twoBasins)
	wantNear(t, res.X, filled(3, 100), 1e-8)
	wantConverged(t, res)
}

func TestEveryInitialPointIsEvaluated(t *testing.T) {
	var points [][]float64
	for i := range 20 {
		points = append(points, []float64{float64(i) + 0.3, 0.125})
	}
	var seen []float64
	minimize(t, func(x []float64) float64 {
		if x[1] == 0.125 && !slices.Contains(seen, x[0]) { // the best is checked for noise
			seen = append(seen, x[0])
		}
		return sphere(x)
	}, filled(2, 1), 1, cmaes.WithSeed(1), cmaes.WithIntegers(0), cmaes.WithInitialPoints(points...))
	if len(seen) != 20 || seen[19] != 19 {
		t.Errorf("evaluated %v", seen)
	}
}

func TestInitialCovariance(t *testing.T) {
	const n = 8
	f, target := rotated(ellipsoidAt(0, 1e6), n), cmaes.WithTarget(1e-10)
	for _, setting := range []cmaes.Option{target, cmaes.WithClassic()} {
		wantMedianBelow(t, "share of a cold start's evaluations", 0.85, func(t *testing.T, seed uint64) float64 {
			cold := mustNew(t, filled(n, 1), 1, cmaes.WithSeed(2*seed), setting, target)
			spent := finish(t, cold, f).Evaluations
			c, sigma0 := cold.Covariance(), 1/slices.Max(cold.StdDevs())

			warm := mustNew(t, filled(n, 1), sigma0, cmaes.WithSeed(2*seed+1), setting, target, cmaes.WithInitialCovariance(c))
			for i, row := range warm.Covariance() {
				for j := range row {
					row[j] /= sigma0 * sigma0
				}
				wantNear(t, row, c[i], 1e-9/(sigma0*sigma0))
			}
			res := finish(t, warm, f)
			wantStop(t, res, cmaes.StopTarget)
			return float64(res.Evaluations) / float64(spent)
		})
	}
}

func TestWarmStart(t *testing.T) {
	const n = 4
	rng := rand.New(rand.NewPCG(1, 2))
	points := make([][]float64, 2000)
	for i := range points {
		for range n {
			points[i] = append(points[i], 24*rng.Float64()-12) // some lie outside the new task's box
		}
	}
	related := evaluate(func(x []float64) float64 { return -sphereAt(5)(x) }, points)
	o := mustNew(t, filled(n, -9), 1, cmaes.WithSeed(1), box(n, -10, 10), cmaes.WithMaximize(), cmaes.WithWarmStart(points, related))
	wantNear(t, o.Mean(), filled(n, 5), 1)
	wantSame(t, o.Ask()[0], filled(n, -9))
	wantNear(t, finish(t, o, func(x []float64) float64 { return -sphereAt(6)(x) }).X, filled(n, 6), 1e-8)
}

func TestCovarianceOfARedundantFitIsAcceptedBack(t *testing.T) {
	redundant := func(x []float64) float64 { return sphere([]float64{x[0]*x[1] - 2, x[2] + x[3] - 1}) }
	for seed := range uint64(20) {
		o := mustNew(t, filled(4, 0), 0.5, cmaes.WithSeed(seed))
		finish(t, o, redundant)
		next := mustNew(t, o.Mean(), 1, cmaes.WithInitialCovariance(o.Covariance()))
		wantNear(t, next.Mean(), o.Mean(), 0)
	}
}
