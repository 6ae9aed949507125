package frontier

import (
	"math"
	"slices"
	"sort"

	"github.com/cmaes/cmaes/internal/random"
)

// This file picks the points of a front from which a move or a run starts.

// someone returns the index of a point. The ends are favoured, since only they extend the front.
func (t terrain) someone(rng *random.Generator) int {
	if rng.Below(10) == 0 {
		return t.lowest(rng.Below(len(t.units)))
	}
	return t.anywhere(rng)
}

// anywhere returns the index of a point, more likely one of a thin stretch.
func (t terrain) anywhere(rng *random.Generator) int {
	count := len(t.points)
	if len(t.units) > 2 || rng.Below(2) == 0 {
		return rng.Below(count)
	}
	along := func(i int) float64 {
		return t.over(t.points[i].F, t.points[0].F, 0) - t.over(t.points[i].F, t.points[0].F, 1)
	}
	spot := rng.Uniform() * along(count-1)
	return max(0, sort.Search(count-1, func(i int) bool { return along(i) >= spot })-rng.Below(2))
}

// partner returns another point than a, if there is one, from about so many of the nearest.
func (t terrain) partner(a, among int, rng *random.Generator) int {
	count := len(t.points)
	if count == 1 {
		return a
	}
	if len(t.units) == 2 {
		return t.beside(a, among, rng)
	}
	// Those near a in all costs are near it in the first, by which the points are sorted.
	reach := int(math.Pow(float64(count), 1-1/float64(len(t.units)-1))*math.Sqrt(float64(among))) + 1
	best, least := a, math.Inf(1)
	for range min(1+2*reach/among, 32) {
		b := t.beside(a, reach, rng)
		if d := t.distance(t.points[a].F, t.points[b].F); d < least {
			best, least = b, d
		}
	}
	return best
}

// beside returns another index than a, at most reach away.
func (t terrain) beside(a, reach int, rng *random.Generator) int {
	low, high := max(0, a-reach), min(len(t.points)-1, a+reach)
	b := low + rng.Below(high-low)
	if b >= a {
		b++
	}
	return b
}

// someReach returns a number of neighbours, each order of magnitude being as likely.
func (t terrain) someReach(rng *random.Generator) int {
	return int(math.Pow(float64(len(t.points)+1), rng.Uniform()))
}

// A gap is a place on the line through two points, at a share of the way from a to b.
type gap struct {
	a, b  int
	share float64
	f     []float64 // the costs to expect there
}

// widestGap returns the emptiest of several places between neighbours.
func (t terrain) widestGap(tries, among int, rng *random.Generator) (widest gap) {
	most, m := math.Inf(-1), len(t.units)
	for f := range slices.Chunk(make([]float64, tries*m), m) {
		g := gap{a: t.anywhere(rng), share: 0.4 + 0.2*rng.Uniform(), f: f}
		g.b = t.partner(g.a, among, rng)
		for i := range g.f {
			g.f[i] = (1-g.share)*t.points[g.a].F[i] + g.share*t.points[g.b].F[i]
		}
		if room := t.room(g.f); room > most || widest.f == nil {
			widest, most = g, room
		}
	}
	return widest
}
