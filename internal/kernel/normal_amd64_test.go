//go:build !purego

package kernel

import (
	"math"
	"testing"
)

// hash has half of the key mixed in after its first round.
func hash(counter, key uint32) uint32 {
	x := (counter ^ counter>>17) * 0xed5ad4bb
	x = (x ^ x>>11 ^ key) * 0xac4c1b51
	x = (x ^ x>>15) * 0x31848bab
	return x ^ x>>14
}

// The oracle is the transform in double precision, on the same bits.
func TestNormalRows(t *testing.T) {
	eachPath(t, func(f *fixture) {
		for _, n := range sizes {
			m, key := f.matrix(1+n%23, n), f.rng.Uint64()
			if !NormalRows(m, func() uint64 { return key }) {
				f.Skip()
			}
			each(m, func(i, j int) {
				counter := uint32(key) + uint32(i*((n+3)&^3)+j&^1)*counterStep
				radial, angular := hash(counter, uint32(key>>32)), hash(counter+counterStep, uint32(key>>32))
				r := math.Copysign(math.Sqrt(-2*math.Log(float64(float32(radial>>1|1))/(1<<31))), float64(int32(angular)))
				want := r * math.Cos(math.Pi*float64(int32(angular<<1))/(1<<32)-math.Pi/2*float64(j%2))
				if !(math.Abs(at(m, i, j)-want) <= 6e-7*math.Abs(r)) {
					f.Fatalf("n = %d: element (%d, %d) is %v, want %v", n, i, j, at(m, i, j), want)
				}
			})
		}
	})
}
