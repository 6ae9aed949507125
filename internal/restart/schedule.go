package restart

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

const (
	// maxDoublings is how often the population doubles, as in pycma. With neither a
	// target nor a limit, the search ends after that run.
	maxDoublings = 9
	// maxLargeRuns ends a search whose only end is a target out of reach.
	maxLargeRuns = 100
	// maxBlindRestarts, after the caller's restart points, end a search in which
	// every evaluation has failed: the objective is more likely broken than picky.
	maxBlindRestarts = 5
)

// State is what a schedule remembers of the runs so far.
type State struct {
	Large                  int       // restarts with a growing population
	SpentLarge, SpentSmall int       // evaluations, by kind of run
	Small                  bool      // the kind of the present run
	Began                  int       // the evaluations made before the latest restart
	End                    []float64 // where the latest run ended, in search coordinates

	Accounts
}

// A Schedule restarts a search by IPOP (Auger and Hansen 2005) or BIPOP (Hansen 2009).
type Schedule struct {
	part.Base
	*State
	Settings *settings.Settings
}

// New returns the successor for the caller's rule. A portfolio averages and compares the places and
// costs of runs. Cells, noise and penalties would make those mislead, so there BIPOP is as published.
func New(state *State, s *settings.Settings, sp *space.Space) part.Successor {
	schedule := Schedule{State: state, Settings: s}
	if s.Restarts.Value == settings.BIPOP && !s.Classic && !s.Noise && !s.IsConstrained() && !sp.HasCells() {
		return Portfolio{schedule}
	}
	return schedule
}

func (s Schedule) Follows(v *part.View) bool {
	switch reason := v.Records.Reason; {
	case reason == stop.NoFiniteValue:
		return v.Restarts < len(s.Settings.RestartPoints)+maxBlindRestarts
	case reason == stop.Diverged && !v.Totals.Best.Explored: // and so is still finding better points
		return false
	case s.Settings.IsLimited():
		return true
	case s.Settings.Target.Set:
		return s.Large < maxLargeRuns
	}
	return s.Large < maxDoublings
}

func (s Schedule) Next(v *part.View, rng *random.Generator) part.Start {
	s.book(v)
	from := s.challenge(v)
	from.Restart = true
	isGiven := s.place(from.Origin, v, rng)

	growth := math.Ldexp(1, min(s.Large, maxDoublings))
	if s.Small {
		u := rng.Uniform()
		growth = math.Pow(growth/2, u*u)
		from.Sigma = math.Pow(10, -s.mix(v).decades*rng.Uniform())
	}
	from.Lambda = s.grown(v, growth)
	if s.Small {
		from.Generations = max(1, s.SpentLarge/2/from.Lambda)
	}

	// After a repeat, a larger population would only slide into the same wide basin
	// again. So it starts with shorter steps, and elsewhere. The factor is from bench/bbob.
	if s.isRepeat(v) && !s.Small && !s.Settings.Classic {
		from.Sigma = 0.3
		if !isGiven {
			displace(from.Origin, v.Home, rng)
		}
	}
	s.End = slices.Clone(v.Distribution.Mean)
	return from
}

// challenge returns the plain start of a run that must beat the best point.
func (s Schedule) challenge(v *part.View) part.Start {
	from, best := Plain(s.Settings, v.Home), &v.Totals.Best
	from.Rival, from.Earlier = best.Cost, v.Records.Standing(best)
	return from
}

// place moves the origin of a restart to the caller's next point, or else scatters it.
func (s Schedule) place(origin []float64, v *part.View, rng *random.Generator) (isGiven bool) {
	given := s.Settings.RestartPoints
	if v.Restarts >= len(given) {
		scatter(origin, v.Home, rng)
		return false
	}
	copy(origin, v.Home.Encoded(v.Home.Inside(given[v.Restarts])))
	return true
}

// grown returns a multiple of the first run's population.
func (s Schedule) grown(v *part.View, growth float64) int {
	first := float64(s.Settings.Population(v.Home.Dimension()))
	return int(min(first*min(growth, 1<<maxDoublings), float64(s.Settings.LargestPopulation())))
}

// book accounts for the run that has ended, and chooses the kind of the next.
func (s Schedule) book(v *part.View) {
	// The first run counts as a small one, as in pycma.
	if spent := v.Totals.Evaluations - s.Began; s.Small || v.Restarts == 0 {
		s.SpentSmall += spent
	} else {
		s.SpentLarge += spent
	}
	s.Began = v.Totals.Evaluations
	s.Small = s.Settings.Restarts.Value == settings.BIPOP && s.SpentSmall < s.mix(v).share*s.SpentLarge
	if !s.Small {
		s.Large++
	}
}

// isRepeat reports whether the run found nothing new: it ended within a tenth of the
// initial deviations of the run before, or of the best point.
func (s Schedule) isRepeat(v *part.View) bool {
	d, r := v.Distribution, v.Records
	isNear := func(g []float64) bool { return len(g) > 0 && apart(g, d.Mean, d.Unit) < 0.1 }
	return r.Best >= r.Rival-1e-9*math.Abs(r.Rival) && (isNear(s.End) || isNear(v.Space.Encoded(v.Totals.Best.X)))
}

func (s Schedule) IsSound(v *part.View) bool {
	n := v.Space.Dimension()
	return len(s.End) <= n && s.Large >= 0 && num.AreBelow(math.MaxInt32, v.Restarts) && s.isSound(n)
}

// scatter draws afresh each coordinate of g that has a range.
func scatter(g []float64, sp *space.Space, rng *random.Generator) {
	sp.Box.Bend(g)
	for k := range sp.Box.Len() {
		if sp.HasRange(k) {
			low, high := sp.Span(k)
			g[k] = low + rng.Uniform()*(high-low)
		}
	}
	sp.Box.Unbend(g)
}

// displace moves each of the other coordinates by about its initial deviation.
func displace(g []float64, sp *space.Space, rng *random.Generator) {
	z := make([]float64, len(g))
	rng.Normals(z)
	for k, unit := range sp.Unit {
		if !sp.HasRange(k) {
			g[k] += z[k] * unit
		}
	}
}
