package front

import (
	"cmp"
	"slices"
)

// Hypervolume returns the exact volume of all that is dominated by one of the
// costs and dominates the reference. The costs may be in any order and may
// dominate each other. The time grows steeply with the number of objectives.
func Hypervolume(costs [][]float64, reference []float64) float64 {
	var points []Point
	for _, f := range costs {
		if isFinite(f) && NoWorse(f, reference) {
			points = include(points, f)
		}
	}
	return volume(points, reference)
}

// volume measures a sorted list of points, none of which dominates another, and
// reorders it. It sweeps along the last objective: each point adds the part of
// its cross-section that the points before it leave free. This is the WFG
// method (While, Bradstreet and Barone, 2012).
func volume(points []Point, reference []float64) float64 {
	if len(reference) == 2 {
		return area(points, reference)
	}
	last := len(reference) - 1
	slices.SortFunc(points, func(p, q Point) int { return cmp.Compare(p.F[last], q.F[last]) })
	var sections []Point
	sum := 0.0
	for _, p := range points {
		sum += (reference[last] - p.F[last]) * freeVolume(p.F[:last], sections, reference[:last])
		sections = include(sections, p.F[:last])
	}
	return sum
}

// freeVolume returns the volume that f covers and none of the points does.
func freeVolume(f []float64, points []Point, reference []float64) float64 {
	var overlaps []Point
	overlap := make([]float64, len(f))
	for _, p := range points {
		for j, v := range f {
			overlap[j] = max(v, p.F[j])
		}
		if !covers(overlaps, overlap) {
			overlaps = insert(overlaps, Point{F: slices.Clone(overlap)})
		}
	}
	box := 1.0
	for j, v := range f {
		box *= reference[j] - v
	}
	return box - volume(overlaps, reference)
}

// area measures a staircase in two objectives.
func area(points []Point, reference []float64) float64 {
	sum, top := 0.0, reference[1]
	for _, p := range points {
		sum += (reference[0] - p.F[0]) * (top - p.F[1])
		top = p.F[1]
	}
	return sum
}
