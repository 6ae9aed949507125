// Package parttest builds a [part.View] by hand, to test a part without the loop of
// package cmaes. Nothing here adapts: the distribution stays where a test puts it.
package parttest

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/shape"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

var seeds = flag.Int("seeds", 4, "the number of seeds with which each case runs")

// OverSeeds runs test once for each of several seeds.
func OverSeeds(t *testing.T, test func(t *testing.T, seed uint64)) {
	t.Helper()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(t, seed) })
	}
}

// A View is a part's view, with the books behind it.
type View struct {
	*part.View
	books *ledger.Ledger
}

// New returns the view of a first run that has just begun, with an uncorrelated
// distribution and a population of lambda.
func New(t *testing.T, s *settings.Settings, lambda int) View {
	t.Helper()
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	sp := space.New(&s.Variables)
	n := sp.Dimension()
	d := &cma.Distribution{
		Parameters: cma.Parameters{Mean: sp.Encoded(s.X0), Unit: slices.Clone(sp.Unit), D: num.Ones(n), Step: make([]float64, n)},
		Shape:      shape.Identity(n),
	}
	p := &cma.Population{
		Samples: cma.Samples{
			Z: kernel.NewMatrix(lambda, n), Y: kernel.NewMatrix(lambda, n),
			Norm2: make([]float64, lambda), Centre: make([]float64, n), Scale: make([]float64, n),
		},
		Scores: cma.Scores{Outcomes: make([]cma.Outcome, lambda), Costs: make([]float64, lambda)},
		Order:  make([]int, lambda), Weights: slices.Repeat([]float64{1 / float64(lambda/2)}, lambda/2),
	}
	monitor := stop.NewMonitor(stop.NewRecords(stop.Start{Origin: slices.Clone(d.Mean), Rival: math.Inf(1)}), lambda, sp, s)
	books := ledger.New(new(ledger.State), sp, 1, s.Budget.Or(math.MaxInt), func(dst []float64, stride, from, to int) { p.Points(dst, stride, from, to, sp) })
	v := View{books: books, View: &part.View{
		Home: sp, Space: sp, Distribution: d, Population: p,
		Records: &monitor.Records, Limits: &monitor.Limits, Totals: &books.Totals, Course: new(part.Course),
	}}
	v.SetSigma(1)
	return v
}

// SetSigma sets the deviations, relative to the initial ones.
func (v View) SetSigma(sigma float64) {
	d := v.Distribution
	d.Sigma, d.Narrowest, d.Widest = sigma, sigma, sigma
	floats.ScaleTo(d.Step, sigma, d.Unit)
}

// SetEnded says that the latest generation has ended the run, settled at the given cost.
func (v View) SetEnded(reason stop.Reason, cost float64) {
	r := v.Records
	r.Reason, r.Fresh, r.Best, r.Settled = reason, true, cost, stop.Band{Low: cost, High: cost}
}

// Sample draws a generation, and returns its rows.
func (v View) Sample(rng *random.Generator) (rows []int) {
	p := v.Population
	for row := range p.Norm2 {
		z := p.Z.Row(row)
		rng.Normals(z)
		p.Norm2[row], rows = floats.Dot(z, z), append(rows, row)
	}
	v.Distribution.Shape.Color(&p.Y, &p.Z)
	p.Reset(&v.Distribution.Parameters)
	return rows
}

// Point returns a sample as the objective sees it.
func (v View) Point(row int) []float64 {
	x := make([]float64, len(v.Space.X0))
	v.Population.Point(x, row, v.Space)
	return x
}

// EvaluateRows gives samples their costs, books them, and ranks the population.
func (v View) EvaluateRows(cost func([]float64) float64, rows []int) {
	p := v.Population
	v.books.Begin("", v.Distribution.Widest, false)
	v.books.RequestRows(rows)
	for i, c := range v.closeRound(cost) {
		p.Costs[rows[i]], p.Outcomes[rows[i]] = c, cma.Outcome{Evaluated: true, Cost: c}
	}
	p.RoundSize = len(rows)
	num.Rank(p.Order, p.Costs)
}

// Evaluate books points that are not samples, and returns their costs. The view has their outcomes.
func (v View) Evaluate(cost func([]float64) float64, points ...[]float64) []float64 {
	v.books.Begin("points", v.Distribution.Widest, false)
	v.books.RequestPoints(points)
	costs := v.closeRound(cost)
	v.Outcomes = nil
	for _, c := range costs {
		v.Outcomes = append(v.Outcomes, cma.Outcome{Evaluated: true, Cost: c})
	}
	return costs
}

func (v View) closeRound(cost func([]float64) float64) []float64 {
	v.books.OpenBatch()
	costs := make([]float64, v.books.Size())
	for i := range costs {
		x := make([]float64, len(v.Space.X0))
		v.books.Point(x, v.books.At(i))
		costs[i] = num.Cost(1, cost(x))
		v.books.Record(v.books.At(i), costs[i])
	}
	v.books.CloseBatch()
	v.books.Store(v.books.Round.Requests)
	return costs
}
