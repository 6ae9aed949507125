package suite

import (
	"math"
	"slices"
	"testing"
)

func TestOptimaAreKnown(t *testing.T) {
	problems := Cases()
	for seed := range uint64(300) {
		problems = append(problems, Convex(seed), Fit(seed), Smooth(seed))
	}
	d := newDraw(0, 0)
	for _, p := range problems {
		if !p.Solved(p.OptimumX) {
			t.Errorf("%s: the optimum is not solved", p.Name)
		}
		if !p.allows(p.X0) && p.Equalities == nil {
			t.Errorf("%s: the start is not allowed", p.Name)
		}
		if p.Solved(p.X0) {
			t.Errorf("%s: the start is solved", p.Name)
		}
		for range 50 {
			x := nearOptimum(d, p)
			if p.allows(x) && p.F(x) < p.Optimum-1e-3*p.slack && p.Equalities == nil {
				t.Errorf("%s: %g at %g beats the optimum %g", p.Name, p.F(x), x, p.Optimum)
			}
		}
	}
}

func nearOptimum(d draw, p Problem) []float64 {
	x := slices.Clone(p.OptimumX)
	radius := d.decades(-6, 0)
	for j, v := range x {
		size := math.Abs(v)
		if size == 0 {
			size = 1
		}
		x[j] += radius * size * d.NormFloat64()
	}
	for j := range p.Lower {
		x[j] = min(max(x[j], p.Lower[j]), p.Upper[j])
	}
	for _, j := range p.Integers {
		x[j] = math.Round(x[j])
	}
	return x
}

func TestComputedOptimaMatchReferences(t *testing.T) {
	if got := coolingCurve().Optimum; math.Abs(got-0.0054795) > 1e-7 {
		t.Errorf("cooling curve: %.9g", got)
	}
	if got := binomial().Optimum; math.Abs(got-445.565978) > 1e-6 {
		t.Errorf("binomial: %.9g", got)
	}
}

func TestPolishReturnsToTheOptimum(t *testing.T) {
	for seed := range uint64(100) {
		p := Fit(seed)
		x := slices.Clone(p.OptimumX)
		for j := range x {
			x[j] *= 1.02
		}
		if p.IsLocalOptimum(x) || !p.Solved(p.data.polish(x)) {
			t.Errorf("%s: the polish misses the gain from %g", p.Name, x)
		}
	}
}

func TestVanishedExponentialIsNoLocalOptimum(t *testing.T) {
	p := coolingCurve()
	for _, rate := range []float64{1, 5, 1000} {
		if p.IsLocalOptimum([]float64{1, rate, 346.6 / 12}) {
			t.Errorf("the constant line at the rate %g counts", rate)
		}
	}
}

func TestEveryParameterCountsAtTheOptimum(t *testing.T) {
	for seed := range uint64(300) {
		p := Fit(seed)
		if !p.data.feelsAll(p.OptimumX, p.OptimumX) {
			t.Errorf("%s: a parameter is without effect", p.Name)
		}
	}
}

func TestBoundlessPeakIsNoLocalOptimum(t *testing.T) {
	data := &dataset{gaussian, []float64{1, 2, 3, 4, 5}, []float64{1, 3, 7, 3, 1}}
	p := data.problem([]float64{7, 3, 1})
	if p.IsLocalOptimum([]float64{3 * math.Exp(0.5), 1e12, 1e12}) {
		t.Error("the constant line counts")
	}
}
