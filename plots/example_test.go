package plots_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"log"
	"math"
	"strings"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/fit"
	"github.com/cmaes/cmaes/history"
	"github.com/cmaes/cmaes/pareto"
	"github.com/cmaes/cmaes/plots"
)

func Example() {
	f := func(x []float64) float64 { return (x[0]-3)*(x[0]-3) + 100*(x[1]-x[0])*(x[1]-x[0]) }
	rec := &history.Recorder{Names: []string{"gain", "lag"}, SnapshotAt: []int{1, 5, 10}}
	if _, err := cmaes.Minimize(f, []float64{0, 1}, 1, cmaes.WithSeed(1), cmaes.WithObserver(rec.Observe)); err != nil {
		log.Fatal(err)
	}

	// Save("name.png") would write a file instead.
	var sheet, search strings.Builder
	if err := (plots.Diagnostics{History: rec, Title: "Tuning"}).Write(&sheet, plots.SVG); err != nil {
		log.Fatal(err)
	}
	if err := (plots.Search{History: rec, Objective: f}).Write(&search, plots.SVG); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the sheet has its title:", strings.Contains(sheet.String(), "Tuning"))
	fmt.Println("the search names its axes:", strings.Contains(search.String(), "gain"))
	// Output:
	// the sheet has its title: true
	// the search names its axes: true
}

func ExampleFit() {
	curve := fit.Curve{
		Model: func(t float64, p []float64) float64 { return p[0] * math.Exp(-p[1]*t) },
		X:     []float64{0, 1, 2, 3, 4, 5},
		Y:     []float64{10.3, 7.1, 5.8, 3.9, 3.2, 2.1},
	}
	res, err := curve.Fit(context.Background(), []float64{1, 1})
	if err != nil {
		log.Fatal(err)
	}
	picture := plots.Fit{Curve: curve, Result: res, XLabel: "time", YLabel: "activity"}

	var file bytes.Buffer
	if err := picture.Write(&file, plots.PNG); err != nil {
		log.Fatal(err)
	}
	_, format, err := image.DecodeConfig(&file)
	fmt.Println(format, err)
	// Output: png <nil>
}

func ExampleFront() {
	f := func(x []float64) []float64 { return []float64{x[0] * x[0], (x[0] - 2) * (x[0] - 2)} }
	res, err := pareto.Minimize(f, []float64{0}, 1, cmaes.WithMaxEvaluations(100), cmaes.WithSeed(1))
	if err != nil {
		log.Fatal(err)
	}
	var picture strings.Builder
	if err := (plots.Front{Result: res, Objectives: []string{"cost", "weight"}}).Write(&picture, plots.SVG); err != nil {
		log.Fatal(err)
	}
	fmt.Println("the axes have their labels:", strings.Contains(picture.String(), "weight"))
	// Output: the axes have their labels: true
}
