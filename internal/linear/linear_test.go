package linear

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A puzzle is a random system whose dimension is known.
type puzzle struct {
	rows      []Row
	variables []Variable
	dimension int
	sparse    bool // its rows are of zeros and ones, and chance may make more of them dependent
}

func newPuzzle(rng *rand.Rand) (p puzzle) {
	n, inf := 2+rng.IntN(20), math.Inf(1)
	inside, size := make([]float64, n), float64(rng.IntN(3))
	for j := range n {
		unit := math.Pow(10, float64(rng.IntN(41)-20))
		inside[j] = size * unit * rng.NormFloat64()
		v := Variable{Index: j, Lower: -inf, Upper: inf, Start: inside[j] + unit*math.Pow(10, 4*rng.Float64()), Unit: unit}
		if rng.IntN(2) == 0 {
			v.Lower = inside[j] - unit
		}
		p.variables = append(p.variables, v)
	}
	p.sparse = rng.IntN(2) == 0
	random := func() []float64 {
		a := make([]float64, n)
		for j, v := range p.variables {
			a[j] = rng.NormFloat64() / v.Unit
			if p.sparse {
				a[j] = float64((rng.IntN(3)-1)*rng.IntN(2)) / v.Unit
			}
		}
		return a
	}
	add := func(a []float64, below, above float64) {
		scale := math.Pow(10, float64(rng.IntN(41)-20))
		a = floats.ScaleTo(make([]float64, n), scale, a)
		at := floats.Dot(a, inside)
		p.rows = append(p.rows, Row{a, at - scale*below, at + scale*above})
	}
	p.dimension = n
	for p.dimension > 1 && rng.IntN(5) > 0 {
		a, b := random(), random()
		sum := floats.AddTo(make([]float64, n), a, b)
		if rng.IntN(2) == 0 {
			add(a, 0, 0)
			add(b, 0, 0)
			add(sum, 0, 0)
		} else {
			add(a, inf, 0)
			add(b, 1, 0)
			add(sum, 0, inf)
		}
		p.dimension -= 2
	}
	for range rng.IntN(2 * n) {
		add(random(), inf, 0.1+rng.Float64())
	}
	rng.Shuffle(len(p.rows), func(i, j int) { p.rows[i], p.rows[j] = p.rows[j], p.rows[i] })
	return p
}

// excess returns by how much the rows are broken where the reduced variables are y, in proportion to the point.
func (p *puzzle) excess(s *System, y []float64) (worst float64) {
	x := make([]float64, len(p.variables))
	s.Reduced.Scatter(x, y)
	for _, d := range s.Dependents {
		x[d.Index] = d.Value(y)
	}
	units := s.Whole.Units()
	size := floats.Norm(floats.DivTo(slices.Clone(x), x, units), math.Inf(1)) + 1e-3
	for _, r := range p.rows {
		sum := floats.Dot(r.A, x)
		if _, length := terms(r.A, units); length > 0 {
			worst = max(worst, max(sum-r.Upper, r.Lower-sum)/(size*length))
		}
	}
	return worst
}

func TestSolveFindsTheEqualitiesAndProjectKeepsEveryRow(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 2))
		p := newPuzzle(rng)
		s, err := Solve(p.rows, p.variables, make([]float64, len(p.variables)))
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		r := &s.Reduced
		if len(r.Variables) < p.dimension || len(r.Variables) > p.dimension && !p.sparse {
			t.Errorf("seed %d: %d variables are left, want %d", seed, len(r.Variables), p.dimension)
			continue
		}
		for i, row := range r.Rows {
			if floats.Dot(row, s.Interior) >= r.Limits[i] {
				t.Errorf("seed %d: the interior is not inside row %d", seed, i)
			}
		}
		for _, reach := range []float64{1e-9, 1, 1e3, 1e30} {
			y, scale := slices.Clone(s.Interior), r.Units()
			for k, v := range r.Variables {
				y[k] = max(y[k]+reach*v.Unit*rng.NormFloat64(), v.Lower)
				scale[k] *= math.Pow(1e-6, float64(rng.IntN(2)))
			}
			if excess := p.excess(s, s.Project(y, scale)); !(excess < 1e-12) {
				t.Errorf("seed %d: from %g away, a row is broken by %g", seed, reach, excess)
			}
		}
	}
}

func TestTangentRunsAlongAFace(t *testing.T) {
	free := Variable{Lower: math.Inf(-1), Upper: math.Inf(1)}
	p := Polyhedron{Variables: []Variable{free, free}, Rows: [][]float64{{1, 1}, {1, -1}}, Limits: []float64{0, 4}}
	for _, c := range []struct{ at, want []float64 }{
		{[]float64{-9, 0}, []float64{1, 0}},
		{[]float64{0, 0}, []float64{0.5, -0.5}},
		{[]float64{2, -2}, []float64{0, 0}},
	} {
		if got := p.Tangent(c.at, []float64{1, 0}, []float64{1, 1}); !floats.EqualApprox(got, c.want, 1e-14) {
			t.Errorf("at %v got %v, want %v", c.at, got, c.want)
		}
	}
}
