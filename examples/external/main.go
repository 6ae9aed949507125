// External tunes a program that is slow, and sometimes hangs or crashes. It logs each
// call to calls.csv. Stop it with Ctrl-C, and start it again to go on.
//
//	go run ./examples/external -dir tuning
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/history"
)

var (
	dir     = flag.String("dir", ".", "the directory for the log and the checkpoint")
	workers = flag.Int("workers", 8, "calls at a time")
	budget  = flag.Int("budget", 400, "calls in all")
	limit   = flag.Duration("limit", 2*time.Second, "the longest that a call may take")
)

func main() {
	actAsSimulator()
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	res, err := tune(ctx)
	stop()
	if res.Evaluations > 0 {
		fmt.Printf("best of %d calls: %.4g at %.4g\n", res.Evaluations, res.F, res.X)
	}
	if err != nil && !errors.Is(err, cmaes.ErrFinished) {
		log.Fatal(err)
	}
}

func tune(ctx context.Context) (cmaes.Result, error) {
	if err := os.MkdirAll(*dir, 0o777); err != nil {
		return cmaes.Result{}, err
	}
	calls, err := history.OpenLog(filepath.Join(*dir, "calls.csv"))
	if err != nil {
		return cmaes.Result{}, err
	}
	opt, err := cmaes.New([]float64{1, 1, 1}, 1, cmaes.WithNames("gain", "damping", "lag"),
		cmaes.WithBounds([]float64{0, 0, 0}, []float64{5, 5, 5}), cmaes.WithMaxEvaluations(*budget),
		cmaes.WithAsync(), cmaes.WithWorkers(*workers),
		cmaes.WithCallTimeLimit(*limit), cmaes.WithContinueOnError(),
		cmaes.WithRecord(calls.Record), cmaes.WithObserver(func(cmaes.Generation) (stop bool) { return calls.Err() != nil }),
		cmaes.WithCheckpoint(filepath.Join(*dir, "search.ckpt")), cmaes.WithProgress(os.Stderr))
	if err != nil {
		return cmaes.Result{}, err
	}
	res, err := opt.Run(ctx, simulate)
	return res, errors.Join(err, calls.Close())
}

// simulate passes x as arguments to the program, which prints the cost. The program is
// killed when ctx ends: at the call's time limit, or at Ctrl-C.
func simulate(ctx context.Context, x []float64) (float64, error) {
	program, err := os.Executable() // put your own here
	if err != nil {
		return 0, err
	}
	cmd := exec.CommandContext(ctx, program, simulatorCommand)
	for _, v := range x {
		cmd.Args = append(cmd.Args, strconv.FormatFloat(v, 'g', -1, 64))
	}
	var complaint strings.Builder
	cmd.Stderr = &complaint
	cmd.WaitDelay = time.Second // or a child of the program could hold its output open
	isolate(cmd)
	output, err := cmd.Output()
	if err != nil && ctx.Err() != nil {
		return 0, context.Cause(ctx) // which says why it was killed
	}
	if err != nil {
		return 0, fmt.Errorf("%w: %s", err, strings.TrimSpace(complaint.String()))
	}
	return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
}
