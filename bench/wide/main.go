// Wide times each way of using the library, in CPU time less the objective's. Options and
// interfaces are given as multiples of a plain Minimize, and what fits models in microseconds.
// Then it times what depends on the clock on the wall: checkpoints, cores and workers.
//
//	go run ./wide
//	go run ./wide -only 'constraint|linear' -sizes 5,50 -via Next/Report
//
// To profile one cell:
//
//	go test ./wide -bench 'Ways/LowRank/^10$' -cpuprofile cpu.out
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/cmaes/cmaes/bench/internal/lists"
	"github.com/cmaes/cmaes/bench/internal/timing"
)

var (
	only   = flag.String("only", "", `a regular expression for the rows to run; the last parts are "saving" and "wall clock"`)
	sizes  = lists.Flag("sizes", "3,10,27,77,333", "the numbers of variables, from 3")
	via    = flag.String("via", "Minimize", "the interface for the rows that name none")
	sphere = flag.Bool("sphere", false, "minimize a sphere, whose variables are not coupled")
	least  = flag.Duration("least", 25*time.Millisecond, "the CPU time of a measurement; more is steadier")
)

func main() {
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	if drivers[*via] == nil {
		log.Fatalf("there is no interface %q", *via)
	}
	fmt.Println(timing.Machine())
	cores := runtime.GOMAXPROCS(1)
	printTable("times a plain Minimize", ways, wanted, multiple)
	printTable("µs an evaluation", models, wanted, microseconds)
	runtime.GOMAXPROCS(cores)
	if wanted.MatchString("saving") {
		saving()
	}
	if wanted.MatchString("wall clock") {
		wallClock()
	}
}

// A measure gives the figure of one cell.
type measure func(run timing.Runner, n int) float64

func printTable(title string, all []way, wanted *regexp.Regexp, cell measure) {
	rows := slices.DeleteFunc(slices.Clone(all), func(w way) bool { return !wanted.MatchString(w.name) })
	if len(rows) == 0 {
		return
	}
	fmt.Printf("\n%-36s", title+", n =")
	for _, n := range *sizes {
		fmt.Printf(" %8d", n)
	}
	for _, w := range rows {
		fmt.Printf("\n%-36s", w.name)
		for _, n := range *sizes {
			if w.fits(n) {
				fmt.Printf(" %8.2f", cell(w.runner(drivers[*via]), n))
			}
		}
	}
	fmt.Println()
}

// multiple is the median of three comparisons, or a single one of a search that takes long.
func multiple(run timing.Runner, n int) float64 {
	var ratios []float64
	for began := timing.CPU(); len(ratios) != 3 && (len(ratios) != 1 || timing.CPU()-began < 6**least); {
		ratios = append(ratios, microseconds(run, n)/microseconds(way{}.runner(minimize), n))
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}

func microseconds(run timing.Runner, n int) float64 {
	return timing.Own(objectiveIn(n), n, *least, run)
}

func objectiveIn(n int) objective {
	if *sphere {
		return timing.Rotated(filled(n, 1)).Value
	}
	return timing.NewEllipsoid(n).Value
}
