package suite

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Fit draws a least-squares fit of a common curve, with a start such as people give.
func Fit(seed uint64) Problem {
	d := newDraw(seed, fitStream)
	low, high, units := -16.0, 9.0, "extreme"
	if d.oneIn(2) {
		low, high, units = -3, 4, "everyday"
	}
	e := d.experiment(low, high)
	data := &dataset{curve: e.curve, t: floats.Span(make([]float64, d.whole(12, 50)), e.first, e.last)}
	for _, t := range data.t {
		data.y = append(data.y, e.curve(e.truth, t, nil))
	}
	noise := "exact"
	if d.oneIn(2) {
		noise = "noisy"
		deviation := 0.01 * (slices.Max(data.y) - slices.Min(data.y))
		for i := range data.y {
			data.y[i] += deviation * d.NormFloat64()
		}
	}
	p := data.problem(e.truth)
	p.Kind = e.kind
	p.Name = fmt.Sprintf("%s n=%d points=%d %s units=%s", e.kind, len(e.truth), len(data.t), noise, units)
	p.guess(d, e.truth)
	p.Sigma0 = 1
	if !d.oneIn(3) {
		p.Sigma0 = floats.Norm(p.X0, math.Inf(1))
		p.misjudgeSigma0(d)
	}
	return p
}

// An experiment is a curve with its true parameters, and a range of t that shows its
// feature well.
type experiment struct {
	kind        string
	curve       curve
	truth       []float64
	first, last float64
}

// experiment draws one whose parameters have sizes from about 10^low to 10^high.
func (d draw) experiment(low, high float64) experiment {
	height := d.decades(low, high)
	size := d.decades(low, high)
	switch d.IntN(9) {
	case 0:
		return d.exponential("decay", decay, height, size)
	case 1:
		return d.exponential("decay", decay, height, size).raised(d, "+offset")
	case 2:
		return d.exponential("saturation", saturation, height, size)
	case 3:
		// The rate and the midpoint are reciprocal in size, and both must be in range.
		reach := min(-low, high)
		midpoint := d.decades(1-reach, reach)
		rate := d.uniform(4, 10) / midpoint
		return experiment{"logistic", logistic, []float64{height, rate, midpoint}, 0, midpoint * d.uniform(1.8, 2.5)}
	case 4:
		exponent := d.sign() * d.uniform(0.3, 2.5)
		first := d.decades(-3, 3)
		return experiment{"power-law", powerLaw, []float64{height, exponent}, first, first * d.uniform(5, 20)}
	case 5:
		return d.peak("Gaussian", gaussian, height, size)
	case 6:
		return d.peak("Gaussian", gaussian, height, size).raised(d, "+baseline")
	case 7:
		return d.peak("Lorentzian", lorentzian, height, size)
	default:
		return d.peak("Lorentzian", lorentzian, height, size).raised(d, "+baseline")
	}
}

func (d draw) exponential(kind string, c curve, height, rate float64) experiment {
	last := d.uniform(3, 6) / rate
	first := last * d.uniform(0, 0.08)
	return experiment{kind, c, []float64{height, rate}, first, last}
}

func (d draw) peak(kind string, c curve, height, centre float64) experiment {
	width := centre * d.uniform(0.05, 0.3)
	first := centre - width*d.uniform(3, 5)
	last := centre + width*d.uniform(3, 5)
	return experiment{kind, c, []float64{height, centre, width}, first, last}
}

func (e experiment) raised(d draw, suffix string) experiment {
	e.kind += suffix
	e.curve = e.curve.raised()
	e.truth = append(e.truth, e.truth[0]*d.decades(-1, 0.3))
	return e
}

func (p *Problem) guess(d draw, truth []float64) {
	p.X0 = repeat(len(truth), 1)
	switch d.IntN(3) {
	case 0:
		p.Name += " start=ones"
	case 1:
		for j, b := range truth {
			p.X0[j] = b * d.decades(-1, 1)
		}
		p.Name += " start=rough"
	default:
		for j, b := range truth {
			exponent := math.Round(math.Log10(math.Abs(b)))
			p.X0[j] = math.Copysign(math.Pow10(int(exponent)), b)
		}
		p.Name += " start=rounded"
	}
}
