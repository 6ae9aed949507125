package random

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes/internal/kernel"
)

func TestZigguratClosesAtThePeak(t *testing.T) {
	if top := height[layers]; math.Abs(top-1) > 1e-11 || height[layers-1] >= 1 {
		t.Errorf("the stack ends at height %v", top)
	}
}

// overMethods runs a test with each way to draw n numbers.
func overMethods(t *testing.T, n int, test func(t *testing.T, draw func() []float64)) {
	g, m := Seeded(1), kernel.NewMatrix(1, n)
	for name, fill := range map[string]func(){"Normals": func() { g.Normals(m.Row(0)) }, "NormalRows": func() { g.NormalRows(&m) }} {
		g = Seeded(1)
		t.Run(name, func(t *testing.T) {
			test(t, func() []float64 {
				fill()
				return m.Row(0)
			})
		})
	}
}

func TestNormalsFollowTheDistribution(t *testing.T) { overMethods(t, 1001, testDistribution) }

// Bins of width 1/8 reach well into the tail, which has code of its own.
func testDistribution(t *testing.T, draw func() []float64) {
	const perUnit, reach, rounds = 8, 4.75, 20_000
	const bins = 2*reach*perUnit + 2
	var counts [bins]float64
	var lagged, laggedSquares float64
	var x []float64
	for range rounds {
		x = draw()
		for i, v := range x {
			counts[int(min(max((v+reach)*perUnit+1, 0), bins-1))]++
			next := x[(i+1)%len(x)]
			lagged += v * next
			laggedSquares += (v*v - 1) * (next*next - 1) / 2
		}
	}
	total, below, chi2 := float64(rounds*len(x)), 0.0, 0.0
	for i, got := range counts {
		upTo := math.Erfc((reach-float64(i)/perUnit)/math.Sqrt2) / 2
		if i == bins-1 {
			upTo = 1
		}
		want := total * (upTo - below)
		if math.Abs(got-want) > 4.5*math.Sqrt(want) {
			t.Errorf("bin %d holds %v numbers, want %.0f", i, got, want)
		}
		chi2, below = chi2+(got-want)*(got-want)/want, upTo
	}
	if chi2 > bins+4*math.Sqrt(2*bins) {
		t.Errorf("χ² = %v over %d bins", chi2, int(bins))
	}
	if limit := 4 * math.Sqrt(total); math.Abs(lagged) > limit || math.Abs(laggedSquares) > limit {
		t.Errorf("neighbours are correlated: sums %v and %v, limit %v", lagged, laggedSquares, limit)
	}
}

// A hash of a counter would fail here first: where a pair, a vector or a call meets the next.
func TestNormalsAreIndependent(t *testing.T) {
	const size, rounds = 40, 40_000
	overMethods(t, size/2, func(t *testing.T, draw func() []float64) {
		var x [size]float64
		var products, squares [size][size]float64
		for range rounds {
			copy(x[:], draw())
			copy(x[size/2:], draw())
			for i, a := range x {
				for j, b := range x[:i] {
					products[i][j] += a * b
					squares[i][j] += (a*a - 1) * (b*b - 1) / 2
				}
			}
		}
		for i := range size {
			for j := range i {
				if max(math.Abs(products[i][j]), math.Abs(squares[i][j])) > 5.5*math.Sqrt(rounds) {
					t.Errorf("numbers %d and %d are related: sums %v and %v", i, j, products[i][j], squares[i][j])
				}
			}
		}
	})
}

func BenchmarkNormals(b *testing.B) {
	g, x := Seeded(1), make([]float64, 1000)
	for b.Loop() {
		g.Normals(x)
	}
}
