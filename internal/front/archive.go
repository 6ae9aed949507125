// Package front keeps the points that no other dominates, and measures them by
// their hypervolume. All objectives are minimized.
package front

import (
	"math"
	"slices"
)

// MaxSize is the most points that an archive holds.
const MaxSize = 5000

// A Point is a place and the costs found there.
type Point struct{ X, F []float64 }

// An Archive holds points that nothing ever added to it dominates: all of
// them, until there are more than MaxSize. The zero value is empty and ready.
type Archive struct {
	// Points is sorted by F, lexicographically.
	Points []Point
	// Dropped stands for the points lost to thinning, so that what they
	// dominate stays out. It has no X, and is sorted and limited like Points.
	Dropped []Point
}

// Add offers a point, and reports whether the archive took it. It refuses
// costs that are not finite, dominated, or there already. It copies x and f.
func (a *Archive) Add(x, f []float64) (kept bool) {
	if !isFinite(f) || covers(a.Points, f) {
		return false
	}
	// Dropped errs on the side of refusing. What beats a member is beaten by
	// nothing, and must get in so that the member goes.
	if covers(a.Dropped, f) && !beatsAny(f, a.Points) {
		return false
	}
	a.Points = insert(a.Points, Point{slices.Clone(x), slices.Clone(f)})
	if len(a.Points) > MaxSize {
		a.thin()
	}
	return true
}

// IsSound reports whether an archive that was read from a file is safe to use.
func (a *Archive) IsSound(variables, objectives int) bool {
	return isSound(a.Points, variables, objectives) && isSound(a.Dropped, 0, objectives)
}

func isSound(points []Point, variables, objectives int) bool {
	for i, p := range points {
		if len(p.X) != variables || len(p.F) != objectives || !isFinite(p.F) {
			return false
		}
		if i > 0 && (byCosts(points[i-1], p.F) >= 0 || NoWorse(points[i-1].F, p.F)) {
			return false
		}
	}
	return len(points) <= MaxSize
}

func isFinite(f []float64) bool {
	return len(f) > 0 && !slices.ContainsFunc(f, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}
