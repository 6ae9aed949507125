package integration

import (
	"context"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

const typeScriptWorker = "../_typescript/dist/worker.js"

// rosenbrock is the example's objective. The conversions keep products from being fused.
func rosenbrock(_ context.Context, x []float64) (float64, error) {
	a, b := 1-x[0], x[1]-float64(x[0]*x[0])
	return float64(a*a) + float64(100*b*b), nil
}

func TestTypeScriptWorker(t *testing.T) {
	r := newRig(t)
	if _, err := os.Stat(typeScriptWorker); err != nil {
		t.Skip(`build the worker first, with "npm ci && npm run build" in ../_typescript`)
	}
	node := exec.Command("node", typeScriptWorker, server.Address, r.queue)
	r.must(node.Start())
	defer cluster.Kill(node)

	remote, err := temporal.Run(r.ctx, r.search(), r.client, r.queue, "rosenbrock")
	r.must(err)
	local, err := r.search().Run(r.ctx, rosenbrock)
	r.must(err)
	if summary(remote) != summary(local) {
		t.Errorf("got  %s\nwant %s", summary(remote), summary(local))
	}

	odd := oneBatch{"odd", [][]float64{{math.NaN(), 0}, {0, math.Inf(-1)}, {1, 1234567}}}
	values, err := temporal.Run(r.ctx, odd, r.client, r.queue, "rosenbrock")
	r.must(err)
	if !math.IsNaN(values[0]) || !math.IsInf(values[1], 1) || values[2] != 100*1234566*1234566 {
		t.Errorf("got %v", values)
	}

	_, err = temporal.Run(r.ctx, r.search(), r.client, r.queue, "misspelt")
	r.wantError(err, temporal.ErrNotRegistered)
	r.useCodec(lenient)
	_, err = temporal.Run(r.ctx, r.search(), r.client, r.queue, "rosenbrock")
	r.wantError(err, temporal.ErrCodec)
}

func TestTheManualShowsTheTypeScriptWorker(t *testing.T) {
	manual, err := os.ReadFile("../../docs/temporal.md")
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("../_typescript/worker.ts")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(manual), "```ts\n"+string(source)+"```") {
		t.Error("docs/temporal.md does not show worker.ts as it is")
	}
}
