package restart_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/restart"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/stop"
)

// A search plays the loop's role for a portfolio, with runs that go where a test says.
type search struct {
	restart.Portfolio
	v   parttest.View
	rng *random.Generator
}

// newSearch returns one in two variables, with a first population of six, and the second at least
// -10. Its view has room for the samples of a survey.
func newSearch(t *testing.T, seed uint64) search {
	s := settings.Default([]float64{0, 0}, 1)
	s.Lower, s.Upper = []float64{math.Inf(-1), -10}, []float64{math.Inf(1), math.Inf(1)}
	s.Restarts, s.Budget = settings.Some(settings.BIPOP), settings.Some(math.MaxInt32)
	v := parttest.New(t, &s, 200)
	return search{restart.New(new(restart.State), &s, v.Space).(restart.Portfolio), v, random.Seeded(seed)}
}

// moveTo puts the present run at a place, and returns the portfolio's advice.
func (s search) moveTo(place []float64, sigma, cost float64) *part.Advice {
	copy(s.v.Distribution.Mean, place)
	s.v.SetSigma(sigma)
	s.v.Distribution.Generation++
	s.v.Records.Best, s.v.Records.Median = cost, cost
	return s.Review(s.v.View)
}

// finish ends the present run at a place after 1000 evaluations, and begins the next.
func (s search) finish(place []float64, cost float64) part.Start {
	s.v.SetEnded(stop.ValueTolerance, cost)
	s.moveTo(place, 1e-9, cost)
	s.v.Totals.Evaluations += 1000
	s.v.Totals.Best.Cost = min(s.v.Totals.Best.Cost, cost)
	return s.next()
}

func (s search) next() part.Start {
	from := s.Next(s.v.View, s.rng)
	*s.v.Records = stop.NewRecords(from.Start)
	s.v.Distribution.Generation, s.v.Began = 0, s.v.Totals.Evaluations
	if from.Restart {
		s.v.Restarts++
	}
	return from
}

// skipTo ends runs at poor places of their own, until one of the kind begins.
func (s search) skipTo(kind restart.Kind) {
	for first := true; first || s.Kind != kind; first = false {
		s.finish([]float64{100, float64(100 * s.v.Restarts)}, 1e3+float64(s.v.Restarts))
	}
}

func TestTheKindThatFindsTheBestBasinGetsMost(t *testing.T) {
	for _, winner := range []restart.Kind{restart.Local, restart.Wide, restart.Surveyed} {
		s := newSearch(t, 1)
		s.skipTo(winner)
		s.finish([]float64{1, 1}, 0)
		for range 30 {
			s.skipTo(winner)
		}
		for kind, spent := range s.Spent {
			if share := float64(s.Spent[winner]) / float64(spent); restart.Kind(kind) != winner && math.Abs(share-3) > 0.4 {
				t.Errorf("kind %d has won, and the kinds have spent %v", winner, s.Spent)
			}
		}
	}
}

func TestWideRunsGrowAsFarAsTheBudgetAllows(t *testing.T) {
	s, lambdas := newSearch(t, 1), []int{}
	for len(lambdas) < 5 {
		if len(lambdas) == 4 {
			s.v.Totals.Budget = s.v.Totals.Evaluations + 20_000
		}
		if from := s.finish([]float64{1, 1}, 1); s.Kind == restart.Wide {
			lambdas = append(lambdas, from.Lambda)
		}
	}
	generations := s.v.Totals.Remaining() / lambdas[4]
	if !slices.Equal(lambdas[:4], []int{24, 192, 384, 768}) || generations < 50 || generations > 200 {
		t.Errorf("the populations were %v", lambdas)
	}
}

func TestALocalRunEndsInABasinThatHasCaughtTwo(t *testing.T) {
	best, second, nearby := []float64{0, 0}, []float64{4, 4}, []float64{4.5, 4.5}
	s := newSearch(t, 1)
	s.finish(best, 0)
	s.finish(second, 5)
	s.skipTo(restart.Local)
	if s.moveTo(nearby, 0.1, 6) != nil {
		t.Error("a run ends in a basin that has caught only one")
	}
	s.finish(second, 5)
	s.skipTo(restart.Local)
	for name, advice := range map[string]*part.Advice{
		"is wide":      s.moveTo(nearby, 3, 6),
		"is better":    s.moveTo(nearby, 0.1, 4),
		"is elsewhere": s.moveTo([]float64{-4, 4}, 0.1, 6),
	} {
		if advice != nil {
			t.Errorf("a run that %s gets %+v", name, advice)
		}
	}
	if advice := s.moveTo(nearby, 0.1, 6); advice == nil || advice.End != stop.Stagnation {
		t.Errorf("a run in the basin gets %+v", advice)
	}
}

