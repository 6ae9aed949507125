package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
)

// State is the state of a ranker, which belongs to one run.
type State struct {
	Smoothness
	Agreement float64   // between model and values, at the end of the latest round
	Modelled  bool      // Predicted comes from the latest fit
	Predicted []float64 // the penalised costs, by row
}

// A Ranker evaluates the samples that the model likes best, in growing rounds, until the
// model agrees with the newest values; then the model ranks the rest (Hansen 2019). As a
// source, it adds the model's optimum to each generation.
type Ranker struct {
	part.BaseSource
	*State
	model   Model
	penalty Penalty
	async   bool
}

var (
	_ part.Source = new(Ranker)
	_ part.Ranker = new(Ranker)
)

// New returns a ranker for n coordinates.
func New(state *State, n int, async bool, penalty Penalty) *Ranker {
	return &Ranker{State: state, penalty: penalty, async: async, model: Model{Smoothness: &state.Smoothness, n: n}}
}

// capacity returns how many points a model uses: twice the coefficients of a quadratic,
// within limits that keep a fit to milliseconds and megabytes.
func capacity(v *part.View) int {
	n := float64(v.Space.Dimension())
	return int(min(max((n+1)*(n+2), float64(v.Population.Lambda()), 20), 500, max(8, 4e6/n)))
}

func (*Ranker) Name() string { return "surrogate" }

func (r *Ranker) Begin(v *part.View) *part.Advice {
	*r.State = State{Smoothness: Smoothness{Roughness: 1e-8}, Predicted: make([]float64, v.Population.Lambda())}
	return &part.Advice{Archive: capacity(v)}
}

// fit fits the model to the run's latest samples that have the mean's labels.
func (r *Ranker) fit(v *part.View) {
	m, entries := &r.model, v.Totals.Archive.Since(v.FirstID)
	m.points, m.costs, m.constraints = m.points[:0], m.costs[:0], m.constraints[:0]
	isUnreadable := func(e ledger.Entry) bool {
		return len(e.Constraints) != v.Totals.Counts.Total() || !num.AllFinite(e.Constraints)
	}
	for _, e := range entries[max(0, len(entries)-capacity(v)):] {
		if !isUnreadable(e) && slices.Equal(e.Labels, v.Space.Labels) {
			m.points, m.costs, m.constraints = append(m.points, e.G), append(m.costs, e.Cost), append(m.constraints, e.Constraints)
		}
	}
	fitted := m.Fit(r.frame(v.Distribution))
	// The model cannot tell where a constraint fails, so none may have lately.
	r.Modelled = fitted && !slices.ContainsFunc(entries[max(0, len(entries)-max(tested, v.Population.Lambda())):], isUnreadable)
}

// isForeign reports whether a row has other labels than the mean. The model knows nothing of
// those, so such a row is always evaluated, and keeps its own cost.
func isForeign(v *part.View, row int) bool {
	p := v.Population
	if row < len(p.Given) {
		return !slices.Equal(v.Space.LabelsOf(p.Given[row]), v.Space.Labels)
	}
	return p.Labels != nil && !slices.Equal(p.Labels[row], v.Space.Labels)
}

// tested is the least number of points by which a model is judged.
const tested = 20

// promising is the agreement from which the model's optimum is tried.
const promising = 0.3

func (r *Ranker) Join(v *part.View) (given, extra [][]float64) {
	clear(r.Predicted)
	r.fit(v)
	p := v.Population
	if !r.Modelled || r.Agreement <= promising && v.Distribution.Generation != 1 || len(p.Given) >= p.Lambda()/2 {
		return nil, nil
	}
	if g := r.model.Optimum(1.5 * math.Sqrt(float64(r.model.n))); g != nil && r.isFree(g) {
		given = [][]float64{v.Space.Decoded(g)}
	}
	return given, nil
}

// isFree reports whether no constraint is expected to be broken at g. The optimum of
// the cost alone is of no use otherwise.
func (r *Ranker) isFree(g []float64) bool {
	if len(r.model.sides) == 0 {
		return true
	}
	_, constraints := r.model.Predict([][]float64{g})
	return isFeasible(constraints[0])
}

// predict renews the predictions, unless one of them is not finite, and returns what
// they are made of.
func (r *Ranker) predict(v *part.View) (costs []float64, constraints [][]float64) {
	points, x := make([][]float64, v.Population.Lambda()), make([]float64, len(v.Space.X0))
	for row := range points {
		v.Population.Point(x, row, v.Space)
		points[row] = v.Space.Encoded(x)
	}
	costs, constraints = r.model.Predict(points)
	predicted := slices.Clone(costs)
	for row, values := range constraints {
		predicted[row] += r.penalty(values)
	}
	r.Modelled = num.AllFinite(predicted) && num.AllFinite(slices.Concat(constraints...))
	if r.Modelled {
		r.Predicted = predicted
	}
	return costs, constraints
}

