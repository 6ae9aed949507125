// Package ledger keeps the books of a search: the requests for evaluations, the budget,
// the best point, and the archive.
package ledger

import (
	"math"
	"slices"
	"sort"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/memo"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/space"
)

// A Ledger books requests and their values.
type Ledger struct {
	*State
	space   *space.Space
	sign    float64
	samples Samples
	memo    *memo.Memo        // nil unless values are remembered
	keys    map[memo.Key]bool // of the batch, if they are

	missing int  // requests of the round without a value
	waiting int  // those of them in the batch
	inOrder bool // point i of the batch is sample i
}

// Samples writes the points of the population's rows [from, to) to dst, stride elements apart.
type Samples func(dst []float64, stride, from, to int)

// State is the state of a ledger.
type State struct {
	Totals
	Round   Round
	Nearest Nearest
	Memo    memo.State
	Checks  int    // the known points that were evaluated again
	Failed  int    // the evaluations that ended in an error
	Cause   string // of the first evaluation that ended in an error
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
// Under WithAsync there is one round, which requests join and leave.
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

	Seed uint64 // for the objective, if it wants one

	Errors           int  // calls that ended in an error or a panic
	Out              bool // the caller has the point
	Check            bool // it is to be evaluated even if its value is known
	Told, Infeasible bool
	Erred            bool    // its value is that of a failure, because of an error
	batched          bool    // it is in the batch, if it has not been told
	Value            float64 // in the caller's sign
	Constraints      []float64

	key memo.Key // of X, once it has been needed
}

// MostErrors is how many errors make a point a failed evaluation, so that it cannot trap a
// search that is run again. Since it waits for the rest of its batch each time, an
// objective that is broken for a few runs loses no point that way.
const MostErrors = 3

// Outside is the row of a point that is not a sample.
const Outside = -1

