package shape

import (
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// A backlog holds the updates of a few generations, M ← decay·M + Σ v[i]·z[i]·z[i]ᵀ, to apply
// them as one product. That passes over M less often, and is large enough to share among cores.
type backlog struct {
	z, scratch kernel.Matrix // with room for more rows than v has entries
	v          []float64
	decay      float64
	room       int // the rows at which it is full, though a change of population may have left more
}

// BacklogState is the state of a backlog.
type BacklogState struct {
	Z     [][]float64
	V     []float64
	Decay float64
}

// backlogRows is about as many rows as make the product efficient.
const backlogRows = 64

// newBacklog returns one for updates like z, which are due after gap of them at the latest.
func newBacklog(z *kernel.Matrix, gap int) backlog {
	b := backlog{room: z.Rows * max(1, min(gap, backlogRows/z.Rows))}
	b.reserve(b.room, z.Cols)
	return b
}

func (b *backlog) reserve(rows, n int) {
	b.z, b.scratch, b.v = kernel.NewMatrix(rows, n), kernel.NewMatrix(rows, n), make([]float64, 0, rows)
}

// add takes an update, and reports whether there is room for another.
func (b *backlog) add(u *Update) (hasRoom bool) {
	if len(b.v) == 0 {
		b.decay = 1
	}
	b.decay *= u.Decay
	for i := range b.v {
		b.v[i] *= u.Decay
	}
	copy(b.z.Data[len(b.v)*b.z.Stride:], u.Z.Data)
	b.v = append(b.v, u.V...)
	return len(b.v)+len(u.V) <= b.room
}

// applyTo updates the upper triangle of m, and empties the backlog.
func (b *backlog) applyTo(m *kernel.Matrix) {
	b.z.Rows = len(b.v)
	kernel.AddOuter(m, b.decay, &b.z, b.v, &b.scratch)
	b.v = b.v[:0]
}

func (b *backlog) state() BacklogState {
	z := b.z.Slice(0, len(b.v))
	return BacklogState{Z: z.RowViews(), V: b.v, Decay: b.decay}
}

// restore leaves room for an update of so many rows, which may be more than those of the state had.
func (b *backlog) restore(s *BacklogState, rows int) bool {
	if len(s.Z) != len(s.V) || !num.HaveLength(b.z.Cols, s.Z...) {
		return false
	}
	if needed := len(s.V) + rows; needed > cap(b.v) {
		b.reserve(needed, b.z.Cols)
	}
	b.v, b.decay = append(b.v[:0], s.V...), s.Decay
	z := b.z.Slice(0, len(b.v))
	return z.SetRows(s.Z)
}
