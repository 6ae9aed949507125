package history

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/tune"
)

func TestWarmStartTakesOnlyGoodEvaluations(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		past := []cmaes.Evaluation{
			{X: []float64{10, 10}, F: math.NaN()},
			{X: []float64{20, 20}, F: -9 * sign, Err: errors.New("crashed")},
			{X: []float64{30, 30}, F: -9 * sign, Infeasible: true},
			{X: []float64{40, 40}, F: 3 * sign},
			{X: []float64{50, 50}, F: 1 * sign},
			{X: []float64{50, 50}, F: 1 * sign},
			{X: []float64{60, 60}, F: 2 * sign},
		}
		options := []cmaes.Option{cmaes.WithSeed(1), WarmStart(past)}
		if sign < 0 {
			options = append(options, cmaes.WithMaximize())
		}
		opt, err := cmaes.New([]float64{0, 0}, 1, options...)
		must(t, err)
		if mean := opt.Mean(); math.Abs(mean[0]-50) > 1e-9 {
			t.Errorf("the search starts at %v", mean)
		}
		batch := opt.Ask()
		for _, at := range []float64{50, 60} {
			if !slices.ContainsFunc(batch, func(x []float64) bool { return x[0] == at }) {
				t.Errorf("%v is not in %v", at, batch)
			}
		}
	}
}

func TestWarmStartFromNothingIsCold(t *testing.T) {
	opt, err := cmaes.New([]float64{1, 2}, 1, WarmStart(samples[:1]))
	must(t, err)
	if mean := opt.Mean(); !slices.Equal(mean, []float64{1, 2}) {
		t.Errorf("the search starts at %v", mean)
	}
}

func TestALaterWarmStartReplacesAllOfIt(t *testing.T) {
	earlier := WarmStart([]cmaes.Evaluation{{X: []float64{9, 9}, F: 1}})
	later := cmaes.WithWarmStart([][]float64{{5, 5}}, []float64{1})
	both, err := cmaes.New([]float64{0, 0}, 1, cmaes.WithSeed(1), earlier, later)
	must(t, err)
	alone, err := cmaes.New([]float64{0, 0}, 1, cmaes.WithSeed(1), later)
	must(t, err)
	if got, want := both.Ask(), alone.Ask(); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWarmStartKeepsToNarrowerBoundsAndToInitialPoints(t *testing.T) {
	var past []cmaes.Evaluation
	for x := range 9 {
		past = append(past, cmaes.Evaluation{X: []float64{float64(x)}, F: float64(x)})
	}
	opt, err := cmaes.New([]float64{7.5}, 1, cmaes.WithInitialPoints([]float64{6.5}), WarmStart(past),
		cmaes.WithBounds([]float64{3.5}, []float64{8}), cmaes.WithPopulation(6))
	must(t, err)
	batch := slices.Concat(opt.Ask()...)
	if slices.Min(batch) < 3.5 || !slices.Contains(batch, 4) || !slices.Contains(batch, 5) || !slices.Contains(batch, 6.5) {
		t.Errorf("the first batch is %v", batch)
	}
}

func TestChoicesAreLoggedAndFoundByTheirLabels(t *testing.T) {
	type before struct {
		Solver string `tune:"sgd|adam|lion|''"`
		Batch  int    `tune:"8|16|32"`
	}
	type after struct {
		Solver string `tune:"lion|other|sgd"`
		Batch  int    `tune:"4|8|16|32|64"`
	}
	path, costs := fileWith(t, ""), map[string]float64{"adam": -100, "lion": -50}
	l := openLog(t, path)
	_, _, err := tune.Minimize(t.Context(), before{"", 8}, func(_ context.Context, c before) (float64, error) {
		return costs[c.Solver] - float64(c.Batch), nil
	}, cmaes.WithRecord(l.Record), cmaes.WithSeed(1), cmaes.WithInitialPoints([]float64{2, 2}, []float64{1, 2}), cmaes.WithMaxEvaluations(30))
	must(t, errors.Join(err, l.Close()))
	if text := textOf(t, path); !strings.Contains(text, ",2 (lion),2 (32),-82,") || !strings.Contains(text, ",3 (''),0 (8),-8,") {
		t.Fatalf("the log is\n%s", text)
	}

	past, err := ReadLog(path)
	must(t, err)
	tuner, err := tune.New(after{"other", 4}, WarmStart(past))
	must(t, err)
	if mean := tuner.Optimizer().Mean(); mean[0] != 0 || math.Round(mean[1]) != 3 {
		t.Errorf("the search starts at %v, and not at lion and 32", mean)
	}
}
