package temporal

import (
	"math"
	"slices"
	"time"
)

// A job says where and how points are evaluated.
type job struct {
	TaskQueue        string
	Objective        string
	Attempts         int
	Timeout          time.Duration
	HeartbeatTimeout time.Duration
}

// An assignment is the workflow's input. A point has the same index in every
// workflow of a chain, so a report means the same whatever came before it.
type assignment struct {
	Job      job
	Points   [][]number // nil for a point that has its value
	Failures []int      `json:",omitempty"` // the attempts that each point has used up
}

// A report is the workflow's result. A workflow that is cancelled or meets a
// fault completes all the same, so that the server keeps the values it has.
type report struct {
	Values []*number // nil for a point that this workflow did not settle
	Fault  *fault    `json:",omitempty"`

	// Failures is set if only a full history stopped the workflow, for the next to
	// go on counting.
	Failures []int `json:",omitempty"`
}

// hasNumbers reports whether any value is one that took a working setup.
func (r report) hasNumbers() bool {
	return slices.ContainsFunc(r.Values, func(v *number) bool { return v != nil && !math.IsNaN(float64(*v)) })
}

// err says why the report lacks values.
func (r report) err(workflowID string) error {
	if r.Fault == nil {
		return wrap(ErrInterrupted, "workflow %s was cancelled or terminated", workflowID)
	}
	return wrap(faultErrors[r.Fault.Kind], "%s", r.Fault.Message)
}

// settle copies a report's values, strikes their points off, and counts those left.
func (a *assignment) settle(r report, values []float64) (missing int) {
	a.Failures = r.Failures
	for i, x := range a.Points {
		switch {
		case x == nil:
		case i < len(r.Values) && r.Values[i] != nil:
			values[i] = float64(*r.Values[i])
			a.Points[i] = nil
		default:
			missing++
		}
	}
	return missing
}
