package kernel

import (
	"runtime"
	"slices"
	"testing"
)

func TestProductsGiveTheSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachPath(t, func(f *fixture) {
		const n, rows, small = 563, 21, 203
		z, square, w := f.matrix(rows, n), f.matrix(n, n), f.vector(rows)
		u, b := f.upper(small), f.matrix(small, small)
		definite := clone(square)
		for i := range n {
			definite.Row(i)[i] += n
		}
		var want []float64
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			y, outer, product, factor := clone(z), clone(square), clone(b), clone(square)
			Mul(y, z, square, 0.5)
			AddOuter(outer, 0.5, z, w, clone(z))
			MulUpper(product, u, b)
			ok := Cholesky(factor, definite)
			if !ok {
				f.Fatal("rejected a positive definite matrix")
			}
			if got := slices.Concat(y.Data, outer.Data, product.Data, factor.Data); want == nil {
				want = got
			} else if !slices.Equal(got, want) {
				f.Errorf("%d cores differ from one", cores)
			}
		}
	})
}
