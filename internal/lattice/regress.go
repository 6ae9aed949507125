package lattice

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

const (
	ridge      = 0.01
	mostChange = 3.0 // of a curvature, in one fit
	// prior is the share of its curvature that a direction keeps where the points say nothing.
	// It is below one so that such a direction grows cheaper, until it is sampled.
	prior = 0.7
)

// terms returns the number of coefficients of a quadratic.
func terms(n int) int { return (n + 1) * (n + 2) / 2 }

// regress corrects the survey's model by its points, and reports whether it could.
//
// The fit is in w = R·u, where the model is a sphere, as c + gᵀw + ½·wᵀ(prior·I + E)w. There a ridge
// leaves alone what the points do not determine, and a limit on E keeps the model convex
// without filling in its valleys. Then UᵀU = prior·I + E gives R ← U·R and Uᵀy = -g.
func (s *State) regress(height float64) (m model, ok bool) {
	n, unit := len(s.Survey.Free), math.Sqrt(height/s.Rise)
	m = model{free: s.Survey.Free, continuous: s.Survey.Continuous, r: mat.NewTriDense(n, mat.Upper, s.Survey.Root)}
	coefficients := solveRidge(s.design(m, height))
	if coefficients == nil {
		return m, false
	}
	u := convexRoot(n, coefficients[1+n:])
	if u == nil {
		return m, false
	}
	m.y = floats.ScaleTo(make([]float64, n), -unit, coefficients[1:1+n])
	blas64.Trsv(blas.Trans, u.RawTriangular(), blas64.Vector{N: n, Inc: 1, Data: m.y})
	u.MulTri(u, m.r)
	m.r, s.Survey.Root = u, u.RawTriangular().Data
	return m, num.AllFinite(m.y) && num.AllFinite(s.Survey.Root)
}

// design returns a row for each point: the terms of the quadratic, and what the sphere leaves
// of its cost. The unit of cost is the height, and errors count relative to a point's own.
func (s *State) design(m model, height float64) *kernel.Matrix {
	n := len(m.free)
	design := kernel.NewMatrix(len(s.Survey.Points), terms(n)+1)
	for i, x := range s.Survey.Points {
		row, rise := design.Row(i), (s.Survey.Costs[i]-s.Cost)/height
		w := row[1 : 1+n]
		for l, k := range m.free {
			a := &s.Axes[k]
			w[l] = (x[a.J] - s.Centre[a.J]) / a.Step * math.Sqrt(s.Rise/height)
		}
		blas64.Trmv(blas.NoTrans, m.r.RawTriangular(), blas64.Vector{N: n, Inc: 1, Data: w})
		for l := range terms(n) - 1 - n {
			j, k := entry(l)
			row[1+n+l] = w[j] * w[k] / float64(1+num.Count(j == k))
		}
		row[0], row[terms(n)] = 1, rise-prior*floats.Dot(w, w)/2
		floats.Scale(1/(math.Abs(rise)+1), row)
	}
	return &design
}

// entry returns the place j ≤ k in a symmetric matrix that has index i.
func entry(i int) (j, k int) {
	j, k = pair(i)
	return j, k - 1
}

// solveRidge returns the coefficients by which the other columns best give the last, or nil.
func solveRidge(design *kernel.Matrix) []float64 {
	p := design.Cols - 1
	gram := kernel.NewMatrix(p+1, p+1)
	kernel.MulT(&gram, design, design, 0)
	solution, normal, root := gram.Row(p)[:p], kernel.NewMatrix(p, p), kernel.NewMatrix(p, p)
	for i := range p {
		copy(normal.Row(i), gram.Row(i))
		normal.Row(i)[i] = gram.Row(i)[i]*(1+1e-12) + ridge
	}
	solvable := kernel.Cholesky(&root, &normal)
	if !solvable {
		return nil
	}
	kernel.SolveLower(solution, &root)
	kernel.SolveUpper(solution, &root)
	return solution
}

// convexRoot returns the Cholesky factor of prior·I + E with its eigenvalues limited, or nil.
func convexRoot(n int, e []float64) *mat.TriDense {
	h := mat.NewSymDense(n, nil)
	for i, value := range e {
		j, k := entry(i)
		h.SetSym(j, k, value+prior*float64(num.Count(j == k)))
	}
	values, vectors := eigen.Decompose(h)
	if values == nil {
		return nil
	}
	h.Zero()
	for i, value := range values {
		h.SymRankOne(h, min(max(value, 1/mostChange), mostChange), vectors.ColView(i))
	}
	var cholesky mat.Cholesky
	convex := cholesky.Factorize(h)
	if !convex {
		return nil
	}
	root := new(mat.TriDense)
	cholesky.UTo(root)
	return root
}
