package restart

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/stop"
)

// A Kind of run suits a kind of landscape.
type Kind int

// The kinds.
const (
	Local    Kind = iota // the first population with shorter steps: for optima without a trend
	Wide                 // a growing population: for optima with a trend
	Surveyed             // a survey, and a narrowing run from its centre: for a trend under deep ripples
	kinds
)

// Accounts are the state of a portfolio.
type Accounts struct {
	Kind, Leader Kind       // of the present run, and of the one that found the best basin
	Spent        [kinds]int // evaluations
	Surveys      int
	Basins       Basins

	// Of the present run.
	At        Basin // where it is, and its best cost
	Survey    Survey
	Narrowing Narrowing
	Width     float64 // when it last made progress,
	Progress  int     // and the generation
}

// A Portfolio is BIPOP with a third kind of run. The kind that has found the best basin gets more
// of the evaluations, as in Loshchilov, Schoenauer and Sebag 2012, "Alternative Restart Strategies
// for CMA-ES". It uses costs only to compare them.
//
// The constants are empirical, from BBOB instances 6 and up.
type Portfolio struct{ Schedule }

var _ part.Reviewer = Portfolio{}

// leaderShare is the leader's evaluations, for each of another kind's.
const leaderShare = 3

// Review guides the portfolio's own runs, and ends those that lead nowhere.
func (p Portfolio) Review(v *part.View) *part.Advice {
	r, d := v.Records, v.Distribution
	if v.Began != p.Began { // another successor's
		return nil
	}
	p.At.Place, p.At.Cost = append(p.At.Place[:0], d.Mean...), r.Best
	if v.Restarts == 0 || r.HasEnded() || r.Failures > 0 {
		return nil
	}
	if p.Survey.isHolding(v) {
		return p.Survey.hold(v)
	}
	if p.Kind == Local {
		if known := p.Basins.catching(v); known != nil {
			copy(p.At.Place, known.Place)
			return &part.Advice{End: stop.Stagnation}
		}
	}
	if p.isLost(v) {
		return &part.Advice{End: stop.Stagnation}
	}
	if p.Narrowing.Width > 0 {
		return p.Narrowing.restrain(v)
	}
	return nil
}

// isLost reports whether a run that is behind has long neither narrowed nor descended. Among dense
// local optima its ranks are all but random, and it would drift for hundreds of generations.
func (p Portfolio) isLost(v *part.View) bool {
	r, generation := v.Records, v.Distribution.Generation
	if w := width(v); generation <= 1 || w < 0.7*p.Width || r.RecordRate > 0.3 {
		p.Width, p.Progress = w, generation
	}
	return r.Median > r.Rival && generation-p.Progress > 40+2*v.Limits.Window
}

func (p Portfolio) Next(v *part.View, rng *random.Generator) part.Start {
	survey := p.Survey
	p.book(v)
	from := p.challenge(v)
	if survey.Over {
		from.Origin, from.Sigma = survey.Centre, fineShare*min(survey.Scale, firstScale)
		from.Lambda = p.population(v, math.Ldexp(8, p.Surveys-1))
		p.Narrowing.Width = from.Sigma
		return from
	}

	p.Kind = p.due()
	from.Restart = true
	isGiven := p.place(from.Origin, v, rng)
	if !isGiven && p.Kind != Wide { // shorter steps from x0 would always lead to the same basin
		displace(from.Origin, v.Home, rng)
	}
	switch p.Kind {
	case Local:
		from.Sigma = math.Pow(10, -p.mix(v).decades*rng.Uniform())
		from.Generations = max(1, (p.Spent[Wide]+p.Spent[Surveyed])/2/from.Lambda)
	case Wide:
		p.Large = doublingsAfter(p.Large)
		from.Lambda = p.population(v, math.Ldexp(1, p.Large))
	default:
		from.Sigma, from.Lambda = firstScale, p.population(v, 8*math.Pow(math.Sqrt2, float64(p.Surveys)))
		p.Survey = Survey{Scale: firstScale, First: firstScale, Centre: slices.Clone(from.Origin)}
		p.Surveys++
	}
	return from
}

// book accounts for the run that has ended. The first is on no kind's account.
func (p Portfolio) book(v *part.View) {
	if v.Restarts > 0 {
		p.Spent[p.Kind] += v.Totals.Evaluations - p.Began
	}
	if !p.Survey.Over && len(p.At.Place) > 0 && num.IsFinite(p.At.Cost) {
		rank, isNew := p.Basins.add(p.At, v.Home.Unit)
		// Local runs are the cheapest, so it is enough that they find it too.
		if rank == 0 && (isNew || p.Kind == Local) {
			p.Leader = p.Kind
		}
	}
	p.Began = v.Totals.Evaluations
	p.At, p.Survey, p.Narrowing = Basin{}, Survey{}, Narrowing{}
}

// due returns the kind that is furthest behind its share.
func (p Portfolio) due() Kind {
	spent := p.Spent
	spent[p.Leader] /= leaderShare
	due := Wide
	for _, kind := range [...]Kind{Local, Surveyed} {
		if spent[kind] < spent[due] {
			due = kind
		}
	}
	return due
}

// doublingsAfter returns how often the next wide run's population is doubled. They skip the
// sizes that the first surveys have.
func doublingsAfter(doublings int) int {
	switch doublings {
	case 0:
		return 2
	case 2:
		return 5
	}
	return doublings + 1
}

// population returns a grown population, but none so large that the budget would end before the run.
func (p Portfolio) population(v *part.View, growth float64) int {
	n := v.Home.Dimension()
	affordable := v.Totals.Remaining() / (70 + 12*n)
	return max(p.grown(v, 1), min(p.grown(v, growth), affordable))
}

func (a *Accounts) isSound(n int) bool {
	isUnsound := func(b Basin) bool { return len(b.Place) != n }
	fits := func(g []float64) bool { return len(g) == 0 || len(g) == n }
	return num.AreBelow(int(kinds), int(a.Kind), int(a.Leader)) && !slices.ContainsFunc(a.Basins, isUnsound) &&
		fits(a.At.Place) && a.Survey.isSound(n) && num.IsFinite(a.Narrowing.Width)
}
