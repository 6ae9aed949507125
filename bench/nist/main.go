// Nist fits ten of NIST's Statistical Reference Datasets for nonlinear
// regression, and counts the runs that reach the certified sum of squares.
//
//	go run ./nist DIR
//	go run ./nist -scales=false -budget 0 DIR
//
// DIR holds NIST's files, such as Misra1a.dat, from
// https://www.itl.nist.gov/div898/strd/nls/nls_main.shtml.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cmaes/cmaes"
)

type model func(b []float64, x float64) float64

func saturation(b []float64, x float64) float64 { return b[0] * (1 - math.Exp(-b[1]*x)) }

func cubicRatio(b []float64, x float64) float64 {
	return (b[0] + x*(b[1]+x*(b[2]+x*b[3]))) / (1 + x*(b[4]+x*(b[5]+x*b[6])))
}

func bell(u float64) float64 { return math.Exp(-u * u) }

var models = map[string]model{
	"Misra1a": saturation, "BoxBOD": saturation, "Thurber": cubicRatio, "Hahn1": cubicRatio,
	"MGH09":    func(b []float64, x float64) float64 { return b[0] * x * (x + b[1]) / (x*(x+b[2]) + b[3]) },
	"MGH10":    func(b []float64, x float64) float64 { return b[0] * math.Exp(b[1]/(x+b[2])) },
	"Rat43":    func(b []float64, x float64) float64 { return b[0] / math.Pow(1+math.Exp(b[1]-b[2]*x), 1/b[3]) },
	"Eckerle4": func(b []float64, x float64) float64 { return b[0] / b[1] * bell((x-b[2])/b[1]/math.Sqrt2) },
	"Bennett5": func(b []float64, x float64) float64 { return b[0] * math.Pow(b[1]+x, -1/b[2]) },
	"Gauss1": func(b []float64, x float64) float64 {
		return b[0]*math.Exp(-b[1]*x) + b[2]*bell((x-b[3])/b[4]) + b[5]*bell((x-b[6])/b[7])
	},
}

type dataset struct {
	start, x, y []float64
	certified   float64
}

func read(path string) (d dataset, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return d, err
	}
	for line := range strings.Lines(string(text)) {
		scans := func(format string, values ...any) bool {
			_, err := fmt.Sscanf(strings.TrimSpace(line), format, values...)
			return err == nil
		}
		var a, b float64
		switch {
		case scans("b%d = %g", new(int), &a):
			d.start = append(d.start, a)
		case scans("Residual Sum of Squares: %g", &a):
			d.certified = a
		case d.certified > 0 && scans("%g %g", &a, &b):
			d.y, d.x = append(d.y, a), append(d.x, b)
		}
	}
	if len(d.start) == 0 || len(d.x) == 0 {
		return d, fmt.Errorf("%s: found no starting values or no data", path)
	}
	return d, nil
}

func fit(m model, d dataset, seed uint64, scaled bool, budget int) (cmaes.Result, error) {
	options := []cmaes.Option{cmaes.WithSeed(seed)}
	if scaled {
		scales := make([]float64, len(d.start))
		for j, b := range d.start {
			scales[j] = math.Abs(b)
		}
		options = append(options, cmaes.WithScales(scales))
	}
	if budget != 0 {
		options = append(options, cmaes.WithMaxEvaluations(budget))
	}
	return cmaes.Minimize(func(b []float64) (rss float64) {
		for i, x := range d.x {
			r := d.y[i] - m(b, x)
			rss += r * r
		}
		return rss
	}, d.start, 0.5, options...)
}

func main() {
	seeds := flag.Uint64("seeds", 10, "runs for each dataset")
	scaled := flag.Bool("scales", true, "give the sizes of the starting values to WithScales")
	budget := flag.Int("budget", 30_000, "evaluations for each run; 0 for no limit")
	flag.Parse()
	total := 0
	for _, name := range slices.Sorted(maps.Keys(models)) {
		d, err := read(filepath.Join(flag.Arg(0), name+".dat"))
		if err != nil {
			log.Fatal(err)
		}
		solved, stops := 0, map[cmaes.Stop]int{}
		for seed := range *seeds {
			res, err := fit(models[name], d, seed, *scaled, *budget)
			if err != nil {
				log.Fatal(err)
			}
			if res.F <= d.certified*(1+1e-6) {
				solved++
			}
			stops[res.Stop]++
		}
		fmt.Printf("%-9s %3d of %d  %v\n", name, solved, *seeds, stops)
		total += solved
	}
	fmt.Printf("%-9s %3d of %d\n", "all", total, int(*seeds)*len(models))
}
