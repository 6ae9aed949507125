package kernel

import (
	"slices"
	"testing"
	"unsafe"
)

func TestNewMatrix(t *testing.T) {
	for _, cols := range sizes {
		for rows := range 4 {
			m := NewMatrix(rows, cols)
			if !m.is(rows, cols) || m.Stride%lanes != 0 || m.Stride > padded(cols)+lanes {
				t.Fatalf("%d × %d: stride %d, %d elements", rows, cols, m.Stride, len(m.Data))
			}
			if len(m.Data) > 0 && uintptr(unsafe.Pointer(&m.Data[0]))%64 != 0 {
				t.Fatalf("%d × %d: not aligned", rows, cols)
			}
		}
	}
}

func TestSetIdentityThroughSlice(t *testing.T) {
	m := NewMatrix(4, 3)
	each(&m, func(i, j int) { m.Row(i)[j] = 7 })
	view := m.Slice(1, 3)
	view.SetIdentity()
	for i, want := range [][]float64{{7, 7, 7}, {1, 0, 0}, {0, 1, 0}, {7, 7, 7}} {
		if !slices.Equal(m.Row(i), want) {
			t.Errorf("row %d is %v, want %v", i, m.Row(i), want)
		}
	}
}

func TestMisfitsPanic(t *testing.T) {
	f := newFixture(t)
	m := f.matrix
	v := f.vector
	truncated, unpadded := m(3, 3), &Matrix{Rows: 3, Cols: 3, Stride: 3, Data: v(9)}
	truncated.Data = truncated.Data[:len(truncated.Data)-1]
	for name, call := range map[string]func(){
		"negative size":       func() { NewMatrix(-1, 0) },
		"truncated data":      func() { Mul(truncated, m(3, 3), m(3, 3), 0) },
		"no padding":          func() { Mul(m(3, 3), m(3, 3), unpadded, 0) },
		"Mul columns":         func() { Mul(m(3, 3), m(3, 3), m(3, 9), 0) },
		"Mul depth":           func() { Mul(m(3, 3), m(3, 2), m(3, 3), 0) },
		"MulT depth":          func() { MulT(m(2, 3), m(2, 3), m(3, 3), 0) },
		"MulUpper":            func() { MulUpper(m(3, 3), m(2, 2), m(3, 3)) },
		"AddOuter weights":    func() { AddOuter(m(3, 3), 1, m(2, 3), v(1), m(2, 3)) },
		"AddOuter scratch":    func() { AddOuter(m(3, 3), 1, m(2, 3), v(2), m(1, 3)) },
		"Dots output":         func() { Dots(m(2, 2), m(2, 9), m(3, 9)) },
		"Dots columns":        func() { Dots(m(2, 2), m(2, 9), m(2, 8)) },
		"Cholesky":            func() { Cholesky(m(2, 2), m(3, 3)) },
		"SolveLower":          func() { SolveLower(v(4), m(3, 3)) },
		"SolveUpper":          func() { SolveUpper(v(2), m(3, 3)) },
		"AffineRows":          func() { AffineRows(v(5), 3, v(3), v(3), m(2, 3), 0, 2) },
		"MulByUpper":          func() { MulByUpper(m(2, 3), m(2, 3), m(3, 2)) },
		"Orthogonalize norm2": func() { Orthogonalize(m(3, 3), v(2), 0) },
		"Combine":             func() { Combine(v(9), v(2), m(2, 8)) },
		"Moments outputs":     func() { Moments(v(3), v(2), v(2), v(2), m(2, 3)) },
		"Moments weights":     func() { Moments(v(3), v(3), v(2), v(1), m(2, 3)) },
		"Affine":              func() { Affine(v(3), v(3), v(2), v(3)) },
		"Axpby":               func() { Axpby(v(3), 1, v(2), 1) },
		"Dot":                 func() { Dot(v(3), v(2)) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				got := recover()
				if got != "kernel: shapes do not fit" {
					t.Errorf("recovered %v", got)
				}
			}()
			call()
		})
	}
}

// The views and the array live on the stack unless a kernel lets them escape.
func TestNoAllocations(t *testing.T) {
	eachPath(t, func(f *fixture) {
		const n = 19
		out, in, spare := f.matrix(n, n), f.gram(f.upper(n)), f.matrix(n, n)
		allocs := testing.AllocsPerRun(2, func() {
			var array [3][n]float64
			x, y, w := array[0][:], array[1][:], array[2][:]
			c, a, s := out.Slice(0, n), in.Slice(0, n), spare.Slice(0, n)
			Mul(&c, &a, &a, 0)
			MulT(&c, &a, &a, 1)
			AddOuter(&c, 1, &a, w, &s)
			Dots(&c, &a, &a)
			Orthogonalize(&c, x, 0)
			Cholesky(&s, &a)
			MulUpper(&c, &s, &a)
			SolveLower(x, &s)
			SolveUpper(x, &s)
			Combine(x, w, &a)
			Moments(x, y, w, w, &a)
			Affine(x, x, y, w)
			Axpby(x, Dot(x, y), y, 1)
			c.SetIdentity()
		})
		if allocs != 0 {
			f.Errorf("%v allocations", allocs)
		}
	})
}
