package cmaes_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/testfn"
)

func TestSolvesStandardProblems(t *testing.T) {
	for _, c := range []struct {
		name                string
		f                   testfn.Objective
		n                   int
		x0, sigma0          float64
		byDefault, textbook int // evaluations allowed
	}{
		{"one variable", testfn.SphereAt(3), 1, 0, 1, 300, 400},
		{"sphere", testfn.Sphere, 10, 3, 2, 1900, 2300},
		{"ellipsoid", testfn.EllipsoidAt(0, 1e6), 10, 3, 2, 3000, 7500},
		{"rotated ellipsoid", testfn.Rotated(testfn.EllipsoidAt(0, 1e6), 10), 10, 3, 2, 4800, 7500},
		{"rosenbrock", testfn.Rosenbrock, 3, 0, 0.5, 1800, 2200},
	} {
		t.Run(c.name, func(t *testing.T) {
			for seed := range uint64(4) {
				solve := func(evaluations int, options ...cmaes.Option) {
					t.Helper()
					options = append(options, cmaes.WithSeed(seed), cmaes.WithTarget(1e-10))
					res, err := cmaes.Minimize(c.f, testfn.Filled(c.n, c.x0), c.sigma0, options...)
					if err != nil || !(res.F < 1e-10) || res.F != c.f(res.X) || res.Evaluations > evaluations {
						t.Errorf("got %+v and %v, want the target within %d evaluations", res, err, evaluations)
					}
				}
				solve(c.byDefault)
				solve(c.textbook, cmaes.WithClassic())
			}
		})
	}
}

func TestMaximizeKeepsTheCallersSign(t *testing.T) {
	hill := func(x []float64) float64 { return 5 - testfn.SphereAt(1)(x) }
	res, err := cmaes.Maximize(hill, testfn.Filled(3, 0), 1, cmaes.WithSeed(1), cmaes.WithTarget(4.999))
	if err != nil || res.F < 4.999 || res.F != hill(res.X) || res.Stop != cmaes.StopTarget {
		t.Errorf("got %+v, %v", res, err)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	type options = []cmaes.Option
	nan, inf, x0 := math.NaN(), math.Inf(1), []float64{0, 0}
	refuse := func(mention string, kind error, x0 []float64, sigma0 float64, o ...cmaes.Option) {
		t.Helper()
		res, err := cmaes.Minimize(func([]float64) float64 { panic("called") }, x0, sigma0, o...)
		if !errors.Is(err, kind) || !strings.Contains(err.Error(), mention) || !math.IsNaN(res.F) {
			t.Errorf("got %v and the error %v, want NaN and %q about %s", res.F, err, kind, mention)
		}
	}
	refuse("x0", cmaes.ErrInvalidArgument, nil, 1)
	refuse("x0[1]", cmaes.ErrInvalidArgument, []float64{0, nan}, 1)
	refuse("x0[0]", cmaes.ErrInvalidArgument, []float64{inf, 0}, 1)
	for _, sigma0 := range []float64{0, -1, nan, inf, 1e300} {
		refuse("sigma0", cmaes.ErrInvalidArgument, x0, sigma0)
	}
	for mention, o := range map[string]options{
		"x0[0]":                 {cmaes.WithBounds([]float64{1, 1}, []float64{2, 2})},
		"lower[1] = ":           {cmaes.WithBounds([]float64{-1, 1}, []float64{1, -1})},
		"lower[0] is":           {cmaes.WithBounds([]float64{nan, nan}, []float64{1, 1})},
		"upper[0] is":           {cmaes.WithBounds([]float64{0, 0}, []float64{nan, nan})},
		"lower has":             {cmaes.WithBounds([]float64{-1, -1, -1}, []float64{1, 1, 1})},
		"upper has":             {cmaes.WithBounds(x0, nil)},
		"math.Inf":              {cmaes.WithBounds(nil, x0)},
		"scales has":            {cmaes.WithScales([]float64{1})},
		"scales[1]":             {cmaes.WithScales([]float64{1, 0})},
		"population":            {cmaes.WithPopulation(1)},
		"parents":               {cmaes.WithParents(7)},
		"weights[1]":            {cmaes.WithWeights([]float64{1, 2})},
		"0 weights":             {cmaes.WithWeights(nil)},
		"2 weights":             {cmaes.WithWeights([]float64{2, 1}), cmaes.WithParents(3)},
		"c1 = 0.3":              {cmaes.WithLearningRates(0.3, 0.8)},
		"c1 = NaN":              {cmaes.WithLearningRates(nan, 0)},
		"cSigma":                {cmaes.WithCumulation(0, 1)},
		"damping":               {cmaes.WithDamping(0)},
		"budget":                {cmaes.WithMaxEvaluations(0)},
		"target":                {cmaes.WithTarget(nan)},
		"tolerances":            {cmaes.WithTolerances(-1, 0)},
		"source":                {cmaes.WithSource(nil)},
		"WithSeed":              {cmaes.WithSource(rand.NewPCG(1, 2)), cmaes.WithSeed(1)},
		"integers[0]":           {cmaes.WithIntegers(2)},
		"steps[1]":              {cmaes.WithSteps([]float64{0, -1})},
		"steps has":             {cmaes.WithSteps([]float64{1})},
		"fractions":             {cmaes.WithIntegers(0), cmaes.WithSteps([]float64{0.5, 0})},
		"2^53":                  {cmaes.WithBounds([]float64{-1e300, -1e300}, []float64{1, 1}), cmaes.WithSteps([]float64{0.5, 0})},
		"IPOP":                  {cmaes.WithRestarts(0)},
		"WithWeights":           {cmaes.WithRestarts(cmaes.IPOP), cmaes.WithWeights([]float64{1})},
		"WithRestartPoints":     {cmaes.WithRestartPoints(x0)},
		"initial points[1][0]":  {cmaes.WithInitialPoints(x0, []float64{nan, 0})},
		"covariance[1][0]":      {cmaes.WithInitialCovariance([][]float64{{1, 0.5}, {0, 1}})},
		"not positive definite": {cmaes.WithInitialCovariance([][]float64{{1, 2}, {2, 1}})},
		"1 points but 0":        {cmaes.WithWarmStart([][]float64{x0}, nil)},
		"workers":               {cmaes.WithWorkers(0)},
		"time limit":            {cmaes.WithTimeLimit(0)},
		"path":                  {cmaes.WithCheckpoint("")},
		"writer":                {cmaes.WithProgress(nil)},
		"covariance model is":   {cmaes.WithCovariance(0)},
		"WithClassic needs":     {cmaes.WithCovariance(cmaes.Diagonal), cmaes.WithClassic()},
		"option 0":              {nil},
	} {
		refuse(mention, cmaes.ErrInvalidArgument, x0, 1, o...)
	}
	refuse("none between", cmaes.ErrInvalidArgument, []float64{0.5}, 1, cmaes.WithBounds([]float64{0.2}, []float64{0.8}), cmaes.WithIntegers(0))
	refuse("population", cmaes.ErrTooLarge, x0, 1, cmaes.WithPopulation(math.MaxInt))
	refuse("variables", cmaes.ErrTooLarge, make([]float64, 100_000), 1, cmaes.WithClassic())
	_, err := cmaes.Minimize(nil, x0, 1)
	if !errors.Is(err, cmaes.ErrInvalidArgument) {
		t.Errorf("nil objective: got error %v", err)
	}
}
