package cmaes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/shape"
)

// newEigenSolver returns the decomposition C = B·D²·Bᵀ for matrices of up to size rows,
// which the shapes call on their schedule. It is the routine behind gonum's mat.EigenSym
// with a workspace of its own, so that a decomposition allocates nothing.
func newEigenSolver(size int) shape.Solver { return newSolver(size, lapack.EVCompute) }

// newAxesSolver is like newEigenSolver for a shape that needs only D, which takes a fifth of the time.
func newAxesSolver(size int) shape.Solver { return newSolver(size, lapack.EVNone) }

func newSolver(size int, job lapack.EVJob) shape.Solver {
	var wanted [1]float64
	gonum.Implementation{}.Dsyev(job, blas.Upper, size, nil, size, nil, wanted[:], -1)
	work := make([]float64, max(3*size, int(wanted[0])))
	return rooting(func(d []float64, c *kernel.Matrix) (ok bool) {
		ok = gonum.Implementation{}.Dsyev(job, blas.Upper, c.Rows, c.Data, c.Stride, d, work, len(work))
		for i := range c.Rows {
			for j := range i {
				c.Row(i)[j], c.Row(j)[i] = c.Row(j)[i], c.Row(i)[j]
			}
		}
		return ok
	})
}

// newSmallSolver is like newEigenSolver for the few axes of the models with linear memory.
func newSmallSolver(size int) shape.Solver { return rooting(eigen.NewSmall(size).Decompose) }

// rooting turns a routine that replaces c by Bᵀ and sets d to D², ascending, into one that
// sets d to D. Eigenvalues too small to trust, negative ones included, are raised.
func rooting(decompose func(d []float64, c *kernel.Matrix) (ok bool)) shape.Solver {
	return func(d []float64, c *kernel.Matrix) (ok bool) {
		n := c.Rows
		for i := range n {
			if !num.IsFinite(floats.Sum(c.Row(i))) {
				return false
			}
		}
		ok = decompose(d, c)
		least := d[n-1] / shape.MaxCondition
		if !ok || !num.IsPositive(least) {
			return false
		}
		for i := range n {
			d[i] = math.Sqrt(max(d[i], least))
		}
		return true
	}
}

// factor returns the matrix Fᵀ for which the samples are mean + F·z.
func (s *strategy) factor() kernel.Matrix {
	f, steps := s.Root(), s.callersSteps()
	for k := range s.n {
		floats.Mul(f.Row(k), steps)
	}
	return f
}

// callersSteps returns the steps in the caller's units, near the mean.
func (s *strategy) callersSteps() []float64 {
	steps := slices.Clone(s.Step)
	for k, mean := range s.Mean {
		steps[k] *= s.space.Slope(k, mean)
	}
	return steps
}

// covariance returns the covariance matrix of the samples, F·Fᵀ.
func (s *strategy) covariance() kernel.Matrix {
	c, f := kernel.NewMatrix(s.n, s.n), s.factor()
	kernel.MulT(&c, &f, &f, 0)
	return c
}

// axes returns the lengths of the samples' principal axes, ascending. They are the
// singular values of F, or an estimate where those would take long.
func (s *strategy) axes() []float64 {
	const exactUpTo = 100
	axes := make([]float64, s.n)
	if s.n <= exactUpTo {
		var svd mat.SVD
		f := s.factor()
		ok := num.AllFinite(f.Data) && svd.Factorize(mat.NewDense(s.n, f.Stride, f.Data), mat.SVDNone)
		if ok {
			slices.Reverse(svd.Values(axes))
			return axes
		}
	}
	for k, step := range s.callersSteps() {
		axes[k] = math.Abs(step)
	}
	slices.Sort(axes)
	floats.Mul(axes, s.Shape.Spectrum())
	return axes
}
