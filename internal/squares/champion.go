package squares

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/num"
)

// A Champion is the best end of a descent, with the signs that say how far to trust it.
type Champion struct {
	X      []float64
	Cost   float64
	Margin float64 // within which another cost is the same
	End    End
	Idle   []bool // the variables without an effect there

	// These are found only where it has converged.
	Determined bool // no combination of variables is without an effect
	Separate   bool // none but the idle ones, which are the fewer
	Exact      bool // the residuals are within the noise, so nothing can be better
	Plausible  bool // they look like chance
	Sharp      bool // they are slight, beside what the variables explain
	Expected   bool // it lies about where the caller said
}

// margin returns the difference within which another cost is the same.
func (d *Descent) margin(f *frame) float64 { return 1e-7*d.At.Cost + 3*d.blur(f) }

func (d *Descent) champion(f *frame) Champion {
	c := Champion{X: d.At.X, Cost: d.At.Cost, Margin: d.margin(f), End: d.End}
	for _, column := range d.Columns {
		c.Idle = append(c.Idle, !column.hasEffect())
	}
	if d.End != Converged {
		return c
	}
	rank, isNoise := d.fitted().rank(), num.Norm(d.At.R) <= 10*d.noise(f)
	c.Determined = rank == len(f.index)
	active := len(slices.DeleteFunc(slices.Clone(c.Idle), func(isIdle bool) bool { return isIdle }))
	c.Separate = rank == active && 2*rank > len(f.index)
	// Without a full rank, huge terms may cancel, and the data be lost in their rounding.
	c.Exact = d.At.Cost == 0 || isNoise && (c.Determined || rank == len(d.At.R))
	c.Plausible = isNoise || looksRandom(d.At.R, len(f.index))
	c.Sharp, c.Expected = 2*rank > len(f.index) && d.isSharp(), true
	for _, j := range f.index {
		c.Expected = c.Expected && math.Abs(c.X[j]-f.X0[j]) <= 0.2*math.Abs(f.X0[j])
	}
	return c
}

func (c *Champion) hasIdle() bool { return slices.Contains(c.Idle, true) }

// looksRandom reports whether neighbouring residuals are about as unrelated as errors of
// measurement are (Durbin and Watson 1950). A curve at a wrong optimum misses in long
// stretches, or misses a few points by far.
func looksRandom(r []float64, variables int) bool {
	total, largest := floats.Dot(r, r), floats.Norm(r, math.Inf(1))
	return len(r) >= 2*variables+4 && floats.Dot(r[1:], r[:len(r)-1]) < 0.4*total && largest*largest < 0.5*total
}

// isSharp reports whether most standard errors are within a twentieth of the variables' sizes.
func (d *Descent) isSharp() bool {
	deviation, blunt := num.Norm(d.At.R)/math.Sqrt(float64(max(1, len(d.At.R)-len(d.Sizes)))), 0
	for i, size := range d.Sizes {
		if deviation*d.fitted().leeway(i) > 0.05*size {
			blunt++
		}
	}
	return 4*blunt < len(d.Sizes)
}
