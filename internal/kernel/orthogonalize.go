package kernel

// A row counts as dependent on the rows above it when what is left of its
// squared length is at most dependent*original + underflow: the first term is
// rounding noise, and the second keeps the reciprocal finite.
const (
	dependent = 0x1p-90
	underflow = 0x1p-1000
)

// largestGroup keeps the cost of orthogonal rows linear in their length.
const largestGroup = 64

// Orthogonalize makes the rows of z orthogonal by modified Gram-Schmidt, within
// consecutive groups of as many rows as there are columns, but at most 64. Each
// row's squared length moves the share evenness of the way to z.Cols, and goes to
// the first z.Rows elements of norm2.
//
// A row that depends on those above it has no direction of its own. It ends up
// zero, and norm2 still reports the length that it should have.
func Orthogonalize(z *Matrix, norm2 []float64, evenness float64) {
	require(z.sound() && z.Rows <= len(norm2))
	if z.Rows > 0 && z.Cols > 0 {
		gramSchmidt(z, norm2, min(z.Cols, largestGroup), 1-evenness, evenness*float64(z.Cols), dependent, underflow)
	}
}
