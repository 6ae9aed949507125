package eigen

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// Small is the symmetric QR algorithm in plain loops (Golub and Van Loan 2013, "Matrix
// Computations", 8.3), for a matrix of a few rows in every generation. There most of gonum's
// time goes into its layers of calls.
type Small struct{ off, halves, p []float64 }

// NewSmall returns a solver for matrices of up to size rows.
func NewSmall(size int) *Small {
	return &Small{make([]float64, size), make([]float64, size), make([]float64, size)}
}

// negligible is a share of the largest entry that is far below its rounding.
const negligible = 1e-30

// Decompose replaces m by its eigenvectors, one in each row, and sets the values, ascending.
// m must be finite and positive semidefinite. It reports whether the iteration converged.
func (s *Small) Decompose(values []float64, m *kernel.Matrix) (ok bool) {
	unit := math.SmallestNonzeroFloat64
	for i := range m.Rows {
		unit = max(unit, m.Row(i)[i])
	}
	for i := range m.Rows {
		row := m.Row(i)
		for j := range row {
			row[j] /= unit
		}
	}
	s.tridiagonalize(values, m)
	s.accumulate(m)
	ok = diagonalize(values, s.off, m)
	sortRows(values, m)
	for i := range values {
		values[i] *= unit
	}
	return ok
}

// tridiagonalize finds the diagonal and s.off by reflections I - v·vᵀ/h (algorithm 8.3.1). It
// leaves each v in its row of m, right of the diagonal, and its h in s.halves.
func (s *Small) tridiagonalize(diagonal []float64, m *kernel.Matrix) {
	for k := range m.Rows {
		diagonal[k], s.off[k], s.halves[k] = m.Row(k)[k], 0, 0
		v := m.Row(k)[k+1:]
		square := dot(v, v)
		if square < negligible*negligible {
			continue
		}
		s.off[k] = -math.Copysign(math.Sqrt(square), v[0])
		h := square - v[0]*s.off[k]
		v[0] -= s.off[k]
		s.halves[k] = h
		p := s.p[:len(v)]
		for i := range p {
			p[i] = dot(m.Row(k + 1 + i)[k+1:], v) / h
		}
		subtract(p, dot(p, v)/(2*h), v)
		for i, vi := range v {
			row, pi := m.Row(k + 1 + i)[k+1:][:len(v)], p[i]
			for j, vj := range v {
				row[j] -= vi*p[j] + pi*vj
			}
		}
	}
}

// accumulate replaces the reflections in m by their product.
func (s *Small) accumulate(m *kernel.Matrix) {
	for k := m.Rows - 1; k >= 0; k-- {
		v := m.Row(k)[k+1:]
		for i := k + 1; i < m.Rows && s.halves[k] > 0; i++ {
			row := m.Row(i)[k+1:]
			subtract(row, dot(row, v)/s.halves[k], v)
		}
		clear(m.Row(k))
		m.Row(k)[k] = 1
	}
}

// diagonalize removes the entries beside the diagonal, and turns the vectors along (algorithm 8.3.3).
func diagonalize(diagonal, off []float64, vectors *kernel.Matrix) (ok bool) {
	isZero := func(i int) bool {
		return math.Abs(off[i]) <= num.Epsilon*(math.Abs(diagonal[i])+math.Abs(diagonal[i+1]))+negligible
	}
	steps := 30 * len(diagonal) // two or three for each value are usual
	for last := len(diagonal) - 1; last > 0 && steps > 0; {
		first := last
		for first > 0 && !isZero(first-1) {
			first--
		}
		if first == last {
			last--
			continue
		}
		step(diagonal[:last+1], off[:last], first, vectors)
		steps--
	}
	return steps > 0
}

// step is one of implicit QR with Wilkinson's shift, on the rows from first on (algorithm 8.3.2).
func step(diagonal, off []float64, first int, vectors *kernel.Matrix) {
	last := len(off)
	d, b := (diagonal[last-1]-diagonal[last])/2, off[last-1]
	shift := diagonal[last] - b*b/(d+math.Copysign(math.Sqrt(d*d+b*b), d))
	x, bulge := diagonal[first]-shift, off[first]
	for k := first; k < last; k++ {
		length := math.Sqrt(x*x + bulge*bulge)
		if length < negligible*negligible {
			return // the matrix has split here
		}
		cos, sin := x/length, bulge/length
		if k > first {
			off[k-1] = length
		}
		t := sin*(diagonal[k+1]-diagonal[k]) + 2*cos*off[k]
		diagonal[k] += sin * t
		diagonal[k+1] -= sin * t
		off[k] = cos*t - off[k]
		if k+1 < last {
			x, bulge = off[k], sin*off[k+1]
			off[k+1] *= cos
		}
		kernel.Rotate(vectors.Row(k), vectors.Row(k+1), cos, sin)
	}
}

func sortRows(values []float64, m *kernel.Matrix) {
	for i := range values {
		least := i
		for j := i + 1; j < len(values); j++ {
			if values[j] < values[least] {
				least = j
			}
		}
		values[i], values[least] = values[least], values[i]
		a, b := m.Row(i), m.Row(least)
		for j := range a {
			a[j], b[j] = b[j], a[j]
		}
	}
}

func dot(x, y []float64) (sum float64) {
	for j, v := range y[:len(x)] {
		sum += x[j] * v
	}
	return sum
}

// subtract takes a·x from y.
func subtract(y []float64, a float64, x []float64) {
	for j, v := range x[:len(y)] {
		y[j] -= a * v
	}
}
