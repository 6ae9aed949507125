package integration

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

// A oneBatch is an optimizer that asks for given points, and whose result is
// their values.
type oneBatch struct {
	id     string
	points [][]float64
}

func (b oneBatch) BatchID() (string, error) { return b.id, nil }

func (b oneBatch) RunBatch(ctx context.Context, f func(context.Context, [][]float64) ([]float64, error)) ([]float64, error) {
	return f(ctx, b.points)
}

func (r *rig) wantValues(points [][]float64, want []float64, options ...temporal.Option) {
	r.Helper()
	got, err := temporal.Run(r.ctx, oneBatch{"only", points}, r.client, r.queue, cluster.Objective, options...)
	r.must(err)
	// In print NaN equals itself, and the zeros differ.
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestEveryValueSurvives(t *testing.T) {
	r := newRig(t)
	r.spawn(role{})
	values := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), math.Pi, 5e-324, math.MaxFloat64}
	r.wantValues(slices.Collect(slices.Chunk(values, 1)), values)
	r.wantEvaluations(len(values))
}

func TestFailingPointsBecomeNaN(t *testing.T) {
	r := newRig(t)
	r.spawn(role{Slots: 2})
	r.wantValues([][]float64{{fails}, {1}, {panics}}, []float64{math.NaN(), 1, math.NaN()}, temporal.WithAttempts(2))
	r.wantEvaluations(2 + 1 + 2)
}

func TestHugeTextsStayOutOfTheHistory(t *testing.T) {
	r := newRig(t)
	r.spawn(role{Slots: 2})
	const each = 12 // whose whole texts would be 54 MB
	points := slices.Repeat([][]float64{{failsAtLength}, {panicsAtLength}, {refusesAtLength}}, each)
	r.wantValues(points, slices.Repeat([]float64{math.NaN()}, len(points)))
	r.wantEvaluations(each * (3 + 3 + 1))
}

// Each attempt puts its point into the history again.
func TestRetriesOutgrowAWorkflow(t *testing.T) {
	r := newRig(t)
	r.spawn(role{Retry: time.Millisecond})
	const attempts = 10
	x := slices.Repeat([]float64{-1.2345678901234567e-200}, temporal.MaxVariables)
	r.wantValues([][]float64{x}, []float64{math.NaN()}, temporal.WithAttempts(attempts))
	r.wantEvaluations(attempts)
}

func TestHangingPointBecomesNaN(t *testing.T) {
	r := newRig(t)
	r.spawn(role{})
	r.wantValues([][]float64{{hangs}}, []float64{math.NaN()}, temporal.WithAttempts(1), temporal.WithTimeout(briefly))
}

func TestPointThatKillsItsWorkersBecomesNaN(t *testing.T) {
	r := newRig(t)
	for range 3 {
		r.spawn(role{})
	}
	r.wantValues([][]float64{{exits}}, []float64{math.NaN()}, temporal.WithAttempts(2), temporal.WithHeartbeatTimeout(briefly))
	r.wantEvaluations(2)
}

func TestMorePointsThanOneWorkflowTakes(t *testing.T) {
	r := newLoneRig(t)
	r.spawn(role{Slots: 8})
	values := make([]float64, 503)
	for i := range values {
		values[i] = float64(i % 7)
	}
	r.wantValues(slices.Collect(slices.Chunk(values, 1)), values)
	r.wantEvaluations(len(values))
}

// The two parts of this batch are equal, and each fills a payload.
func TestLargestPoints(t *testing.T) {
	r := newLoneRig(t)
	r.spawn(role{})
	const longest = -1.2345678901234567e-200 // whose square is zero
	x := slices.Repeat([]float64{longest}, temporal.MaxVariables)
	r.wantValues([][]float64{x, x}, []float64{longest, longest})
	r.wantEvaluations(2)

	_, err := temporal.Run(r.ctx, oneBatch{"only", [][]float64{append(x, 0)}}, r.client, r.queue, cluster.Objective)
	r.wantError(err, temporal.ErrTooLarge)
}
