package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/num"
)

const (
	// significant is how many times its own error an effect must be to count.
	significant = 3
	// bestAccuracy is the least relative error that differences are believed to have.
	bestAccuracy = 1e-10
	// leastError gives a column of zeros a scale.
	leastError = 1e-100
)

// spreadOfSquares returns the pseudoinverse of JᵀJ within the constraints, for a variance of one
// (Bates and Watts, Nonlinear Regression Analysis and Its Applications, 1988).
//
// Every column of J is measured in units of its own error. So the caller's units drop out, and
// a singular value says how far a direction's effect stands above the error, which tells a
// problem that is merely ill-conditioned from one that is undetermined.
func spreadOfSquares(found solution, g region) spread {
	if found.Jacobian == nil {
		return unknownSpread(g)
	}
	s := spread{variance: 1, alone: make([]float64, len(found.X))}
	errs, lengths := make([]float64, len(found.X)), make([]float64, len(found.X))
	for j, norm := range columnNorms(found.Jacobian) {
		errs[j] = max(found.JacobianError[j], bestAccuracy*norm, leastError)
		lengths[j] = 1 / errs[j]
		if norm > significant*errs[j] {
			s.alone[j] = 1 / norm
		}
	}
	if !num.AllFinite(errs) {
		return unknownSpread(g)
	}
	basis := freeDirections(g.free(), lengths, found.Active)
	if len(basis) == 0 {
		return s
	}
	for _, d := range basis {
		floats.Scale(1/absDot(d, errs), d)
	}
	var svd mat.SVD
	ok := svd.Factorize(effects(found.Jacobian, basis), mat.SVDThinV)
	if !ok {
		return unknownSpread(g)
	}
	var v mat.Dense
	svd.VTo(&v)
	var flat directions
	for k, value := range svd.Values(nil) {
		if d := basis.combine(&v, k); value > significant {
			s.axes = append(s.axes, scaled(1/value, d))
		} else {
			flat = append(flat, d)
		}
	}
	s.undetermined = movedBy(flat, s.axes, basis)
	return s
}

// movedBy lists the parameters that the flat directions move. An error of one in the Jacobian
// leaks each parameter's own standard error into them, so that much does not count.
func movedBy(flat, axes, basis directions) (indices []int) {
	for j := range basis[0] {
		// A unit vector has a component above the second limit, so each direction names someone.
		leak := min(significant*axes.extent(j), 0.5*basis.extent(j)/math.Sqrt(float64(len(basis))))
		if floats.Norm(flat.components(j), math.Inf(1)) > leak {
			indices = append(indices, j)
		}
	}
	return indices
}

// effects returns J·d for each direction, as columns. Rows of zeros make it at least square,
// so that there is a singular value for each.
func effects(jacobian *mat.Dense, basis directions) *mat.Dense {
	m, n := jacobian.Dims()
	columns := mat.NewDense(n, len(basis), nil)
	for k, d := range basis {
		columns.SetCol(k, d)
	}
	product := mat.NewDense(max(m, len(basis)), len(basis), nil)
	product.Slice(0, m, 0, len(basis)).(*mat.Dense).Mul(jacobian, columns)
	return product
}

func columnNorms(a *mat.Dense) []float64 {
	_, n := a.Dims()
	norms := make([]float64, n)
	for j := range norms {
		norms[j] = mat.Norm(a.ColView(j), 2)
	}
	return norms
}
