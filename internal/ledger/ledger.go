// Package ledger keeps the books of a search: the requests for evaluations, the budget,
// the best point, and the archive.
package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/space"
)

// A Ledger books requests and their values.
type Ledger struct {
	*State
	space  *space.Space
	sign   float64
	sample func(x []float64, row int) // writes the point of a sample

	missing int // requests of the round without a value
	waiting int // those of them in the batch
}

// State is the state of a ledger.
type State struct {
	Totals
	Round   Round
	Nearest Nearest
}

// Totals are what the parts may read of the books.
type Totals struct {
	Evaluations int
	Budget      int // math.MaxInt without one
	NextID      int
	Best        Best   // of all closed batches
	Counts      Counts // of the constraint values
	Archive     Archive
}

// Remaining returns what is left of the budget.
func (t *Totals) Remaining() int { return t.Budget - t.Evaluations }

// A Round is the set of evaluations that the search needs before it can take its next
// step. The caller gets it as one batch, unless the budget or an interruption splits it.
type Round struct {
	Requests []Request
	Batch    []int // the requests handed out, or empty before Ask

	Source  string  // the name of the part that proposed it, or empty for a generation
	Reach   float64 // the relative deviation on which its points were found
	Partial bool    // its source wants the values there are, if the budget ends first
}

// A Request is one evaluation.
type Request struct {
	ID  int       // never used twice in a search
	Row int       // the sample in the population, or Outside
	X   []float64 // nil for a sample, whose point is computed when needed

	Errors           int // calls that ended in an error or a panic
	Told, Infeasible bool
	Value            float64 // in the caller's sign
	Constraints      []float64
}

// MostErrors is how many errors make a point a failed evaluation, so that it cannot trap a
// search that is run again. Since it waits for the rest of its batch each time, an
// objective that is broken for a few runs loses no point that way.
const MostErrors = 3

// Outside is the row of a point that is not a sample.
const Outside = -1

// New returns a ledger that keeps its books in state, which may be zero.
func New(state *State, sp *space.Space, sign float64, budget int, sample func(x []float64, row int)) *Ledger {
	if state.Best.X == nil {
		state.Best = Best{X: slices.Clone(sp.X0), Cost: math.Inf(1), Reach: 1}
	}
	state.Budget = budget
	return &Ledger{State: state, space: sp, sign: sign, sample: sample}
}

// SetSpace follows a run that has scales of its own.
func (l *Ledger) SetSpace(sp *space.Space) { l.space = sp }

// Begin replaces a complete round by an empty one.
func (l *Ledger) Begin(source string, reach float64, partial bool) {
	r := &l.Round
	r.Requests = r.Requests[:0]
	r.Source, r.Reach, r.Partial = source, reach, partial
}

// RequestPoints adds points that are not samples to the round. They must come first.
func (l *Ledger) RequestPoints(points [][]float64) {
	for _, x := range points {
		l.Round.Requests = append(l.Round.Requests, Request{ID: l.NextID, Row: Outside, X: x})
		l.NextID++
	}
	l.missing += len(points)
}

// RequestRows adds samples to the round.
func (l *Ledger) RequestRows(rows []int) {
	first := len(l.Round.Requests)
	if first+len(rows) > cap(l.Round.Requests) {
		l.Round.Requests = slices.Grow(l.Round.Requests, len(rows))
	}
	l.Round.Requests = l.Round.Requests[:first+len(rows)]
	added, id := l.Round.Requests[first:], l.NextID
	for i, row := range rows {
		// Field by field, since clearing the pointers in bulk would slow a small generation.
		q := &added[i]
		q.ID, q.Row, q.Errors, q.Told, q.Infeasible, q.Value = id+i, row, 0, false, false, 0
		if q.X != nil || q.Constraints != nil {
			q.X, q.Constraints = nil, nil
		}
	}
	l.NextID += len(rows)
	l.missing += len(rows)
}

// IsComplete reports whether every request of the round has its value.
func (l *Ledger) IsComplete() bool { return l.missing == 0 }

// Size returns the number of points in the batch, which is zero if none is out.
func (l *Ledger) Size() int { return len(l.Round.Batch) }

// Waiting returns the number of points in the batch that lack a value.
func (l *Ledger) Waiting() int { return l.waiting }

// OpenBatch hands out the requests without a value, as far as the budget goes.
func (l *Ledger) OpenBatch() {
	r, limit := &l.Round, l.Remaining()
	for i := range r.Requests {
		if !r.Requests[i].Told && len(r.Batch) < limit {
			r.Batch = append(r.Batch, i)
		}
	}
	l.waiting = len(r.Batch)
}

// At returns the request behind point i of the batch.
func (l *Ledger) At(i int) *Request { return &l.Round.Requests[l.Round.Batch[i]] }

// Point writes the point of a request to x.
func (l *Ledger) Point(x []float64, q *Request) {
	if q.X != nil {
		copy(x, q.X)
	} else {
		l.sample(x, q.Row)
	}
}

func (l *Ledger) point(q *Request) []float64 {
	x := make([]float64, len(l.space.X0))
	l.Point(x, q)
	return x
}

// Record books the value of point i of the batch.
func (l *Ledger) Record(i int, value float64) {
	q := l.At(i)
	q.Value, q.Told = value, true
	l.missing--
	l.waiting--
	l.Evaluations++
}

// Abandon gives point i of the batch the value of a failure, without an evaluation.
func (l *Ledger) Abandon(i int, constrained bool) {
	l.Record(i, math.NaN())
	l.At(i).Infeasible = constrained
	l.Evaluations--
}

// Find returns the place in the batch of the request with an ID, if that is waiting.
func (l *Ledger) Find(id int) (i int, ok bool) {
	i, ok = slices.BinarySearchFunc(l.Round.Batch, id, func(request, id int) int { return cmp.Compare(l.Round.Requests[request].ID, id) })
	return i, ok && !l.At(i).Told
}

// CloseBatch ends the batch, complete or not. Values that were told are kept.
func (l *Ledger) CloseBatch() {
	l.improve(&l.Best)
	if l.Counts.Known && !l.Best.Exists() {
		l.approach(&l.Nearest)
	}
	l.Round.Batch = l.Round.Batch[:0]
	l.waiting = 0
}

// Cost returns the cost of a request that has been told.
func (l *Ledger) Cost(q *Request) float64 { return num.Cost(l.sign, q.Value) }

// OutsidePoints returns the round's points that are not samples, and their costs. One
// that is infeasible or has no value counts as failed.
func (l *Ledger) OutsidePoints() (points [][]float64, costs []float64) {
	for i := 0; i < len(l.Round.Requests) && l.Round.Requests[i].Row == Outside; i++ {
		q, cost := &l.Round.Requests[i], math.Inf(1)
		if q.Told && !q.Infeasible {
			cost = l.Cost(q)
		}
		points, costs = append(points, q.X), append(costs, cost)
	}
	return points, costs
}
