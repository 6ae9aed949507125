// Package qp finds the point of a polyhedron that is nearest to a given one, by the dual
// active-set method of Goldfarb and Idnani (1983). Any strictly convex quadratic program
// takes this form in the coordinates of its Cholesky factor.
package qp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

const (
	// A row holds if it is exceeded by no more than this share of the size of its terms.
	rounding = 8 * num.Epsilon
	// A row depends on others if no more than this share of it lies outside their span.
	dependence = 1e-13
)

// Nearest returns the point closest to start at which rows[i]·x ≤ limits[i] for every i,
// and the multipliers (≥ 0), so that x = start − Σ multipliers[i]·rows[i]. If there is no
// such point, x is nil and conflict lists rows that cannot hold together.
//
// A row with NaN or an infinite entry cannot hold. Both x and conflict are nil if start is
// not finite, or if rounding keeps the method from ending.
func Nearest(start []float64, rows [][]float64, limits []float64) (x, multipliers []float64, conflict []int) {
	var s Solver
	s.Set(len(start), Polyhedron{Rows: rows, Limits: limits})
	return s.Nearest(start)
}

// A Solver serves many starts, and reuses its memory from one polyhedron to the next.
//
// It holds the point that is nearest to the start on its active rows, and treats every row as if
// that had length one.
type Solver struct {
	polyhedron Polyhedron
	columns    kernel.Matrix // the transpose of its rows
	hopeless   int           // the first row that cannot hold by itself, or -1
	x          []float64
	norms      []float64
	floor      float64 // of the tolerances, without which a vertex at zero would be refined for ever
	held       []bool  // the row is active, or follows from those that are

	active []int
	duals  []float64 // of the active rows
	basis  basis     // of the active rows

	// Scratch.
	products, rest  []float64 // by row, and by variable
	column, weights []float64 // by active row
}

// Set makes p, in n variables, the polyhedron. It must not change until the next call.
func (s *Solver) Set(n int, p Polyhedron) {
	if m := len(p.Limits); s.columns.Rows != n || s.columns.Cols != len(p.Rows) || len(s.norms) != m {
		*s = Solver{
			columns: kernel.NewMatrix(n, len(p.Rows)), norms: make([]float64, m), held: make([]bool, m),
			products: make([]float64, m), rest: make([]float64, n), column: make([]float64, n), weights: make([]float64, n),
		}
	}
	s.polyhedron, s.hopeless = p, -1
	for i, row := range p.Rows {
		setColumn(&s.columns, i, row)
	}
	for i, limit := range slices.Backward(p.Limits) {
		s.norms[i] = p.length(i)
		if !num.IsFinite(s.norms[i]) || !(limit > math.Inf(-1)) || s.norms[i] == 0 && limit < 0 {
			s.hopeless = i
		}
	}
}

// Nearest is like the function of that name.
func (s *Solver) Nearest(start []float64) (x, multipliers []float64, conflict []int) {
	if !num.AllFinite(start) {
		return nil, nil, nil
	}
	if s.hopeless >= 0 {
		return nil, nil, []int{s.hopeless}
	}
	s.x, s.active, s.duals = append([]float64{}, start...), s.active[:0], s.duals[:0]
	clear(s.held)
	s.basis.reset(len(start))
	s.floor = num.Epsilon * num.Epsilon * num.Norm(start)
	for range 100 + 10*(len(s.norms)+len(start)) {
		worst := s.worst()
		if worst < 0 {
			s.refine()
			worst = s.worst()
		}
		if !num.AllFinite(s.x) {
			break
		}
		if worst < 0 {
			return s.x, s.multipliers(), nil
		}
		conflict = s.enforce(worst)
		if conflict != nil {
			break
		}
	}
	return nil, nil, conflict
}

// excess returns how far x lies beyond row i.
func (s *Solver) excess(i int) float64 {
	return (s.polyhedron.product(i, s.x) - s.polyhedron.Limits[i]) / s.norms[i]
}

// tolerance returns the excess that rounding explains.
func (s *Solver) tolerance(i int) float64 {
	return rounding*(math.Abs(s.polyhedron.Limits[i])+s.polyhedron.size(i, s.x))/s.norms[i] + s.floor
}

