package noise_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/noise"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
	"github.com/cmaes/cmaes/internal/testfn"
)

const lambda = 10

func begin(t *testing.T) (parttest.View, noise.Damper, noise.Estimator) {
	s := settings.Default([]float64{0, 0}, 1)
	s.Noise, s.Budget = true, settings.Some(100_000)
	v, parts := parttest.New(t, &s, lambda), noise.New(new(noise.State), &s)
	for _, p := range parts {
		p.Begin(v.View)
	}
	v.Generations = 1 // past the estimate of x0
	return v, parts[0].(noise.Damper), parts[1].(noise.Estimator)
}

// estimate returns the answer once x has had the given costs.
func estimate(v parttest.View, e noise.Estimator, x float64, costs ...float64) part.Answer {
	e.Receive(v.View, slices.Repeat([][]float64{{x, x}}, len(costs)), costs)
	a := part.Answer{Cost: -100} // a lucky sample
	e.Report(v.View, &a)
	return a
}

func TestEstimateIsTheMeanWithItsStandardError(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for name, c := range map[string]struct {
		costs        []float64
		mean, stdErr float64
		assured      bool
	}{
		"skewed":     {[]float64{1, 9, 1, 1}, 3, 2, false},
		"equal":      {[]float64{0.1, 0.1, 0.1}, 0.1, 0, false},
		"single":     {[]float64{5}, 5, nan, false},
		"one failed": {[]float64{1, inf, 3}, 2, 1, false},
		"all failed": {[]float64{inf, inf}, inf, nan, false},
		"huge":       {[]float64{1e300, 3e300}, 2e300, 1e300, false},
		"many":       {slices.Repeat([]float64{0, 14}, 25), 7, 1, true},
	} {
		v, _, e := begin(t)
		a := estimate(v, e, 1, c.costs...)
		isNear := func(got, want float64) bool {
			return got == want || math.Abs(got/want-1) < 1e-12 || math.IsNaN(got) && math.IsNaN(want)
		}
		if !isNear(a.Cost, c.mean) || !isNear(a.StdErr, c.stdErr) || math.IsNaN(a.Assured) == c.assured || a.Assured <= a.Cost {
			t.Errorf("%s: got %+v, want %+v", name, a, c)
		}
	}
}

func TestLaterRunMustBeatTheMedianOfTheChampion(t *testing.T) {
	v, _, e := begin(t)
	estimate(v, e, 1, 4, 5, 6)
	e.Begin(v.View)
	a := estimate(v, e, 2, -1000, 7, 8)
	if a.X[0] != 1 {
		t.Errorf("one outlier made %+v the answer", a)
	}
	a = estimate(v, e, 3, 1, 2, 3)
	if a.X[0] != 3 {
		t.Errorf("got %+v, want the better run", a)
	}
}

func TestEndOfTheBudgetGoesToTheAverage(t *testing.T) {
	v, d, e := begin(t)
	d.Average, v.Totals.Evaluations = []float64{2, 3}, v.Totals.Budget-lambda
	p := e.Propose(v.View, nil)
	if want := slices.Repeat([][]float64{d.Average}, lambda); p == nil || !slices.EqualFunc(p.Points, want, slices.Equal) {
		t.Errorf("proposed %+v, want %v", p, want)
	}
}

func TestDamperActsOnlyUnderNoise(t *testing.T) {
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		for _, level := range []float64{0, 1e6} {
			v, d, _ := begin(t)
			rng, growth, largest := random.Seeded(seed), 1.0, lambda
			f := func(x []float64) float64 { return testfn.Sphere(x) + level*rng.Uniform() }
			v.SetSigma(0.01)
			var advice *part.Advice
			for range 100 {
				v.EvaluateRows(f, v.Sample(rng))
				_, controls := d.Join(v.View)
				v.Population.ExtraCosts = v.Evaluate(f, controls...)
				v.Records.Reason = stop.Stagnation
				advice = d.Review(v.View)
				growth *= max(1, advice.Rescale)
				proposal := d.Propose(v.View, rng)
				if proposal != nil {
					largest = max(largest, proposal.Advice.Population)
				}
			}
			if noisy := level > 0; (growth > 1) != noisy || advice.Reopen != noisy || largest != lambda<<num.Count(noisy) {
				t.Errorf("noise %v: σ grew by %v and the population to %d, and Reopen is %v", level, growth, largest, advice.Reopen)
			}
		}
	})
}
