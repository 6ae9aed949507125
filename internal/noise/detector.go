package noise

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

// Detection is the state of a detector.
type Detection struct {
	Repeats int                        // so far
	Latest  int                        // the evaluations made by the end of the latest check
	Checked settings.Optional[float64] // the best cost then
	Heard   float64                    // by how much a repeat of it differed, beyond rounding

	Suspects int  // outliers that have been checked
	Suspect  bool // the point to check is one

	First cma.Outcome // of the point that is being checked
	X     []float64   // that point, if it is an outlier or has shown noise
	Sizes []float64   // the largest of each constraint so far
}

// A Detector looks after a search that has not been told of noise. It evaluates the best point
// again, ever more rarely and before each end, and calls the search noisy once the values differ
// enough to matter. Faint noise is borne for as long as the ranks stand clear of it.
type Detector struct {
	part.BaseSource
	*Detection
	Settings *settings.Settings
}

var (
	_ part.Source   = Detector{}
	_ part.Reporter = Detector{}
)

func (Detector) Name() string { return "noise check" }

// isNew reports whether there is a best point that has not been checked.
func (d Detector) isNew(v *part.View) bool {
	return num.IsFinite(v.Totals.Best.Cost) && d.Checked != settings.Some(v.Totals.Best.Cost)
}

// mayRepeat keeps the checks to a few, and one call in a hundred.
func (d Detector) mayRepeat(v *part.View) bool { return d.Repeats < 4+v.Totals.Evaluations/100 }

func (d Detector) isAtTarget(v *part.View) bool { return d.Settings.MeetsTarget(v.Totals.Best.Cost) }

// isClosing reports whether the next generation would leave too little for an estimate.
func (d Detector) isClosing(v *part.View) bool {
	return v.Totals.Remaining()-v.Promised <= reserve(d.Settings.Budget.Value)+v.Population.Lambda()
}

// Holds also waits for another look at noise that was faint beside the gaps of a grid, which never narrow.
func (d Detector) Holds(v *part.View) bool { return d.Heard > 0 || d.isNew(v) && d.mayRepeat(v) }

func (d Detector) isDue(v *part.View) bool {
	evaluations := v.Totals.Evaluations
	switch {
	case v.Records.HasEnded() && !d.isAtTarget(v):
		return d.Holds(v)
	case evaluations >= max(30, 5*d.Latest/2, d.Latest+100*num.Count(d.Latest > 0)):
		return num.IsFinite(v.Totals.Best.Cost)
	case d.isAtTarget(v):
		return d.isNew(v)
	case d.Heard > 0:
		return d.isClosing(v) || d.Heard > 0.05*v.Records.LastGap && d.mayRepeat(v)
	}
	return d.Settings.Budget.Set && 2*d.Latest < evaluations && evaluations >= 7 && d.isClosing(v) && d.isNew(v)
}

func (d Detector) Propose(v *part.View, _ *random.Generator) *part.Proposal {
	if d.Suspect {
		return &part.Proposal{Points: [][]float64{d.X}, Check: true, Partial: true}
	}
	if !d.isDue(v) {
		return nil
	}
	best, repeats, ties := &v.Totals.Best, 1, 0
	for _, o := range v.Population.Outcomes {
		ties += num.Count(o.Evaluated && o.Cost == best.Cost)
	}
	// Noise with few outcomes, such as wins and losses, often repeats by chance.
	if ties > 1 && d.Repeats < 4 && !v.Records.HasNarrowed(1e-6) && !v.Space.IsAllDiscrete() {
		repeats = 4
	}
	d.First = cma.Outcome{Cost: best.Cost, Constraints: best.Constraints}
	return &part.Proposal{Points: slices.Repeat([][]float64{slices.Clone(best.X)}, repeats), Reach: best.Reach, Check: true, Partial: true}
}

func (d Detector) Receive(v *part.View, points [][]float64, _ []float64) *part.Advice {
	if !d.Suspect {
		d.Latest, d.Checked = v.Totals.Evaluations, settings.Some(v.Totals.Best.Cost)
	}
	d.Repeats, d.Heard, d.Suspect = d.Repeats+len(points), 0, false
	unsteady := false
	for _, o := range v.Outcomes {
		if o.Evaluated {
			d.Heard = max(d.Heard, d.difference(v, o.Cost))
			unsteady = d.moveConstraints(o.Constraints) || unsteady
		}
	}
	// Near an end, what counts is that the value be true.
	ending := v.Records.HasEnded() || d.isAtTarget(v) || d.isClosing(v)
	if !unsteady && (d.Heard == 0 || !ending && d.Heard < 0.02*v.Records.LastGap) {
		return nil
	}
	d.X = points[0]
	return &part.Advice{Noisy: true}
}