// worst returns the row that is violated most, or -1.
func (s *Solver) worst() int {
	p := &s.polyhedron
	kernel.Combine(s.products[:len(p.Rows)], s.x, &s.columns)
	for i, b := range p.Bounds {
		s.products[len(p.Rows)+i] = b.product(s.x)
	}
	for {
		worst, most := -1, 0.0
		for i, product := range s.products {
			if beyond := product - p.Limits[i]; beyond > most*s.norms[i] && !s.held[i] {
				worst, most = i, beyond/s.norms[i]
			}
		}
		if worst < 0 || s.excess(worst) > s.tolerance(worst) {
			return worst
		}
		s.products[worst] = math.Inf(-1)
	}
}

// enforce makes row p hold, and releases the active rows whose multipliers reach zero on
// the way. It returns a conflict if that is impossible.
func (s *Solver) enforce(p int) (conflict []int) {
	dual := 0.0
	for {
		rest, column, weights := s.rest, s.column[:len(s.active)], s.weights[:len(s.active)]
		s.polyhedron.Row(rest, p)
		for j := range rest {
			rest[j] /= s.norms[p]
		}
		s.basis.split(column, rest)
		s.basis.weigh(weights, column)
		length, noise := num.Norm(rest), dependence*(1+floats.Norm(weights, 1))
		dependent := length <= noise || len(column) == len(rest)
		if dependent && dual == 0 && s.follows(p, weights, noise) {
			s.held[p] = true
			return nil
		}
		step, blocking := math.Inf(1), -1
		if !dependent {
			step, noise = max(0, s.excess(p))/(length*length), 0
		}
		for k, w := range weights {
			if w > noise && s.duals[k]/w < step {
				step, blocking = s.duals[k]/w, k
			}
		}
		if dependent && blocking < 0 {
			return s.opposing(p, weights, noise)
		}
		if !dependent {
			kernel.Axpby(s.x, -step, rest, 1)
		}
		for k, w := range weights {
			s.duals[k] = max(0, s.duals[k]-step*w)
		}
		dual += step
		if blocking < 0 {
			s.active, s.duals = append(s.active, p), append(s.duals, dual)
			s.basis.add(column, rest, length)
			s.reconsider()
			return nil
		}
		s.release(blocking)
	}
}

// follows reports whether row p, which is the weighted sum of the active rows, is violated
// only by the rounding of their limits and of x. Without this test a degenerate vertex would
// cycle, and two rows that make an equality would seem to conflict.
func (s *Solver) follows(p int, weights []float64, noise float64) bool {
	excess := s.excess(p)
	for k, i := range s.active {
		excess -= weights[k] * s.excess(i)
	}
	return excess <= noise*num.Norm(s.x)+s.floor
}

// opposing lists p and the active rows that keep it from holding.
func (s *Solver) opposing(p int, weights []float64, noise float64) []int {
	conflict := []int{p}
	for k, w := range weights {
		if w < -noise {
			conflict = append(conflict, s.active[k])
		}
	}
	slices.Sort(conflict)
	return conflict
}

// release makes the kth active row inactive.
func (s *Solver) release(k int) {
	s.active, s.duals = slices.Delete(s.active, k, k+1), slices.Delete(s.duals, k, k+1)
	s.basis.remove(k)
}

// reconsider holds only the active rows, since what rounding explains changes with x.
func (s *Solver) reconsider() {
	clear(s.held)
	for _, i := range s.active {
		s.held[i] = true
	}
}

// refine puts x back on the active rows. The steps from a distant start leave errors in
// proportion to that distance, and each pass removes all but a rounding of them.
func (s *Solver) refine() {
	excesses := s.column[:len(s.active)]
	for range 4 {
		exact := true
		for k, i := range s.active {
			excesses[k] = s.excess(i)
			exact = exact && math.Abs(excesses[k]) <= s.tolerance(i)/4
		}
		if exact {
			return
		}
		s.basis.subtract(s.x, excesses)
	}
}

// multipliers returns those of the rows as they were given.
func (s *Solver) multipliers() []float64 {
	multipliers := make([]float64, len(s.norms))
	for k, i := range s.active {
		multipliers[i] = s.duals[k] / s.norms[i]
	}
	return multipliers
}