// New returns a ledger that keeps its books in state, which may be zero.
func New(state *State, sp *space.Space, sign float64, budget int, samples Samples) *Ledger {
	if state.Best.X == nil {
		state.Best = Best{X: slices.Clone(sp.X0), Cost: math.Inf(1), Reach: 1}
	}
	state.Budget = budget
	return &Ledger{State: state, space: sp, sign: sign, samples: samples}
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
		q.ID, q.Row, q.Errors, q.Value = id+i, row, 0, 0
		q.Out, q.Check, q.Told, q.Infeasible, q.Erred, q.batched = false, false, false, false, false, false
		if q.X != nil || q.Constraints != nil {
			q.X, q.Constraints, q.key = nil, nil, ""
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
	r := &l.Round
	requests, limit := r.Requests, l.Remaining()
	r.Batch = slices.Grow(r.Batch[:0], len(requests))
	if l.memo == nil && l.missing == len(requests) && l.missing <= limit {
		l.batchAll()
		return
	}
	clear(l.keys)
	for i := range requests {
		q := &requests[i]
		if q.Told || len(r.Batch) >= limit {
			continue
		}
		isTwin := l.memo != nil && l.noteKey(q)
		if !isTwin {
			r.Batch, q.batched = append(r.Batch, i), true
		}
	}
	l.waiting, l.inOrder = len(r.Batch), false
}

// batchAll is the usual case, in which the batch is the whole round.
func (l *Ledger) batchAll() {
	requests, strays := l.Round.Requests, 0
	batch := l.Round.Batch[:len(requests)]
	for i := range requests {
		q := &requests[i]
		batch[i], q.batched = i, true
		strays |= q.Row ^ i | len(q.X)
	}
	l.Round.Batch, l.waiting, l.inOrder = batch, len(batch), strays == 0
}

// At returns the request behind point i of the batch.
func (l *Ledger) At(i int) *Request { return &l.Round.Requests[l.Round.Batch[i]] }

// Point writes the point of a request to x.
func (l *Ledger) Point(x []float64, q *Request) {
	if q.X != nil {
		copy(x, q.X)
	} else {
		l.samples(x, len(x), q.Row, q.Row+1)
	}
}

// Present writes the point of a request to x, as the caller sees it.
func (l *Ledger) Present(x []float64, q *Request) {
	l.Point(x, q)
	if l.space.HasCycles() {
		l.space.Wrap(x)
	}
}

// PresentBatch is Present for the points [from, to) of the batch, which go to dst stride elements apart.
func (l *Ledger) PresentBatch(dst []float64, stride, from, to int) {
	if l.inOrder && !l.space.HasCycles() {
		l.samples(dst, stride, from, to)
		return
	}
	for i := from; i < to; i++ {
		l.Present(dst[(i-from)*stride:][:len(l.space.X0)], l.At(i))
	}
}

func (l *Ledger) point(q *Request) []float64 {
	x := make([]float64, len(l.space.X0))
	l.Point(x, q)
	return x
}

// Record books the value of a request.
func (l *Ledger) Record(q *Request, value float64) {
	l.fill(q, value)
	l.Evaluations++
}

func (l *Ledger) fill(q *Request, value float64) {
	q.Value, q.Told = value, true
	l.missing--
	if q.batched {
		l.waiting--
	}
}

// Fail books an evaluation that ended in an error.
func (l *Ledger) Fail(q *Request, constrained bool) {
	l.Abandon(q, constrained)
	l.Evaluations++
	l.Failed++
}

// HasOnlyErred reports whether every evaluation has ended in an error.
func (l *Ledger) HasOnlyErred() bool { return l.Failed > 0 && l.Failed == l.Evaluations }

// Abandon gives a request the value of a failure, without an evaluation.
func (l *Ledger) Abandon(q *Request, constrained bool) {
	l.fill(q, math.NaN())
	q.Infeasible, q.Erred = constrained, true
}

// Find returns the request with an ID, if that lacks a value, or nil.
func (l *Ledger) Find(id int) *Request {
	requests, i := l.Round.Requests, l.Place(id)
	if i == len(requests) || requests[i].ID != id || requests[i].Told {
		return nil
	}
	return &requests[i]
}

// Place returns the index in the round of the first request that has at least the given ID.
func (l *Ledger) Place(id int) int {
	return sort.Search(len(l.Round.Requests), func(i int) bool { return l.Round.Requests[i].ID >= id })
}

// CloseBatch ends the batch, complete or not. Values that were told are kept.
func (l *Ledger) CloseBatch() {
	if l.memo != nil {
		l.memorizeBatch()
	}
	l.Compare(l.Round.Requests, l.Round.Reach)
	for i := 0; l.waiting > 0 && i < l.Size(); i++ {
		l.At(i).batched = false
	}
	l.Round.Batch = l.Round.Batch[:0]
	l.waiting = 0
}

// Prune removes the requests that have their values, unless a batch is out.
func (l *Ledger) Prune() {
	if l.Size() == 0 {
		l.Round.Requests = slices.DeleteFunc(l.Round.Requests, func(q Request) bool { return q.Told })
	}
}

// Missing returns the number of requests that lack a value.
func (l *Ledger) Missing() int { return l.missing }

// Cost returns the cost of a request that has been told.
func (l *Ledger) Cost(q *Request) float64 { return num.Cost(l.sign, q.Value) }

// Outside returns the round's points that are not samples, and what they have given.
func (l *Ledger) Outside() (points [][]float64, outcomes []cma.Outcome) {
	count := 0
	for count < len(l.Round.Requests) && l.Round.Requests[count].Row == Outside {
		count++
	}
	points, outcomes = slices.Grow(points, count), slices.Grow(outcomes, count)
	for i := range count {
		q := &l.Round.Requests[i]
		points, outcomes = append(points, q.X), append(outcomes, l.Outcome(q))
	}
	return points, outcomes
}

// Outcome returns what a request has given.
func (l *Ledger) Outcome(q *Request) cma.Outcome {
	return cma.Outcome{Evaluated: q.Told, Infeasible: q.Infeasible, Cost: l.Cost(q), Constraints: q.Constraints}
}
