// Verdict runs problems with known optima, and counts how often the search solves
// them and how often it wrongly says that it converged.
//
//	go run ./verdict -set convex -count 2000
//	go run ./verdict -set cases -count 20 -match ridges -model diagonal -v
//	go run ./verdict -set constrained -count 200 -budget 50000 -surrogate
//
// A converged run is false unless it is solved or, in the set of fits, at a local
// optimum. A seed picks both the problem and the search, so -from SEED -count 1
// repeats a run. The column "until solved" is the geometric mean of the evaluations
// up to the first solution, over the runs that came upon one.
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/jobs"
	"github.com/cmaes/cmaes/internal/suite"
)

var models = map[string]cmaes.Option{
	"full":          cmaes.WithCovariance(cmaes.Full),
	"diagonal":      cmaes.WithCovariance(cmaes.Diagonal),
	"lowrank":       cmaes.WithCovariance(cmaes.LowRank),
	"limitedmemory": cmaes.WithCovariance(cmaes.LimitedMemory),
	"classic":       cmaes.WithClassic(),
}

func main() {
	set := flag.String("set", "convex", "convex, fits, smooth, cases, constrained or constrained-cases")
	from := flag.Uint64("from", 1, "the first seed")
	count := flag.Uint64("count", 20, "seeds; for cases, runs of each")
	model := flag.String("model", "full", "full, diagonal, lowrank, limitedmemory or classic")
	match := flag.String("match", "", "run only the problems whose names match this `regexp`")
	budget := flag.Int("budget", 0, "evaluations for each run; 0 for no limit but a case's own")
	surrogate := flag.Bool("surrogate", false, "search with the surrogate")
	workers := flag.Int("workers", 0, "runs at once; 0 for one on each core")
	verbose := flag.Bool("v", false, "print each run that is not both solved and converged")
	flag.Parse()
	runtime.GOMAXPROCS(*workers)

	if models[*model] == nil {
		log.Fatalf("no model is named %q", *model)
	}
	options := []cmaes.Option{models[*model]}
	if *budget != 0 {
		options = append(options, cmaes.WithMaxEvaluations(*budget))
	}
	if *surrogate {
		options = append(options, cmaes.WithSurrogate())
	}
	pattern, err := regexp.Compile(*match)
	if err != nil {
		log.Fatal(err)
	}
	trials, err := plan(*set, *from, *count, pattern)
	if err != nil {
		log.Fatal(err)
	}
	err = jobs.Run(len(trials), func(i int) error {
		trials[i].run(options)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	if *verbose {
		printMisses(trials)
	}
	printTable(trials)
}

func plan(set string, from, count uint64, pattern *regexp.Regexp) ([]*trial, error) {
	var problems func(seed uint64) []suite.Problem
	switch set {
	case "convex":
		problems = single(suite.Convex)
	case "fits":
		problems = single(suite.Fit)
	case "smooth":
		problems = single(suite.Smooth)
	case "cases":
		problems = fixed(suite.Cases())
	case "constrained":
		problems = single(suite.Constrained)
	case "constrained-cases":
		problems = fixed(suite.ConstrainedCases())
	default:
		return nil, fmt.Errorf("no set is named %q", set)
	}
	var trials []*trial
	for seed := from; seed < from+count; seed++ {
		for _, p := range problems(seed) {
			if pattern.MatchString(p.Name) {
				trials = append(trials, &trial{problem: p, seed: seed, localCounts: set == "fits"})
			}
		}
	}
	if len(trials) == 0 {
		return nil, fmt.Errorf("no problem in %d seeds matches %q", count, pattern)
	}
	return trials, nil
}

func fixed(cases []suite.Problem) func(uint64) []suite.Problem {
	return func(uint64) []suite.Problem { return cases }
}

func single(generate func(seed uint64) suite.Problem) func(uint64) []suite.Problem {
	return func(seed uint64) []suite.Problem { return []suite.Problem{generate(seed)} }
}
