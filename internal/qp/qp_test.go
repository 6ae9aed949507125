package qp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func normal(rng *rand.Rand, n int, scale float64) []float64 {
	x := make([]float64, n)
	for j := range x {
		x[j] = scale * rng.NormFloat64()
	}
	return x
}

// polyhedron returns rows that hold at a point: many of them exactly, and some repeated,
// opposed, dependent, sparse or zero.
func polyhedron(rng *rand.Rand, n, m int) (rows [][]float64, limits []float64) {
	inside, tight := normal(rng, n, float64(rng.IntN(3))), rng.Float64()*1.5
	for i := range m {
		row := normal(rng, n, 1)
		switch kind := rng.IntN(12); {
		case kind == 0:
			clear(row)
		case kind == 1:
			clear(row)
			row[rng.IntN(n)] = 1
		case kind == 2 && i > 0:
			floats.ScaleTo(row, -3, rows[rng.IntN(i)])
		case kind == 3 && i > 0:
			copy(row, rows[rng.IntN(i)])
		case kind == 4 && i > 0:
			floats.AddTo(row, rows[rng.IntN(i)], rows[rng.IntN(i)])
		}
		slack := 0.0
		if rng.Float64() > tight {
			slack = math.Pow(10, -14*rng.Float64()*rng.Float64())
		}
		rows, limits = append(rows, row), append(limits, floats.Dot(row, inside)+slack)
	}
	return rows, limits
}

func TestNearestMeetsTheKKTConditions(t *testing.T) {
	for seed := range uint64(5000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		n := 1 + rng.IntN(15)
		rows, limits := polyhedron(rng, n, rng.IntN(6*n))
		for i := range rows {
			scale := math.Pow(10, float64(rng.IntN(401)-200))
			floats.Scale(scale, rows[i])
			limits[i] *= scale
		}
		start := normal(rng, n, math.Pow(10, float64(rng.IntN(10))))
		x, multipliers, conflict := Nearest(start, rows, limits)
		if x == nil {
			t.Errorf("seed %d: no point, conflict %v", seed, conflict)
			continue
		}
		rest, terms := floats.SubTo(make([]float64, n), start, x), floats.Norm(start, 2)
		for i, row := range rows {
			length := floats.Norm(row, 2)
			excess, tolerance := floats.Dot(row, x)-limits[i], 1e-10*length*(1+floats.Norm(x, 2))
			if excess > tolerance || multipliers[i] < 0 || multipliers[i] > 0 && excess < -tolerance {
				t.Errorf("seed %d: row %d has the excess %g and the multiplier %g", seed, i, excess/length, multipliers[i]*length)
			}
			floats.AddScaled(rest, -multipliers[i], row)
			terms += multipliers[i] * length
		}
		if size := floats.Norm(rest, 2); size > 1e-10*terms {
			t.Errorf("seed %d: the multipliers leave %g of %g", seed, size, terms)
		}
	}
}

func TestAUsedSolverTakesBoundsAsItDoesRows(t *testing.T) {
	var solver Solver
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 2))
		n := 3 + 10*int(seed/100)
		p := Polyhedron{Rows: [][]float64{normal(rng, n, 1), normal(rng, n, 1)}}
		for i := range 2 * n {
			p.Bounds = append(p.Bounds, Bound{K: i / 2, Weight: float64(i%2*2-1) * (1 + rng.Float64())})
		}
		var rows [][]float64
		for i := range 2 + 2*n {
			rows, p.Limits = append(rows, make([]float64, n)), append(p.Limits, rng.Float64())
			p.Row(rows[i], i)
		}
		start := normal(rng, n, 3)
		solver.Set(n, p)
		got, gotMultipliers, _ := solver.Nearest(start)
		want, wantMultipliers, _ := Nearest(start, rows, p.Limits)
		if want == nil || !floats.EqualApprox(got, want, 1e-12) || !floats.EqualApprox(gotMultipliers, wantMultipliers, 1e-9) {
			t.Errorf("seed %d: got %v and %v, want %v and %v", seed, got, gotMultipliers, want, wantMultipliers)
		}
	}
}

func TestNearestNamesTheConflict(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		rows   [][]float64
		limits []float64
		want   []int
	}{
		{[][]float64{{1, 0}, {0, 1}, {-2, 0}}, []float64{1, -5, -2.000001}, []int{0, 2}},
		{[][]float64{{-1, 0}, {1, -1}, {0, -1}, {1, 1}}, []float64{0, inf, 0, -1}, []int{0, 2, 3}},
		{[][]float64{{1, 0}, {0, 0}}, []float64{1, -1}, []int{1}},
		{[][]float64{{nan, 0}}, []float64{1}, []int{0}},
		{[][]float64{{inf, 0}}, []float64{1}, []int{0}},
		{[][]float64{{1, 0}}, []float64{nan}, []int{0}},
	} {
		x, _, conflict := Nearest([]float64{3, 4}, c.rows, c.limits)
		if x != nil || !slices.Equal(conflict, c.want) {
			t.Errorf("%v ≤ %v: got %v and the conflict %v, want %v", c.rows, c.limits, x, conflict, c.want)
		}
	}
	if x, _, _ := Nearest([]float64{nan}, [][]float64{{1}}, []float64{0}); x != nil {
		t.Errorf("got %v from NaN", x)
	}
}

func BenchmarkNearest(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	start, rows := normal(rng, 200, 10), make([][]float64, 400)
	for i := range rows {
		rows[i] = normal(rng, 200, 1)
	}
	limits := slices.Repeat([]float64{1}, len(rows))
	for range b.N {
		Nearest(start, rows, limits)
	}
}