func TestARunEndsIfItDriftsBehindTheBest(t *testing.T) {
	for name, c := range map[string]struct {
		narrowing, cost float64
		ends            bool
	}{
		"drifting":  {1, 2, true},
		"narrowing": {0.98, 2, false},
		"leading":   {1, 0, false},
	} {
		s, ended := newSearch(t, 1), false
		s.finish([]float64{1, 1}, 1)
		for g := 0.0; g < 200 && !ended; g++ {
			ended = s.moveTo([]float64{5, 5}, math.Pow(c.narrowing, g), c.cost) != nil
		}
		if ended != c.ends {
			t.Errorf("%s: ended is %v", name, ended)
		}
	}
}

// bowl returns one about a centre, under ripples of a depth.
func (s search) bowl(centre []float64, depth float64) func([]float64) float64 {
	return func(x []float64) float64 { return floats.Distance(x, centre, 2) + depth*s.rng.Uniform() }
}

// survey runs one in such a bowl, and returns the generations held.
func (s search) survey(centre []float64, depth float64) (held int) {
	s.skipTo(restart.Surveyed)
	for g := 0; g < 100 && !s.Survey.Over; g++ {
		// The means lie to either side in turn.
		side := 0.1 * float64(1-2*(g%2))
		place := []float64{centre[0] + side, centre[1] - side}
		copy(s.v.Distribution.Mean, place)
		s.v.SetSigma(0.5)
		s.v.EvaluateRows(s.bowl(centre, depth), s.v.Sample(s.rng))
		if s.moveTo(place, 0.5, 0) != nil {
			held++
		}
	}
	return held
}

func TestASurveyAveragesWhereTheTrendIsFaint(t *testing.T) {
	centre := []float64{3, -2}
	parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
		s := newSearch(t, seed)
		held := s.survey(centre, 3.5)
		from := s.next()
		if held < 30 || !floats.EqualApprox(from.Origin, centre, 0.01) || from.Sigma > 0.05 || from.Restart {
			t.Errorf("%d generations were held, and then came %+v", held, from)
		}

		s = newSearch(t, seed)
		if held := s.survey(centre, 0); held > 5 || s.Survey.Over {
			t.Errorf("a smooth bowl was held for %d generations", held)
		}

		s = newSearch(t, seed)
		s.survey(centre, 1e6)
		if s.Survey.Scale < 1 {
			t.Errorf("ranks without a trend leave the scale at %v", s.Survey.Scale)
		}
	})
}

func TestASurveyKeepsClearOfABound(t *testing.T) {
	s := newSearch(t, 1)
	s.skipTo(restart.Surveyed)
	if advice := s.moveTo([]float64{0, 0}, 0.5, 0); len(advice.Moves) > 0 {
		t.Errorf("far from the bound the advice is %+v", advice)
	}
	var advice *part.Advice
	for range 20 {
		advice = s.moveTo([]float64{0, -10}, 0.5, 0)
	}
	if moves := advice.Moves; len(moves) != 1 || moves[0].K != 1 || moves[0].Mean != -10 || moves[0].Factor >= 1 {
		t.Errorf("on the bound the advice is %+v", advice)
	}
}

func TestTheRunAfterASurveyNarrowsSlowlyUntilTheBowlIsSmooth(t *testing.T) {
	for depth, restrained := range map[float64]bool{0: false, 1e6: true} {
		s, centre := newSearch(t, 1), []float64{3, -2}
		s.survey(centre, 3.5)
		sigma := s.next().Sigma
		var advice *part.Advice
		for range 30 {
			sigma /= 2
			copy(s.v.Distribution.Mean, centre)
			s.v.SetSigma(sigma)
			s.v.EvaluateRows(s.bowl(centre, depth), s.v.Sample(s.rng))
			advice = s.moveTo(centre, sigma, 0)
		}
		if (advice != nil && advice.Rescale > 1) != restrained {
			t.Errorf("under ripples of %v the advice is %+v", depth, advice)
		}
	}
}
