package ledger

import "github.com/cmaes/cmaes/internal/memo"

// Remember has the ledger keep all values, and ask for none twice.
func (l *Ledger) Remember() { l.memo, l.keys = memo.New(&l.Memo), map[memo.Key]bool{} }

// Forget undoes that, for values that have turned out to be noisy.
func (l *Ledger) Forget() { l.memo, l.Memo = nil, memo.State{} }

// Remembers reports whether it does.
func (l *Ledger) Remembers() bool { return l.memo != nil }

func (l *Ledger) key(q *Request) memo.Key {
	if q.X == nil {
		q.X = l.point(q)
	}
	if q.key == "" {
		q.key = l.keyOf(q.X)
	}
	return q.key
}

func (l *Ledger) keyOf(x []float64) memo.Key { return memo.KeyOf(l.space.Wrapped(x)) }

// Memorize remembers the value of a request, if the ledger remembers any.
func (l *Ledger) Memorize(q *Request) {
	if l.memo != nil {
		l.memo.Add(memo.Entry{Key: l.key(q), Value: q.Value, Constraints: q.Constraints, Infeasible: q.Infeasible, Erred: q.Erred})
	}
}

// Knows reports whether the value of the grid point nearest to x is remembered.
func (l *Ledger) Knows(x []float64) bool {
	return l.memo != nil && l.memo.Find(l.keyOf(l.space.Snapped(x))) != nil
}

// Recall gives a request the value of its point, if that is known.
func (l *Ledger) Recall(q *Request) {
	if l.memo == nil || q.Told || q.Check {
		return
	}
	e := l.memo.Recall(l.key(q))
	if e != nil {
		l.fill(q, e.Value)
		q.Constraints, q.Infeasible = e.Constraints, e.Infeasible
	}
}

// RecallRound recalls what it can of the round.
func (l *Ledger) RecallRound() {
	for i := range l.Round.Requests {
		l.Recall(&l.Round.Requests[i])
	}
}

// AllowCheck has a request evaluated even if its value is known, to see whether it repeats.
// That is granted a few times, and then for one evaluation in a hundred.
func (l *Ledger) AllowCheck(q *Request) {
	if l.Checks < 2+l.Evaluations/100 {
		q.Check = true
		l.Checks++
	}
}

// Twin returns the request that waits for the value of x, if values are remembered, or nil.
func (l *Ledger) Twin(x []float64) *Request {
	if l.memo == nil {
		return nil
	}
	key := l.keyOf(x)
	for i := range l.Round.Requests {
		if q := &l.Round.Requests[i]; !q.Told && l.key(q) == key {
			return q
		}
	}
	return nil
}

// noteKey adds a request's point to those of the batch that is being opened, and reports whether
// that has it already.
func (l *Ledger) noteKey(q *Request) (isTwin bool) {
	key := l.key(q)
	isTwin = l.keys[key] && !q.Out
	l.keys[key] = true
	return isTwin
}

// memorizeBatch remembers the batch's values, and gives them to their twins.
func (l *Ledger) memorizeBatch() {
	for i := range l.Round.Batch {
		if q := l.At(i); q.Told {
			l.Memorize(q)
		}
	}
	if l.Size() > 0 && l.waiting == 0 {
		l.RecallRound()
	}
}
