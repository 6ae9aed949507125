package cma

import (
	"iter"
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/space"
)

// A Population is the latest generation, a sample in each row.
type Population struct {
	Samples
	Scores
	Order   []int     // the rows, best first, once they are ranked
	Weights []float64 // of the parents, by rank

	// Decoded has room for each row's point, where that takes a projection to find. It is nil otherwise.
	Decoded [][]float64
}

// Samples are the points Centre + Scale∘Y[i], where Y[i] = A·Z[i].
type Samples struct {
	Z, Y          kernel.Matrix
	Norm2         []float64 // |Z[i]|², or zero for a given point once it is ranked
	Centre, Scale []float64 // the distribution's mean and step, when they were drawn
	Labels        [][]int   // of each row's categories; nil without any
}

// Scores are what is known of a generation, besides its samples.
type Scores struct {
	// Points that the parts have added, in the caller's variables.
	Given [][]float64 // take the place of the first samples
	Extra [][]float64 // are evaluated beside them, and not ranked

	ExtraOutcomes []Outcome
	ExtraCosts    []float64 // infeasible points count as failed, unless a ranker has priced them
	Outcomes      []Outcome // by row
	Costs         []float64 // by which the rows are ranked
	RoundSize     int       // the evaluations of the latest round
}

// An Outcome is what the evaluation of a sample gave.
type Outcome struct {
	Evaluated, Infeasible bool
	Cost                  float64
	Constraints           []float64
}

// FeasibleCost returns the cost, or that of a failure for a point that is infeasible or has none.
func (o *Outcome) FeasibleCost() float64 {
	if !o.Evaluated || o.Infeasible {
		return math.Inf(1)
	}
	return o.Cost
}

// Expect gives a sample that has not been evaluated the constraint values of a model.
func (o *Outcome) Expect(constraints []float64) {
	if !o.Evaluated {
		o.Constraints, o.Infeasible = constraints, slices.ContainsFunc(constraints, func(g float64) bool { return g > 0 })
	}
}

// Repeats yields each extra point that has been evaluated several times in a row, with its outcomes.
func (s *Scores) Repeats() iter.Seq2[[]float64, []Outcome] {
	return func(yield func([]float64, []Outcome) bool) {
		count, first := min(len(s.Extra), len(s.ExtraOutcomes)), 0
		for end := 1; end <= count; end++ {
			if end < count && slices.Equal(s.Extra[end], s.Extra[first]) {
				continue
			}
			if end-first > 1 && !yield(s.Extra[first], s.ExtraOutcomes[first:end]) {
				return
			}
			first = end
		}
	}
}

// Lambda returns the number of samples.
func (p *Population) Lambda() int { return len(p.Norm2) }

// Sample writes a sample to g, in search coordinates.
func (s *Samples) Sample(g []float64, row int) {
	kernel.AffineRows(g, len(g), s.Centre, s.Scale, &s.Y, row, row+1)
}

// Point writes a row to x as the objective sees it.
func (p *Population) Point(x []float64, row int, sp *space.Space) {
	p.Points(x, len(x), row, row+1, sp)
}

// Points is Point for the rows [from, to), which go to dst stride elements apart.
func (p *Population) Points(dst []float64, stride, from, to int, sp *space.Space) {
	kernel.AffineRows(dst, stride, p.Centre, p.Scale, &p.Y, from, to)
	if len(p.Given) == 0 && sp.IsIdentity() {
		return
	}
	for row := from; row < to; row++ {
		p.decode(dst[(row-from)*stride:][:len(sp.X0)], row, sp)
	}
}

// decode turns a row's search coordinates into the caller's variables, in place.
func (p *Population) decode(x []float64, row int, sp *space.Space) {
	if row < len(p.Given) {
		copy(x, p.Given[row])
		return
	}
	if p.Decoded != nil && p.Decoded[row] != nil {
		copy(x, p.Decoded[row])
		return
	}
	sp.Decode(x)
	if p.Labels != nil {
		sp.Label(x, p.Labels[row])
	}
	if p.Decoded != nil {
		p.Decoded[row] = slices.Clone(x)
	}
}

// Reset readies the population for samples that have been drawn from a distribution.
func (p *Population) Reset(from *Parameters) {
	copy(p.Centre, from.Mean)
	copy(p.Scale, from.Step)
	clear(p.Decoded)
	p.Given = p.Given[:0]
	p.Extra = p.Extra[:0]
	p.ExtraOutcomes, p.ExtraCosts = nil, p.ExtraCosts[:0]
	for row := range p.Outcomes {
		p.Outcomes[row].Evaluated = false
	}
}
