package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// A Regression is the least-squares quadratic through any number of noisy values, in fixed memory.
// A [Model] cannot serve for that: its time grows with the cube of the points.
//
// It keeps the triangular factor of the rows [terms, higher terms, value], and adds a row by
// rotations (Golub and Van Loan 2013, "Matrix Computations", 6.5.3). The higher terms are
// no part of the quadratic. They show whether it fits.
type Regression struct {
	Center, Scale []float64   // of the coordinates z in which the terms are taken
	Offset, Unit  float64     // likewise of the values
	Factor        [][]float64 // by row, from the diagonal on
	Count         int
}

// These limits keep a factor to a few hundred rows.
const (
	// MostRegressed is the most coordinates of a regression.
	MostRegressed = 60
	mostPaired    = 20 // beyond it, the quadratic has no products
)

// sizes returns the numbers of the quadratic's terms, and of the higher ones.
func sizes(n int) (quadratic, higher int) {
	return 1 + 2*n + n*(n-1)/2*num.Count(n <= mostPaired), 2*n + 1
}

// NewRegression returns one without points.
func NewRegression(center, scale []float64, offset, unit float64) Regression {
	const ridge = 1e-9 // for terms that the points cannot tell apart, as on a grid
	r := Regression{Center: center, Scale: scale, Offset: offset, Unit: unit}
	quadratic, higher := sizes(len(center))
	for size := quadratic + higher + 1; size > 0; size-- {
		r.Factor = append(r.Factor, make([]float64, size))
		r.Factor[len(r.Factor)-1][0] = ridge * float64(num.Count(size > 1))
	}
	return r
}

func (r *Regression) scaled(x []float64) []float64 {
	z := floats.SubTo(make([]float64, len(x)), x, r.Center)
	floats.Div(z, r.Scale)
	return z
}

func terms(z []float64) []float64 {
	quadratic, higher := sizes(len(z))
	row := append(append(make([]float64, 0, quadratic+higher+1), 1), z...)
	for j, a := range z {
		for _, b := range z[j*num.Count(len(z) > mostPaired) : j+1] {
			row = append(row, a*b)
		}
	}
	return row
}

// Add takes values at points, but for those that are out of all range. If they share an error,
// only their differences count.
func (r *Regression) Add(points [][]float64, values []float64, shared bool) {
	var rows [][]float64
	for i, x := range points {
		if row := r.row(x, values[i]); floats.Norm(row, 1) < 1e100 {
			rows = append(rows, row)
		}
	}
	if shared && len(rows) > 0 {
		rows = contrasts(rows)
	}
	for _, row := range rows {
		r.rotateIn(row)
	}
}

func (r *Regression) row(x []float64, value float64) []float64 {
	z := r.scaled(x)
	row, norm2 := terms(z), kernel.Dot(z, z)
	for _, a := range z { // the odd terms are those that move the optimum
		row = append(row, a*a*a, a*norm2)
	}
	return append(row, norm2*norm2, (value-r.Offset)/r.Unit)
}

// contrasts returns each later row less the mean of those before it, scaled so that independent
// errors stay independent and of the same size (Helmert's). It overwrites the rows.
func contrasts(rows [][]float64) [][]float64 {
	mean := rows[0]
	for i, row := range rows[1:] {
		before := float64(i + 1)
		floats.Sub(row, mean)
		floats.AddScaled(mean, 1/(before+1), row)
		floats.Scale(math.Sqrt(before/(before+1)), row)
	}
	return rows[1:]
}

func (r *Regression) rotateIn(row []float64) {
	r.Count++
	for i, upper := range r.Factor {
		rest, length := row[i:], math.Hypot(upper[0], row[i])
		if length == 0 {
			continue
		}
		kernel.Rotate(upper, rest, upper[0]/length, rest[0]/length)
	}
}

// Freedom returns the number of values beyond those that the terms could match exactly.
func (r *Regression) Freedom() int { return r.Count - len(r.Factor) + 1 }

// Deviation returns that of the errors. There must be some freedom.
func (r *Regression) Deviation() float64 {
	const rounding = 1e-12
	return r.Unit * max(r.Factor[len(r.Factor)-1][0]/math.Sqrt(float64(r.Freedom())), rounding)
}

// Plausibility returns the chance that the higher terms would explain as much as they do, if the
// mean were a quadratic. This is the F test of nested models. There must be some freedom.
func (r *Regression) Plausibility() float64 {
	quadratic, higher := sizes(len(r.Center))
	explained := 0.0
	for _, row := range r.Factor[quadratic : quadratic+higher] {
		share := row[len(row)-1] * r.Unit / r.Deviation()
		explained += share * share
	}
	if !num.IsFinite(explained) {
		return 0
	}
	return 1 - distuv.F{D1: float64(higher), D2: float64(r.Freedom())}.CDF(explained/float64(higher))
}

// estimate returns a linear combination of the quadratic's coefficients, and its standard error,
// in the regression's unit. It overwrites the weights.
func (r *Regression) estimate(weights []float64) (value, stdErr float64) {
	for i := range weights {
		row := r.Factor[i]
		weights[i] /= row[0]
		floats.AddScaled(weights[i+1:], -weights[i], row[1:len(weights)-i])
		value += weights[i] * row[len(row)-1]
	}
	return value, floats.Norm(weights, 2) * r.Deviation() / r.Unit
}

// coefficients returns those of the quadratic's terms.
func (r *Regression) coefficients() []float64 {
	quadratic, _ := sizes(len(r.Center))
	c := make([]float64, quadratic)
	for i, row := range slices.Backward(r.Factor[:quadratic]) {
		c[i] = (row[len(row)-1] - floats.Dot(row[1:quadratic-i], c[i+1:])) / row[0]
	}
	return c
}

// IsSound reports whether a restored regression is one of n coordinates.
func (r *Regression) IsSound(n int) bool {
	quadratic, higher := sizes(n)
	for i, row := range r.Factor {
		if len(row) != len(r.Factor)-i {
			return false
		}
	}
	return len(r.Factor) == quadratic+higher+1 && num.HaveLength(n, r.Center, r.Scale) && r.Count >= 0
}
