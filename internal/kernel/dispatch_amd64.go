//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// supported lists the paths that can run here, fastest first.
func supported() []path {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return []path{portable}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL:
		return []path{avx2, portable}
	}
	return []path{avx512, avx2, portable}
}

// pathFor returns the path for slices of n elements. A very short loop is over
// sooner than a call into assembly.
func pathFor(n int) path {
	if n < 8 {
		return portable
	}
	return active
}

// The calls are direct because arguments passed through a function value or an
// interface would escape to the heap.

func strip(p *product, i, j, k, rows, cols, depth int, beta float64) {
	switch active {
	case avx512:
		stripAVX512(p, i, j, k, rows, cols, depth, beta)
	case avx2:
		// Sixteen registers hold half a strip.
		if half := stripRows / 2; rows > half {
			stripAVX2(p, i, j, k, half, cols, depth, beta)
			i, rows = i+half, rows-half
		}
		stripAVX2(p, i, j, k, rows, cols, depth, beta)
	default:
		stripPortable(p, i, j, k, rows, cols, depth, beta)
	}
}

func dotTile(sums *[dotRows][dotRows]float64, a, b *[dotRows][]float64) {
	switch active {
	case avx512:
		dotTileAVX512(sums, a, b)
	case avx2:
		dotTileAVX2(sums, a, b)
	default:
		dotTilePortable(sums, a, b)
	}
}

func gramSchmidt(z *Matrix, norm2 []float64, group int, kept, added, relative, absolute float64) {
	switch active {
	case avx512:
		gramSchmidtAVX512(z, norm2, group, kept, added, relative, absolute)
	case avx2:
		gramSchmidtAVX2(z, norm2, group, kept, added, relative, absolute)
	default:
		gramSchmidtPortable(z, norm2, group, kept, added, relative, absolute)
	}
}

func scaleRows(dst *Matrix, w []float64, m *Matrix) {
	switch active {
	case avx512:
		scaleRowsAVX512(dst, w, m)
	case avx2:
		scaleRowsAVX2(dst, w, m)
	default:
		scaleRowsPortable(dst, w, m)
	}
}

func moments(first, second, w, v []float64, m *Matrix) {
	switch active {
	case avx512:
		momentsAVX512(first, second, w, v, m)
	case avx2:
		momentsAVX2(first, second, w, v, m)
	default:
		momentsPortable(first, second, w, v, m)
	}
}

func affine(dst, base, scale, x []float64) {
	switch pathFor(len(dst)) {
	case avx512:
		affineAVX512(dst, base, scale, x)
	case avx2:
		affineAVX2(dst, base, scale, x)
	default:
		affinePortable(dst, base, scale, x)
	}
}

func affineRows(dst []float64, stride int, base, scale []float64, m *Matrix, from, to int) {
	switch active {
	case avx512:
		affineRowsAVX512(dst, stride, base, scale, m, from, to)
	case avx2:
		affineRowsAVX2(dst, stride, base, scale, m, from, to)
	default:
		affineRowsPortable(dst, stride, base, scale, m, from, to)
	}
}

// countBelow has too few elements to gain from wider vectors.
func countBelow(counts []int, x []float64) {
	if active == portable || len(x) < 4 {
		countBelowPortable(counts, x)
	} else {
		countBelowAVX2(counts, x)
	}
}

func bend(x []float64, b *Box) {
	switch pathFor(len(x)) {
	case avx512:
		bendAVX512(x, b)
	case avx2:
		bendAVX2(x, b)
	default:
		bendPortable(x, b)
	}
}

func axpby(y []float64, a float64, x []float64, b float64) {
	switch pathFor(len(y)) {
	case avx512:
		axpbyAVX512(y, a, x, b)
	case avx2:
		axpbyAVX2(y, a, x, b)
	default:
		axpbyPortable(y, a, x, b)
	}
}

func dot(x, y []float64) float64 {
	switch pathFor(len(x)) {
	case avx512:
		return dotAVX512(x, y)
	case avx2:
		return dotAVX2(x, y)
	default:
		return dotPortable(x, y)
	}
}

//go:noescape
func stripAVX2(p *product, i, j, k, rows, cols, depth int, beta float64)

//go:noescape
func stripAVX512(p *product, i, j, k, rows, cols, depth int, beta float64)

//go:noescape
func dotTileAVX2(sums *[dotRows][dotRows]float64, a, b *[dotRows][]float64)

//go:noescape
func dotTileAVX512(sums *[dotRows][dotRows]float64, a, b *[dotRows][]float64)

//go:noescape
func gramSchmidtAVX2(z *Matrix, norm2 []float64, group int, kept, added, relative, absolute float64)

//go:noescape
func gramSchmidtAVX512(z *Matrix, norm2 []float64, group int, kept, added, relative, absolute float64)

//go:noescape
func scaleRowsAVX2(dst *Matrix, w []float64, m *Matrix)

//go:noescape
func scaleRowsAVX512(dst *Matrix, w []float64, m *Matrix)

//go:noescape
func momentsAVX2(first, second, w, v []float64, m *Matrix)

//go:noescape
func momentsAVX512(first, second, w, v []float64, m *Matrix)

//go:noescape
func affineAVX2(dst, base, scale, x []float64)

//go:noescape
func affineAVX512(dst, base, scale, x []float64)

//go:noescape
func affineRowsAVX2(dst []float64, stride int, base, scale []float64, m *Matrix, from, to int)

//go:noescape
func affineRowsAVX512(dst []float64, stride int, base, scale []float64, m *Matrix, from, to int)

//go:noescape
func countBelowAVX2(counts []int, x []float64)

//go:noescape
func axpbyAVX2(y []float64, a float64, x []float64, b float64)

//go:noescape
func axpbyAVX512(y []float64, a float64, x []float64, b float64)

//go:noescape
func dotAVX2(x, y []float64) float64

//go:noescape
func dotAVX512(x, y []float64) float64

//go:noescape
func bendAVX2(x []float64, b *Box)

//go:noescape
func bendAVX512(x []float64, b *Box)
