// Package eigen decomposes the small symmetric matrices of the models.
package eigen

import (
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/num"
)

// Decompose returns the eigenvalues of m, ascending, and the eigenvectors in columns. Both
// are nil if m is not finite, or the iteration fails.
func Decompose(m *mat.SymDense) (values []float64, vectors *mat.Dense) {
	var solver mat.EigenSym
	solved := num.AllFinite(m.RawSymmetric().Data) && solver.Factorize(m, true)
	if !solved {
		return nil, nil
	}
	vectors = new(mat.Dense)
	solver.VectorsTo(vectors)
	return solver.Values(nil), vectors
}
