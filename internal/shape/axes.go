package shape

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// longAxes is the identity, lengthened along k orthonormal axes:
//
//	C = I + Σ excess[a]·u[a]·u[a]ᵀ,   A = √C
//
// The low-rank and the limited-memory shapes are both of this kind. They differ in
// how they find the axes.
type longAxes struct {
	u      kernel.Matrix // k rows of store, longest axis first
	excess []float64
	width  []float64

	// Scratch.
	store, along, gram kernel.Matrix
	corner             kernel.Matrix // of gram; a local variable would escape through solve
	roots, vector      []float64
	solve              Solver
}

// AxesState is the state that the low-rank and the limited-memory shapes share.
type AxesState struct {
	U              [][]float64
	Excess, Widths []float64
}

// A Size gives the dimensions of a shape with long axes.
type Size struct {
	N, Lambda, Mu int
	Axes          int // the most that there is room for
}

// maxExcess leaves the other directions a few digits beside the longest axis.
const maxExcess = MaxCondition / 10

// newLongAxes makes room for fitting up to rows vectors.
func newLongAxes(of Size, rows int, solver func(n int) Solver) longAxes {
	n := of.N
	axes, size := min(of.Axes, n), min(rows, n)
	s := longAxes{
		excess: make([]float64, 0, axes), width: num.Ones(n),
		store: kernel.NewMatrix(axes, n), along: kernel.NewMatrix(of.Lambda, axes), gram: kernel.NewMatrix(size, size),
		roots: make([]float64, size), vector: make([]float64, n), solve: solver(size),
	}
	s.resize(0)
	return s
}

func (s *longAxes) resize(k int) { s.u, s.excess = s.store.Slice(0, k), s.excess[:k] }

func (s *longAxes) Color(y, z *kernel.Matrix)     { s.powers(y, z, 0.5) }
func (s *longAxes) WhitenAll(z, y *kernel.Matrix) { s.powers(z, y, -0.5) }

// powers is power for each row of z.
func (s *longAxes) powers(y, z *kernel.Matrix, exponent float64) {
	copy(y.Data, z.Data)
	for from := 0; from < y.Rows; from += s.along.Rows {
		block := y.Slice(from, min(from+s.along.Rows, y.Rows))
		kernel.Dots(&s.along, &block, &s.u)
		for a, excess := range s.excess {
			gain := math.Pow(1+excess, exponent) - 1
			for i := range block.Rows {
				s.along.Row(i)[a] *= gain
			}
		}
		kernel.Mul(&block, &s.along, &s.u, 1)
	}
}

func (s *longAxes) Whiten(z, y []float64) { s.power(z, y, -0.5) }

// power sets dst to C^exponent · v.
func (s *longAxes) power(dst, v []float64, exponent float64) {
	copy(dst, v)
	for a, excess := range s.excess {
		u := s.u.Row(a)
		kernel.Axpby(dst, (math.Pow(1+excess, exponent)-1)*kernel.Dot(u, dst), u, 1)
	}
}

func (s *longAxes) Widths() []float64 { return s.width }

func (s *longAxes) Spectrum() []float64 {
	axes := num.Ones(len(s.width))
	for a, excess := range s.excess {
		axes[a] = math.Sqrt(1 + excess)
	}
	slices.Sort(axes)
	return axes
}

func (s *longAxes) Damping() float64 { return 1 }

// fit sets u and excess to the k leading eigenpairs of Σ w[i]·w[i]ᵀ, or as many as
// there are, and returns the sum of the other eigenvalues. If the decomposition
// fails, no axis is left.
func (s *longAxes) fit(w *kernel.Matrix, k int) (rest float64) {
	// W·Wᵀ and Wᵀ·W have the same eigenvalues, so decompose the smaller.
	size := min(w.Rows, w.Cols)
	s.corner = s.gram.Slice(0, size)
	gram, roots := &s.corner, s.roots[:size]
	gram.Cols = size
	wide := w.Rows < w.Cols
	if wide {
		kernel.Dots(gram, w, w)
	} else {
		kernel.MulT(gram, w, w, 0)
	}
	ok := s.solve(roots, gram)
	if !ok {
		s.resize(0)
		return 0
	}
	s.resize(min(k, size))
	for a := range size / 2 { // longest first
		roots[a], roots[size-1-a] = roots[size-1-a], roots[a]
		for j, first := range gram.Row(a) {
			gram.Row(a)[j], gram.Row(size - 1 - a)[j] = gram.Row(size - 1 - a)[j], first
		}
	}
	if wide {
		kernel.Mul(&s.u, gram, w, 0)
	}
	for a := range s.excess {
		u := s.u.Row(a)
		s.excess[a] = roots[a] * roots[a]
		if !wide {
			copy(u, gram.Row(a))
		}
		// A short axis beside a very long one is mostly rounding error.
		if length := math.Sqrt(kernel.Dot(u, u)); !wide || math.Abs(length/roots[a]-1) < 0.1 {
			floats.Scale(1/length, u)
		} else {
			clear(u)
			s.excess[a] = 0
		}
	}
	others := roots[len(s.excess):]
	return floats.Dot(others, others)
}

// measure holds the axes within their limits, and derives the widths.
func (s *longAxes) measure() {
	for a, excess := range s.excess {
		s.excess[a] = min(max(excess, 0), maxExcess)
	}
	kernel.Moments(s.vector, s.width, s.excess, s.excess, &s.u)
	for j, excess := range s.width {
		s.width[j] = math.Sqrt(1 + excess)
	}
}

func (s *longAxes) state() AxesState {
	return AxesState{U: s.u.RowViews(), Excess: s.excess, Widths: s.width}
}

func (s *longAxes) restore(state AxesState) bool {
	if len(state.Excess) > s.store.Rows || len(state.Widths) != len(s.width) {
		return false
	}
	if !num.AllFinite(state.Excess) || !num.AllFinite(slices.Concat(state.U...)) {
		return false
	}
	s.resize(len(state.Excess))
	copy(s.excess, state.Excess)
	copy(s.width, state.Widths)
	return s.u.SetRows(state.U)
}
