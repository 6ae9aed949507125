package suite

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const integerKind = "integers"

// Convex draws a convex problem: a quadratic, a norm or a sharp ridge, perhaps with
// active bounds, or a quadratic with coupled integers.
func Convex(seed uint64) Problem {
	d := newDraw(seed, convexStream)
	n := d.dimension()
	kind, detail, s := d.convexShape(n)
	p := Problem{Kind: kind, Name: fmt.Sprintf("%s n=%d %s", kind, n, detail), Scale: 1}
	if kind == integerKind {
		p.Integers = d.Perm(n)[:d.whole(1, n)]
		slices.Sort(p.Integers)
		p.Name += fmt.Sprintf(" whole=%d", len(p.Integers))
	}
	sizes := p.drawSizes(d, n)
	p.drawOptimum(d, sizes)
	p.drawStart(d, sizes)
	p.Sigma0 = floats.Distance(p.X0, p.OptimumX, math.Inf(1)) / 3
	if !d.oneIn(3) {
		p.misjudgeSigma0(d)
	}
	if kind != integerKind && d.oneIn(4) {
		p.enclose(d, sizes)
		s = s.tilted(p.press(d))
		p.Name += " active-bounds"
	}
	p.place(s, sizes)
	return p
}

func (d draw) convexShape(n int) (kind, detail string, s shape) {
	rotate := !d.oneIn(3)
	var ratio float64
	label := "ratio"
	switch d.IntN(6) {
	case 0, 1:
		kind, label = "quadratic", "condition"
		ratio = math.Pow10(d.whole(0, 8))
		s = quadratic(ramp(n, ratio))
	case 2:
		kind = "L1-norm"
		ratio = math.Pow10(d.whole(0, 3))
		s = sumNorm(ramp(n, ratio))
	case 3:
		kind = "max-norm"
		ratio = math.Pow10(d.whole(0, 3))
		s = maxNorm(ramp(n, ratio))
	case 4:
		kind = "ridge"
		ratio = math.Round(d.decades(1, 3))
		s = ridge(ratio, float64(d.whole(1, 2)))
	default:
		kind, label = integerKind, "condition"
		ratio = math.Pow10(d.whole(1, 6))
		s = quadratic(ramp(n, ratio))
		rotate = true
	}
	detail = fmt.Sprintf("%s=%g", label, ratio)
	if rotate {
		return kind, detail + " rotated", s.rotated(d.rotation(n))
	}
	return kind, detail + " aligned", s
}

func (p *Problem) drawSizes(d draw, n int) []float64 {
	sizes := repeat(n, 1)
	if !d.oneIn(3) {
		return sizes
	}
	for j := range sizes {
		if !slices.Contains(p.Integers, j) {
			sizes[j] = math.Pow10(d.whole(-16, 9))
		}
	}
	p.Name += fmt.Sprintf(" sizes=%g..%g", slices.Min(sizes), slices.Max(sizes))
	return sizes
}

func (p *Problem) drawOptimum(d draw, sizes []float64) {
	p.OptimumX = d.vector(len(sizes), -3, 3)
	floats.Mul(p.OptimumX, sizes)
	for _, j := range p.Integers {
		p.OptimumX[j] = float64(d.whole(-10, 10))
	}
	if d.oneIn(2) {
		p.Scale = math.Pow10(d.whole(-12, 12))
		p.Name += fmt.Sprintf(" scale=%g", p.Scale)
	}
	if d.oneIn(2) {
		p.Optimum = p.Scale * d.sign() * d.decades(-3, 4)
		p.Name += fmt.Sprintf(" optimum=%.2g", p.Optimum)
	}
}

func (p *Problem) drawStart(d draw, sizes []float64) {
	n := len(sizes)
	switch d.IntN(3) {
	case 0:
		p.X0 = repeat(n, 1)
		p.Name += " start=ones"
	case 1:
		p.X0 = repeat(n, 0)
		p.Name += " start=zeros"
	default:
		p.X0 = d.vector(n, -5, 5)
		floats.Mul(p.X0, sizes)
		p.Name += " start=random"
	}
	for _, j := range p.Integers {
		p.X0[j] = math.Round(p.X0[j])
	}
	// A start that happens to be at the optimum would test nothing.
	if math.Abs(p.X0[0]-p.OptimumX[0]) < 0.1*sizes[0] {
		p.OptimumX[0] += sizes[0]
	}
}

func (p *Problem) misjudgeSigma0(d draw) {
	factor := d.decades(-6, 6)
	p.Sigma0 *= factor
	p.Name += fmt.Sprintf(" sigma0-off=%.0e", factor)
}
