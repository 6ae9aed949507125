// Coverage measures how honest the results of WithNoise are: how often F ± 2·StdErr covers the
// true mean at X, how often a target is claimed, and whether X meets the means of constraints.
//
//	go run ./coverage -only errors,targets,constraints
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cmaes/cmaes/bench/internal/jobs"
	"github.com/cmaes/cmaes/bench/internal/lists"
)

var (
	seeds   = lists.Flag("seeds", "20001-21000", "seeds of the runs; tune on others")
	budgets = lists.Flag("budgets", "100,300,1000", "evaluations of a run")
	only    = flag.String("only", "errors,targets,constraints", "the tables to print")
	match   = flag.String("match", "", "print only the rows whose names contain this")
)

func main() {
	flag.Parse()
	tables := map[string]func(){"errors": printErrors, "targets": printTargets, "constraints": printConstraints}
	for name := range strings.SplitSeq(*only, ",") {
		table, known := tables[name]
		if !known {
			log.Fatalf("there is no table %q", name)
		}
		table()
	}
}

// An outcome is what one run adds to a cell.
type outcome interface{ verdict | claim | solution }

// A trial makes one run, which draws its noise from rng.
type trial[T outcome] = func(budget int, seed uint64, rng *rand.Rand) (T, error)

// printRow prints a cell for each budget, unless the row is not wanted.
func printRow[T outcome](title string, run trial[T], cell func([]T) string) {
	if !strings.Contains(title, *match) {
		return
	}
	fmt.Print(title)
	for _, budget := range *budgets {
		fmt.Print(" ", cell(overSeeds(budget, run)))
	}
	fmt.Println()
}

// overSeeds returns the outcome of a run with each seed.
func overSeeds[T outcome](budget int, run trial[T]) []T {
	outcomes := make([]T, len(*seeds))
	err := jobs.Run(len(outcomes), func(i int) (err error) {
		seed := uint64((*seeds)[i])
		outcomes[i], err = run(budget, seed, rand.New(rand.NewPCG(seed, 1)))
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	return outcomes
}

func percent(count int) float64 { return 100 * float64(count) / float64(len(*seeds)) }

// quantile returns zero for no values.
func quantile(share float64, values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)))]
}
