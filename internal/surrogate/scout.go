package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/gp"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/trust"
)

// ScoutState is the state of a scout.
type ScoutState struct {
	Descent trust.Descent // its Start is nil between descents
	Rival   float64       // the best cost of the search when it began

	Wait              int // the evaluations of the search before which no descent begins
	Converged, Failed int // descents of the search

	Unshown part.Unshown

	// Of the present run.
	Begun    bool // with a scout: a run from an older checkpoint goes on as it began
	Descents int
	Optimum  []float64 // the best that a descent has converged to, or nil
	Cost     float64
}

// A Scout sends descents ahead of the population: from the start of a run, and then from its
// samples. When two agree on the best point that the run has seen, it settles there. Otherwise
// the generations, with their wider view, get ever more of the evaluations.
type Scout struct {
	part.BaseSource
	*ScoutState
	Settings *settings.Settings
	model    gp.Process // scratch
}

var _ part.Feeder = new(Scout)

// AdmitsScouts reports whether a search is one for descents: under WithSurrogate, with
// nothing but continuous variables and their bounds, and few enough for the models.
func AdmitsScouts(s *settings.Settings, sp *space.Space) bool {
	const mostCoordinates = 40
	isPlain := !s.Classic && !s.IsConstrained() && !s.HasLinear() && !sp.HasCells()
	return s.Surrogate && isPlain && !sp.IsPoint() && sp.Dimension() <= mostCoordinates
}

func (*Scout) Name() string { return "scout" }

func (s *Scout) Begin(*part.View) *part.Advice {
	s.Descent, s.Begun, s.Descents, s.Optimum = trust.Descent{}, true, 0, nil
	return nil
}

func (s *Scout) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	if s.Settings.Async {
		return nil
	}
	x := s.Feed(v, rng)
	if x == nil {
		return nil
	}
	return &part.Proposal{Points: [][]float64{x}, Reach: part.FeedReach}
}

func (s *Scout) Receive(v *part.View, points [][]float64, costs []float64) *part.Advice {
	return s.ReceiveFed(v, points[0], costs[0])
}

// Feed gives way to injected points, which only a generation takes.
func (s *Scout) Feed(v *part.View, rng *random.Generator) []float64 {
	if !s.Begun || v.Records.HasEnded() || v.Queued > 0 || v.Totals.Evaluations < s.Wait {
		return nil
	}
	if s.Descent.Start == nil {
		s.begin(v, rng)
	}
	g := s.Descent.Next(&s.model, rng)
	if g == nil {
		s.end(v, false)
		return nil
	}
	return v.Space.Decoded(g)
}

// begin starts a descent in the metric of the distribution. One that begins a run knows
// the points that the run has evaluated.
func (s *Scout) begin(v *part.View, rng *random.Generator) {
	d := v.Distribution
	start, root := slices.Clone(d.Mean), d.Root()
	if s.Descents > 0 {
		z := make([]float64, len(start))
		rng.Normals(z)
		kernel.Combine(start, z, &root)
		kernel.Affine(start, d.Mean, d.Step, start)
	}
	s.Descent, s.Rival = trust.New(start, trust.NewMetric(slices.Clone(d.Step), &root)), v.Totals.Best.Cost
	if s.Descents == 0 && d.Generation <= 1 {
		for _, e := range v.Totals.Archive.All(v.FirstID) {
			s.Descent.Add(e.G, e.Cost)
		}
	}
	s.Descents++
}

func (s *Scout) ReceiveFed(v *part.View, x []float64, cost float64) *part.Advice {
	d := &s.Descent
	i := slices.IndexFunc(d.Out, func(t trust.Trial) bool { return slices.Equal(v.Space.Decoded(t.Point), x) })
	var advice *part.Advice
	if i >= 0 { // or its descent is over
		d.Take(i, cost)
		advice = s.judge(v)
	}
	return s.Unshown.Add(v, [][]float64{x}, []float64{cost}, advice)
}

// judge ends a descent that has converged or failed, and settles the run if it agrees with
// an earlier one.
func (s *Scout) judge(v *part.View) *part.Advice {
	d := &s.Descent
	best, lowest := d.Best()
	drop := d.First - lowest
	tolerance := s.Settings.Negligible(lowest, drop)
	// The digits of an optimum that will not be the best are of no use.
	converged := d.HasConverged(max(tolerance, 0.01*(lowest-s.Rival)))
	ties := converged && math.Abs(lowest-s.Cost) <= 1e3*tolerance
	switch {
	case s.Optimum != nil && (ties || lowest >= s.Cost && isNear(best, s.Optimum, v.Space.Unit)):
		s.end(v, true)
		if s.Cost <= v.Records.Best+1e3*tolerance && !v.Records.HasEnded() {
			return part.SettleAt(v, s.Optimum, s.Cost, drop)
		}
	case converged:
		if s.Optimum == nil || lowest < s.Cost {
			s.Optimum, s.Cost = best, lowest
		}
		s.end(v, d.IsSmooth())
	case d.HasFailed():
		s.end(v, false)
	}
	return nil
}

// isNear reports whether two points are within a thousandth of the initial deviations.
func isNear(a, b, units []float64) bool {
	offset := floats.SubTo(make([]float64, len(a)), a, b)
	floats.Div(offset, units)
	return floats.Norm(offset, math.Inf(1)) <= 1e-3
}

// end closes the descent, and gives the generations their share. That grows with each descent,
// and much faster with those that fail. The rates are from BBOB instances 6 and up.
func (s *Scout) end(v *part.View, converged bool) {
	d := &s.Descent
	s.Converged, s.Failed = s.Converged+num.Count(converged), s.Failed+num.Count(!converged)
	share := float64(s.Converged-1)/8 + 3*float64(s.Failed)
	s.Wait = v.Totals.Evaluations + int(share*float64(d.Evaluations+v.Population.Lambda()))
	*d = trust.Descent{}
}

func (s *Scout) IsSound(v *part.View) bool {
	n := v.Space.Dimension()
	return (s.Descent.Start == nil && s.Descent.Out == nil || s.Descent.IsSound(n)) && (s.Optimum == nil || len(s.Optimum) == n) && s.Unshown.Fits(v)
}
