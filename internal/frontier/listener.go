package frontier

import (
	"github.com/cmaes/cmaes/internal/ledger"
	"github.com/cmaes/cmaes/internal/part"
)

// A Listener passes each call's values to an explorer. It is a part of its own, since there
// is a front even where nothing is left to search.
type Listener struct {
	part.Base
	Explorer *Explorer
}

var _ part.Listener = new(Listener)

// Hear makes the call's value the cost by which the present run ranks it.
func (l *Listener) Hear(v *part.View, x []float64, q *ledger.Request, r *ledger.Reading) {
	v.Space.Wrap(x)
	q.Value = l.Explorer.hear(q.ID, x, r.Objectives, !q.Infeasible)
}
