package cmaes

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cmaes/cmaes/internal/random"
)

func newTestStrategy(t *testing.T, n, lambda int) *strategy {
	t.Helper()
	o, err := New(make([]float64, n), 1, WithPopulation(lambda))
	if err != nil {
		t.Fatal(err)
	}
	return o.strategy
}

func TestSamplesFollowThePattern(t *testing.T) {
	for _, c := range []struct{ n, lambda, mirrored int }{{1, 4, 2}, {3, 7, 3}, {5, 8, 3}, {4, 40, 20}, {10, 10, 0}, {30, 4, 0}} {
		t.Run(fmt.Sprintf("n=%d,lambda=%d", c.n, c.lambda), func(t *testing.T) {
			s, fresh := newTestStrategy(t, c.n, c.lambda), c.lambda-c.mirrored
			s.sample(random.Seeded(1))
			for i, z := range s.Z.RowViews() {
				wantClose(t, "Norm2", s.Norm2[i:i+1], []float64{floats.Dot(z, z)})
				if c.mirrored == 0 {
					wantClose(t, "an even length", s.Norm2[i:i+1], []float64{float64(c.n)})
				}
				if i >= fresh {
					wantClose(t, "a mirror image", z, floats.ScaleTo(make([]float64, c.n), -1, s.Z.Row(i-fresh)))
					continue
				}
				for j := i - i%c.n; j < i; j++ {
					if product := floats.Dot(z, s.Z.Row(j)); math.Abs(product) > 1e-9 {
						t.Errorf("samples %d and %d have the product %v", j, i, product)
					}
				}
			}
		})
	}
}

func TestTheFirstSampleProbesThePathBothWays(t *testing.T) {
	const n, draws = 16, 400
	s, rng, forwards := newTestStrategy(t, n, 12), random.Seeded(1), 0
	s.pSigma.P[3] = 0.1
	for range draws {
		s.sample(rng)
		along := s.Z.Row(0)[3]
		wantClose(t, "the step along the path", []float64{math.Abs(along)}, []float64{math.Sqrt(n)})
		if along > 0 {
			forwards++
		}
	}
	if forwards < draws/3 || forwards > 2*draws/3 {
		t.Errorf("%d of %d went forwards", forwards, draws)
	}
}

// A drift would make a run collapse or explode wherever the ranks say little.
func TestRandomRanksLeaveTheStepSizeWithoutDrift(t *testing.T) {
	for _, c := range []struct{ n, lambda int }{{5, 8}, {8, 10}, {10, 10}, {10, 40}, {20, 12}} {
		s, rng := newTestStrategy(t, c.n, c.lambda), random.Seeded(1)
		squares := make([]float64, 20_000)
		for g := range squares {
			s.sample(rng)
			rng.Normals(s.Costs)
			floats.Argsort(s.Costs, s.Order)
			s.weigh()
			clear(s.zMean)
			for i, w := range s.w {
				floats.AddScaled(s.zMean, w, s.Z.Row(i))
			}
			s.adaptStepSize()
			squares[g] = floats.Dot(s.pSigma.P, s.pSigma.P) / float64(c.n)
		}
		if mean := stat.Mean(squares, nil); math.Abs(mean-1) > 0.03 {
			t.Errorf("n = %d, λ = %d: |pσ|²/n has the mean %v, want 1", c.n, c.lambda, mean)
		}
	}
}
