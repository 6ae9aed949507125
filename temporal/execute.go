package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"
)

// maxGrace is the longest that a cancellation waits for the server.
const maxGrace = 15 * time.Second

// execute starts the workflow of this ID, or joins it if it exists, and returns
// its report. If it gives up, it cancels the workflow.
func (d *driver) execute(ctx context.Context, id string, points [][]number) (r report, isNew bool, err error) {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	// Calls outlive ctx for a while. A start that was cut short could reach the
	// server after the request to cancel, and the workflow can wind up only while
	// this process hosts it.
	lingering, stop := linger(ctx, min(d.patience, maxGrace))
	defer stop()

	isNew, err = d.start(lingering, id, points)
	if err != nil {
		return report{}, false, err
	}
	done := make(chan error, 1)
	go func() { done <- d.collect(lingering, id, &r) }()
	ticker := time.NewTicker(d.patience / 2)
	defer ticker.Stop()
	for err == nil {
		select {
		case err = <-done:
			return r, isNew, err
		case <-ticker.C:
			err = d.checkProgress(ctx, id)
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}

	if errors.Is(err, ErrUnreachable) && ctx.Err() == nil {
		// The batch is left as a killed driver leaves it, for the next to join.
		stop()
	} else {
		giveUp()
		// This fails if the workflow has just ended, or if nothing more can be done.
		_ = d.client.CancelWorkflow(lingering, id, "")
	}
	<-done
	return report{}, isNew, err
}

func (d *driver) start(ctx context.Context, id string, points [][]number) (isNew bool, err error) {
	options := client.StartWorkflowOptions{
		ID:        id,
		TaskQueue: d.workflowQueue(),

		WorkflowIDReusePolicy:                    enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
		WorkflowExecutionErrorWhenAlreadyStarted: true,

		// The first task comes back with the answer, which saves a trip.
		EnableEagerStart: true,
	}
	err = d.call(ctx, "starting workflow "+id, func(ctx context.Context) error {
		_, err := d.client.ExecuteWorkflow(ctx, options, workflowName, d.job, points)
		return err
	})
	var exists *serviceerror.WorkflowExecutionAlreadyStarted
	if errors.As(err, &exists) {
		return false, nil
	}
	return true, err
}

// collect waits for a workflow's report. One that was terminated leaves r empty.
func (d *driver) collect(ctx context.Context, id string, r *report) error {
	err := persist(ctx, "waiting for workflow "+id, func(ctx context.Context) error {
		return d.client.GetWorkflow(ctx, id, "").Get(ctx, r)
	})
	if sdk.IsTerminatedError(err) {
		return nil
	}
	return err
}
