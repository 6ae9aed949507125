package shape

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// lowRank is VkD-CMA (Akimoto and Hansen 2016, "Projection-Based Restricted
// Covariance Matrix Adaptation for High Dimension"): it makes the full update,
// and keeps the k longest axes of the outcome.
//
// Unlike the paper it leaves the scales to diagonal decoding, and holds the axes still in
// the caller's coordinates while those change. So they go on learning at full speed
// beside an axis of any length.
type lowRank struct {
	longAxes
	rank, maxRank int
	waited        int         // generations since the rank changed
	setRates      func(k int) // more axes learn more slowly

	w kernel.Matrix // scratch: the update is Σ w[i]·w[i]ᵀ
}

// LowRankState is the state that is particular to a low-rank shape.
type LowRankState struct{ Rank, Waited int }

// NewLowRank returns a low-rank shape, which calls setRates whenever its rank is set.
func NewLowRank(size Size, setRates func(k int), solver func(n int) Solver) Shape {
	maxRank := min(size.Axes, size.N-1)
	rows := maxRank + size.Mu + 1
	r := &lowRank{longAxes: newLongAxes(size, rows, solver), maxRank: maxRank, setRates: setRates, w: kernel.NewMatrix(rows, size.N)}
	r.setRank(1)
	return r
}

func (r *lowRank) setRank(k int) {
	r.rank, r.waited = min(k, r.maxRank), 0
	r.setRates(r.rank)
}

func (r *lowRank) Adapt(u *Update) {
	rows := 0
	add := func(weight float64, v []float64) {
		if weight > 0 {
			row := r.w.Row(rows)
			floats.DivTo(row, v, u.Growth)
			floats.Scale(math.Sqrt(weight), row)
			rows++
		}
	}
	pC := u.PC
	r.power(pC, pC, 0.5)
	for a, excess := range r.excess {
		add(u.Decay*excess, r.u.Row(a))
	}
	for i := range u.Y.Rows {
		add(u.V[i], u.Y.Row(i))
	}
	add(u.V[u.Y.Rows], pC)

	if w := r.w.Slice(0, rows); rows > 0 {
		// The axes that are dropped are spread evenly over all other directions.
		spread := r.fit(&w, r.rank) / float64(w.Cols-len(r.excess))
		for a, eigenvalue := range r.excess {
			r.excess[a] = (eigenvalue - spread) / max(u.Decay+spread, 0.25)
		}
		r.measure()
	}
	floats.Div(pC, u.Growth)
	r.Whiten(pC, pC)
	r.adaptRank(u.V[u.Y.Rows])
}

// longAxis is an excess that the noise of the update does not reach. It is empirical;
// the paper has 30.
const longAxis = 100

// adaptRank keeps a spare axis beside those that have grown long. It waits for
// each change to show its effect, which takes about 2/c1 generations.
func (r *lowRank) adaptRank(c1 float64) {
	r.waited++
	if float64(r.waited)*c1 < 2 {
		return
	}
	long := 0
	for _, excess := range r.excess {
		long += num.Count(excess > longAxis)
	}
	if wanted := long + 1 + long/2; wanted > r.rank && long == r.rank || wanted < r.rank {
		r.setRank(wanted)
	}
}

func (r *lowRank) State() State {
	return State{Axes: r.state(), LowRank: LowRankState{Rank: r.rank, Waited: r.waited}}
}

func (r *lowRank) Restore(s State) bool {
	if !num.AreBelow(r.maxRank+1, s.LowRank.Rank, len(s.Axes.Excess)) {
		return false
	}
	r.setRank(s.LowRank.Rank)
	r.waited = s.LowRank.Waited
	return r.restore(s.Axes)
}
