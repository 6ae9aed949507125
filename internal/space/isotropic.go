package space

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/num"
)

// Isotropic returns the covariance of the search coordinates, in units, that favours no
// variable over those that depend on it: that of independent variables, given the equalities.
// With the dependents W·y it is (I + WᵀW)⁻¹. It returns nil where the identity must serve.
func (s *Space) Isotropic() func(k, l int) float64 {
	if len(s.tied) == 0 || len(s.system.Dependents) == 0 || s.Base != nil {
		return nil
	}
	n, units := len(s.tied), s.system.Reduced.Units()
	precision, w := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i := range n {
		precision.SetSym(i, i, 1)
	}
	for _, d := range s.system.Dependents {
		for i, weight := range d.Weights {
			w.SetVec(i, weight*units[i]/d.Unit)
		}
		precision.SymRankOne(precision, 1, w)
	}
	var factor mat.Cholesky
	var covariance mat.SymDense
	ok := num.AllFinite(precision.RawSymmetric().Data) && factor.Factorize(precision)
	if !ok {
		return nil
	}
	if err := factor.InverseTo(&covariance); err != nil {
		return nil
	}
	return func(k, l int) float64 {
		i, first := slices.BinarySearch(s.tied, k)
		j, second := slices.BinarySearch(s.tied, l)
		if first && second {
			return covariance.At(i, j)
		}
		return float64(num.Count(k == l))
	}
}
