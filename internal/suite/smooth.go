package suite

import (
	"fmt"
	"math"
)

// Smooth draws a smooth, well-determined problem with a sensible start and sigma0.
// Nothing should go wrong on these, so they measure cost. Rosenbrock's function
// has a second optimum from four variables on, where a rare run ends.
func Smooth(seed uint64) Problem {
	d := newDraw(seed, smoothStream)
	n := d.dimension()
	p := Problem{X0: repeat(n, 0), Sigma0: 1, OptimumX: d.vector(n, -3, 3), Scale: 1}
	p.OptimumX[0] = d.sign() * d.uniform(1, 3)
	var (
		s      shape
		detail string
	)
	switch d.IntN(5) {
	case 0:
		p.Kind, s = "sphere", quadratic(repeat(n, 1))
	case 1, 2:
		condition := math.Pow10(d.whole(1, 6))
		p.Kind, s = "ellipsoid", quadratic(ramp(n, condition))
		detail = fmt.Sprintf(" condition=%g", condition)
		if d.oneIn(2) {
			s = s.rotated(d.rotation(n))
			detail += " rotated"
		}
	case 3:
		p.Kind, s = "Rosenbrock", rosenbrock
		p.OptimumX = repeat(n, 1)
		p.Sigma0 = 0.25
	default:
		p.Kind, s = "log-cosh", logCosh
	}
	p.Name = fmt.Sprintf("%s n=%d%s", p.Kind, n, detail)
	if d.oneIn(2) {
		p.Optimum = d.sign() * d.decades(-1, 3)
		p.Name += fmt.Sprintf(" optimum=%.2g", p.Optimum)
	}
	sizes := repeat(n, 1)
	switch d.IntN(4) {
	case 0:
		p.enclose(d, sizes)
		p.Name += " inactive-bounds"
	case 1:
		p.enclose(d, sizes)
		s = s.tilted(p.press(d))
		p.Name += " active-bounds"
	}
	p.place(s, sizes)
	return p
}
