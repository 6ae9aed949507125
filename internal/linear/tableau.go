package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/qp"
)

// A tableau is a polyhedron under Gauss-Jordan elimination. Its lines are the rows and then
// the bounds.
type tableau struct {
	whole     *Polyhedron
	start     []float64
	units     []float64
	lines     []line
	solutions []*line // by variable: an equality in which it has the factor one, or nil
}

// A line is a·y ≤ limit.
type line struct {
	a     []float64 // nil once nothing is left of it
	sizes []float64 // the largest term that has gone into each entry of a
	limit float64
	room  float64 // below the limit, at the start
	thin  float64 // a room that rounding could explain
}

const (
	// A line of which elimination leaves only this share depends on the equalities.
	vanishing = 1e-11
	// Rows that leave only this share of their terms as room between them are equalities.
	thinness = 1e-12
)

func newTableau(whole *Polyhedron, start []float64) *tableau {
	t := &tableau{whole: whole, start: start, units: whole.Units(), solutions: make([]*line, len(start))}
	rows, limits := whole.inFull(num.Ones(len(start)))
	for i, row := range rows {
		sum, size := terms(row, start)
		l := line{a: row, sizes: make([]float64, len(row)), limit: limits[i], room: max(0, limits[i]-sum), thin: thinness * size}
		l.dropIfVanished()
		t.lines = append(t.lines, l)
	}
	return t
}

func (l *line) dropIfVanished() {
	for k, a := range l.a {
		if math.Abs(a) > vanishing*l.sizes[k] {
			return
		}
	}
	l.a = nil
}

// substitute removes variable k from the line by its solution.
func (l *line) substitute(k int, solution *line) {
	factor := l.a[k]
	for j, a := range solution.a {
		l.a[j] -= factor * a
		l.sizes[j] = max(l.sizes[j], math.Abs(factor*a))
		if math.Abs(l.a[j]) <= rounding*l.sizes[j] {
			l.a[j] = 0
		}
	}
	l.limit -= factor * solution.limit
}

// solve makes line i an equality, and eliminates a variable by it.
func (t *tableau) solve(i int) {
	solution := t.lines[i]
	if solution.a == nil {
		return
	}
	t.lines[i].a = nil
	k := t.pivot(&solution)
	pivot := solution.a[k]
	for j := range solution.a {
		solution.a[j] /= pivot
		solution.sizes[j] /= math.Abs(pivot)
	}
	solution.limit /= pivot
	for j := range t.lines {
		if l := &t.lines[j]; l.a != nil && l.a[k] != 0 {
			l.substitute(k, &solution)
			l.dropIfVanished()
		}
	}
	for _, l := range t.solutions {
		if l != nil && l.a[k] != 0 {
			l.substitute(k, &solution)
		}
	}
	t.solutions[k] = &solution
}

// pivot chooses the variable to solve a line for. Of those that weigh about the most in it,
// that is the one furthest from its bounds, which become rows and so are harder to search
// along. The margins keep rounding from breaking a tie.
func (t *tableau) pivot(l *line) (pivot int) {
	weights := make([]float64, len(l.a))
	for k, a := range l.a {
		if math.Abs(a) > vanishing*l.sizes[k] {
			weights[k] = max(math.Abs(a)*t.units[k], math.SmallestNonzeroFloat64)
		}
	}
	most, widest := floats.Max(weights), -1.0
	for k, v := range t.whole.Variables {
		room := min(t.start[k]-v.Lower, v.Upper-t.start[k]) / v.Unit
		if weights[k] > 0 && weights[k] >= 0.7*most && room > 1.01*widest+1e-6 {
			pivot, widest = k, room
		}
	}
	return pivot
}

// inwards returns the shortest step from the start, in units, that leaves each line more room
// than depth units and than rounding. If there is none, it returns the lines that conflict.
func (t *tableau) inwards(depth float64) (step []float64, conflict []int) {
	rows, limits := make([][]float64, len(t.lines)), make([]float64, len(t.lines))
	for i, l := range t.lines {
		rows[i] = make([]float64, len(t.units))
		if l.a != nil {
			floats.MulTo(rows[i], l.a, t.units)
			limits[i] = l.room - max(l.thin, depth*floats.Norm(rows[i], 2))
		}
	}
	step, _, conflict = qp.Nearest(make([]float64, len(t.units)), rows, limits)
	return step, conflict
}

// leastDepth stands in for rounding where all the terms of a line are zero.
const leastDepth = 1e-20

// solveImplied solves the inequalities that can hold only as equalities. Those conflict as
// soon as they are tightened: by Farkas's lemma a positive sum of their rooms is then zero.
func (t *tableau) solveImplied() {
	for range t.start {
		_, conflict := t.inwards(leastDepth)
		if conflict == nil {
			return
		}
		for _, i := range conflict {
			t.solve(i)
		}
	}
}

// interior returns a point that is a unit from every line, or at least an eighth as far as is possible.
func (t *tableau) interior() []float64 {
	y := slices.Clone(t.start)
	for depth := 1.0; depth > leastDepth; depth /= 8 {
		if step, _ := t.inwards(depth); step != nil {
			floats.Mul(step, t.units)
			floats.Add(y, step)
			break
		}
	}
	for k, v := range t.whole.Variables {
		y[k] = min(max(y[k], v.Lower), v.Upper)
	}
	return y
}

// independent returns the entries of a that belong to variables without a solution.
func independent[T any](t *tableau, a []T) []T {
	var kept []T
	for k, solution := range t.solutions {
		if solution == nil {
			kept = append(kept, a[k])
		}
	}
	return kept
}

func (t *tableau) system() *System {
	s := &System{Whole: *t.whole, Start: t.start, Interior: independent(t, t.interior())}
	r := &s.Reduced
	r.Variables = independent(t, t.whole.Variables)
	for k, solution := range t.solutions {
		if solution != nil {
			d := Dependent{Variable: t.whole.Variables[k], Offset: solution.limit, Weights: independent(t, solution.a)}
			floats.Scale(-1, d.Weights)
			s.Dependents = append(s.Dependents, d)
		}
	}
	stated, bounds := len(t.whole.Rows), t.whole.bounds()
	for i, l := range t.lines {
		if l.a != nil && (i < stated || t.solutions[bounds[i-stated].k] != nil) {
			r.Rows, r.Limits = append(r.Rows, independent(t, l.a)), append(r.Limits, l.limit)
		}
	}
	return s
}
