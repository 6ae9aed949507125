package ledger

import (
	"math"
	"slices"

	"github.com/cmaes/cmaes/internal/fault"
)

// Constraints are where a search gets its constraint values.
type Constraints struct {
	Told                     bool // some come with the objective's value
	Inequalities, Equalities []func([]float64) []float64
	Tolerances               []float64 // of the equalities
}

// A Reading holds the values of all constraints at one point: those that the caller
// told, the inequalities, and two for each equality, one for either side.
type Reading struct {
	Values []float64
	Counts Counts // not known if the evaluation gave no values

	Residuals  []float64 // of a fit, which come in place of told values
	Objectives []float64 // of a search for a front, in the caller's signs

	equalities []float64 // as their functions returned them
}

// Pack puts the values of several objectives, and those of the constraints, in the form in
// which one objective's are told: the number says where the former end. It is NaN for a
// call that has given nothing.
func Pack(objectives, constraints []float64) (count float64, told []float64) {
	if len(objectives) == 0 {
		return math.NaN(), nil
	}
	return float64(len(objectives)), slices.Concat(objectives, constraints)
}

// Unpack undoes Pack. The value is the first objective's, or NaN if any is.
func Unpack(count float64, told []float64) (value float64, objectives, constraints []float64) {
	if math.IsNaN(count) {
		return count, nil, nil
	}
	objectives, constraints = told[:int(count)], told[int(count):]
	if slices.ContainsFunc(objectives, math.IsNaN) {
		return math.NaN(), objectives, constraints
	}
	return objectives[0], objectives, constraints
}

// UnpackAll is Unpack for several calls.
func UnpackAll(counts []float64, told [][]float64) (values []float64, objectives, constraints [][]float64) {
	for k, count := range counts {
		value, f, g := Unpack(count, told[k])
		values, objectives, constraints = append(values, value), append(objectives, f), append(constraints, g)
	}
	return values, objectives, constraints
}

// Plain returns the values as the caller gave them, with one for each equality.
func (r *Reading) Plain() []float64 {
	return slices.Concat(r.Values[:r.Counts.Told+r.Counts.Inequalities], r.equalities)
}

// Counts says how many constraints there are of each kind.
type Counts struct {
	Known                          bool
	Told, Inequalities, Equalities int
}

// Total returns the number of values in a reading.
func (c *Counts) Total() int { return c.Told + c.Inequalities + 2*c.Equalities }

// Read completes the reading at x, which it leaves alone. It is safe for concurrent
// use if the caller's functions are.
// The caller gives x away.
func (c *Constraints) Read(x []float64, value float64, told []float64) Reading {
	if c.Told && len(told) == 0 && math.IsNaN(value) {
		return Reading{}
	}
	r := Reading{Values: slices.Clone(told), Counts: Counts{Known: true, Told: len(told)}}
	left := len(c.Inequalities) + len(c.Equalities)
	point := func() []float64 {
		left--
		if left == 0 {
			return x // the last function may have it
		}
		return slices.Clone(x)
	}
	for _, g := range c.Inequalities {
		r.Values = append(r.Values, g(point())...)
	}
	r.Counts.Inequalities = len(r.Values) - len(told)
	for i, equalities := range c.Equalities {
		values := equalities(point())
		r.equalities = append(r.equalities, values...)
		for _, h := range values {
			r.Values = append(r.Values, h-c.Tolerances[i], -h-c.Tolerances[i])
			r.Counts.Equalities++
		}
	}
	return r
}

// Admit checks that the readings have as many values of each kind as all before them.
// After an error nothing has changed.
func (l *Ledger) Admit(readings ...Reading) error {
	want := l.Counts
	for _, r := range readings {
		switch got := r.Counts; {
		case !got.Known:
		case !want.Known:
			want = got
		case got.Told != want.Told:
			return miscount("were told", got.Told, want.Told)
		case got.Inequalities != want.Inequalities:
			return miscount("came from WithConstraints", got.Inequalities, want.Inequalities)
		case got.Equalities != want.Equalities:
			return miscount("came from WithEqualities", got.Equalities, want.Equalities)
		}
	}
	l.Counts = want
	return nil
}

func miscount(source string, got, want int) error {
	return fault.Invalid("%d constraint values %s for one point, but %d for an earlier one", got, source, want)
}

// RecordReading books a reading, once admitted, for a request.
func (l *Ledger) RecordReading(q *Request, r Reading) {
	q.Constraints = r.Values
	q.Infeasible = !r.Counts.Known || slices.ContainsFunc(r.Values, func(g float64) bool { return !(g <= 0) })
}
