package space

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/linear"
)

// weights has three weights that sum to one with a fixed fourth, the first below the second,
// and a variable that is in no row.
func weights(t *testing.T) *Space {
	v := &Variables{
		X0: []float64{0.25, 0.5, 0.5, 0.5, 0}, Sigma0: 0.1, Lower: []float64{0.25, 0, 0, 0, 0}, Upper: []float64{0.25, 1, 1, 1, 1},
		Linear: []linear.Row{{A: []float64{1, 1, 1, 1, 0}, Lower: 1, Upper: 1}, {A: []float64{0, 1, -1, 0, 0}, Lower: -inf}},
	}
	if err := v.Check(); err != nil {
		t.Fatal(err)
	}
	return New(v)
}

func areWeights(x []float64) bool {
	return x[0] == 0.25 && math.Abs(floats.Sum(x[:4])-1) < 1e-13 && x[1] < x[2]+1e-13 && slices.Min(x) >= 0
}

func TestEveryCoordinateDecodesIntoTheRows(t *testing.T) {
	home, rng := weights(t), rand.New(rand.NewPCG(seed, 0))
	byFactors := home.Rescaled(Scales{Unit: []float64{1, 1e-30, 1}, Base: []float64{0.1, 0, 0}})
	for range 1000 {
		reach := math.Pow(10, 8*rng.Float64()-2)
		g := []float64{reach * rng.NormFloat64(), reach * rng.NormFloat64(), reach * rng.NormFloat64()}
		for _, s := range []*Space{home, byFactors} {
			if x := s.Decoded(g); !areWeights(x) || !floats.EqualApprox(s.Repaired(x), x, 1e-13) {
				t.Fatalf("%v decodes to %v, which is repaired to %v", g, x, s.Repaired(x))
			}
		}
	}
}

func TestTheInteriorIsWellInside(t *testing.T) {
	s := weights(t)
	x := slices.Clone(s.X0)
	for k, j := range s.Free {
		x[j] = s.Interior[k]
	}
	s.Complete(x)
	if len(s.Free) != 3 || !areWeights(s.X0) || !areWeights(x) || slices.Min(x) < 0.01 {
		t.Errorf("the free variables are %v, x0 is %v and the interior %v", s.Free, s.X0, x)
	}
	for i, row := range s.Rows {
		if room := s.Limits[i] - floats.Dot(row, s.Interior); room < 0.01 {
			t.Errorf("row %d leaves %v", i, room)
		}
	}
}
