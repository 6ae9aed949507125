package temporal

import (
	"cmp"
	"errors"
	"math"
	"time"

	"go.temporal.io/sdk/converter"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// workflowName must change whenever the workflow's commands, input or output do:
// a resumed driver replays what an earlier build began.
const workflowName = "cmaes.batch.v2"

// hostedWorkflow decodes its input itself. Left to the SDK, a driver that lacks the
// codec would fail the workflow and lose its values; a panic only holds it up.
func hostedWorkflow(ctx workflow.Context, input converter.EncodedValues) (report, error) {
	var work assignment
	if err := input.Get(&work); err != nil {
		panic(wrap(ErrCodec, "%v", err))
	}
	return batchWorkflow(ctx, work)
}

// batchWorkflow evaluates each point in an activity of its own.
func batchWorkflow(ctx workflow.Context, work assignment) (report, error) {
	b := newBatch(ctx, work)
	for i, x := range work.Points {
		if x != nil {
			b.try(i)
		}
	}
	// Results that came together with the reason to stop are kept too.
	for b.open > 0 && (!b.stopped() || b.events.HasPending()) {
		b.events.Select(b.ctx)
	}
	switch {
	case b.stopped() && (b.open > 0 || b.deferred || b.Fault != nil) && !b.hasNumbers():
		// A later driver can pass over a failed workflow without reading it, which
		// it could not do if this one has the wrong codec.
		return report{}, b.Fault.failure()
	case b.deferred && !b.stopped():
		b.Failures = b.failures
	}
	return b.report, nil
}

// A batch is the state of one workflow.
//
// It retries points itself. The server would count a worker's shutdown as an
// attempt, and would hide a fault of the setup in any attempt but the last.
type batch struct {
	report
	ctx    workflow.Context
	job    job
	points [][]number
	events workflow.Selector

	open      int   // attempts, and pauses before them, that are under way
	failures  []int // the attempts that each point has used up
	shutdowns shutdowns
	cancelled bool
	deferred  bool // an attempt was left to the next workflow
}

func newBatch(ctx workflow.Context, work assignment) *batch {
	// Cancelling the activities would discard results that arrive together with the
	// request. They end with the workflow instead, at their next heartbeat.
	detached, _ := workflow.NewDisconnectedContext(ctx)
	b := &batch{
		report: report{Values: make([]*number, len(work.Points))},
		ctx: workflow.WithActivityOptions(detached, workflow.ActivityOptions{
			TaskQueue:           work.Job.TaskQueue,
			StartToCloseTimeout: work.Job.Timeout,
			HeartbeatTimeout:    work.Job.HeartbeatTimeout,
			RetryPolicy:         &sdk.RetryPolicy{MaximumAttempts: 1},
		}),
		job:      work.Job,
		points:   work.Points,
		events:   workflow.NewSelector(ctx),
		failures: make([]int, len(work.Points)),
	}
	copy(b.failures, work.Failures)

	// Unlike the closed channel, a future is selected only once.
	cancellation, settable := workflow.NewFuture(ctx)
	workflow.Go(ctx, func(ctx workflow.Context) {
		ctx.Done().Receive(ctx, nil)
		settable.SetValue(nil)
	})
	b.events.AddFuture(cancellation, func(workflow.Future) { b.cancelled = true })
	return b
}

func (b *batch) stopped() bool { return b.cancelled || b.Fault != nil }

// after calls then when future is ready.
func (b *batch) after(future workflow.Future, then func()) {
	b.open++
	b.events.AddFuture(future, func(workflow.Future) {
		b.open--
		then()
	})
}

// try begins an attempt at point i.
func (b *batch) try(i int) {
	info := workflow.GetInfo(b.ctx)
	if b.stopped() || info.GetCurrentHistoryLength() > maxEvents || info.GetCurrentHistorySize() > maxHistorySize {
		b.deferred = true
		return
	}
	attempt := workflow.ExecuteActivity(b.ctx, b.job.Objective, evaluation{X: b.points[i]})
	b.after(attempt, func() { b.record(i, attempt) })
}

// record enters the outcome of an attempt at point i.
func (b *batch) record(i int, attempt workflow.Future) {
	var failed *sdk.ActivityError
	var value *number
	err := attempt.Get(b.ctx, &value)
	switch {
	case errors.As(err, &failed):
		b.fail(i, failed)
	case err != nil:
		b.Fault = unreadable(b.ctx, attempt, err)
	case value == nil:
		b.Fault = &fault{badValue, "the result is empty"}
	default:
		b.Values[i] = value
	}
}

// fail decides who is to blame for a failed attempt: the setup, nobody, or point i.
func (b *batch) fail(i int, failed *sdk.ActivityError) {
	if f := refusal(failed); f != nil {
		b.Fault = f
		return
	}
	if b.shutdowns.explain(b.ctx, b.job, failed) {
		b.retry(i, firstPause)
		return
	}
	b.failures[i]++
	if b.failures[i] < b.job.Attempts && !isFinal(failed) {
		b.retry(i, cmp.Or(requestedDelay(failed), backoff(b.failures[i])))
		return
	}
	workflow.GetLogger(b.ctx).Warn("The evaluation failed for good; its value is NaN.", "Point", i, "Error", failed)
	nan := number(math.NaN())
	b.Values[i] = &nan
}

func (b *batch) retry(i int, pause time.Duration) {
	b.after(workflow.NewTimer(b.ctx, pause), func() { b.try(i) })
}

// These are the pauses of Temporal's default retry policy.
const (
	firstPause   = time.Second
	longestPause = 100 * time.Second
)

func backoff(failures int) time.Duration {
	return min(firstPause<<min(failures-1, 10), longestPause)
}
