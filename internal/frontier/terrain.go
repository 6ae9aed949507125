package frontier

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/front"
)

// A terrain is a front, sorted by its first cost, with a unit for each objective.
type terrain struct {
	points []front.Point
	units  []float64
}

// place returns the index of the first point whose first cost is above that of f.
func (t terrain) place(f []float64) int {
	return sort.Search(len(t.points), func(i int) bool { return t.points[i].F[0] > f[0] })
}

// over returns by how many units a exceeds b in objective i.
func (t terrain) over(a, b []float64, i int) float64 { return inUnits(a[i]-b[i], t.units[i]) }

// overhang is how far beyond its ends a front's volume is taken to reach, in units.
const overhang = 0.1

// gain returns about the volume that f would add to what the front dominates. It may be
// negative only if f is dominated.
func (t terrain) gain(f []float64) float64 {
	switch {
	case len(t.points) == 0:
		return 0
	case len(f) == 2:
		return t.area(f)
	}
	// A slab as thick as the margin, over one point's share of the front.
	return min(t.margin(f), 1) / float64(len(t.points))
}

// area is gain for two objectives, and exact.
func (t terrain) area(f []float64) (area float64) {
	i, height, left := t.place(f), overhang, f
	if i > 0 {
		height = t.over(t.points[i-1].F, f, 1)
	}
	if height < 0 {
		return -1
	}
	for ; i < len(t.points); i++ {
		next := t.points[i].F
		area += min(height, 1) * min(t.over(next, left, 0), 1)
		height, left = t.over(next, f, 1), next
		if height <= 0 {
			return area
		}
	}
	return area + min(height, 1)*overhang
}

// margin returns by how many units f could worsen in all objectives before a point
// dominated it: the additive ε of Zitzler et al. 2003. If one does already, it is just some
// negative number.
func (t terrain) margin(f []float64) float64 {
	// Only a point below the limits in every objective can lower the margin, and the nearest
	// points bring them down soonest.
	margin, limits := math.Inf(1), slices.Repeat([]float64{math.Inf(1)}, len(f))
	lower := func(g []float64) {
		lead := math.Inf(-1)
		for i := range f {
			lead = max(lead, t.over(g, f, i))
		}
		margin = min(margin, lead)
		floats.AddScaledTo(limits, f, margin, t.units)
	}
	place := t.place(f)
	for k := place - 1; k >= 0 && margin >= 0; k-- {
		if g := t.points[k].F; front.NoWorse(g[1:], limits[1:]) {
			lower(g)
		}
	}
	for k := place; k < len(t.points) && t.points[k].F[0] <= limits[0]; k++ {
		if g := t.points[k].F; front.NoWorse(g[1:], limits[1:]) {
			lower(g)
		}
	}
	return margin
}

// distance returns the square of that between two vectors of costs.
func (t terrain) distance(a, b []float64) (square float64) {
	for i := range a {
		d := t.over(a, b, i)
		square += d * d
	}
	return square
}

// room says how empty the front is around f, for comparison with other places.
func (t terrain) room(f []float64) float64 {
	if len(f) == 2 {
		return t.area(f)
	}
	// The nearest point is looked for on either side, until the first cost alone rules it out.
	nearest, place := math.Inf(1), t.place(f)
	for _, side := range [][2]int{{place, 1}, {place - 1, -1}} {
		for i := side[0]; i >= 0 && i < len(t.points); i += side[1] {
			if d := t.over(t.points[i].F, f, 0); d*d >= nearest {
				break
			}
			nearest = min(nearest, t.distance(t.points[i].F, f))
		}
	}
	return nearest
}

// lowest returns the index of the point that is best in objective i.
func (t terrain) lowest(i int) (best int) {
	if len(t.units) == 2 {
		return i * (len(t.points) - 1)
	}
	for k, p := range t.points {
		if p.F[i] < t.points[best].F[i] {
			best = k
		}
	}
	return best
}
