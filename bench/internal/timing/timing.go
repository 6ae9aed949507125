// Package timing measures an optimizer's own CPU time. It needs a Unix system.
package timing

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cmaes/cmaes/internal/kernel"
)

// Machine describes the CPU, the kernels in use and the Go release.
func Machine() string {
	name := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if m := regexp.MustCompile(`cpu family\s*: (.*)\n.*\nmodel name\s*: (.*)`).FindSubmatch(info); m != nil {
		name = fmt.Sprintf("%s (family %s)", m[2], m[1])
	}
	return fmt.Sprintf("%s, %s kernels, %s", name, kernel.Name(), runtime.Version())
}

// CPU returns the process's CPU time so far, the garbage collector's included.
func CPU() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// A Runner does one run of an optimizer on f, in n variables.
type Runner func(f func([]float64) float64, n int, seed uint64) error

// Medians takes the timings in turn, so that a change in the machine's pace meets all alike.
func Medians(repeats int, timings ...func() float64) []float64 {
	times := make([][]float64, len(timings))
	for range repeats {
		for i, timing := range timings {
			times[i] = append(times[i], timing())
		}
	}
	medians := make([]float64, len(timings))
	for i, t := range times {
		slices.Sort(t)
		medians[i] = t[len(t)/2]
	}
	return medians
}

// Own returns the CPU microseconds of an evaluation, less those of f, from runs that
// take at least so long together.
func Own(f func([]float64) float64, n int, least time.Duration, run Runner) float64 {
	return perCall(f, n, least, run) - perCall(f, n, least/4, callOnly)
}

func callOnly(f func([]float64) float64, n int, _ uint64) error {
	x := slices.Repeat([]float64{3}, n)
	for range 1 + 100_000/n {
		f(x)
	}
	return nil
}

func perCall(f func([]float64) float64, n int, least time.Duration, run Runner) float64 {
	var calls atomic.Int64
	counted := func(x []float64) float64 {
		calls.Add(1)
		return f(x)
	}
	runtime.GC()
	began := CPU()
	for seed := uint64(1); CPU()-began < least; seed++ {
		if err := run(counted, n, seed); err != nil {
			log.Fatal(err)
		}
	}
	return (CPU() - began).Seconds() * 1e6 / float64(calls.Load())
}
