package jump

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

// State is the state of the jumps, which outlives the runs.
type State struct {
	Moving Moving

	Odds float64 // the logarithm of the jumps' evaluations over the generations'
	Owed float64 // evaluations that the jumps may take now

	Best float64 // the best cost after the latest round of either kind
	Idle int     // rounds of samples since one lowered it

	Barren int  // evaluations of jumps since one succeeded
	Grace  int  // those for which their failures do not count against them
	Ahead  bool // the best point comes from a jump
}

// Jumps shares the evaluations between generations and rounds of long jumps, by
// which of the two has lately done more for the best point.
type Jumps struct {
	part.BaseSource
	*State
	jumper jumper
	size   int // of a round
}

var (
	_ part.Source = new(Jumps)
	_ part.Ranker = Tally{}
)

// The limits of the odds leave a tenth to the jumps, or a twentieth where the variables have
// many links, and a fiftieth to the rest.
const leastOdds, tangledOdds, mostOdds = -2.2, -3, 4

// New returns the jumps for a space with free variables. The state may be zero.
func New(state *State, sp *space.Space, s *settings.Settings) *Jumps {
	n := len(sp.Free)
	if state.Moving.Base == nil {
		inf := math.Inf(1)
		moving := Moving{Base: make([]float64, len(sp.X0)), BaseCost: inf, Gaits: make([]Gait, n), Links: newLinks(n)}
		*state = State{Moving: moving, Best: inf, Odds: leastOdds}
	}
	variables := make([]variable, n)
	for k, j := range sp.Free {
		lower, upper := s.Bounds(j)
		// With sigma0 at 0.3 of the range, as is usual, this reaches everywhere.
		variables[k] = variable{Index: j, Lower: max(lower, -math.MaxFloat64), Upper: min(upper, math.MaxFloat64), Reach: 3.4 * sp.Unit[k], ByFactors: sp.IsByFactors(k)}
	}
	for _, d := range sp.Discrete {
		v := &variables[d.K]
		v.Step, v.Snap = d.Spacing(), d.Nearest
		v.Lower, v.Upper = v.Lower-v.Step/2, v.Upper+v.Step/2
	}
	return &Jumps{State: state, jumper: jumper{&state.Moving, variables}, size: s.Population(n)}
}

func (*Jumps) Name() string { return "jumps" }

// note takes the best cost after a round, and reports whether it has fallen.
func (j *State) note(best float64) (better bool) {
	better = best < j.Best
	j.Best = best
	return better
}

// A Tally books whether each round of samples succeeds, and what the jumps are owed for it.
// It must precede any ranker that takes several rounds.
type Tally struct {
	part.Base
	*State
	Early bool // jump before the first restart, too
}

func (Tally) Select(_ *part.View, rows []int) []int { return rows }

// Score leaves the costs alone.
func (j Tally) Score(v *part.View, _ []float64) (bool, *part.Advice) {
	if !j.Early && v.Restarts == 0 {
		return true, nil
	}
	j.Idle++
	better := j.note(v.Totals.Best.Cost)
	if better {
		j.Idle, j.Ahead = 0, false
	}
	j.Owed += math.Exp(j.Odds) * float64(v.Population.RoundSize)
	return true, nil
}

func (j *Jumps) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	best := &v.Totals.Best
	if !(j.Owed > 0) || !best.Exists() {
		return nil
	}
	// The short reach keeps a run that revisits a jump's point in its basin.
	return &part.Proposal{Points: j.jumper.propose(best.X, best.Cost, j.size, rng), Reach: 0.1}
}

func (j *Jumps) Receive(v *part.View, points [][]float64, costs []float64) *part.Advice {
	best, records := v.Totals.Best, v.Records
	wins := j.jumper.learn(points, costs)
	better := j.note(best.Cost)
	if !better {
		wins = nil // they have only mended a merge that failed
	}
	j.Ahead = j.Ahead || better
	j.book(v, len(points), wins)
	var advice part.Advice
	// A run that leads follows the jumps. One that set out afresh stays apart, with
	// more to beat.
	switch {
	case better && num.IsFinite(records.Rival):
		advice.Rival = &best.Cost
	case better && v.Queued == 0:
		advice.Inject = slices.Clone(best.X)
		return &advice
	}
	// Jumps cannot polish a point. Once they stop finding better basins, a run that
	// has fallen behind makes way for one that revisits theirs.
	stuck := j.Barren > 80*v.Space.Dimension() && j.Idle >= patience && v.Queued == 0
	if stuck && j.Ahead && records.HasMissed(&best) {
		advice.End, j.Ahead, j.Idle = stop.Stagnation, false, 0
	}
	return &advice
}

// patience is the number of rounds without a better point after which the samples count as idle.
const patience = 15

// book changes the odds after a round of jumps. Comparisons cannot tell whether a jump or a
// generation has gained more, but lengths tell whether a generation could have done the same.
// A stride that wins within the run's reach is no success. A win beyond it shows that the
// landscape has basins which the run will miss, however steadily it polishes its own.
func (j *Jumps) book(v *part.View, evaluations int, wins []win) {
	j.Owed -= float64(evaluations)
	j.Barren += evaluations
	j.Grace = max(0, j.Grace-evaluations)
	successes := 0
	for _, w := range wins {
		far := w.distance > 5*v.Spread(w.K)
		if far {
			j.Grace = 40 * v.Space.Dimension()
		}
		successes += num.Count(far || w.Long)
	}
	switch {
	case successes > 0:
		// Among few variables, even a smooth problem begins with many successes.
		j.Odds += 0.35 * float64(min(successes, 1+v.Space.Dimension()/100))
		j.Barren = 0
	case j.Grace > 0:
		j.Odds += 0.2 * (2.5 - j.Odds)
	case j.Idle < patience:
		j.Odds -= 0.5
	case !j.Moving.isLoose():
		j.Odds -= 0.02
	case v.Restarts > 0: // neither succeeds, but a jump well might
		j.Odds += 0.02 * (1.5 - j.Odds)
	}
	least := leastOdds
	if !j.Moving.isLoose() {
		least = tangledOdds
	}
	j.Odds = min(max(j.Odds, least), mostOdds)
}

func (j *Jumps) IsSound(v *part.View) bool {
	m, n, size := &j.Moving, len(v.Space.Free), len(v.Space.X0)
	isUnsound := func(move Move) bool { return !num.AreBelow(n, move.K, move.L) }
	return len(m.Base) == size && len(m.Gaits) == n && m.fits(n, size) &&
		num.AreBelow(n, slices.Concat(m.Queue, m.Lucky)...) && !slices.ContainsFunc(m.Moves, isUnsound)
}

// From returns a round of jumps from x, for a caller that judges them by itself.
func (j *Jumps) From(x []float64, rng *random.Generator) (points [][]float64) {
	copy(j.Moving.Base, x)
	for range j.size {
		k := j.jumper.nextVariable(rng)
		j.Moving.Gaits[k].Stride *= -1 // nothing tells which way is better
		points = append(points, j.jumper.apply(Move{K: k, L: k, Long: rng.Below(3) < 2}, rng))
	}
	return points
}