// Select takes the given points and the most promising samples: half as many as have
// been evaluated, or all if there is no model.
func (r *Ranker) Select(v *part.View, rows []int) []int {
	lambda := v.Population.Lambda()
	done, wanted, leader := lambda-len(rows), lambda, -1
	if len(r.Predicted) != lambda { // the population has grown
		r.Predicted = make([]float64, lambda)
	}
	if r.async { // values have landed since Join, and its fit is not saved
		r.fit(v)
	}
	if done == 0 && r.Modelled && r.model.alpha != nil {
		leader = bestFeasible(r.predict(v))
	}
	if r.Modelled {
		wanted = max(1+lambda/50, (done+1)/2)
	}
	if r.Modelled && r.async { // no second round follows, and no rank is predicted
		wanted = 1 + lambda/4
	}
	given, _ := slices.BinarySearch(rows, len(v.Population.Given))
	for _, row := range rows {
		wanted += num.Count(isForeign(v, row))
	}
	slices.SortStableFunc(rows[given:], func(a, b int) int {
		foreign := num.Count(isForeign(v, b)) - num.Count(isForeign(v, a))
		// Only a feasible point can become the result, and the penalties may favour others.
		return cmp.Or(foreign, num.Count(b == leader)-num.Count(a == leader), cmp.Compare(r.Predicted[a], r.Predicted[b]))
	})
	return rows[:min(max(given, wanted), len(rows))]
}

func (r *Ranker) Score(v *part.View, costs []float64) (bool, *part.Advice) {
	lambda := v.Population.Lambda()
	done, lowest, unfit := r.tally(v)
	r.fit(v)
	r.Agreement = 0
	if r.Modelled {
		r.model.Refine()
		r.Agreement = r.model.Agreement(max(tested, min(6*done/5, 3*lambda/4)), r.penalty)
	}
	// The model cannot tell where the objective fails. And a search
	// on a grid ends once every neighbour has had time to be tried in earnest.
	stuck := v.Space.IsAllDiscrete() && v.Distribution.Generation-v.Records.LastBest >= 2
	r.Modelled = r.Modelled && !unfit && !stuck
	if done == lambda || !r.Modelled {
		return done == lambda, nil
	}
	predicted, constraints := r.predict(v)
	if !r.Modelled || !r.isTrusted(v, lowest) {
		return false, nil
	}
	// The monitor must never see a cost below the true ones.
	least := math.Inf(1)
	for row, cost := range r.Predicted {
		if !isForeign(v, row) {
			least = min(least, cost)
		}
	}
	for row, cost := range predicted {
		if !isForeign(v, row) {
			costs[row] = lowest + (cost - least)
		}
	}
	if len(r.model.sides) == 0 {
		return true, nil
	}
	return true, &part.Advice{Expected: constraints}
}

// tally returns how many samples have been evaluated, the lowest penalised cost of those that
// are not foreign, and whether the model must not rank the rest: one has failed, or a foreign
// one lacks its value.
func (r *Ranker) tally(v *part.View) (done int, lowest float64, unfit bool) {
	lowest = math.Inf(1)
	for row, o := range v.Population.Outcomes {
		done += num.Count(o.Evaluated)
		switch {
		case isForeign(v, row):
			unfit = unfit || !o.Evaluated
		case o.Evaluated:
			lowest, unfit = min(lowest, o.Cost+r.penalty(o.Constraints)), unfit || !num.IsFinite(o.Cost)
		}
	}
	return done, lowest, unfit || math.IsInf(lowest, 1)
}

// isTrusted reports whether the model may rank the population. Less agreement will do
// when it has just led to a new best. A later run asks for more: it is there to pass
// over local optima, and a model that is only roughly right leads it into them.
func (r *Ranker) isTrusted(v *part.View, lowest float64) bool {
	usual, afterRecord := 0.8, 0.7
	if num.IsFinite(v.Records.Rival) {
		usual, afterRecord = 0.9, 0.85
	}
	return r.Agreement >= usual || r.Agreement >= afterRecord && lowest < v.Records.Best
}

// frame returns the coordinates in which the distribution is a unit sphere. It
// leaves out the correlations where they would cost too much, and keeps to the
// initial scales while what has been learned is mostly chance.
func (r *Ranker) frame(d *cma.Distribution) Frame {
	const correlatedUpTo = 100
	f, n := Frame{Center: slices.Clone(d.Mean), Scale: slices.Clone(d.Step)}, len(d.Mean)
	switch {
	case r.model.IsYoung() && d.Generation <= 2*n:
		floats.ScaleTo(f.Scale, d.Sigma, d.Unit)
	case n > correlatedUpTo:
		floats.Mul(f.Scale, d.Shape.Widths())
	default:
		eye, whiten, color := kernel.NewMatrix(n, n), kernel.NewMatrix(n, n), d.Root()
		eye.SetIdentity()
		d.Shape.WhitenAll(&whiten, &eye)
		f.Whiten, f.Color = &whiten, &color
	}
	return f
}
