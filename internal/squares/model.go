package squares

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/qp"
)

// A model is a Jacobian J in few numbers: J·d ≈ U·rows·(errors∘d), where U has orthonormal
// columns and is never formed. With each column in units of its error, a singular value
// near one cannot be told from zero, and is left out.
type model struct {
	columns [][]float64
	errors  []float64
	rows    [][]float64 // σ·vᵀ, for each singular value that is kept
}

const (
	leastSingular = 3.0
	ridge         = 0.1 // keeps a step out of the directions that are left out
)

func newModel(columns []Column, residuals int, least float64) *model {
	n, m := len(columns), new(model)
	scaled := make([][]float64, n)
	for i, c := range columns {
		m.columns, m.errors = append(m.columns, c.Slopes[:residuals]), append(m.errors, c.Error)
		scaled[i] = make([]float64, residuals)
		if c.Norm > 1.5*c.Error { // or noise alone would send its variable off
			floats.ScaleTo(scaled[i], 1/c.Error, m.columns[i])
		}
	}
	var svd mat.SVD
	triangle := triangulate(scaled)
	if !num.AllFinite(triangle.RawMatrix().Data) || !svd.Factorize(triangle, mat.SVDThinV) {
		return m
	}
	var v mat.Dense
	svd.VTo(&v)
	for k, sigma := range svd.Values(nil) {
		if sigma > least {
			row := mat.Col(nil, k, &v)
			floats.Scale(sigma, row)
			m.rows = append(m.rows, row)
		}
	}
	return m
}

// triangulate returns R of the columns' QR factorization, and overwrites them. Modified
// Gram-Schmidt gives as good an R as Householder's method (Björck 1967), and runs along memory.
func triangulate(columns [][]float64) *mat.Dense {
	r := mat.NewDense(len(columns), len(columns), nil)
	for i, q := range columns {
		for len(q) > 0 && q[len(q)-1] == 0 { // as below the diagonal of a damping
			q = q[:len(q)-1]
		}
		length := num.Norm(q)
		if length < 1e-100 {
			continue
		}
		r.Set(i, i, length)
		floats.Scale(1/length, q)
		for k := i + 1; k < len(columns); k++ {
			later := columns[k][:len(q)]
			r.Set(i, k, kernel.Dot(q, later))
			kernel.Axpby(later, -r.At(i, k), q, 1)
		}
	}
	return r
}

// project returns Uᵀ·r.
func (m *model) project(r []float64) []float64 {
	gradient, b := make([]float64, len(m.columns)), make([]float64, len(m.rows))
	for i, column := range m.columns {
		gradient[i] = floats.Dot(column, r) / m.errors[i]
	}
	for k, row := range m.rows {
		b[k] = floats.Dot(row, gradient) / floats.Dot(row, row)
	}
	return b
}

// rank returns the number of directions whose effect is beyond doubt.
func (m *model) rank() (rank int) {
	for _, row := range m.rows {
		rank += num.Count(num.Norm(row) > leastSingular)
	}
	return rank
}

// feigned returns the share of the cost that the columns' errors can seem to promise, at
// about two deviations.
func (m *model) feigned() (share float64) {
	for _, row := range m.rows {
		share += 4 / max(1, floats.Dot(row, row))
	}
	return share / float64(len(m.columns[0]))
}

// leeway returns the standard error of variable i, if each residual has one of 1.
func (m *model) leeway(i int) float64 {
	variance := 0.0
	for _, row := range m.rows {
		variance += math.Pow(row[i]/floats.Dot(row, row), 2)
	}
	return math.Sqrt(variance) / m.errors[i]
}

// add adds factor·J·move to r.
func (m *model) add(r []float64, factor float64, move []float64) {
	for i, column := range m.columns {
		floats.AddScaled(r, factor*move[i], column)
	}
}

// A program asks for the move d that minimizes |b + Uᵀ·J·d|² + |damping·d/units|², with
// rows·d ≤ limits.
type program struct {
	*model
	b, units []float64
	rows     [][]float64
	limits   []float64
}

// gain returns by how much the model expects a move to lower the cost.
func (p *program) gain(move []float64) (gain float64) {
	scaled := floats.MulTo(make([]float64, len(move)), move, p.errors)
	for k, row := range p.model.rows {
		change := floats.Dot(row, scaled)
		gain -= change * (2*p.b[k] + change)
	}
	return gain
}

// length returns that of a move, in the units.
func (p *program) length(move []float64) float64 {
	return num.Norm(floats.DivTo(make([]float64, len(move)), move, p.units))
}

// solve returns the move for a damping, which is zero if the numbers are out of range.
func (p *program) solve(damping float64) []float64 {
	n, rank := len(p.units), len(p.b)
	columns := make([][]float64, n+1)
	for i := range columns {
		columns[i] = make([]float64, rank+n)
	}
	for i := range n {
		for k, row := range p.model.rows {
			columns[i][k] = row[i]
		}
		columns[i][rank+i] = math.Hypot(ridge, min(damping/(p.units[i]*p.errors[i]), 1e100))
	}
	floats.ScaleTo(columns[n][:rank], -1, p.b)
	r := triangulate(columns)
	z := mat.Col(nil, n, r)[:n]
	move := p.moveOf(r, z)
	if !p.allows(move) {
		move = p.moveOf(r, p.nearest(r, z))
	}
	if !num.AllFinite(move) {
		clear(move)
	}
	return move
}

// moveOf solves r·(errors∘move) = z.
func (p *program) moveOf(r *mat.Dense, z []float64) []float64 {
	n, move := len(z), slices.Clone(z)
	for i := n - 1; i >= 0; i-- {
		move[i] = (move[i] - floats.Dot(r.RawRowView(i)[i+1:n], move[i+1:])) / r.At(i, i)
	}
	floats.Div(move, p.errors)
	return move
}

func (p *program) allows(move []float64) bool {
	for k, row := range p.rows {
		if floats.Dot(row, move) > p.limits[k] {
			return false
		}
	}
	return true
}

// nearest returns the allowed point nearest to z, in the coordinates in which the program's
// value is a squared distance. It is NaN if there seems to be none.
func (p *program) nearest(r *mat.Dense, z []float64) []float64 {
	n, rows := len(z), num.CloneAll(p.rows)
	for _, row := range rows {
		floats.Div(row, p.errors)
		for i := range row {
			row[i] /= r.At(i, i)
			floats.AddScaled(row[i+1:], -row[i], r.RawRowView(i)[i+1:n])
		}
	}
	if nearest, _, _ := qp.Nearest(z, rows, p.limits); nearest != nil {
		return nearest
	}
	return slices.Repeat([]float64{math.NaN()}, n)
}

// within returns the best move that is about as long as the radius at most, and its damping
// (Moré 1978, "The Levenberg-Marquardt Algorithm: Implementation and Theory").
func (p *program) within(radius float64) (move []float64, damping float64) {
	move = p.solve(0)
	if p.length(move) <= 1.1*radius {
		return move, 0
	}
	high := num.Norm(p.b) / radius // no move gains more than |b|², so this one is short enough
	low := 1e-20 * high
	for range 20 {
		damping = math.Sqrt(low) * math.Sqrt(high)
		move = p.solve(damping)
		switch length := p.length(move); {
		case length > 1.1*radius:
			low = damping
		case length < 0.9*radius:
			high = damping
		default:
			return move, damping
		}
	}
	return p.solve(high), high
}
