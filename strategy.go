package cmaes

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/shape"
	"github.com/cmaes/cmaes/internal/space"
)

// A strategy is one run of CMA-ES in search coordinates: its constants (params.go), the
// distribution that it samples (sampler.go), and what it needs to update that (update.go).
type strategy struct {
	// Fixed for the run.
	selection
	pattern
	stepRates
	n                     int
	model                 settings.Model
	classic               bool
	shapeRates, diagRates rates
	mainRates             *rates // those of the two that the caller sees and sets
	space                 *space.Space

	// Adapted.
	cma.Distribution
	pSigma, pC, pD cma.Path

	cma.Population
	fresh kernel.Matrix // the rows of Z that are not mirror images
	drawn [][]float64   // by row, while a generation of late samples is learned from

	// Scratch.
	advised                []float64 // a ranker's weights for this generation's step, or nil
	shapeUpdate            shape.Update
	floor                  []float64 // of the deviations, where that depends on the mean
	w, vD                  []float64 // weights by row
	zMean, yMean, zSquares []float64
}

func newStrategy(from part.Start, model settings.Model, of *settings.Settings) *strategy {
	sp, t := from.Space, &of.Tuning
	n, lambda := sp.Dimension(), from.Lambda
	vector := func() []float64 { return make([]float64, n) }
	rows := kernel.NewMatrix(lambda+2, n) // Z, and below it p_c and the step of the mean
	s := &strategy{
		selection: newSelection(n, lambda, t), pattern: newPattern(sp, lambda, of),
		n: n, model: model, classic: t.Classic, space: sp,
		pSigma: cma.Path{P: vector()}, pC: cma.Path{P: rows.Row(lambda)}, pD: cma.Path{P: vector()},
		w: make([]float64, lambda), vD: make([]float64, lambda),
		zMean: rows.Row(lambda + 1), yMean: vector(), zSquares: vector(),
	}
	disturbed := of.Async || len(sp.Discrete) > 0
	s.stepRates = s.selection.stepRates(float64(n), s.mirrored, disturbed, t)
	s.Parameters = cma.Parameters{Mean: slices.Clone(from.Origin), Unit: slices.Clone(sp.Unit), Sigma: from.Sigma, D: num.Ones(n), Step: vector()}
	copy(s.D, from.D)
	s.Population = cma.Population{
		Samples: cma.Samples{Z: rows.Slice(0, lambda), Norm2: make([]float64, lambda), Centre: vector(), Scale: vector()},
		Scores:  cma.Scores{Outcomes: make([]cma.Outcome, lambda), Costs: make([]float64, lambda)},
		Order:   make([]int, lambda), Weights: s.weights[:s.mu],
	}
	s.fresh = rows.Slice(0, lambda-s.mirrored)
	if len(sp.Categories) > 0 {
		s.Labels = slices.Repeat([][]int{sp.Labels}, lambda)
	}
	if len(sp.Discrete) > 0 && sp.Base != nil {
		s.floor = vector()
	}
	if sp.HasRows() {
		s.Decoded = make([][]float64, lambda)
	}
	s.shapeUpdate = shape.Update{
		Z: rows, Y: &s.Y, V: make([]float64, lambda+2), Growth: s.zSquares,
		PSigma: s.pSigma.P, PC: s.pC.P, PD: s.pD.P, D: s.D,
	}
	s.buildModel(from.Root, t)
	s.limitDeviations()
	return s
}

// buildModel gives a strategy the shape and the rates of its model. Nothing else in a
// run depends on which model it has.
func (s *strategy) buildModel(root *kernel.Matrix, t *settings.Tuning) {
	n, size := float64(s.n), shape.Size{N: s.n, Lambda: s.lambda, Mu: s.mu, Axes: mostAxes(s.n)}
	diagonal := s.decodingRates(n, n, diagonalPace)
	if s.model == settings.Diagonal {
		s.diagRates, s.mainRates = diagonal.override(t).active(&s.selection), &s.diagRates
		s.Shape, s.Y = shape.Identity(s.n), s.Z
		return
	}
	s.Y, s.mainRates = kernel.NewMatrix(s.lambda, s.n), &s.shapeRates
	switch {
	case s.model == settings.LowRank:
		s.diagRates = diagonal.slowed(s.lowRankRates(n, 1), t).active(&s.selection)
		s.Shape = shape.NewLowRank(size, func(k int) { s.shapeRates = s.lowRankRates(n, float64(k)).override(t) }, newSmallSolver)
	case s.model == settings.LimitedMemory:
		s.shapeRates = limitedMemoryRates(n).override(t)
		s.Shape = shape.NewLimitedMemory(size, s.shapeRates.c1, newSmallSolver)
	case s.classic:
		s.shapeRates = s.classicRates(n).override(t)
		s.Shape = shape.NewFull(root, &s.shapeUpdate, s.schedule(), newEigenSolver)
	default:
		full := s.decodingRates(n, n*(n+1)/2, s.shapePace())
		s.diagRates = s.decodingRates(n, n, decodingPace).slowed(full, t).active(&s.selection)
		s.shapeRates = full.override(t).active(&s.selection).centred(n)
		s.Shape = shape.NewFull(root, &s.shapeUpdate, s.schedule(), newAxesSolver)
	}
}

// learned returns all that the strategy has adapted. It shares the strategy's memory.
func (s *strategy) learned() checkpoint.Strategy {
	return checkpoint.Strategy{Model: s.model, Base: s.space.Base, Labels: s.space.Labels, Distribution: s.Parameters, Shape: s.Shape.State(), PSigma: s.pSigma, PC: s.pC, PD: s.pD}
}

// restoreStrategy returns a strategy that has learned the same, for any population. It
// reports whether the state fits the space.
func restoreStrategy(state *checkpoint.Strategy, lambda int, sp *space.Space, of *settings.Settings) (*strategy, bool) {
	d := &state.Distribution
	if !num.HaveLength(sp.Dimension(), d.Mean, d.Unit, d.D, d.Step, state.PSigma.P, state.PC.P, state.PD.P) || !sp.Admits(state.Base) || !sp.AreLabels(state.Labels) {
		return nil, false
	}
	unit := slices.Clone(d.Unit)
	for k := range unit {
		unit[k] = math.Abs(unit[k])
	}
	from := part.Start{Space: sp.Rescaled(space.Scales{Unit: unit, Base: state.Base}).Relabelled(state.Labels), Lambda: lambda, Sigma: 1}
	from.Origin = d.Mean
	s := newStrategy(from, state.Model, of)
	s.Sigma, s.Generation, s.Narrowest, s.Widest = d.Sigma, d.Generation, d.Narrowest, d.Widest
	copy(s.Unit, d.Unit)
	copy(s.D, d.D)
	copy(s.Step, d.Step)
	s.pSigma.Set(state.PSigma)
	s.pC.Set(state.PC)
	s.pD.Set(state.PD)
	return s, s.Shape.Restore(state.Shape)
}

// resized returns the strategy with another population.
func (s *strategy) resized(lambda int, of *settings.Settings) *strategy {
	state := s.learned()
	resized, _ := restoreStrategy(&state, lambda, s.space, of)
	return resized
}