// Jitter is the share of a value by which sums in single precision, or in a varying order, differ.
const Jitter = 1e-6

// difference returns by how much a cost differs from the first, or zero if that may be rounding.
func (d Detector) difference(v *part.View, cost float64) float64 {
	return v.Records.Discrepancy(d.First.Cost, cost, Jitter)
}

// moveConstraints reports whether some constraint differs from its first value. One that is
// active is next to zero, so each is judged by the largest value that it has had.
func (d Detector) moveConstraints(values []float64) (moved bool) {
	if len(values) == 0 || len(values) != len(d.First.Constraints) {
		return false
	}
	if len(d.Sizes) != len(values) {
		d.Sizes = make([]float64, len(values))
	}
	for c, g := range values {
		first := d.First.Constraints[c]
		if num.IsFinite(g - first) {
			d.Sizes[c] = max(d.Sizes[c], math.Abs(g), math.Abs(first))
			moved = moved || math.Abs(g-first) > Jitter*d.Sizes[c]
		}
	}
	return moved
}

func (d Detector) Review(v *part.View) *part.Advice {
	if v.Distribution.Generation <= 1 && v.Totals.Counts.Known {
		d.noteSizes(v)
	}
	if d.Suspects < 2 && v.Records.HasNarrowed(1e-3) {
		d.seekSuspect(v)
	}
	return nil
}

// seekSuspect looks for a sample that is out of all proportion, now that they lie close together.
// A rare loss would seldom show at the best point, but is seldom repeated at its own.
func (d Detector) seekSuspect(v *part.View) {
	p := v.Population
	row := p.Order[len(p.Order)-1]
	worst, r := p.Outcomes[row], v.Records
	// The population does not hold given and late points exactly.
	isExact := worst.Evaluated && p.Norm2[row] != 0 && !d.Settings.Async
	if !isExact || !(worst.Cost < math.MaxFloat64) || worst.Cost-r.Best < max(1e9*r.LastGap, 1e-3*(r.First-r.Best)) || v.Space.HasCells() {
		return
	}
	d.X = make([]float64, len(v.Space.X0))
	p.Point(d.X, row, v.Space)
	d.First, d.Suspect = worst, true
	d.Suspects++
}

func (d Detector) IsSound(v *part.View) bool { return !d.Suspect || len(d.X) == len(v.Space.X0) }

// noteSizes takes the sizes of the constraints early on, while the samples are still far apart.
func (d Detector) noteSizes(v *part.View) {
	if len(d.Sizes) != v.Totals.Counts.Total() {
		d.Sizes = make([]float64, v.Totals.Counts.Total())
	}
	for _, o := range v.Population.Outcomes {
		for c, g := range o.Constraints {
			if g < 0 && num.IsFinite(g) || g > 0 && g < 1e3*d.Sizes[c] {
				d.Sizes[c] = max(d.Sizes[c], math.Abs(g))
			}
		}
	}
}

// Report lets no target count before its point has been checked, if the budget allows that.
// A target that has counted stays reached, though a late call brings a better point.
func (d Detector) Report(v *part.View, a *part.Answer) {
	hasCounted := d.Checked.Set && d.Settings.MeetsTarget(d.Checked.Value)
	if !hasCounted && d.Checked != settings.Some(a.Cost) && v.Totals.Remaining() > 0 {
		a.Assured = math.NaN()
	}
}

// TakeOver readies the parts of a noisy search in the middle of a run, whose detector has just
// received the outcomes in v.
func TakeOver(state *State, s *settings.Settings, v *part.View) *part.Advice {
	d, e := &state.Detection, &state.Estimation
	if costs := costsOf(v.Outcomes); len(costs) > 0 {
		e.Scatter.hear(append([]float64{d.First.Cost}, costs...))
		e.Latest = summarize(costs, &e.Scatter)
		e.Latest.X, e.Latest.Unmet = d.X, s.IsConstrained()
	}
	for _, p := range New(state, s, nil, nil) {
		p.Begin(v)
	}
	// The records were set by luck.
	advice := &part.Advice{Reopen: true, Shift: &stop.Shift{Delta: math.Inf(1), Lowest: v.Totals.Best.Cost}}
	isFarAhead := s.Surrogate && d.First.Cost+4*d.Heard < slices.Min(v.Population.Costs)
	if v.Distribution.Generation == 0 || isFarAhead { // another source has led so far
		state.Damping.Average, advice.Labels = v.Space.Encoded(d.X), v.Space.LabelsOf(d.X)
		for k, g := range state.Damping.Average {
			advice.Moves = append(advice.Moves, cma.Move{K: k, Mean: g, Factor: 1})
		}
	}
	return advice
}
