package space

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const seed = 1

var inf = math.Inf(1)

// mixed has a variable of every kind. The fixed ones lie between the others, which shifts
// the search coordinates.
var mixed = []struct {
	x0, lower, upper, step float64
	integer                bool
}{
	{x0: 7, lower: 7, upper: 7},
	{x0: 0, lower: -1, upper: 2},
	{x0: 4, lower: 3, upper: inf},
	{x0: -4, lower: -inf, upper: -3},
	{x0: 0, lower: -inf, upper: inf},
	{x0: 1.2, lower: 0.5, upper: 1.5, integer: true}, // fixed, for there is only one
	{x0: 0, lower: -2.5, upper: 3.5, integer: true},
	{x0: 0, lower: -inf, upper: inf, integer: true},
	{x0: 0.5, lower: 0.1, upper: 1.05, step: 0.2},
	{x0: 0.5, lower: 0, upper: 1, step: 1.0 / 3},
	{x0: 0, lower: -inf, upper: 0.9, step: 0.25},
}

func newSpace(t *testing.T, v *Variables) *Space {
	t.Helper()
	if err := v.Check(); err != nil {
		t.Fatal(err)
	}
	return New(v)
}

func mixedSpace(t *testing.T) *Space {
	t.Helper()
	v := &Variables{Sigma0: 1}
	for j, m := range mixed {
		v.X0, v.Steps = append(v.X0, m.x0), append(v.Steps, m.step)
		v.Lower, v.Upper = append(v.Lower, m.lower), append(v.Upper, m.upper)
		if m.integer {
			v.Integers = append(v.Integers, j)
		}
	}
	return newSpace(t, v)
}

// decodedPoints returns points from search coordinates inside the box and far outside.
func decodedPoints(s *Space) (points [][]float64) {
	rng, g := rand.New(rand.NewPCG(seed, 0)), make([]float64, s.Dimension())
	for range 2000 {
		for k := range g {
			g[k] = rng.NormFloat64() * math.Pow10(rng.IntN(5)-1)
		}
		points = append(points, s.Decoded(g))
	}
	return points
}

func TestDecodedPointsAreInBoundsAndOnTheGrid(t *testing.T) {
	for _, x := range decodedPoints(mixedSpace(t)) {
		for j, m := range mixed {
			origin := m.lower
			if origin == -inf {
				origin = 0
			}
			switch {
			case !(x[j] >= m.lower && x[j] <= m.upper):
				t.Fatalf("x[%d] = %v is out of bounds", j, x[j])
			case m.integer && x[j] != math.Round(x[j]), m.step > 0 && math.Abs(math.Remainder(x[j]-origin, m.step)) > 1e-12:
				t.Fatalf("x[%d] = %v is off the grid", j, x[j])
			}
		}
	}
}

func TestEveryGridValueIsReachedAsItWouldBeTyped(t *testing.T) {
	points := decodedPoints(mixedSpace(t))
	for j, want := range map[int][]float64{
		0: {7},
		5: {1},
		6: {-2, -1, 0, 1, 2, 3},
		8: {0.1, 0.3, 0.5, 0.7, 0.9},
		9: {0, 1.0 / 3, 2.0 / 3, 1},
	} {
		var got []float64
		for _, x := range points {
			got = append(got, x[j])
		}
		slices.Sort(got)
		got = slices.Compact(got)
		if !slices.Equal(got, want) {
			t.Errorf("variable %d takes the values %v, want %v", j, got, want)
		}
	}
}

func TestEncodedInvertsDecoded(t *testing.T) {
	s := mixedSpace(t)
	for _, x := range decodedPoints(s) {
		for j, got := range s.Decoded(s.Encoded(x)) {
			if !(math.Abs(got-x[j]) <= 1e-12*max(1, math.Abs(x[j]))) {
				t.Fatalf("x[%d] = %v came back as %v", j, x[j], got)
			}
		}
	}
}

func TestTheBoxBendsNearABoundAndMirrorsBeyondIt(t *testing.T) {
	// The margin is a twentieth of the range: 1.
	s := newSpace(t, &Variables{X0: []float64{5}, Sigma0: 5, Lower: []float64{0}, Upper: []float64{20}})
	for g, want := range map[float64]float64{-7: 5, -2: 0.25, -1: 0, 0: 0.25, 1: 1, 5: 5, 20: 19.75, 21: 20, 27: 15, 42: 0.25} {
		if got := s.Decoded([]float64{g})[0]; !(math.Abs(got-want) <= 1e-12) {
			t.Errorf("%v is decoded as %v, want %v", g, got, want)
		}
	}
	for x, want := range map[float64]float64{-9: -1, 0: -1, 0.25: 0, 5: 5, 19.75: 20, 99: 21} {
		if got := s.Encoded([]float64{x})[0]; got != want {
			t.Errorf("%v is encoded as %v, want %v", x, got, want)
		}
	}
}

func TestSnappedMovesOnlyDiscreteVariables(t *testing.T) {
	got := mixedSpace(t).Snapped([]float64{7, 0.3, 3.3, -3.3, 0.3, 1.4, 3.5, -7.6, 1.05, 0.3, 0.9})
	want := []float64{7, 0.3, 3.3, -3.3, 0.3, 1, 3, -8, 0.9, 1.0 / 3, 0.75}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFixedPointHasOneIdleCoordinate(t *testing.T) {
	x0 := []float64{2, 3}
	s := newSpace(t, &Variables{X0: x0, Sigma0: 1, Lower: x0, Upper: x0})
	if x := s.Decoded([]float64{9}); !s.IsPoint() || s.Dimension() != 1 || !slices.Equal(x, x0) {
		t.Errorf("IsPoint is %v, the dimension %d and the point %v", s.IsPoint(), s.Dimension(), x)
	}
}
