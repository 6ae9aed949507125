package main

import (
	"cmp"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/timing"
	"github.com/cmaes/cmaes/history"
)

// A way is one row of a table. The zero value is a plain search.
type way struct {
	name    string
	options recipe
	drive   driver // nil if any of the drivers will do
	budget  int    // if not the usual one
	largest int    // the most variables with which it is quick enough, if there is a limit
}

var ways = []way{
	{name: "Ask/Tell", drive: askTell},
	{name: "Ask/TellOne", drive: askTellOne},
	{name: "Next/Report", drive: nextReport},
	{name: "Run", drive: run},
	{name: "RunBatch", drive: runBatch},
	{name: "gonumopt", drive: throughGonum},
	{name: "New, in evaluations", drive: onlyNew},

	{name: "bounds, optimum inside", options: within(-5, 5)},
	{name: "bounds, optimum on them", options: within(1, 9)},
	{name: "half integers", options: halfOnGrid(1)},
	{name: "half steps of 0.1", options: halfOnGrid(0.1)},
	{name: "all integers", options: ofKind(cmaes.WithIntegers, 1, -1000, 1000)},
	{name: "log scale", options: ofKind(cmaes.WithLogScale, 1, 1e-3, 10)},
	{name: "periodic", options: ofKind(cmaes.WithPeriodic, 1, -5, 5)},
	{name: "a third categories", options: ofKind(cmaes.WithCategories, 3, -2, 3)},
	{name: "names and scales", options: namedAndScaled},

	{name: "one linear constraint", options: linear(func(int) int { return 1 }, math.Inf(1))},
	{name: "n/2 linear constraints", options: linear(func(n int) int { return n / 2 }, math.Inf(1)), largest: 100},
	{name: "one linear equality", options: linear(func(int) int { return 1 }, 1)},
	{name: "one constraint", options: with(cmaes.WithConstraints(firstAboveOne))},
	{name: "one told constraint", options: with(cmaes.WithToldConstraints()), drive: runConstrained},
	{name: "one equality", options: with(cmaes.WithEqualities(firstAboveOne, 1e-6))},
	{name: "n/2 constraints", options: with(cmaes.WithConstraints(pairsAboveOne)), largest: 100},

	{name: "4 workers", options: with(cmaes.WithWorkers(4))},
	{name: "WithAsync", options: with(cmaes.WithAsync())},
	{name: "WithAsync, 4 workers", options: with(cmaes.WithAsync(), cmaes.WithWorkers(4)), drive: run},
	{name: "WithAsync, Next/Report", options: with(cmaes.WithAsync()), drive: nextReport},
	{name: "WithTimeLimit", options: with(cmaes.WithTimeLimit(time.Hour))},
	{name: "WithCallTimeLimit", options: with(cmaes.WithCallTimeLimit(time.Hour)), drive: run},
	{name: "WithContinueOnError", options: with(cmaes.WithContinueOnError()), drive: run},

	{name: "WithRecord", options: with(cmaes.WithRecord(func(cmaes.Evaluation) {}))},
	{name: "WithObserver", options: with(cmaes.WithObserver(func(g cmaes.Generation) bool { return g.Mean() == nil }))},
	{name: "WithProgress", options: with(cmaes.WithProgress(io.Discard))},
	{name: "history.Recorder", options: func(int) options { return options{cmaes.WithObserver(new(history.Recorder).Observe)} }},
	{name: "tune.Codec", options: within(-5, 5), drive: decoding},

	{name: "BIPOP", options: with(cmaes.WithRestarts(cmaes.BIPOP)), budget: 50_000, largest: 100},
	{name: "λ = 1000", options: with(cmaes.WithPopulation(1000)), budget: 10_000},
	{name: "WithLongJumps", options: with(cmaes.WithLongJumps())},
	{name: "WithNoise", options: with(cmaes.WithNoise())},
	{name: "WithCommonSeeds", options: with(cmaes.WithCommonSeeds()), drive: run},
	{name: "WithSource", options: func(int) options { return options{cmaes.WithSource(rand.NewPCG(1, 2))} }, drive: unseeded},
	{name: "Diagonal", options: with(cmaes.WithCovariance(cmaes.Diagonal))},
	{name: "LowRank", options: with(cmaes.WithCovariance(cmaes.LowRank))},
	{name: "LimitedMemory", options: with(cmaes.WithCovariance(cmaes.LimitedMemory))},
	{name: "WithClassic", options: with(cmaes.WithClassic()), budget: 500},
}

