package stop_test

import (
	"math"
	"testing"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/shape"
	"github.com/cmaes/cmaes/internal/space"
	"github.com/cmaes/cmaes/internal/stop"
)

func TestDecide(t *testing.T) {
	for name, test := range map[string]struct {
		facts stop.Facts
		want  stop.Reason
	}{
		"nothing yet":            {stop.Facts{}, stop.Running},
		"under way":              {stop.Facts{HasValue: true}, stop.Running},
		"-Inf before all":        {stop.Facts{Unbounded: true, HasValue: true, Reached: true, Spent: true}, stop.Unbounded},
		"target before budget":   {stop.Facts{HasValue: true, Reached: true, Spent: true}, stop.Target},
		"budget before the run":  {stop.Facts{HasValue: true, Spent: true, Last: stop.Flat, Standing: stop.Flat}, stop.Budget},
		"the best run counts":    {stop.Facts{HasValue: true, Last: stop.Stagnation, Standing: stop.StepTolerance}, stop.StepTolerance},
		"no value, spent":        {stop.Facts{Spent: true}, stop.NoFiniteValue},
		"no value, ended":        {stop.Facts{Last: stop.Flat, Standing: stop.Flat}, stop.NoFiniteValue},
		"infeasible so far":      {stop.Facts{Infeasible: true}, stop.Running},
		"infeasible, ended":      {stop.Facts{Infeasible: true, Last: stop.Flat, Standing: stop.Flat}, stop.Infeasible},
		"infeasible, but spent":  {stop.Facts{Infeasible: true, Spent: true, Last: stop.Flat}, stop.Budget},
		"infeasible, but astray": {stop.Facts{Infeasible: true, Last: stop.Diverged, Standing: stop.Diverged}, stop.Diverged},
	} {
		if got := stop.Decide(&test.facts); got != test.want {
			t.Errorf("%s: the reason is %d, want %d", name, got, test.want)
		}
	}
}

// newMonitor returns a monitor for one variable and a population of three. Its
// window is 20 generations, and its patience 133.
func newMonitor(limit int) stop.Monitor {
	s := settings.Default([]float64{0}, 1)
	records := stop.NewRecords(stop.Start{Origin: s.X0, Generations: limit, Rival: math.Inf(1)})
	return stop.NewMonitor(records, 3, space.New(&s.Variables), &s)
}

type round struct{ shape.Shape }

func (round) Widths() []float64 { return []float64{1} }

// A series gives the best cost of each generation, the gap between its costs, and the deviation.
type series func(generation float64) (best, gap, deviation float64)

func observe(m *stop.Monitor, s series, generation int) {
	best, gap, deviation := s(float64(generation))
	d := cma.Distribution{Shape: round{}, Parameters: cma.Parameters{
		Mean: []float64{1}, Unit: []float64{1}, Step: []float64{deviation},
		Narrowest: deviation, Widest: deviation, Generation: generation,
	}}
	m.Observe(stop.Summarize([]float64{best, best + gap, best + 2*gap}, []int{0, 1, 2}), &d)
}

func slope(g float64) (best, gap, deviation float64)   { return -g, 1, 1 }
func plateau(float64) (best, gap, deviation float64)   { return 1, 0, 1 }
func noRecord(float64) (best, gap, deviation float64)  { return 1, 1, 1 }
func runaway(g float64) (best, gap, deviation float64) { return -g, 1, math.Pow(16, g) }

func settling(g float64) (best, gap, deviation float64) {
	return 1 + math.Pow(2, -g), max(math.Pow(2, -g), 1e-14), 1
}

func shrinking(g float64) (best, gap, deviation float64) {
	return math.Pow(2, -g), math.Pow(2, -g), math.Pow(2, -g)
}

func TestMonitorEndsARun(t *testing.T) {
	const horizon = 500
	for name, test := range map[string]struct {
		series series
		limit  int
		want   stop.Reason
		when   int
	}{
		"slope":         {slope, 0, stop.Running, horizon},
		"limited slope": {slope, 50, stop.Stagnation, 50},
		"plateau":       {plateau, 0, stop.Flat, 20},
		"no record":     {noRecord, 0, stop.Stagnation, 1 + 133 + 1},
		"runaway":       {runaway, 0, stop.Diverged, 25},             // 16^25 > 1e30
		"settling":      {settling, 0, stop.ValueTolerance, 42 + 20}, // 2^-41 < 1e-12/2
		"shrinking":     {shrinking, 0, stop.StepTolerance, 37},      // 2^-37 < 1e-11
	} {
		m, generation := newMonitor(test.limit), 0
		for generation < horizon && !m.HasEnded() {
			generation++
			observe(&m, test.series, generation)
		}
		if m.Reason != test.want || generation != test.when || m.Fresh != m.HasEnded() {
			t.Errorf("%s: reason %d (fresh: %v) in generation %d, want %d in %d", name, m.Reason, m.Fresh, generation, test.want, test.when)
		}
	}
}

func TestAnEndStandsUntilTheRunIsReopened(t *testing.T) {
	m := newMonitor(0)
	observe(&m, runaway, 30)
	observe(&m, slope, 31)
	if m.Reason != stop.Diverged || m.Fresh {
		t.Errorf("the reason is %d (fresh: %v), want an old divergence", m.Reason, m.Fresh)
	}
	m.Reopen(1000)
	observe(&m, noRecord, 1001)
	if m.HasEnded() {
		t.Errorf("the reopened run ended at once, for reason %d", m.Reason)
	}
}

func TestFailuresEndARun(t *testing.T) {
	for _, test := range []struct {
		hasValue         bool
		when             int
		want, afterValue stop.Reason
	}{
		{false, 20, stop.NoFiniteValue, stop.Running},
		{true, 100, stop.Stagnation, stop.Stagnation},
	} {
		m := newMonitor(0)
		for m.Failures < 500 && !m.HasEnded() {
			m.ObserveFailure(test.hasValue)
		}
		if m.Reason != test.want || m.Failures != test.when {
			t.Errorf("%+v: reason %d after %d failures", test, m.Reason, m.Failures)
		}
		observe(&m, slope, 1)
		if m.Reason != test.afterValue || m.Failures != 0 {
			t.Errorf("%+v: reason %d and %d failures after a value", test, m.Reason, m.Failures)
		}
	}
}
