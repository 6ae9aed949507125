package squares

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/num"
)

// A Trial is a step that is being tried, with its corrections.
type Trial struct {
	Move          []float64 // the one that is out
	Length        float64   // of the first
	Damping, Gain float64   // likewise; the gain is the model's
	Corrections   int

	Best     Sample // so far
	BestMove []float64
}

func (d *Descent) isByFactors(f *frame, i int) bool {
	return (d.Style == byFactors || f.isLogarithmic(i)) && d.At.X[f.index[i]] != 0 && !f.isTied(i)
}

// program returns that of a move which makes the residuals r small, from these constraint values.
func (d *Descent) program(f *frame, r, constraints []float64) *program {
	p := &program{model: d.fitted(), b: d.fitted().project(r), units: d.units(), rows: slices.Clone(f.rows), limits: f.slacks(d.At.X)}
	for i := range f.index {
		low, high := d.limits(f, i)
		for side, limit := range []float64{-low, high} {
			if num.IsFinite(limit) {
				row := make([]float64, len(f.index))
				row[i] = float64(2*side - 1)
				p.rows, p.limits = append(p.rows, row), append(p.limits, limit)
			}
		}
	}
	d.constrain(p, constraints)
	return p
}

// units returns the lengths that count as one, in the radius.
func (d *Descent) units() []float64 {
	units := slices.Clone(d.Sizes)
	if d.Style != byEffect {
		return units
	}
	for i, steepest := range d.Steepest {
		if unit := num.Norm(d.At.R) / steepest; num.IsPositive(unit) {
			units[i] = unit
		}
	}
	return units
}

// limits returns the moves that take variable i to its bounds.
func (d *Descent) limits(f *frame, i int) (low, high float64) {
	x := d.At.X[f.index[i]]
	lower, upper := f.Variables.Bounds(f.index[i])
	switch {
	case d.isByFactors(f, i):
		return x * math.Log(max(0, lower/x)), x * math.Log(max(0, upper/x))
	case f.isLogarithmic(i):
		lower = max(lower, x/100)
	}
	return lower - x, upper - x
}

// moved returns the point to which a move leads. One that ends on a bound does so exactly.
func (d *Descent) moved(f *frame, move []float64) []float64 {
	x := slices.Clone(d.At.X)
	for i, j := range f.index {
		low, high := d.limits(f, i)
		lower, upper := f.Variables.Bounds(j)
		slip := 1e-9 * (math.Abs(move[i]) + 1e-6*d.Sizes[i])
		switch {
		case move[i] >= high-slip:
			x[j] = upper
		case move[i] <= low+slip && (d.isByFactors(f, i) || low == lower-x[j]):
			x[j] = lower
		case d.isByFactors(f, i):
			x[j] *= math.Exp(min(max(move[i]/x[j], -50), 50))
		default:
			x[j] += move[i]
		}
	}
	return f.allowed(x)
}

// propose tries the best step within the radius, if that is worth a call. The model expects
// the whole gain from a step of any length.
func (d *Descent) propose(f *frame, p *program, whole float64) {
	cost, blur := d.At.Cost, d.blur(f)
	move, damping := p.within(d.Radius)
	// A radius that nothing has yet refuted must allow a gain that shows.
	for k := 0; k < 30 && d.Fresh && d.Rejections == 0 && damping > 0 && p.gain(move) < 10*blur; k++ {
		d.Radius *= 4
		move, damping = p.within(d.Radius)
	}
	gain := p.gain(move)
	switch {
	case !d.Fresh && -math.Log1p(-min(gain/cost, 1)) < d.Pace/float64(len(move)+1):
		d.differentiate(f) // new columns gain more for each call
	case d.Rejections > 0 && !(gain > f.tolerance*cost+blur) || d.Rejections > 30:
		d.stall(f, whole)
	case d.Rejections >= 2 && !d.hasListened() && num.Norm(floats.DivTo(slices.Clone(move), move, d.Sizes)) < 1e-4:
		d.listen(f)
	default:
		d.Trial = Trial{Move: move, Length: p.length(move), Damping: damping, Gain: gain}
		d.ask(trying, d.moved(f, move))
	}
}

// mostRefusals is how often the constraints may refuse a step before the population takes over.
const mostRefusals = 12

func (d *Descent) receiveTrial(f *frame, s Sample) {
	t := &d.Trial
	if s.Infeasible && !d.At.Infeasible && !s.hasFailed() {
		d.receiveRefusal(f, &s)
		return
	}
	improved := !s.hasFailed() && (t.Best.hasFailed() || s.Cost < t.Best.Cost)
	if improved {
		t.Best, t.BestMove = s, t.Move
	}
	d.retry(f, d.correction(f, improved))
}

