package suite

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestConstrainedOptimaAreKnown(t *testing.T) {
	problems := ConstrainedCases()
	for seed := range uint64(200) {
		problems = append(problems, Constrained(seed))
	}
	d := newDraw(0, 0)
	compared := 0
	for _, p := range problems {
		if !p.Solved(p.OptimumX) || math.Abs(p.F(p.OptimumX)-p.Optimum) > 1e-3*p.slack {
			t.Errorf("%s: the optimum is infeasible, or has another value", p.Name)
		}
		if p.Solved(p.X0) {
			t.Errorf("%s: the start is solved", p.Name)
		}
		neighbours := feasibleNeighbours(d, p)
		for _, x := range neighbours {
			if p.F(x) < p.Optimum-0.1*p.slack {
				t.Errorf("%s: %g at %g beats the optimum %g", p.Name, p.F(x), x, p.Optimum)
			}
		}
		if len(neighbours) > 0 {
			compared++
		}
	}
	if compared < len(problems)*9/10 {
		t.Errorf("only %d of %d optima had a feasible neighbour", compared, len(problems))
	}
}

// feasibleNeighbours projects random points on the constraints, one at a time. Chance
// alone would seldom meet an equality, or many inequalities at once.
func feasibleNeighbours(d draw, p Problem) (neighbours [][]float64) {
	// Within the full tolerance, a point may rightly beat the optimum.
	p.Tolerance = 1e-11
	// Overshooting an inequality ends inside it, not ever closer outside.
	meetInequalities := projection(p.Inequalities, p.OptimumX, func(g float64) float64 { return 1.5 * max(0, g) })
	meetEqualities := projection(p.Equalities, p.OptimumX, func(h float64) float64 { return h })
	for range 10 {
		x := nearOptimum(d, p)
		for range 300 {
			if p.allows(x) {
				neighbours = append(neighbours, x)
				break
			}
			meetInequalities(x)
			meetEqualities(x)
			for j := range p.Lower {
				x[j] = min(max(x[j], p.Lower[j]), p.Upper[j])
			}
		}
	}
	return neighbours
}

// projection returns a function that takes away the excess of the constraint that x is
// furthest from, along its gradient at centre.
func projection(constraints func([]float64) []float64, centre []float64, excess func(float64) float64) func(x []float64) {
	if constraints == nil {
		return func([]float64) {}
	}
	gradients := mat.NewDense(len(constraints(centre)), len(centre), nil)
	fd.Jacobian(gradients, func(y, x []float64) { copy(y, constraints(x)) }, slices.Clone(centre), nil)
	return func(x []float64) {
		var furthest []float64
		var distance float64
		for i, value := range constraints(x) {
			gradient := gradients.RawRowView(i)
			if away := excess(value) / floats.Norm(gradient, 2); math.Abs(away) > math.Abs(distance) {
				furthest = gradient
				distance = away
			}
		}
		if furthest != nil {
			floats.AddScaled(x, -distance/floats.Norm(furthest, 2), furthest)
		}
	}
}
