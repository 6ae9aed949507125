package space

import (
	"math"
	"slices"
	"testing"
)

// byFactors returns a space in which all free variables but the last are searched by factors.
func byFactors(t *testing.T) (home, s *Space) {
	t.Helper()
	home = newSpace(t, &Variables{
		Sigma0: 1,
		X0:     []float64{7, 3e-9, -2e6, 0.3, -0.3, 5, 1},
		Lower:  []float64{7, -inf, -inf, 0.1, -0.7, -1, -2},
		Upper:  []float64{7, inf, inf, 0.7, -0.1, 9, 2},
	})
	base := append(slices.Clone(home.X0[1:6]), 0)
	if !home.Admits(base) {
		t.Fatalf("%v is not admitted", base)
	}
	return home, home.Rescaled(Scales{Unit: slices.Repeat([]float64{1}, len(base)), Base: base})
}

func TestFactorsKeepBoundsAndSigns(t *testing.T) {
	_, s := byFactors(t)
	points := decodedPoints(s)
	if err := s.Variables.CheckPoints("points", points); err != nil {
		t.Fatal(err)
	}
	for _, x := range points {
		for k, base := range s.Base[:5] {
			if !(x[s.Free[k]]/base > 0) {
				t.Fatalf("variable %d of %v has lost its sign", s.Free[k], x)
			}
		}
	}
}

func TestFactorsRoundTrip(t *testing.T) {
	_, s := byFactors(t)
	for _, x := range append(decodedPoints(s), s.X0) {
		back := s.Decoded(s.Encoded(x))
		if !slices.EqualFunc(x, back, func(a, b float64) bool { return math.Abs(a-b) <= 1e-10*math.Abs(a) }) {
			t.Fatalf("%v came back as %v", x, back)
		}
	}
}

func TestStepsAreFactors(t *testing.T) {
	home, s := byFactors(t)
	for k, base := range s.Base[:2] {
		if x, slope := s.Value(k, math.Ln10), s.Slope(k, math.Ln10); math.Abs(x/base-10) > 1e-12 || slope != x {
			t.Errorf("a step of ln 10 from %g leads to %g, with the slope %g", base, x, slope)
		}
	}
	if home.Base != nil || s.Slope(5, 1) != 1 {
		t.Error("a plain variable is searched by factors")
	}
}

func TestUnfitBasesAreRefused(t *testing.T) {
	home := newSpace(t, &Variables{Sigma0: 1, X0: []float64{2, 2}, Lower: []float64{1, 1}, Upper: []float64{3, 3}, Integers: []int{1}})
	for _, base := range [][]float64{{2}, {2, 2}, {0.5, 0}, {4, 0}, {-2, 0}, {inf, 0}, {math.NaN(), 0}} {
		if home.Admits(base) {
			t.Errorf("%v is admitted", base)
		}
	}
}
