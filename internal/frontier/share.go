package frontier

import (
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
)

// This file shares the evaluations among the runs and the moves, by what each has gained of late.

// Moves is what is known of the moves.
type Moves struct {
	Yields  [len(moves)]Yield
	Samples Yield       // of the runs
	Due     float64     // how many moves are, before the next generation
	Out     []Attempt   // oldest first
	Steps   [][]float64 // of the latest generation
}

// A Yield holds fading sums of gains and of evaluations.
type Yield struct{ Gain, Cost float64 }

func (y *Yield) rate() float64 { return y.Gain / (y.Cost + 1) }

func (y *Yield) fade(factor float64) { y.Gain, y.Cost = factor*y.Gain, factor*y.Cost }

// An Attempt is a point that a move has made, and whose values have not been seen.
type Attempt struct {
	Move int
	X    []float64
}

const (
	memory      = 300  // evaluations, over which yields fade
	leastShare  = 0.25 // of the moves that are chosen blindly, so that each keeps being tried
	leastPerRun = 0.5  // moves for each sample of a run
	mostPerRun  = 3    // likewise; a run's gains come late, and partly through the moves
)

// credit books a gain for whoever made x.
func (m *Moves) credit(x []float64, gain float64) {
	yield := &m.Samples
	if i := slices.IndexFunc(m.Out, func(a Attempt) bool { return slices.Equal(a.X, x) }); i >= 0 {
		yield = &m.Yields[m.Out[i].Move]
		m.Out = slices.Delete(m.Out, i, i+1)
	}
	yield.Gain += max(gain, 0)
}

// allow follows a generation of so many samples, with the moves that are due.
func (m *Moves) allow(samples int) {
	var all Yield
	factor := memory / (memory + float64(samples) + m.Due)
	for i := range m.Yields {
		all.Gain, all.Cost = all.Gain+m.Yields[i].Gain, all.Cost+m.Yields[i].Cost
		m.Yields[i].fade(factor)
	}
	m.Samples.Cost += float64(samples)
	ratio := 1.0
	if all.Gain+m.Samples.Gain > 0 {
		ratio = min(max(all.rate()/m.Samples.rate(), leastPerRun), mostPerRun)
	}
	m.Samples.fade(factor)
	m.Due = ratio * float64(samples)
}

// choose returns a move, with a chance that grows with its yield.
func (m *Moves) choose(rng *random.Generator) int {
	total := 0.0
	for i := range m.Yields {
		total += m.Yields[i].rate()
	}
	if total == 0 || rng.Uniform() < leastShare {
		return rng.Below(len(moves))
	}
	left := total * rng.Uniform()
	for i := range m.Yields {
		left -= m.Yields[i].rate()
		if left < 0 {
			return i
		}
	}
	return 0
}

func (m *Moves) isSound() bool {
	return m.Due <= 1<<30 && !slices.ContainsFunc(m.Out, func(a Attempt) bool { return !num.AreBelow(len(moves), a.Move) })
}

// Propose asks for all the moves that are due. Under WithAsync they are fed one by one.
func (e *Explorer) Propose(v *part.View, rng *random.Generator) *part.Proposal {
	if e.settings.Async {
		return nil
	}
	e.absorb()
	e.Moves.Out = e.Moves.Out[:0] // those left have failed
	var points [][]float64
	for x := e.Feed(v, rng); x != nil; x = e.Feed(v, rng) {
		points = append(points, x)
	}
	return &part.Proposal{Points: points}
}

// Feed returns the point of a move, if one is due.
func (e *Explorer) Feed(v *part.View, rng *random.Generator) []float64 {
	e.absorb()
	m := &e.Moves
	for m.Due >= 1 && len(e.Archive.Points) > 0 {
		move := m.choose(rng)
		m.Due--
		m.Yields[move].Cost++
		x := moves[move](mover{e.terrain(), e.home, m.Steps, rng})
		x = e.home.Wrapped(e.home.Repaired(e.home.Snapped(x)))
		if !e.isKnown(x) {
			// The attempts that have failed are never heard of again, and must not pile up.
			stale := max(0, len(m.Out)-2*mostPerRun*max(v.Population.Lambda(), e.settings.Workers))
			m.Out = append(m.Out[stale:], Attempt{move, x})
			return x
		}
	}
	return nil
}

// isKnown reports whether x is out already, or one of a small front's points, from which
// most moves lead nowhere.
func (e *Explorer) isKnown(x []float64) bool {
	const small = 50
	for _, p := range e.Archive.Points[:min(small, len(e.Archive.Points))] {
		if slices.Equal(p.X, x) {
			return true
		}
	}
	return slices.ContainsFunc(e.Moves.Out, func(a Attempt) bool { return slices.Equal(a.X, x) })
}

// ReceiveFed has nothing to do, for Hear has had the values.
func (*Explorer) ReceiveFed(*part.View, []float64, float64) *part.Advice { return nil }

// keepSteps notes some steps of the generation that has just been ranked.
func (m *Moves) keepSteps(v *part.View) {
	const most = 6
	p := v.Population
	m.Steps = m.Steps[:0]
	for row := range min(most, p.Lambda()) {
		step := make([]float64, len(p.Centre))
		for k, y := range p.Y.Row(p.Lambda() - 1 - row) { // the first rows may have been given
			step[k] = y * p.Scale[k]
		}
		m.Steps = append(m.Steps, step)
	}
}
