package main

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A layout must not make the optimum unreachable, nor the kept values stale.
func TestEveryLayoutHasTheOptimum(t *testing.T) {
	const n = 10
	l := &landscapes[0]
	for _, how := range []layout{plain, shuffled, mixed} {
		p := newProblem(l, n, how, rand.New(rand.NewPCG(1, 2)))
		x := make([]float64, n)
		if middle := p.mean(x); middle > 0.5 {
			t.Errorf("layout %d is %v in the middle", how, middle)
		}
		// Hilly's box is a square about zero, so a rotation's transpose undoes it.
		for i := range n {
			if how != mixed {
				x[p.place[i]] = p.sign[i] * optima[0][i%2]
				continue
			}
			for m, weight := range p.rotations[i/4][i%4] {
				x[p.place[i/4*4+m]] += p.sign[i/4*4+m] * weight * optima[0][i%2]
			}
		}
		if best := p.mean(x); math.Abs(best-1) > 1e-6 {
			t.Errorf("layout %d is %v at the optimum", how, best)
		}
	}
}
