package temporal_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"math"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/testsuite"

	"github.com/cmaes/cmaes/temporal"
)

// standIn lets the SDK's test environment take the place of a worker, so that no server is needed.
type standIn struct {
	*testsuite.TestActivityEnvironment
}

func (standIn) RegisterDynamicActivity(any, activity.DynamicRegisterOptions) {}

// docs/temporal.md has a whole program, with a real worker and the driver.
func ExampleRegister() {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(slog.New(slog.DiscardHandler))
	worker := standIn{suite.NewTestActivityEnvironment()}

	root := func(_ context.Context, x []float64) (float64, error) { return math.Sqrt(x[0] + x[1]), nil }
	if err := temporal.Register(worker, "root", root); err != nil {
		log.Fatal(err)
	}

	// This is what the driver sends for a point, and what it gets back.
	for _, input := range []string{`{"x":[4,2.25]}`, `{"x":[-1,0]}`} {
		reply, err := worker.ExecuteActivity("root", json.RawMessage(input))
		if err != nil {
			log.Fatal(err)
		}
		var output json.RawMessage
		if err := reply.Get(&output); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s gives %s\n", input, output)
	}
	// Output:
	// {"x":[4,2.25]} gives 2.5
	// {"x":[-1,0]} gives "NaN"
}
