package shape

import (
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
)

// WhitenAll keeps the inverse of a triangular factor until the next fold, which pays for whole
// populations.
func (f *Full) WhitenAll(z, y *kernel.Matrix) {
	if f.upper {
		f.invert()
		kernel.MulByUpper(z, y, &f.inverse)
		if num.IsFinite(kernel.Dot(z.Data, z.Data)) {
			return
		}
		clear(z.Data) // the padding too
	}
	for i := range z.Rows {
		f.Whiten(z.Row(i), y.Row(i))
	}
}

func (f *Full) invert() {
	if f.inverted {
		return
	}
	if f.inverse.Data == nil {
		f.inverse = kernel.NewMatrix(f.factor.Rows, f.factor.Cols)
	}
	kernel.InvertUpper(&f.inverse, &f.factor)
	f.inverted = true
}
