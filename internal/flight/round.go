package flight

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/part"
)

// IsAsking reports whether a source's round is under way.
func (f Flight) IsAsking() bool { return f.Round.Source != "" }

// Ask puts a source's points at the head of the stock.
func (f Flight) Ask(source string, p *part.Proposal) {
	f.Round = Round{Source: source, Points: p.Points, Check: p.Check, Partial: p.Partial, Reserve: p.Reserve}
	asked := make([]Point, len(p.Points))
	for i, x := range p.Points {
		asked[i] = Point{Role: Asked, X: x, Reach: p.Reach, Place: i}
		f.Round.Outcomes = append(f.Round.Outcomes, cma.Outcome{})
	}
	f.Stock = append(asked, f.Stock...)
}

// Answer ends the round and returns it, if its source need wait no longer; or else nil. A point
// that is overdue counts as failed, lest one that is lost hold up the search for good.
func (f Flight) Answer(v *part.View) *Round {
	if !f.IsAsking() {
		return nil
	}
	isAsked := func(p Point) bool { return p.Role == Asked }
	isAwaited := func(p Point) bool { return isAsked(p) && !f.IsOverdue(v, &p) }
	r, cut := f.Round, f.Round.Partial && v.Totals.Remaining() <= 0
	if !cut && (slices.ContainsFunc(f.Stock, isAsked) || slices.ContainsFunc(f.Out, isAwaited)) {
		return nil
	}
	for i := range f.Out {
		if p := &f.Out[i]; p.Role == Asked {
			p.Role, r.Outcomes[p.Place] = Stray, cma.Outcome{Evaluated: true, Infeasible: v.Totals.Counts.Known, Cost: math.Inf(1)}
		}
	}
	f.Stock = slices.DeleteFunc(f.Stock, isAsked)
	f.Round, f.Consulted = Round{}, false
	return &r
}
