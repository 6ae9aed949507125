package squares

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/num"
)

// A difference is what the probes of one variable show. It is zero after a failure.
type difference struct {
	slopes     []float64
	step, norm float64 // the norm is that of the residuals' slopes
	bend       float64 // the norm of their second difference, if there are two probes
}

func (found *difference) change() float64 { return found.norm * found.step }

// take finds the slopes by variable j, from the line or parabola through the base and the probes.
func (c *Column) take(j int, centre []float64, base *Sample, probes []Sample) difference {
	var chords [][]float64
	var offsets []float64
	for _, p := range probes {
		offset := p.X[j] - base.X[j]
		c.Reach = max(c.Reach, math.Abs(p.X[j]-centre[j]))
		chord := p.chord(base, offset)
		if chord == nil {
			c.Side = -math.Copysign(1, offset)
			return difference{}
		}
		chords, offsets = append(chords, chord), append(offsets, offset)
	}
	found, m := difference{slopes: chords[0], step: math.Abs(offsets[0])}, len(base.R)
	if len(probes) == 2 {
		floats.Sub(chords[1], found.slopes)
		share := offsets[0] / (offsets[1] - offsets[0])
		floats.AddScaled(found.slopes, -share, chords[1])
		found.bend = 2 * num.Norm(chords[1][:m]) * math.Abs(share) * found.step
	}
	found.norm = num.Norm(found.slopes[:m])
	if !num.IsFinite(found.norm + found.bend) {
		return difference{}
	}
	return found
}

// assess keeps the best of a column's differences, and leaves it due if another step would do
// much better.
func (d *Descent) assess(c *Column, found difference, noise float64) {
	c.Tries++
	if found.slopes == nil {
		c.Share, c.Due = 0.3*c.Share, c.Slopes == nil && c.Tries < mostTries
		return
	}
	miss, factor := noise+2e-8*found.change(), forwardFactor(found, noise)
	if d.Fine {
		miss, factor = d.judgeCentral(found, noise)
	}
	miss = max(miss/found.step, 1e-290)
	if !d.Fine || c.isBeatenBy(found, miss, noise) {
		c.Slopes, c.Norm, c.Error = found.slopes, found.norm, miss
	}
	turn := math.Log(min(factor, mostShare/c.Share))
	switch {
	case turn < 0 && c.Turn > 0 && !d.Fine: // nothing, and then a leap, as from values that are rounded
		turn = 0
	case turn*c.Turn < 0: // the best step lies between the last two
		turn = math.Copysign(min(math.Abs(turn), math.Abs(c.Turn)/2), turn)
	}
	isGood := d.Noise > 0 && c.Error < 0.01*c.Norm // the next Jacobian gets the better step for nothing
	c.Share, c.Turn, c.Due = c.Share*math.Exp(turn), turn, c.Tries < mostTries && math.Abs(turn) > 1 && !isGood
}

// isBeatenBy reports whether a difference has a smaller error than the column: outright, or for
// its size, unless its size comes from a cliff on one side.
func (c *Column) isBeatenBy(found difference, miss, noise float64) bool {
	isCliff := found.bend > max(found.change(), 10*noise)
	return c.Slopes == nil || miss < c.Error || !isCliff && miss*c.Norm < c.Error*found.norm
}

// forwardFactor returns that for a step whose change is lost in rounding, or is too large to be linear.
func forwardFactor(found difference, noise float64) float64 {
	switch digits := found.change() / noise; {
	case digits < 1e3:
		return min(1e4, 1e5/digits)
	case digits > 1e11:
		return max(1e-8, 1e8/digits)
	}
	return 1
}

// judgeCentral returns the error in the change, and the factor for the step that balances its
// two causes, unless both are slight. For the truncation, the third derivative is taken to be to
// the second as that is to the first.
func (d *Descent) judgeCentral(found difference, noise float64) (miss, factor float64) {
	const goal = 1e-7
	change, bend := found.change(), math.Sqrt(max(0, found.bend-math.Sqrt(6)*noise)*(found.bend+math.Sqrt(6)*noise))
	truncation := 1e-11*change + bend*min(1, bend/max(6*change, noise))
	switch miss = math.Hypot(noise, truncation); {
	case miss < goal*change:
		return miss, 1
	case bend >= 2*noise:
		return miss, min(100, max(0.01, math.Cbrt(noise/(2*truncation))))
	case d.Noise > 0 && change > 30*noise: // the bend is too faint to go by, but may be near
		return miss, 3
	case d.Noise > 0:
		return miss, min(30, 200*noise/change)
	}
	return miss, min(100, noise/(goal*change))
}
