package integration

import (
	"context"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

// midBatch holds a worker in the second batch, with three of its points finished.
// With one slot, it takes the next point only when the server has their values.
const midBatch = 10

func TestKilledWorker(t *testing.T) {
	r := newRig(t)
	doomed, opt := r.spawn(role{HoldAfter: midBatch}), r.search()
	wait := r.start(r.ctx, opt, temporal.WithHeartbeatTimeout(briefly))
	r.await("held")
	cluster.Kill(doomed)
	r.spawn(role{})
	r.must(wait())
	r.wantLocalResult(opt)
}

func TestKilledDriver(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: midBatch})
	doomed := r.spawn(role{Driver: true})
	r.await("held")
	cluster.Kill(doomed)
	r.journal.note("release")
	r.spawn(role{Driver: true})
	r.await("ended")
	if want := r.localResult(); r.journal.count(want) != 1 {
		t.Errorf("no %q in the journal:\n%v", want, r.journal)
	}
	r.wantEvaluations(budget)
}

// Without its vector units a processor rounds otherwise, and would sample other points.
func TestResumeOnAnotherProcessor(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: 2*midBatch + 2})
	driver := role{Driver: true, Variables: 24}
	doomed := r.spawn(driver)
	r.await("held")
	cluster.Kill(doomed)
	r.journal.note("release")
	r.spawn(driver, "GODEBUG=cpu.avx2=off,cpu.avx512f=off,cpu.fma=off")
	r.await("ended")
	r.wantEvaluations(budget)
}

func TestLaggingCheckpoint(t *testing.T) {
	r := newRig(t)
	r.spawn(role{})
	opt := r.search()
	_, err := opt.BatchID()
	r.must(err)
	checkpoint, err := opt.MarshalBinary()
	r.must(err)
	r.finish(opt)

	opt, err = cmaes.Restore(checkpoint)
	r.must(err)
	r.finish(opt)
	r.wantEvaluations(budget)
}

func TestEqualSearchesShareNothing(t *testing.T) {
	r := newRig(t)
	r.spawn(role{})
	r.spawn(role{Slots: 3})
	beside := r.search()
	wait := r.start(r.ctx, beside)
	r.finish(r.search())
	r.must(wait())
	r.wantLocalResult(beside)
	r.finish(r.search())
	r.wantEvaluations(3 * budget)
}

func TestCancelAndGoOn(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: midBatch})
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	opt := r.search()
	wait := r.start(ctx, opt)
	r.await("held")
	cancel()
	r.wantError(wait(), context.Canceled)
	if res := opt.Result(); res.Stop != cmaes.StopCancelled || res.Evaluations != 7 {
		t.Errorf("stopped with %v after %d evaluations", res.Stop, res.Evaluations)
	}
	r.await("cancelled")
	r.wantEvaluations(midBatch)

	r.journal.note("release")
	r.finish(opt)
	r.wantEvaluations(budget)
}

func TestTerminatedWorkflow(t *testing.T) {
	r := newRig(t)
	r.spawn(role{HoldAfter: midBatch})
	opt := r.search()
	wait := r.start(r.ctx, opt)
	r.must(r.client.TerminateWorkflow(r.ctx, r.heldWorkflow(), "", "an operator's decision"))
	r.wantError(wait(), temporal.ErrInterrupted)
	r.journal.note("release")
	r.finish(opt)
}
