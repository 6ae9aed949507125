package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/bbob"
)

// targets is the number of targets for f - f_opt: 1e2, 1e1, ..., 1e-8.
const targets = 11

func target(t int) float64 { return math.Pow10(2 - t) }

// A trial is one run on one instance.
type trial struct {
	function, n, instance int
	evaluations           int
	hits                  [targets]int // the evaluation that first reached each target, or zero
}

// A protocol says how trials are run. It is that of the recorded runs.
type protocol struct {
	budget     int // evaluations for each variable
	options    []cmaes.Option
	sameStarts bool // leave the restart points to the library
}

func (p protocol) run(t *trial, seed uint64) error {
	problem, err := bbob.New(t.function, t.n, t.instance)
	if err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(seed, uint64(t.function<<40|t.n<<20|t.instance)))
	starts := make([][]float64, 300)
	for i := range starts {
		for range t.n {
			starts[i] = append(starts[i], 8*rng.Float64()-4)
		}
	}
	options := append(slices.Clip(p.options), cmaes.WithSeed(rng.Uint64()), cmaes.WithMaxEvaluations(p.budget*t.n))
	if !p.sameStarts {
		options = append(options, cmaes.WithRestartPoints(starts[1:]...))
	}
	// The optimizer is not told the target, so that it cannot profit from it.
	o, err := cmaes.New(starts[0], 2, options...)
	for reached := 0; err == nil && !o.Done(); {
		for i, x := range o.Ask() {
			f := problem.Value(x)
			for t.evaluations++; f-problem.Optimum <= target(reached); {
				t.hits[reached] = t.evaluations
				reached++
				if reached == targets {
					return nil
				}
			}
			err = o.TellOne(i, f)
		}
	}
	return err
}

// A sample is a set of trials.
type sample []trial

func (s sample) where(keep func(trial) bool) sample {
	return slices.DeleteFunc(slices.Clone(s), func(t trial) bool { return !keep(t) })
}

// successes counts the trials that reached a target.
func (s sample) successes(target int) int {
	return len(s.where(func(t trial) bool { return t.hits[target] > 0 }))
}

// ert is the expected running time to a target: the evaluations of all trials, each
// up to its hit or its end, over the number of hits. Without a hit it is +Inf.
func (s sample) ert(target int) float64 {
	spent := 0
	for _, t := range s {
		if hit := t.hits[target]; hit > 0 {
			spent += hit
		} else {
			spent += t.evaluations
		}
	}
	return float64(spent) / float64(s.successes(target))
}

// share is the part of all targets that were reached within perVariable·n evaluations.
func (s sample) share(perVariable float64) float64 {
	reached := 0
	for _, t := range s {
		for _, hit := range t.hits {
			if hit > 0 && float64(hit) <= perVariable*float64(t.n) {
				reached++
			}
		}
	}
	return float64(reached) / float64(targets*len(s))
}
