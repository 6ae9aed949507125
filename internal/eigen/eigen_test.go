package eigen_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
)

func TestValuesAscendAndVectorsAreColumns(t *testing.T) {
	m := mat.NewSymDense(3, []float64{2, 1, 0, 1, 2, 0, 0, 0, -4})
	values, vectors := eigen.Decompose(m)
	if !floats.EqualApprox(values, []float64{-4, 1, 3}, 1e-14) {
		t.Fatalf("the values are %v, want -4, 1 and 3", values)
	}
	var got, want mat.Dense
	got.Mul(m, vectors)
	want.Mul(vectors, mat.NewDiagDense(3, values))
	if !mat.EqualApprox(&got, &want, 1e-14) {
		t.Errorf("the columns of %v are no eigenvectors", mat.Formatted(vectors))
	}
}

func TestAMatrixThatIsNotFiniteHasNone(t *testing.T) {
	values, vectors := eigen.Decompose(mat.NewSymDense(2, []float64{1, math.NaN(), 0, 1}))
	if values != nil || vectors != nil {
		t.Errorf("got %v and %v", values, vectors)
	}
}
