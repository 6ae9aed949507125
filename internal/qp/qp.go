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
	if !num.AllFinite(start) {
		return nil, nil, nil
	}
	s := solver{x: append([]float64{}, start...), rows: rows, limits: limits, norms: make([]float64, len(rows)), held: make([]bool, len(rows))}
	for i, row := range rows {
		s.norms[i] = norm(row)
		if !num.IsFinite(s.norms[i]) || !(limits[i] > math.Inf(-1)) || s.norms[i] == 0 && limits[i] < 0 {
			return nil, nil, []int{i}
		}
	}
	s.floor = num.Epsilon * num.Epsilon * norm(start)
	for range 100 + 10*(len(rows)+len(start)) {
		p := s.worst()
		if p < 0 {
			s.refine()
			p = s.worst()
		}
		if !num.AllFinite(s.x) {
			break
		}
		if p < 0 {
			return s.x, s.multipliers(), nil
		}
		conflict = s.enforce(p)
		if conflict != nil {
			break
		}
	}
	return nil, nil, conflict
}

// norm takes the slow way only where squares overflow or vanish.
func norm(x []float64) float64 {
	if square := kernel.Dot(x, x); square > 1e-280 && square < 1e280 {
		return math.Sqrt(square)
	}
	return floats.Norm(x, 2)
}

// A solver holds the point that is nearest to the start on its active rows. It treats every
// row as if that had length one.
type solver struct {
	x      []float64
	rows   [][]float64
	limits []float64
	norms  []float64
	floor  float64 // of the tolerances, without which a vertex at zero would be refined for ever
	held   []bool  // the row is active, or follows from those that are

	active []int
	duals  []float64 // of the active rows
	basis  basis     // of the active rows
}

// excess returns how far x lies beyond row i.
func (s *solver) excess(i int) float64 {
	return (kernel.Dot(s.rows[i], s.x) - s.limits[i]) / s.norms[i]
}

// tolerance returns the excess that rounding explains.
func (s *solver) tolerance(i int) float64 {
	size := math.Abs(s.limits[i])
	for j, a := range s.rows[i] {
		size += math.Abs(a * s.x[j])
	}
	return rounding*size/s.norms[i] + s.floor
}

// worst returns the row that is violated most, or -1.
func (s *solver) worst() int {
	worst, most := -1, 0.0
	for i := range s.rows {
		if s.held[i] || s.norms[i] == 0 {
			continue
		}
		if excess := s.excess(i); excess > most && excess > s.tolerance(i) {
			worst, most = i, excess
		}
	}
	return worst
}

// enforce makes row p hold, and releases the active rows whose multipliers reach zero on
// the way. It returns a conflict if that is impossible.
func (s *solver) enforce(p int) (conflict []int) {
	dual := 0.0
	for {
		rest := make([]float64, len(s.x))
		for j, a := range s.rows[p] {
			rest[j] = a / s.norms[p]
		}
		column := s.basis.split(rest)
		weights := s.basis.weights(column)
		length, noise := norm(rest), dependence*(1+floats.Norm(weights, 1))
		dependent := length <= noise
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
func (s *solver) follows(p int, weights []float64, noise float64) bool {
	excess := s.excess(p)
	for k, i := range s.active {
		excess -= weights[k] * s.excess(i)
	}
	return excess <= noise*norm(s.x)+s.floor
}

// opposing lists p and the active rows that keep it from holding.
func (s *solver) opposing(p int, weights []float64, noise float64) []int {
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
func (s *solver) release(k int) {
	s.active, s.duals = slices.Delete(s.active, k, k+1), slices.Delete(s.duals, k, k+1)
	s.basis.remove(k)
}

// reconsider holds only the active rows, since what rounding explains changes with x.
func (s *solver) reconsider() {
	clear(s.held)
	for _, i := range s.active {
		s.held[i] = true
	}
}

// refine puts x back on the active rows. The steps from a distant start leave errors in
// proportion to that distance, and each pass removes all but a rounding of them.
func (s *solver) refine() {
	excesses := make([]float64, len(s.active))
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
func (s *solver) multipliers() []float64 {
	multipliers := make([]float64, len(s.rows))
	for k, i := range s.active {
		multipliers[i] = s.duals[k] / s.norms[i]
	}
	return multipliers
}
