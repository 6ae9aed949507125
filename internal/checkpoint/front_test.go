package checkpoint_test

import (
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/pareto"
)

// stepFront does one round on the distances from some points on the axes.
func stepFront(o *pareto.Optimizer, objectives int) error {
	var values [][]float64
	for _, x := range o.Ask() {
		f := make([]float64, objectives)
		for k := range f {
			for _, v := range x {
				f[k] += v * v
			}
			f[k] -= 8 * x[k%len(x)]
		}
		values = append(values, f)
	}
	return o.Tell(values)
}

func restoreAndRunFront(data []byte, f *checkpoint.File) error {
	o, err := pareto.Restore(data, hooks(f)...)
	// The runs of a front are short, so this takes in the start of another.
	for round := 0; round < 3*rounds && err == nil; round++ {
		o.Done()
		o.Result()
		err = stepFront(o, min(max(f.Parts.Frontier.Objectives, 2), 3))
	}
	return err
}

func TestEveryFieldOfAFrontMayBeWrong(t *testing.T) {
	for name, c := range map[string]struct {
		objectives int
		options    []cmaes.Option
	}{
		"two objectives":  {2, nil},
		"three on a grid": {3, []cmaes.Option{cmaes.WithSteps([]float64{0.1, 0.1, 0.1})}},
	} {
		t.Run(name, func(t *testing.T) {
			o, err := pareto.New([]float64{1, 1, 1}, 1, append(c.options, cmaes.WithSeed(1))...)
			must(t, err)
			var f *checkpoint.File
			for f == nil || len(f.Parts.Frontier.Moves.Out) == 0 {
				for range 21 {
					must(t, stepFront(o, c.objectives))
				}
				o.Ask()
				data, err := o.MarshalBinary()
				must(t, err)
				f = decode(t, data)
				must(t, restoreAndRun(data, f))
			}
			state := &f.Parts.Frontier
			state.Watch.Earlier = [][]float64{state.Archive.Points[0].F}
			state.Watch.At = f.Ledger.NextID - 800 // so that a look is due soon
			spoilFields(t, f, []string{"Parts.Frontier", "Settings.Maximized", "Ledger.Round.Source"})
		})
	}
}