func (d *Descent) receiveRefusal(f *frame, s *Sample) {
	move := d.restoration(f, s)
	d.Refusals += num.Count(move == nil && d.Fresh && d.Trial.Best.hasFailed())
	if d.Refusals >= mostRefusals {
		d.end(Blocked)
		return
	}
	d.retry(f, move)
}

// retry goes on with a corrected move, or concludes the trial if that is nil.
func (d *Descent) retry(f *frame, move []float64) {
	if move == nil {
		d.conclude(f)
		return
	}
	d.Trial.Move = move
	d.Trial.Corrections++
	d.ask(trying, d.moved(f, move))
}

const mostCorrections = 6

// correction returns a move that makes up for the bend which the latest has met, or nil if
// none is promising. This is geodesic acceleration (Transtrum and Sethna 2012), with the second
// derivative from a step that had to be tried anyway.
func (d *Descent) correction(f *frame, improved bool) []float64 {
	t := &d.Trial
	gained := d.At.Cost - t.Best.Cost
	if !improved || !d.Fresh || t.Corrections >= mostCorrections || gained > t.Gain/2 || t.Gain < 10*d.blur(f) {
		return nil
	}
	r := slices.Clone(t.Best.R)
	d.fitted().add(r, -1, t.Move)
	p := d.program(f, r, d.At.Constraints)
	move := p.solve(t.Damping)
	expected := gained + p.gain(move) - p.gain(t.Move)
	change := p.length(floats.SubTo(make([]float64, len(move)), move, t.Move))
	if change < 0.75*t.Length && expected > max(gained, 0)+0.15*t.Gain {
		return move
	}
	return nil
}

// conclude takes the trial's best point if that is better, and adapts the radius.
func (d *Descent) conclude(f *frame) {
	t, ratio := d.Trial, math.Inf(-1)
	d.Trial = Trial{}
	if !t.Best.hasFailed() {
		ratio = (d.At.Cost - t.Best.Cost) / t.Gain
	}
	if blur := d.blur(f); d.Noise > 0 && d.Fresh && t.Gain < blur && ratio*t.Gain > -blur {
		d.Blind, ratio = d.Blind+1, 0.5 // the model sees finer than the cost does
	}
	switch {
	case ratio > 0.7:
		d.Radius = max(d.Radius, 2*t.Length)
	case d.Fresh && !(ratio > -1):
		d.Radius = 0.3 * t.Length
	case d.Fresh && ratio < 0.25:
		d.Radius = t.Length / 2
	}
	switch {
	case ratio > 0:
		d.advance(f, &t, ratio)
	case d.Fresh:
		d.Rejections++
		d.plan(f)
	default:
		d.differentiate(f)
	}
}

// advance moves to the trial's best point.
func (d *Descent) advance(f *frame, t *Trial, ratio float64) {
	wasFresh := d.Fresh
	if d.Fresh {
		d.Pace = min(math.Log(d.At.Cost/t.Best.Cost), 10)
	}
	if !d.Fine || !d.Fresh || !d.isSlight(f, t.BestMove) || ratio < 0.5 {
		d.update(f, t)
	}
	d.At, d.Rejections = t.Best, 0
	d.resize(f)
	if !d.Fresh && (!wasFresh && ratio < 0.25 || t.Gain < d.blur(f)) {
		d.differentiate(f)
		return
	}
	d.plan(f)
}

// isSlight reports whether a move leaves the columns as good as they were.
func (d *Descent) isSlight(f *frame, move []float64) bool {
	for i := range move {
		if math.Abs(move[i]) > 0.02*min(d.step(f, i), centralShare*d.Sizes[i]) {
			return false
		}
	}
	return d.Noise == 0
}

// update makes the least change to the columns with which they explain a step (Broyden 1965).
func (d *Descent) update(f *frame, t *Trial) {
	miss, move := floats.SubTo(make([]float64, len(d.At.R)), t.Best.R, d.At.R), t.BestMove
	d.fitted().add(miss, -1, move)
	units := d.units()
	weights := floats.DivTo(make([]float64, len(move)), move, units)
	total := floats.Dot(weights, weights)
	for i, j := range f.index {
		c := &d.Columns[i]
		if weight := weights[i] / units[i] / total; num.IsFinite(weight) && c.hasEffect() {
			floats.AddScaled(c.Slopes[:len(miss)], weight, miss)
		}
		if factor := d.At.X[j] / t.Best.X[j]; d.isByFactors(f, i) && num.IsPositive(factor) {
			floats.Scale(factor, c.Slopes)
			c.Norm, c.Error = factor*c.Norm, factor*c.Error
		}
	}
	d.Fresh, d.model = false, nil
}
