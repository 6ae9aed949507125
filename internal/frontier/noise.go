package frontier

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/front"
	"github.com/cmaes/cmaes/internal/noise"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
)

// Repeat is what is known from evaluating points of the front again.
type Repeat struct {
	Due   int         // the evaluations after which the next is
	Point front.Point // the latest, with the costs that it first had
	Noisy bool
	Size  float64 // the largest difference, in units
}

// A Repeater evaluates a point of the front again after the first generation, and whenever the
// search has grown fourfold. Luck would have put just such points there.
type Repeater struct {
	part.BaseSource
	Explorer *Explorer
}

var _ part.Source = Repeater{}

func (Repeater) Name() string { return "front check" }

func (r Repeater) Propose(v *part.View, _ *random.Generator) *part.Proposal {
	state, points := &r.Explorer.Repeat, r.Explorer.Archive.Points
	if len(points) == 0 || v.Totals.Evaluations < state.Due {
		return nil
	}
	state.Due, state.Point = 4*v.Totals.Evaluations, points[len(points)/2]
	return &part.Proposal{Points: [][]float64{slices.Clone(state.Point.X)}, Check: true, Partial: true}
}

// compare notes whether a call that has succeeded differs from the first at its point, by more
// than the rounding of its costs or of the front's extent.
func (r *Repeat) compare(p front.Point, feasible bool, units []float64) {
	if !slices.Equal(p.X, r.Point.X) {
		return
	}
	r.Noisy = r.Noisy || !feasible
	for i, first := range r.Point.F {
		if apart := math.Abs(p.F[i] - first); apart > noise.Jitter*max(math.Abs(first), units[i]) {
			r.Noisy, r.Size = true, max(r.Size, apart/cmp.Or(units[i], apart))
		}
	}
}

// isSound takes the number of objectives for which there are units.
func (r *Repeat) isSound(m int) bool { return r.Point.X == nil || len(r.Point.F) == m }
