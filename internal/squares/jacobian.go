package squares

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
)

// A Column holds the derivatives by one variable, and how they are found.
type Column struct {
	Slopes []float64 // of the residuals, and then of the constraint values
	Norm   float64   // of the residuals' slopes
	Error  float64   // an estimate of the norm of their error

	Share float64 // the step of a difference, as a share of the variable's size
	Reach float64 // the farthest that a probe of this Jacobian has gone
	Side  float64 // ±1 to keep the probes to one side, after a failure on the other
	Tries int
	Turn  float64 // the logarithm of the latest factor for the share
	Due   bool    // it is yet to be found
}

// The usual shares balance rounding against truncation: ε^(1/2) and ε^(1/3) (Nocedal and
// Wright 2006, section 8.1).
const (
	forwardShare = 1.5e-8
	centralShare = 6e-6
	mostShare    = 1e4 // a variable that does nothing so far out has no effect
	mostTries    = 7
)

func (c *Column) hasEffect() bool { return c.Norm > leastSingular*c.Error }

// differentiate begins a Jacobian: by one probe for each variable, or by two once the
// descent is Fine.
func (d *Descent) differentiate(f *frame) {
	for i := range d.Columns {
		c := &d.Columns[i]
		if c.Share == 0 || d.Noise == 0 && (c.Norm > 0 || c.Share < 1) {
			c.Share = d.usualShare()
		}
		if d.Noise > 0 {
			c.Share = min(c.Share, 1)
		}
		*c = Column{Share: c.Share, Due: true}
	}
	// A base that is moved inward spoils the columns in proportion to the steps.
	if d.Fine && d.Noise == 0 && f.inward(d.At.X, d.spans(f)) != nil {
		for i := range d.Columns {
			d.Columns[i].Share = forwardShare
		}
	}
	d.Jacobians++
	d.probe(f)
}

func (d *Descent) usualShare() float64 {
	switch {
	case d.Noise > 0:
		return max(centralShare, min(0.02, math.Cbrt(d.Noise/num.Norm(d.At.R))))
	case d.Fine:
		return centralShare
	}
	return forwardShare
}

func (d *Descent) probes() int { return 1 + num.Count(d.Fine) }

// step returns that of a difference in variable i. It spans enough floating-point numbers.
func (d *Descent) step(f *frame, i int) float64 {
	return max(d.Columns[i].Share*d.Sizes[i], 64*num.Epsilon*math.Abs(d.At.X[f.index[i]]), 1e-290)
}

// spans returns the room that the probes of each variable need, on one side.
func (d *Descent) spans(f *frame) []float64 {
	spans := make([]float64, len(d.Columns))
	for i, c := range d.Columns {
		spans[i] = float64(num.Count(c.Due)*d.probes()) * d.step(f, i)
	}
	return spans
}

// probe asks for the points of the columns that are due. If they cannot be taken from where
// the descent is, the last point is their base.
func (d *Descent) probe(f *frame) {
	inward, base := f.inward(d.At.X, d.spans(f)), d.At.X
	if inward != nil {
		base = inward
	}
	var points [][]float64
	for i, c := range d.Columns {
		if !c.Due {
			continue
		}
		for _, offset := range d.offsets(f, base, i) {
			points = append(points, f.shifted(base, i, offset))
		}
	}
	if inward != nil {
		points = append(points, inward)
	}
	d.ask(probing, points...)
}

// offsets returns those of the probes of variable i: to both sides if it can, and else away
// from zero, where many a model changes its nature.
func (d *Descent) offsets(f *frame, base []float64, i int) []float64 {
	h, side := d.step(f, i), d.Columns[i].Side
	down, up := f.room(base, i)
	if d.Fine && side == 0 && h < min(down, up) {
		return []float64{h, -h}
	}
	count := float64(d.probes())
	if side == 0 {
		side = math.Copysign(1, base[f.index[i]])
	}
	if side < 0 {
		down, up = up, down
	}
	if up < count*h && down > up {
		side, up = -side, down
	}
	h = side * min(h, up/count)
	return []float64{h, 2 * h}[:d.probes()]
}

// receiveProbes takes the differences, and asks again for those whose step was ill chosen.
func (d *Descent) receiveProbes(f *frame, samples []Sample) {
	base, due := &d.At, d.dueColumns()
	if len(samples) > len(due)*d.probes() {
		base = &samples[len(samples)-1]
	}
	differences := make([]difference, len(due))
	for k, i := range due {
		differences[k] = d.Columns[i].take(f.index[i], d.At.X, base, samples[k*d.probes():][:d.probes()])
	}
	noise := d.noise(f)
	for k, i := range due {
		if d.Columns[i].Share < 1e-3 {
			noise = max(noise, num.Epsilon*differences[k].norm*math.Abs(d.At.X[f.index[i]]))
		}
	}
	for k, i := range due {
		d.assess(&d.Columns[i], differences[k], noise)
	}
	switch {
	case len(d.dueColumns()) > 0:
		d.probe(f)
	case slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Slopes == nil }):
		d.Fresh = false
		d.end(Stalled)
	default:
		d.Fresh, d.model, d.Rejections = true, nil, 0
		d.resize(f)
		d.plan(f)
	}
}

func (d *Descent) dueColumns() (due []int) {
	for i, c := range d.Columns {
		if c.Due {
			due = append(due, i)
		}
	}
	return due
}

// magnitude returns the norm of the terms that the residuals are made of, as far as it shows.
func (d *Descent) magnitude(f *frame) float64 {
	magnitude := num.Norm(d.At.R)
	for i, c := range d.Columns {
		if c.Norm > 100*c.Error {
			magnitude = max(magnitude, c.Norm*math.Abs(d.At.X[f.index[i]]))
		}
	}
	return magnitude
}

// resize lets each size follow its variable. Towards zero it does so only while it keeps an
// effect, so that the variable can change its sign.
func (d *Descent) resize(f *frame) {
	effect := max(num.Norm(d.At.R), 1e-3*d.magnitude(f), 1e-290)
	for i, j := range f.index {
		least := min(d.Sizes[i], effect/d.Columns[i].Norm)
		if d.isByFactors(f, i) || f.isLogarithmic(i) {
			least = 0
		}
		d.Sizes[i] = max(math.Abs(d.At.X[j]), least, 1e-290)
		d.Steepest[i] = max(d.Steepest[i], d.Columns[i].Norm)
	}
}
