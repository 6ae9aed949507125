package front

import "slices"

// The lists in this file are sorted by F, and no point in one dominates
// another. So only earlier points can dominate f and only later ones can be
// dominated by it, and with two objectives the second falls along the list.

// NoWorse reports whether f dominates g or equals it.
func NoWorse(f, g []float64) bool {
	for j, v := range f {
		if v > g[j] {
			return false
		}
	}
	return true
}

func byCosts(p Point, f []float64) int { return slices.Compare(p.F, f) }

// covers reports whether one of the points is no worse than f.
func covers(points []Point, f []float64) bool {
	at, found := slices.BinarySearchFunc(points, f, byCosts)
	if found {
		return true
	}
	if len(f) == 2 {
		return at > 0 && NoWorse(points[at-1].F, f)
	}
	for _, p := range slices.Backward(points[:at]) {
		if NoWorse(p.F, f) {
			return true
		}
	}
	return false
}

// beatsAny reports whether f is no worse than one of the points.
func beatsAny(f []float64, points []Point) bool {
	at, _ := slices.BinarySearchFunc(points, f, byCosts)
	if len(f) == 2 {
		return at < len(points) && NoWorse(f, points[at].F)
	}
	return slices.ContainsFunc(points[at:], func(p Point) bool { return NoWorse(f, p.F) })
}

// insert adds p, which the points do not cover, and removes those it dominates.
func insert(points []Point, p Point) []Point {
	at, _ := slices.BinarySearchFunc(points, p.F, byCosts)
	beaten := func(q Point) bool { return NoWorse(p.F, q.F) }
	if len(p.F) == 2 {
		end := at
		for end < len(points) && beaten(points[end]) {
			end++
		}
		return slices.Replace(points, at, end, p)
	}
	// p takes the place of the first that it beats, so only the points before that one move.
	first := at
	for first < len(points) && !beaten(points[first]) {
		first++
	}
	if first == len(points) {
		return slices.Insert(points, at, p)
	}
	copy(points[at+1:], points[at:first])
	points[at] = p
	rest := slices.DeleteFunc(points[first+1:], beaten)
	return points[:first+1+len(rest)]
}

// include adds the costs f, without a copy, unless the points cover them.
func include(points []Point, f []float64) []Point {
	if covers(points, f) {
		return points
	}
	return insert(points, Point{F: f})
}
