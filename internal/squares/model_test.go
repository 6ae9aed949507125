package squares

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cmaes/cmaes/internal/num"
	"gonum.org/v1/gonum/floats"
)

// drawProgram returns one whose columns differ widely in size, and the move that zeroes its residuals.
func drawProgram(rng *rand.Rand, sizes ...float64) (_ *program, exact []float64) {
	const residuals = 20
	r := make([]float64, residuals)
	var columns []Column
	var units []float64
	for _, size := range sizes {
		slopes := make([]float64, residuals)
		for i := range slopes {
			slopes[i] = rng.NormFloat64() / size
		}
		exact, units = append(exact, size*(1+rng.Float64())), append(units, size)
		floats.AddScaled(r, -exact[len(exact)-1], slopes)
		columns = append(columns, Column{Slopes: slopes, Norm: num.Norm(slopes), Error: 1e-8 * num.Norm(slopes)})
	}
	m := newModel(columns, residuals, leastSingular)
	return &program{model: m, b: m.project(r), units: units}, exact
}

func TestProgram(t *testing.T) {
	for seed := range uint64(20) {
		p, exact := drawProgram(rand.New(rand.NewPCG(seed, 0)), 1e-16, 1, 1e9)
		if move := p.solve(0); !floats.EqualApprox(floats.DivTo(move, move, exact), []float64{1, 1, 1}, 1e-9) {
			t.Errorf("seed %d: the move is %v of the exact one", seed, move)
		}
		if move, _ := p.within(0.1); math.Abs(p.length(move)-0.1) > 0.011 || p.gain(move) <= 0 {
			t.Errorf("seed %d: a move of length %v gains %v", seed, p.length(move), p.gain(move))
		}
		p.rows, p.limits = [][]float64{{0, 1, 0}}, []float64{0.5}
		if move := p.solve(0); math.Abs(move[1]-0.5) > 1e-9 {
			t.Errorf("seed %d: the move %v is not on its limit", seed, move)
		}
	}
}

func TestRankGoesByTheErrors(t *testing.T) {
	first, second := []float64{1, 2, 3}, []float64{1, 2, 3.001}
	for miss, want := range map[float64]int{1e-6: 2, 1e-3: 1, 10: 0} {
		m := newModel([]Column{{Slopes: first, Norm: num.Norm(first), Error: miss}, {Slopes: second, Norm: num.Norm(second), Error: miss}}, 3, leastSingular)
		if m.rank() != want {
			t.Errorf("errors of %v give the rank %d, want %d", miss, m.rank(), want)
		}
	}
}

func TestEdge(t *testing.T) {
	for want, costs := range map[int][]float64{-1: {5, 5, 5, 5}, 2: {5, 4.9, 1, 0.9}, 1: {5, 9, 9, 1}} {
		if got := edge(5, costs); got != want {
			t.Errorf("the edge of %v is %d, want %d", costs, got, want)
		}
	}
}

func TestLooksRandom(t *testing.T) {
	if !looksRandom(slices.Repeat([]float64{1, 2, -1, -2, 1, -1}, 3), 2) || looksRandom(floats.Span(make([]float64, 18), -1, 1), 2) {
		t.Error("scatter and a trend are not told apart")
	}
}
