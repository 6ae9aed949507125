package space

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// A Box maps all of search space into the bounds, so that samples need no repair.
//
// The map is the identity, except within a margin of a bound, where it bends
// into a parabola that touches the bound; beyond that comes a mirror image of the
// inside. An optimum on a bound thus becomes a smooth optimum in the interior.
// This is pycma's BoxConstraintsLinQuadTransformation, with a margin that does
// not depend on the variable's unit or origin. [kernel.Bend] applies it.
//
// Without bounds a Box has no coordinates.
type Box kernel.Box

// add appends a coordinate whose initial deviation is std. Zero gives no bend.
func (b *Box) add(lower, upper, std float64) {
	margin := min((upper-lower)/20, std/2)
	curvature := 1 / (4 * margin)
	if !num.IsFinite(curvature) {
		margin, curvature = 0, 0
	}
	b.Lower, b.Upper = append(b.Lower, lower), append(b.Upper, upper)
	b.Margin, b.Curvature = append(b.Margin, margin), append(b.Curvature, curvature)
}

// Len returns the number of coordinates: all, or none.
func (b *Box) Len() int { return len(b.Lower) }

// Bend maps search coordinates into the bounds, in place.
func (b *Box) Bend(g []float64) {
	if n := b.Len(); n > 0 {
		kernel.Bend(g[:n], (*kernel.Box)(b))
	}
}

// bent returns what Bend makes of one coordinate.
func (b *Box) bent(k int, g float64) float64 {
	if b.Len() == 0 {
		return g
	}
	x := []float64{g}
	kernel.Bend(x, &kernel.Box{Lower: b.Lower[k:][:1], Upper: b.Upper[k:][:1], Margin: b.Margin[k:][:1], Curvature: b.Curvature[k:][:1]})
	return x[0]
}

// slope returns the size of the derivative of Bend, where that gives coordinate k the value x.
func (b *Box) slope(k int, x float64) float64 {
	if b.Len() == 0 || b.Margin[k] == 0 {
		return 1
	}
	return math.Sqrt(min(max(min(x-b.Lower[k], b.Upper[k]-x)/b.Margin[k], 0), 1))
}

// Unbend is the inverse of Bend, after x is clipped to the bounds.
func (b *Box) Unbend(x []float64) {
	for k, margin := range b.Margin {
		lower, upper := b.Lower[k], b.Upper[k]
		x[k] = min(max(x[k], lower), upper)
		switch {
		case x[k] < lower+margin:
			x[k] = lower - margin + 2*margin*math.Sqrt((x[k]-lower)/margin)
		case x[k] > upper-margin:
			x[k] = upper + margin - 2*margin*math.Sqrt((upper-x[k])/margin)
		}
	}
}

// Mirrors returns where the mirror images of coordinate k begin.
func (b *Box) Mirrors(k int) (low, high float64) {
	return b.Lower[k] - b.Margin[k], b.Upper[k] + b.Margin[k]
}
