// Speed times this library and its Go peers, interleaved on one core, and
// prints each one's own time for an evaluation.
//
//	go run ./speed
//	go run ./speed -peer PROGRAM
//
// A peer in another language is a program that takes n as its argument, does the same work, and
// prints its own CPU microseconds an evaluation.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os/exec"
	"runtime"
	"strconv"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/lists"
	"github.com/cmaes/cmaes/bench/internal/timing"
)

func main() {
	sizes := lists.Flag("n", "2,10,40,100,200,1000", "numbers of variables")
	repeats := flag.Int("repeats", 3, "timings of which the median is reported")
	peer := flag.String("peer", "", "a program that times another library")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	fmt.Printf("%s\nCPU µs an evaluation, less the objective's; median of %d\n\n", timing.Machine(), *repeats)
	fmt.Printf("%5s %10s %10s %8s %10s %8s %10s %8s\n", "n", "cmaes", "gonum", "×", "goptuna", "×", "peer", "×")
	for _, n := range *sizes {
		if n < 2 {
			log.Fatal("-n: the ellipsoid needs two variables or more")
		}
		times := timing.Medians(*repeats, inProcess(runOurs, n, true), inProcess(runGonum, n, true), inProcess(runGoptuna, n, n <= goptunaLimit), outside(*peer, n))
		fmt.Printf("%5d %10.3f", n, times[0])
		for _, t := range times[1:] {
			fmt.Printf(" %10.3f %8.2f", t, t/times[0])
		}
		fmt.Println()
	}
	fmt.Printf("\nto 1e-8, the objective included; mean of several runs\n%5s %12s %12s\n", "n", "evaluations", "CPU seconds")
	for _, n := range []int{10, 40, 100} {
		solve(n)
	}
}

// inProcess returns the timing of a Go library, which is NaN unless it is wanted.
func inProcess(run timing.Runner, n int, wanted bool) func() float64 {
	return func() float64 {
		if !wanted {
			return math.NaN()
		}
		return timing.Own(timing.NewEllipsoid(n).Value, n, 200*time.Millisecond, run)
	}
}

// outside returns the timing of a program, which is NaN without one.
func outside(program string, n int) func() float64 {
	return func() (microseconds float64) {
		if program == "" {
			return math.NaN()
		}
		out, err := exec.Command(program, strconv.Itoa(n)).Output()
		if err == nil {
			_, err = fmt.Sscan(string(out), &microseconds)
		}
		if err != nil {
			log.Fatalf("-peer: %v", err)
		}
		return microseconds
	}
}

func solve(n int) {
	f, runs, evaluations, began := timing.NewEllipsoid(n).Value, max(5, 20_000/(n*n)), 0, timing.CPU()
	for seed := range uint64(runs) {
		res, err := cmaes.Minimize(f, start(n), sigma0, cmaes.WithSeed(seed), cmaes.WithTarget(1e-8))
		if err != nil || res.Stop != cmaes.StopTarget {
			log.Fatalf("n = %d: stopped as %q, %v", n, res.Stop, err)
		}
		evaluations += res.Evaluations
	}
	fmt.Printf("%5d %12d %12.4f\n", n, evaluations/runs, (timing.CPU()-began).Seconds()/float64(runs))
}
