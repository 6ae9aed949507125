package main

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"
)

func printMisses(trials []*trial) {
	for _, t := range trials {
		if t.solved && t.converged {
			continue
		}
		p, res := t.problem, t.result
		stop := res.Stop.String()
		if t.err != nil {
			stop = t.err.Error()
		}
		fmt.Printf("%-8s seed %d  %s  sigma0 %.3g  stop %q  excess %.3g  evaluations %d  X %.7g  optimum %.7g\n",
			t.miss(), t.seed, p.Name, p.Sigma0, stop, (res.F-p.Optimum)/p.Scale, res.Evaluations, res.X, p.OptimumX)
	}
}

// miss says in a word how a run fell short of being solved and converged.
func (t *trial) miss() string {
	switch {
	case t.wrong:
		return "FALSE"
	case t.converged:
		return "local"
	case t.solved:
		return "unsure"
	default:
		return "unsolved"
	}
}

func printTable(trials []*trial) {
	kinds := map[string][]*trial{}
	for _, t := range trials {
		kinds[t.problem.Kind] = append(kinds[t.problem.Kind], t)
	}
	fmt.Printf("%-33s %5s %6s %11s %10s %29s %9s\n", "", "", "", "solved and", "false", "evaluations", "until")
	fmt.Printf("%-33s %5s %6s %11s %10s %9s %9s %9s %9s\n", "", "runs", "solved", "converged", "converged", "geo. mean", "median", "maximum", "solved")
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		printRow(kind, kinds[kind])
	}
	printRow("all", trials)
}

func printRow(name string, trials []*trial) {
	var (
		solved, both, wrong      int
		evaluations, untilSolved []float64
	)
	for _, t := range trials {
		if t.solved {
			solved++
		}
		if t.solved && t.converged {
			both++
		}
		if t.wrong {
			wrong++
		}
		if t.untilSolved > 0 {
			untilSolved = append(untilSolved, float64(t.untilSolved))
		}
		// A refused problem has no cost, and would make the geometric mean zero.
		if t.result.Evaluations > 0 {
			evaluations = append(evaluations, float64(t.result.Evaluations))
		}
	}
	if len(evaluations) == 0 {
		fmt.Printf("%-33s %5d refused\n", name, len(trials))
		return
	}
	until := "-"
	if len(untilSolved) > 0 {
		until = fmt.Sprintf("%.0f", stat.GeometricMean(untilSolved, nil))
	}
	slices.Sort(evaluations)
	fmt.Printf("%-33s %5d %6d %11d %10d %9.0f %9.0f %9.0f %9s\n", name, len(trials), solved, both, wrong,
		stat.GeometricMean(evaluations, nil), evaluations[len(evaluations)/2], slices.Max(evaluations), until)
}
