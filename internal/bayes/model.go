package bayes

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/kriging"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
)

// A model is a fit to the knowledge. A process that cannot be fitted is left out.
type model struct {
	promise
	leader  []float64   // the feasible point of least expected cost, or else the latest
	taken   [][]float64 // the points that are known or under way
	repeats bool        // they may be chosen again
}

// fit also lets the priors learn.
func (k *Knowledge) fit(box *Box) *model {
	m := &model{promise: promise{Box: box}, leader: k.Points[len(k.Points)-1], taken: slices.Clip(k.Points)}
	var costs data
	var feasible []bool
	var failed [][]float64
	failures, ceiling := data{k.Points, num.Ones(len(k.Points))}, k.ceiling(len(box.Axes))
	for i, o := range k.Outcomes {
		if num.IsFinite(o.Cost) && o.Cost <= ceiling {
			costs.add(k.Points[i], o.Cost)
			feasible, failures.values[i] = append(feasible, !o.Infeasible), -1
		} else {
			failed = append(failed, k.Points[i])
		}
	}
	if slices.Contains(feasible, true) {
		m.fitCost(&k.Cost, costs, feasible)
	}
	// Or the cost's process would stay curious about where they lie.
	m.believe(failed, m.best)
	m.addLimit(&k.Failure, failures)
	for i := range k.Limits {
		m.addLimit(&k.Limits[i], k.excesses(i))
	}
	return m
}

// fitCost finds the leader too.
func (m *model) fitCost(prior *kriging.Prior, costs data, feasible []bool) {
	m.cost, m.best = m.learn(prior, costs, true), math.Inf(1)
	for i, u := range costs.points {
		if m.cost != nil && feasible[i] && m.cost.Fitted(i) < m.best {
			m.best, m.leader = m.cost.Fitted(i), u
		}
	}
}

// addLimit models values that should not exceed zero, if some have.
func (m *model) addLimit(prior *kriging.Prior, d data) {
	if len(d.values) == 0 || slices.Max(d.values) <= 0 {
		return
	}
	p := m.learn(prior, d, false)
	if p != nil {
		m.limits = append(m.limits, limit{p, p.Level(0)})
	}
}

// learn returns a fit, or nil. It takes fewer steps where they cost more or matter less.
func (m *model) learn(prior *kriging.Prior, d data, isCost bool) *kriging.Process {
	const fewest, most, work = 2, 8, 1e6
	steps := fewest
	if isCost {
		steps = min(max(work/(len(d.points)*len(d.points)*len(m.Axes)), fewest), most)
	}
	if len(prior.Offsets) == 0 {
		steps *= 3
	}
	p := kriging.New(m.knobs(), prior, isCost)
	fitted := p.Learn(d.points, d.values, steps)
	if !fitted {
		*prior = kriging.Prior{}
		return nil
	}
	return p
}

// believe takes points to have the costs expected of them, but none below floor, so that others
// are chosen (Ginsbourger et al. 2010, the kriging believer).
func (m *model) believe(points [][]float64, floor float64) {
	if m.cost == nil {
		return
	}
	values := make([]float64, len(points))
	for i, u := range points {
		mean, _ := m.cost.Predict(u)
		values[i] = max(mean, floor)
		m.best = min(m.best, values[i])
	}
	fitted := m.cost.Believe(points, values)
	if !fitted {
		m.cost = nil
	}
}

// await notes points that are under way.
func (m *model) await(points [][]float64) {
	m.taken = append(m.taken, points...)
	m.believe(points, math.Inf(-1))
}

// The points take turns at how much they dare, and one in four is a probe.
var darings = [...]float64{2, 0.7, 1.7, 1.1}

const probeTurn = 2

// Below this promise, a ten-thousandth of the costs' deviation, a probe is worth more.
const leastPromise = -9

// next returns the point to evaluate next, or nil if no new one was found.
func (m *model) next(rng *random.Generator) []float64 {
	turn := len(m.taken) % len(darings)
	choose := func() candidate {
		m.daring = darings[turn]
		return m.chooser(rng).choose(m.leader)
	}
	if turn != probeTurn {
		best := choose()
		if best.u != nil && best.promise > leastPromise {
			return best.u
		}
	}
	m.daring = darings[probeTurn]
	probe := m.chooser(rng).probe(m.leader)
	if probe.u != nil {
		return probe.u
	}
	return choose().u
}

func (m *model) chooser(rng *random.Generator) *chooser {
	return &chooser{promise: &m.promise, taken: m.taken, repeats: m.repeats, rng: rng, held: none}
}
