// Package gonumopt runs package cmaes as a method of gonum's optimize.Minimize.
//
// Put &gonumopt.Method{} in the place of &optimize.CmaEsChol{}. The Problem and
// the Settings stay as they are.
package gonumopt

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/settings"
)

var (
	_ optimize.Method   = (*Method)(nil)
	_ optimize.Statuser = (*Method)(nil) //nolint:misspell // The name is gonum's.
)

// Method is CMA-ES as an [optimize.Method]. The zero value is ready to use. A
// Method serves any number of calls of [optimize.Minimize], one at a time. A bad
// field or option comes back as the error of that call.
type Method struct {
	// InitStepSize is sigma0, the initial standard deviation. Zero means 0.5,
	// the default that [optimize.CmaEsChol] documents.
	InitStepSize float64

	// Population is the number of points in a generation. Zero means 4 + ⌊3 ln n⌋.
	Population int

	// InitCholesky, times InitStepSize², is the initial covariance matrix. Nil
	// means the identity.
	InitCholesky *mat.Cholesky

	// Src gives the random numbers. Nil means the default generator, with a
	// random seed unless Options has [cmaes.WithSeed].
	Src rand.Source

	// Options are applied after the fields above. It is gonum that calls the objective, so
	// [cmaes.WithCallTimeLimit], [cmaes.WithCommonSeeds] and [cmaes.WithToldConstraints] are
	// refused, and Settings.Concurrent takes the place of [cmaes.WithWorkers].
	Options []cmaes.Option

	// EveryGeneration makes each generation a major iteration, as CmaEsChol does.
	// Set Settings.Converger with it, because the default one ends many searches
	// that would have gone on to succeed.
	//
	// Otherwise that holds until the best value has not fallen by more than 1e-10
	// for 50 generations. From then until it does, a major iteration comes each
	// time the stall has grown by a quarter, counted in evaluations.
	EveryGeneration bool

	result cmaes.Result
	err    error
}

// Uses implements [optimize.Method]. The method needs no derivatives.
func (*Method) Uses(optimize.Available) (optimize.Available, error) {
	return optimize.Available{}, nil
}

// Init implements [optimize.Method].
func (m *Method) Init(_, tasks int) int {
	m.result, m.err = cmaes.Result{F: math.NaN()}, nil
	// Restarts enlarge the population, so any number of tasks may be of use.
	return tasks
}

// Run implements [optimize.Method].
func (m *Method) Run(operation chan<- optimize.Task, result <-chan optimize.Task, tasks []optimize.Task) {
	defer close(operation)
	c := newConversation(operation, result, tasks)
	opt, err := m.newOptimizer(tasks[0].X, len(tasks))
	if err != nil {
		m.err = err
		c.end()
		return
	}
	m.result, m.err = search(opt, c, &pace{everyGeneration: m.EveryGeneration})
	c.end()
	c.deliver(m.result)
}

// Result returns the optimizer's own account of the latest search, which adds
// the seed, the mean and the exact reason for stopping. The reason is
// [cmaes.StopCancelled] if the Settings or the Problem ended the search.
func (m *Method) Result() cmaes.Result {
	res := m.result
	res.X, res.Mean = slices.Clone(res.X), slices.Clone(res.Mean)
	return res
}

// newOptimizer refuses the options that cannot work while gonum makes the calls.
func (m *Method) newOptimizer(x0 []float64, workers int) (*cmaes.Optimizer, error) {
	options := m.options(workers)
	switch asked := settings.Of(options); {
	case asked.CallTimeLimit.Set:
		return nil, fault.Invalid("WithCallTimeLimit cannot work, since gonum waits for every call; have the objective return NaN in time")
	case asked.CommonSeeds:
		return nil, fault.Invalid("WithCommonSeeds cannot work, since gonum passes only the point; use WithNoise")
	case asked.ToldConstraints:
		return nil, fault.Invalid("WithToldConstraints cannot work, since gonum returns only the value; use WithConstraints")
	case asked.Async && asked.Workers != workers:
		return nil, fault.Invalid("WithWorkers asks for %d workers, but gonum has %d; set Settings.Concurrent in its place", asked.Workers, workers)
	}
	return cmaes.New(x0, cmp.Or(m.InitStepSize, 0.5), options...)
}

func (m *Method) options(workers int) []cmaes.Option {
	options := []cmaes.Option{cmaes.WithWorkers(workers)}
	if m.Population != 0 {
		options = append(options, cmaes.WithPopulation(m.Population))
	}
	if m.InitCholesky != nil {
		options = append(options, cmaes.WithInitialCovariance(rows(m.InitCholesky)))
	}
	if m.Src != nil {
		options = append(options, cmaes.WithSource(m.Src))
	}
	return append(options, m.Options...)
}

func rows(factor *mat.Cholesky) [][]float64 {
	if factor.IsEmpty() {
		return nil
	}
	var product mat.SymDense
	factor.ToSym(&product)
	matrix := make([][]float64, product.SymmetricDim())
	for i := range matrix {
		matrix[i] = mat.Row(nil, i, &product)
	}
	return matrix
}
