package flight

import (
	"cmp"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
)

// size returns how many landed points make a generation: λ, or more where the caller has
// fixed so small a population that its samples would be over three generations late.
func (f Flight) size(lambda int) int { return max(lambda, int(f.Delay/3)) }

// IsReady reports whether enough points have landed for a generation.
func (f Flight) IsReady(lambda int) bool { return len(f.Landed) >= f.size(lambda) }

// Generation removes those that landed first, and lends λ of them, the given ones first; and
// the extra points.
func (f Flight) Generation(lambda int) (points, extras []Point) {
	size := f.size(lambda)
	f.generation = append(f.generation[:0], f.Landed[:size]...)
	points, extras, f.Landed = f.generation, f.Extras, slices.Delete(f.Landed, 0, size)
	if size > lambda {
		points = quantiles(points, lambda)
	}
	for i, given := 0, 0; i < len(points); i++ {
		if points[i].Role == Given {
			points[i], points[given] = points[given], points[i]
			given++
		}
	}
	slices.SortStableFunc(extras, func(p, q Point) int { return num.Count(p.Paired) - num.Count(q.Paired) })
	if len(extras) > 1 { // one alone says nothing about noise
		f.Extras = nil
	}
	return points, extras
}

// quantiles returns so many of the points, evenly spaced in rank from the best to the worst.
func quantiles(points []Point, count int) []Point {
	slices.SortStableFunc(points, func(p, q Point) int { return cmp.Compare(p.Outcome.FeasibleCost(), q.Outcome.FeasibleCost()) })
	chosen := make([]Point, count)
	for i := range chosen {
		chosen[i] = points[i*(len(points)-1)/(count-1)]
	}
	return chosen
}

// Thin keeps only the latest generation's worth of samples, for a run that has ended.
func (f Flight) Thin(lambda int) {
	surplus := len(f.Landed) - f.size(lambda)
	if surplus <= 0 {
		return
	}
	f.Landed = slices.DeleteFunc(f.Landed, func(p Point) bool {
		surplus--
		return surplus >= 0 && p.Role == Sample
	})
}
