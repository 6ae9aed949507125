package jump_test

import (
	"math"
	"slices"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/part/parttest"
	"github.com/cmaes/cmaes/internal/stop"
	"github.com/cmaes/cmaes/internal/testfn"
)

// ruggedPairs is Rastrigin's function, rotated in pairs, plus one. It is rounded so that no
// transformation's own rounding makes two values equal.
func ruggedPairs(x []float64) float64 {
	y := make([]float64, len(x))
	for i := 0; i < len(x); i += 2 {
		y[i], y[i+1] = 0.8*x[i]+0.6*x[i+1], 0.6*x[i]-0.8*x[i+1]
	}
	return 1 + math.Round(1e9*testfn.Rastrigin(y))/1e9
}

// Only the end of a run may depend on the size of the values. BIPOP jumps from its first restart
// on, so the tolerances leave it to the steps to end the first run.
func TestIncreasingTransformationsChangeNoPoint(t *testing.T) {
	transformed := map[string]testfn.Objective{
		"convex":  func(x []float64) float64 { return math.Exp(ruggedPairs(x) / 10) },
		"concave": func(x []float64) float64 { return -math.Pow(ruggedPairs(x), -2) },
		"wavy":    func(x []float64) float64 { return ruggedPairs(x) + 0.9*math.Sin(ruggedPairs(x)) },
	}
	for name, option := range map[string]cmaes.Option{"WithLongJumps": cmaes.WithLongJumps(), "BIPOP": cmaes.WithRestarts(cmaes.BIPOP)} {
		t.Run(name, func(t *testing.T) {
			parttest.OverSeeds(t, func(t *testing.T, seed uint64) {
				options := []cmaes.Option{option, cmaes.WithSeed(seed)}
				_, want := search(t, ruggedPairs, math.MaxInt, options)
				for shape, f := range transformed {
					_, got := search(t, f, math.MaxInt, options)
					same := commonBatches(got, want)
					one, _ := search(t, ruggedPairs, same, options)
					other, _ := search(t, f, same, options)
					if same < max(len(got), len(want)) && !isEndedByValues(one) && !isEndedByValues(other) {
						t.Errorf("%s: the points differ after %d evaluations, with runs that are %v and %v", shape, one.Ledger.Evaluations, one.Run.Records.Reason, other.Run.Records.Reason)
					}
					if one.Parts.Jump.Moving.Sweeps == 0 {
						t.Errorf("%s: no jumps were compared", shape)
					}
				}
			})
		})
	}
}

// A batch is its points, and then the mean, which shows a new run even while jumps come first.
type batch = [][]float64

// search evaluates up to limit batches, and returns them and the state after the last.
func search(t *testing.T, f testfn.Objective, limit int, options []cmaes.Option) (_ *checkpoint.File, batches []batch) {
	t.Helper()
	const n = 8
	o, err := cmaes.New(testfn.Filled(n, 3), 3, append(options,
		cmaes.WithBounds(testfn.Filled(n, -5), testfn.Filled(n, 5)), cmaes.WithTolerances(0, 1e-5), cmaes.WithMaxEvaluations(4000))...)
	must(t, err)
	for !o.Done() && len(batches) < limit {
		points := o.Ask()
		batches = append(batches, append(points, o.Mean()))
		for i, x := range points {
			must(t, o.TellOne(i, f(x)))
		}
	}
	data, err := o.MarshalBinary()
	must(t, err)
	state, err := checkpoint.Decode(data)
	must(t, err)
	return state, batches
}

func commonBatches(a, b []batch) (count int) {
	for count < min(len(a), len(b)) && slices.EqualFunc(a[count], b[count], slices.Equal) {
		count++
	}
	return count
}

// isEndedByValues counts stagnation too, which ends a run whose values have settled above an earlier run's.
func isEndedByValues(state *checkpoint.File) bool {
	reason := state.Run.Records.Reason
	return reason == stop.ValueTolerance || reason == stop.Flat || reason == stop.Stagnation
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
