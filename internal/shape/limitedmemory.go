package shape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
)

// limitedMemory is LM-CMA (Loshchilov 2017, "LM-CMA: An Alternative to L-BFGS for
// Large-Scale Black Box Optimization"): C is the identity after rank-one updates
// with a few stored copies of p_c, spread over the recent past.
//
// The paper applies them as a product of Cholesky updates. The symmetric root
// gives the same distribution, and serves a whole population in two products.
type limitedMemory struct {
	longAxes
	c1       float64
	interval int // generations between copies
	spacing  int // the gap in generations that the stored copies aim for

	paths      kernel.Matrix // the copies, oldest first, each times the root of its weight
	stored     []int         // the generation of each
	generation int
}

// LimitedMemoryState is the state that is particular to a limited-memory shape.
type LimitedMemoryState struct {
	Paths      [][]float64
	Stored     []int
	Generation int
}

// NewLimitedMemory returns a limited-memory shape with the rank-one rate c1. Its interval
// and spacing are empirical, from bench/large; the paper has ln n and n.
func NewLimitedMemory(size Size, c1 float64, solver func(n int) Solver) Shape {
	n, k := size.N, size.Axes
	return &limitedMemory{
		longAxes: newLongAxes(size, k, solver), c1: c1,
		interval: max(1, int(2*math.Log(float64(n)))), spacing: n / 3,
		paths: kernel.NewMatrix(k, n), stored: make([]int, 0, k),
	}
}

func (m *limitedMemory) Adapt(u *Update) {
	m.generation++
	if m.generation%m.interval != 0 {
		return
	}
	if len(m.stored) == m.paths.Rows {
		m.forget(m.leastNeeded())
	}
	// Dividing C by 1-c1 at each update keeps the identity's share at one.
	k := len(m.stored)
	m.power(u.PC, u.PC, 0.5)
	floats.ScaleTo(m.paths.Row(k), math.Sqrt(m.c1/math.Pow(1-m.c1, float64(k+1))), u.PC)
	m.stored = append(m.stored, m.generation)

	paths := m.paths.Slice(0, k+1)
	m.fit(&paths, m.store.Rows)
	m.measure()
	m.Whiten(u.PC, u.PC)
}

// leastNeeded returns the copy that follows another most closely, or the oldest
// if all are far enough apart.
func (m *limitedMemory) leastNeeded() int {
	least, gap := 0, m.spacing
	for k := 1; k < len(m.stored); k++ {
		if g := m.stored[k] - m.stored[k-1]; g < gap {
			least, gap = k, g
		}
	}
	return least
}

func (m *limitedMemory) forget(k int) {
	for ; k+1 < len(m.stored); k++ {
		floats.ScaleTo(m.paths.Row(k), math.Sqrt(1-m.c1), m.paths.Row(k+1))
		m.stored[k] = m.stored[k+1]
	}
	m.stored = m.stored[:k]
}

func (m *limitedMemory) State() State {
	paths := m.paths.RowViews()[:len(m.stored)]
	return State{Axes: m.state(), LimitedMemory: LimitedMemoryState{Paths: paths, Stored: m.stored, Generation: m.generation}}
}

func (m *limitedMemory) Restore(state State) bool {
	s := &state.LimitedMemory
	if len(s.Stored) > m.paths.Rows {
		return false
	}
	m.generation, m.stored = s.Generation, append(m.stored[:0], s.Stored...)
	paths := m.paths.Slice(0, len(m.stored))
	return paths.SetRows(s.Paths) && m.restore(state.Axes)
}
