package temporal

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
)

func newEnvironment() *testsuite.TestWorkflowEnvironment {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(slog.New(slog.DiscardHandler))
	return suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute)
}

func onePoint(attempts int) assignment {
	return assignment{Job: job{Objective: "f", Attempts: attempts, Timeout: time.Hour}, Points: [][]number{{1}}}
}

func runWorkflow(env *testsuite.TestWorkflowEnvironment, work assignment) (r report) {
	env.ExecuteWorkflow(batchWorkflow, work)
	if err := env.GetWorkflowResult(&r); err != nil {
		r.Fault = faultIn(err)
	}
	return r
}

// TestAnswersOfForeignWorkers returns what an activity in another language might.
func TestAnswersOfForeignWorkers(t *testing.T) {
	for name, c := range map[string]struct {
		result  any
		failure error
		want    float64
		wantErr error
	}{
		"number":        {result: 3, want: 3},
		"quoted number": {result: "0.1", want: 0.1},
		"Python's -inf": {result: "-inf", want: math.Inf(-1)},
		"Python's nan":  {result: "nan", want: math.NaN()},
		"nothing":       {wantErr: ErrBadValue},
		"text":          {result: "good", wantErr: ErrBadValue},
		"list":          {result: []int{1}, wantErr: ErrBadValue},
		"exception":     {failure: sdk.NewApplicationError("no such mesh", "NotFoundError"), want: math.NaN()},
		"unknown name":  {failure: sdk.NewApplicationError("f is not registered", "NotFoundError"), wantErr: ErrNotRegistered},

		"Java's unknown name": {
			failure: sdk.NewApplicationError(`Activity Type "f" is not registered with a worker. Known types are: g`, "java.lang.IllegalArgumentException"),
			wantErr: ErrNotRegistered,
		},
		"PHP's unknown name":          {failure: errors.New(`Activity with the specified name "f" was not registered`), wantErr: ErrNotRegistered},
		"something else unregistered": {failure: errors.New("the mesh is not registered"), want: math.NaN()},
		"Python's decoding":           {failure: errors.New("Failed decoding arguments"), wantErr: ErrCodec},
		".NET's decoding":             {failure: errors.New("Failed decoding parameters"), wantErr: ErrCodec},
		"Java's decoding": {
			failure: sdk.NewApplicationError("No PayloadConverter is registered", "io.temporal.common.converter.DataConverterException"),
			wantErr: ErrCodec,
		},
		"encrypted failure": {failure: errors.New("Encoded failure"), wantErr: ErrCodec},
	} {
		t.Run(name, func(t *testing.T) {
			env := newEnvironment()
			env.RegisterActivityWithOptions(func(context.Context, evaluation) (any, error) {
				return c.result, c.failure
			}, activity.RegisterOptions{Name: "f"})
			work := onePoint(2)
			r := runWorkflow(env, work)
			var err error
			got := make([]float64, 1)
			missing := work.settle(r, got)
			if missing > 0 {
				err = r.err("id")
			}
			if !errors.Is(err, c.wantErr) || !same(got[0], c.want) {
				t.Errorf("got %v, %v; want %v, %v", got[0], err, c.want, c.wantErr)
			}
		})
	}
}

// A user's test of a registered objective has no server to send heartbeats to.
func TestRegisteredObjectiveRunsInTheTestEnvironment(t *testing.T) {
	env := newEnvironment()
	err := Register(env, "f", func(_ context.Context, x []float64) (float64, error) {
		time.Sleep(2 * brief)
		return 2 * x[0], nil
	})
	if err != nil {
		t.Fatal(err)
	}
	r := runWorkflow(env, onePoint(1))
	if !r.hasNumbers() || *r.Values[0] != 2 {
		t.Errorf("got %+v", r)
	}
}
