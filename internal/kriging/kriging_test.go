package kriging

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/random"
)

var mixed = []Knob{{}, {}, {Periodic: true}, {Labels: 3}}

func draw(rng *random.Generator) []float64 {
	return []float64{rng.Uniform(), rng.Uniform(), rng.Uniform(), float64(rng.Below(3))}
}

func smooth(x []float64) float64 {
	d := x[0] - [...]float64{0.2, 0.7, 0.4}[int(x[3])]
	return 3*d*d + x[0]*x[1] + math.Sin(2*math.Pi*x[2])/4
}

func kinked(x []float64) float64 { return smooth(x) + 2*math.Abs(x[1]-0.37) }

// learned returns a process that has seen sixty values of f, one more at a time.
func learned(t *testing.T, f func([]float64) float64, relabel func([]float64) []float64) *Process {
	t.Helper()
	var p *Process
	var points [][]float64
	var values []float64
	rng, prior := random.Seeded(1), new(Prior)
	for range 60 {
		x := draw(rng)
		points, values = append(points, relabel(x)), append(values, f(x))
		p = New(mixed, prior, false)
		if !p.Learn(points, values, 4) {
			t.Fatalf("there is no fit to %d points", len(points))
		}
	}
	return p
}

func TestSimpleFunctionsAreKnownAlmostEverywhere(t *testing.T) {
	for name, f := range map[string]func([]float64) float64{"smooth": smooth, "kinked": kinked} {
		p, rng := learned(t, f, slices.Clone), random.Seeded(2)
		misses := 0
		for range 200 {
			x := draw(rng)
			if mean, _ := p.Predict(x); !(math.Abs(mean-p.Level(f(x))) <= 0.05) {
				misses++
			}
		}
		// A few lie below all values seen, where the levels magnify any error.
		if misses > 20 {
			t.Errorf("%s: %d of 200 predictions are off", name, misses)
		}
	}
}

func TestLabelsHaveNoOrder(t *testing.T) {
	swapped := func(x []float64) []float64 { return []float64{x[0], x[1], x[2], [...]float64{1, 0, 2}[int(x[3])]} }
	x := draw(random.Seeded(2))
	want, _ := learned(t, smooth, slices.Clone).Predict(x)
	got, _ := learned(t, smooth, swapped).Predict(swapped(x))
	if got != want {
		t.Errorf("got %v with two labels swapped, want %v", got, want)
	}
}

func TestGradientMatchesDifferences(t *testing.T) {
	const step = 1e-4
	rng := random.Seeded(2)
	p := learned(t, func(x []float64) float64 { return kinked(x) + math.Sin(5*x[0]*x[1]) + rng.Uniform()/50 }, slices.Clone)
	bound := func(x []float64, j int, shift float64) float64 {
		x = slices.Clone(x)
		x[j] += shift
		mean, deviation := p.Predict(x)
		return mean - 2*deviation
	}
	x, gradient := draw(rng), make([]float64, len(mixed))
	p.Predict(x)
	p.AddGradient(gradient, 1, -2)
	for j, got := range gradient[:3] {
		if want := (bound(x, j, step) - bound(x, j, -step)) / (2 * step); math.Abs(got-want) > 0.01 {
			t.Errorf("by knob %d: got %v, want %v", j, got, want)
		}
	}
}
