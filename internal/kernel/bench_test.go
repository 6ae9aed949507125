package kernel

import (
	"fmt"
	"math"
	"testing"
)

// A workload has the operands of one generation of CMA-ES with n variables.
type workload struct {
	n, lambda           int
	z, y, scratch, gram *Matrix
	a, next, c, m, u    *Matrix
	blocks              []Matrix // views of z, to orthogonalize
	samples             Matrix   // z without its last row
	w, norm2            []float64
	x, mean, scale, sum []float64
}

func newWorkload(b *testing.B, n int, square bool) *workload {
	f := newFixture(b)
	lambda := 4 + int(3*math.Log(float64(n)))
	l := &workload{
		n: n, lambda: lambda,
		z: f.matrix(lambda+1, n), y: f.matrix(lambda, n), gram: f.matrix(lambda, lambda),
		w: f.vector(lambda + 1), norm2: f.vector(lambda),
		x: f.vector(n), mean: f.vector(n), scale: f.vector(n), sum: f.vector(n),
	}
	l.samples = l.z.Slice(0, lambda)
	for i := 0; i < lambda; i += n {
		l.blocks = append(l.blocks, l.z.Slice(i, min(i+n, lambda)))
	}
	if square {
		l.scratch = f.matrix(lambda+1, n)
		l.a, l.next, l.c, l.m, l.u = f.matrix(n, n), f.matrix(n, n), f.matrix(n, n), f.matrix(n, n), f.upper(n)
		MulT(l.m, l.u, l.u, 0)
	}
	return l
}

func (l *workload) orthogonalize() {
	for i := range l.blocks {
		Orthogonalize(&l.blocks[i], l.norm2[i*l.n:], 0)
	}
}

func (l *workload) affine() {
	for i := range l.lambda {
		Affine(l.x, l.mean, l.scale, l.y.Row(i))
	}
}

func (l *workload) mul()      { Mul(l.y, l.z, l.a, 0) }
func (l *workload) moments()  { Moments(l.x, l.sum, l.w[1:], l.norm2, l.y) }
func (l *workload) combine()  { Combine(l.x, l.w[1:], l.y) }
func (l *workload) addOuter() { AddOuter(l.c, 0.9, l.z, l.w, l.scratch) }
func (l *workload) cholesky() { Cholesky(l.u, l.m) }
func (l *workload) mulUpper() { MulUpper(l.next, l.u, l.a) }
func (l *workload) axpby()    { Axpby(l.x, 0.5, l.mean, 0.5) }
func (l *workload) dot()      { l.sum[0] = Dot(l.mean, l.scale) }
func (l *workload) dots()     { Dots(l.gram, l.y, l.y) }
func (l *workload) mulThin()  { Mul(l.y, l.gram, &l.samples, 1) }

// The solves start afresh, because repeating them would end in underflow.
func (l *workload) solveLower() {
	copy(l.x, l.mean)
	SolveLower(l.x, l.u)
}

func (l *workload) solveUpper() {
	copy(l.x, l.mean)
	SolveUpper(l.x, l.u)
}

// BenchmarkGeneration times all that the optimizer asks of this package in a
// generation, with the factorization that comes every n/4 generations.
func BenchmarkGeneration(b *testing.B) {
	for _, n := range []int{2, 3, 7, 10, 13, 27, 40, 65, 100, 150, 200, 333, 1000} {
		b.Run(fmt.Sprintf("n=%d", n), func(b *testing.B) {
			l := newWorkload(b, n, true)
			for g := 1; b.Loop(); g++ {
				l.orthogonalize()
				l.mul()
				l.affine()
				l.moments()
				l.combine()
				l.addOuter()
				for range 2 {
					l.axpby()
					l.dot()
				}
				if g*4 >= n {
					g = 0
					l.cholesky()
					l.mulUpper()
					l.solveLower()
					l.solveLower()
				}
			}
		})
	}
}

// BenchmarkKernel times each operation at the shapes of a generation, on the
// path that the processor, GODEBUG and the build tags select.
func BenchmarkKernel(b *testing.B) {
	for _, k := range []struct {
		name   string
		run    func(*workload)
		square bool // needs n × n matrices
		flops  func(n, lambda float64) float64
	}{
		{"Orthogonalize", (*workload).orthogonalize, false, func(n, l float64) float64 { return 2 * l * min(l, n) * n }},
		{"Mul", (*workload).mul, true, func(n, l float64) float64 { return 2 * l * n * n }},
		{"MulThin", (*workload).mulThin, false, func(n, l float64) float64 { return 2 * l * l * n }},
		{"MulUpper", (*workload).mulUpper, true, func(n, _ float64) float64 { return n * n * n }},
		{"AddOuter", (*workload).addOuter, true, func(n, l float64) float64 { return (l + 1) * n * n }},
		{"Dots", (*workload).dots, false, func(n, l float64) float64 { return 2 * l * l * n }},
		{"Cholesky", (*workload).cholesky, true, func(n, _ float64) float64 { return n * n * n / 3 }},
		{"SolveLower", (*workload).solveLower, true, func(n, _ float64) float64 { return n * n }},
		{"SolveUpper", (*workload).solveUpper, true, func(n, _ float64) float64 { return n * n }},
		{"Combine", (*workload).combine, false, func(n, l float64) float64 { return 2 * l * n }},
		{"Moments", (*workload).moments, false, func(n, l float64) float64 { return 5 * l * n }},
		{"Affine", (*workload).affine, false, func(n, l float64) float64 { return 2 * l * n }},
		{"Axpby", (*workload).axpby, false, func(n, _ float64) float64 { return 3 * n }},
		{"Dot", (*workload).dot, false, func(n, _ float64) float64 { return 2 * n }},
	} {
		for _, n := range []int{2, 10, 40, 100, 200, 1000, 10_000, 1_000_000} {
			if k.square && n > 1000 {
				break
			}
			b.Run(fmt.Sprintf("%s/n=%d", k.name, n), func(b *testing.B) {
				l := newWorkload(b, n, k.square)
				for b.Loop() {
					k.run(l)
				}
				flops := float64(b.N) * k.flops(float64(n), float64(l.lambda))
				b.ReportMetric(flops/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
