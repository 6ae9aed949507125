package suite

import "math"

// place makes the shape the objective: centred on OptimumX, with these sizes of the
// variables, times Scale and plus Optimum.
func (p *Problem) place(s shape, sizes []float64) {
	centre, scale, offset := p.OptimumX, p.Scale, p.Optimum
	p.F = func(x []float64) float64 {
		z := make([]float64, len(x))
		for j, v := range x {
			z[j] = (v - centre[j]) / sizes[j]
		}
		return offset + scale*s(z)
	}
	const rounding = 1e-14
	p.slack = 1e-6*scale + rounding*math.Abs(offset)
}

// enclose sets bounds that leave room around both the start and the optimum.
func (p *Problem) enclose(d draw, sizes []float64) {
	p.Lower = make([]float64, len(sizes))
	p.Upper = make([]float64, len(sizes))
	for j, size := range sizes {
		room := max(size, math.Abs(p.X0[j]-p.OptimumX[j]))
		p.Lower[j] = min(p.X0[j], p.OptimumX[j]) - room*d.uniform(1, 5)
		p.Upper[j] = max(p.X0[j], p.OptimumX[j]) + room*d.uniform(1, 5)
	}
}

// press moves some of the bounds onto the optimum, from the side away from the start,
// and returns slopes that push against them. Within the bounds the slopes add nothing
// negative, so the optimum stays where it is.
func (p *Problem) press(d draw) (slopes []float64) {
	n := len(p.X0)
	slopes = make([]float64, n)
	for _, j := range d.Perm(n)[:d.whole(1, n)] {
		slopes[j] = d.decades(-1, 1)
		if p.X0[j] >= p.OptimumX[j] {
			p.Lower[j] = p.OptimumX[j]
		} else {
			p.Upper[j] = p.OptimumX[j]
			slopes[j] = -slopes[j]
		}
	}
	return slopes
}
