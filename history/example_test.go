package history_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/history"
)

func Example() {
	f := func(x []float64) float64 { return (x[0]-3)*(x[0]-3) + 100*x[1]*x[1] }
	rec := &history.Recorder{Names: []string{"gain", "lag"}}
	if _, err := cmaes.Minimize(f, []float64{0, 1}, 1, cmaes.WithSeed(1), cmaes.WithObserver(rec.Observe)); err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := rec.WriteCSV(&table); err != nil {
		log.Fatal(err)
	}

	header, _, _ := strings.Cut(table.String(), "\n")
	fmt.Println(header)
	entries := rec.Entries()
	fmt.Printf("the gain ended at %.3f\n", entries[len(entries)-1].Mean[0])
	// Output:
	// generation,evaluations,restarts,best_so_far,best,median,sigma,mean_gain,mean_lag,std_gain,std_lag,axis_1,axis_2
	// the gain ended at 3.000
}

func ExampleLog() {
	dir, err := os.MkdirTemp("", "search")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "calls.csv")
	f := func(x []float64) float64 { return (x[0]-3)*(x[0]-3) + 100*x[1]*x[1] }

	calls, err := history.OpenLog(path)
	if err != nil {
		log.Fatal(err)
	}
	_, err = cmaes.Minimize(f, []float64{0, 1}, 1, cmaes.WithNames("gain", "lag"),
		cmaes.WithMaxEvaluations(50), cmaes.WithRecord(calls.Record))
	if err := errors.Join(err, calls.Close()); err != nil {
		log.Fatal(err)
	}

	table, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	header, rows, _ := strings.Cut(string(table), "\n")
	fmt.Println(header)
	fmt.Println(strings.Count(rows, "\n"), "rows")
	// Output:
	// id,x0_gain,x1_lag,value,seconds,error,status
	// 50 rows
}

func ExampleWarmStart() {
	f := func(x []float64) float64 { return (x[0]-3)*(x[0]-3) + 100*x[1]*x[1] }

	past, err := history.ReadLog("testdata/calls.csv")
	if err != nil {
		log.Fatal(err)
	}
	res, err := cmaes.Minimize(f, []float64{0, 1}, 1, history.WarmStart(past),
		cmaes.WithSeed(1), cmaes.WithTarget(0.02))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Stop, "within ten evaluations:", res.Evaluations < 10)
	// Output: target reached within ten evaluations: true
}