// models are the ways whose cost has little to do with that of a plain search, which comes first.
var models = []way{
	{name: "plain"},
	{name: "WithSurrogate", options: with(cmaes.WithSurrogate()), budget: 400},
	{name: "WithSurrogate, WithNoise", options: with(cmaes.WithSurrogate(), cmaes.WithNoise()), budget: 1000},
	{name: "3n constraints, 2n at a vertex", options: atVertex, largest: 100},
	{name: "3n linear ones, 2n at a vertex", options: atLinearVertex, budget: 2000, largest: 100},
	{name: "tune.Minimize", drive: tuning, budget: 100},
	{name: "fit.LeastSquares", drive: fitting},
	{name: "pareto.Minimize, 2 objectives", drive: front(2)},
	{name: "pareto.Minimize, 3 objectives", drive: front(3)},
	{name: "history.Log", drive: logging, budget: 1000},
}

func (w way) fits(n int) bool { return w.largest == 0 || n <= w.largest }

// runner returns the way's search, through its own driver or else the usual one.
func (w way) runner(usual driver) timing.Runner {
	drive := w.drive
	if drive == nil {
		drive = usual
	}
	return func(f objective, n int, seed uint64) error {
		// Of a large search only the beginning is affordable.
		all := options{cmaes.WithSeed(seed), cmaes.WithMaxEvaluations(cmp.Or(w.budget, min(300*n, 2_000_000/n)))}
		if w.options != nil {
			all = append(all, w.options(n)...)
		}
		err := drive(f, filled(n, 3), all)
		if errors.Is(err, cmaes.ErrInfeasible) {
			return nil // within so small a budget
		}
		return err
	}
}

// A recipe gives options for n variables.
type recipe func(n int) options

func with(given ...cmaes.Option) recipe { return func(int) options { return given } }

func within(lower, upper float64) recipe {
	return func(n int) options { return options{cmaes.WithBounds(filled(n, lower), filled(n, upper))} }
}

func halfOnGrid(step float64) recipe {
	return func(n int) options { return options{cmaes.WithSteps(append(filled(n/2, step), filled(n-n/2, 0)...))} }
}

// ofKind makes one in so many variables of a kind, and gives all the same bounds.
func ofKind(kind func(indices ...int) cmaes.Option, every int, lower, upper float64) recipe {
	return func(n int) options {
		var indices []int
		for j := 0; j < n; j += every {
			indices = append(indices, j)
		}
		return append(within(lower, upper)(n), kind(indices...))
	}
}

func namedAndScaled(n int) options {
	names := make([]string, n)
	for j := range names {
		names[j] = "v" + strconv.Itoa(j)
	}
	return options{cmaes.WithNames(names...), cmaes.WithScales(filled(n, 2))}
}

// linear holds so many means of two variables between 1, which cuts the optimum off, and upper.
func linear(count func(n int) int, upper float64) recipe {
	return func(n int) options {
		rows := make([][]float64, count(n))
		for i := range rows {
			rows[i] = make([]float64, n)
			rows[i][2*i], rows[i][2*i+1] = 0.5, 0.5
		}
		return options{cmaes.WithLinearConstraints(rows, filled(len(rows), 1), filled(len(rows), upper))}
	}
}

// cone returns 3n random rows·x ≤ limits that x0 meets, of which 2n meet at (1, ..., 1).
func cone(n int) (rows [][]float64, limits []float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range 3 * n {
		row := make([]float64, n)
		for j := range row {
			row[j] = rng.NormFloat64()
		}
		floats.Scale(-math.Copysign(1, floats.Sum(row)), row)
		rows, limits = append(rows, row), append(limits, floats.Sum(row)+float64(i/(2*n)))
	}
	return rows, limits
}

func atLinearVertex(n int) options {
	rows, limits := cone(n)
	return options{cmaes.WithLinearConstraints(rows, filled(len(rows), math.Inf(-1)), limits)}
}

// atVertex hides the same rows in a function, whose cost counts as the library's.
func atVertex(n int) options {
	rows, limits := cone(n)
	return options{cmaes.WithConstraints(func(x []float64) []float64 {
		g := make([]float64, len(rows))
		for i, row := range rows {
			g[i] = floats.Dot(row, x) - limits[i]
		}
		return g
	})}
}

func firstAboveOne(x []float64) []float64 { return []float64{1 - x[0]} }

func pairsAboveOne(x []float64) []float64 {
	g := make([]float64, len(x)/2)
	for i := range g {
		g[i] = 1 - (x[2*i]+x[2*i+1])/2
	}
	return g
}

func filled(n int, v float64) []float64 { return slices.Repeat([]float64{v}, n) }
