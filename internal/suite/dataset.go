package suite

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A dataset is a curve with the points that it is to fit.
type dataset struct {
	curve curve
	t, y  []float64
}

// problem returns the fit whose optimum is next to the parameters b.
func (d *dataset) problem(b []float64) Problem {
	best := d.polish(b)
	optimum := d.squares(best)
	return Problem{F: d.squares, Optimum: optimum, OptimumX: best, Scale: floats.Dot(d.y, d.y), slack: d.slack(optimum), data: d}
}

func (d *dataset) squares(b []float64) (sum float64) {
	for i, t := range d.t {
		r := d.curve(b, t, nil) - d.y[i]
		sum += r * r
	}
	return sum
}

// slack is the change in a sum of squares that is too small to matter.
func (d *dataset) slack(value float64) float64 {
	return 1e-6*value + 1e-12*floats.Dot(d.y, d.y)
}

// linearize returns the residuals, the Jacobian with columns of unit length, and the
// lengths that they had. Below both are empty rows, one for each parameter's damping.
func (d *dataset) linearize(b []float64) (residuals *mat.VecDense, jacobian *mat.Dense, lengths []float64) {
	rows := len(d.t) + len(b)
	residuals = mat.NewVecDense(rows, nil)
	jacobian = mat.NewDense(rows, len(b), nil)
	for i, t := range d.t {
		value := d.curve(b, t, jacobian.RawRowView(i))
		residuals.SetVec(i, d.y[i]-value)
	}
	lengths = make([]float64, len(b))
	for j := range b {
		column := mat.Col(nil, j, jacobian)
		lengths[j] = floats.Norm(column, 2)
		for i := range column {
			column[i] /= lengths[j]
		}
		jacobian.SetCol(j, column)
	}
	return residuals, jacobian, lengths
}

// feelsAll reports whether each parameter moves the curve when it changes by its own
// size, or by its typical size if it happens to be near zero. Only what the others
// cannot make up for counts: a peak so wide that it is a constant line responds to all
// three of its parameters, but in one way.
func (d *dataset) feelsAll(b, typical []float64) bool {
	_, jacobian, lengths := d.linearize(b)
	if floats.HasNaN(jacobian.RawMatrix().Data) {
		return false
	}
	rows, _ := jacobian.Dims()
	identity := mat.NewDiagDense(rows, repeat(rows, 1))
	var inverse mat.Dense
	if err := inverse.Solve(jacobian, identity); err != nil {
		return false
	}
	for j, length := range lengths {
		// A row of the pseudoinverse is as long as its column is close to the others' span.
		own := length / floats.Norm(inverse.RawRowView(j), 2)
		effect := own * max(math.Abs(b[j]), math.Abs(typical[j]))
		if math.IsNaN(effect) || effect < 1e-6*floats.Norm(d.y, 2) {
			return false
		}
	}
	return true
}

// polish runs the Levenberg-Marquardt method from b until no step gains.
func (d *dataset) polish(b []float64) []float64 {
	damping := 1e-3
	for range 2000 {
		next := d.step(b, damping)
		switch {
		case d.squares(next) < d.squares(b):
			b = next
			damping = max(damping/10, 1e-20)
		case damping > 1e20:
			return b
		default:
			damping *= 4
		}
	}
	return b
}

// step returns the point after one damped step, or b if there is none.
func (d *dataset) step(b []float64, damping float64) []float64 {
	residuals, jacobian, lengths := d.linearize(b)
	if floats.HasNaN(jacobian.RawMatrix().Data) {
		return b
	}
	for j := range b {
		jacobian.Set(len(d.t)+j, j, math.Sqrt(damping))
	}
	var step mat.VecDense
	if err := step.SolveVec(jacobian, residuals); err != nil {
		return b
	}
	next := slices.Clone(b)
	for j := range next {
		next[j] += step.AtVec(j) / lengths[j]
	}
	return next
}
