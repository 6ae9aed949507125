// Scaling measures the linear-memory models from a thousand to a million
// variables: their own time for each variable and evaluation, and the peak memory
// of the process. It runs each case in a process of its own, on one core.
//
//	go run ./scaling
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/bench/internal/timing"
)

func main() {
	n := flag.Int("n", 0, "measure only this number of variables")
	model := flag.Int("model", int(cmaes.Diagonal), "with -n: the number of the model")
	bounded := flag.Bool("bounds", false, "with -n: keep every variable in [-5, 5]")
	flag.Parse()
	if *n > 0 {
		fmt.Printf("%5.2f ns", measure(*n, cmaes.Model(*model), *bounded))
		return
	}
	fmt.Printf("%s\n%-14s %8s %18s %18s\n", timing.Machine(), "model", "n", "no bounds", "bounds")
	for i, name := range []string{"Diagonal", "LowRank", "LimitedMemory"} {
		for n := 1000; n <= 1_000_000; n *= 10 {
			fmt.Printf("%-14s %8d", name, n)
			for _, bounds := range []string{"-bounds=false", "-bounds"} {
				child := exec.Command(os.Args[0], "-n", strconv.Itoa(n), "-model", strconv.Itoa(int(cmaes.Diagonal)+i), bounds)
				out, err := child.Output()
				if err != nil {
					log.Fatal(err)
				}
				fmt.Printf(" %s %5d MiB", out, child.ProcessState.SysUsage().(*syscall.Rusage).Maxrss/1024)
			}
			fmt.Println()
		}
	}
}

func measure(n int, model cmaes.Model, bounded bool) (nanoseconds float64) {
	runtime.GOMAXPROCS(1)
	filled := func(v float64) []float64 { return slices.Repeat([]float64{v}, n) }
	options := []cmaes.Option{cmaes.WithCovariance(model), cmaes.WithMaxEvaluations(max(1500, 200_000_000/n))}
	if bounded {
		options = append(options, cmaes.WithBounds(filled(-5), filled(5)))
	}
	return 1000 / float64(n) * timing.Own(timing.NewEllipsoid(n).Value, n, 200*time.Millisecond, func(f func([]float64) float64, _ int, seed uint64) error {
		_, err := cmaes.Minimize(f, filled(3), 2, append(options, cmaes.WithSeed(seed))...)
		return err
	})
}
