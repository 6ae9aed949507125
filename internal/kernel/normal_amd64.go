//go:build !purego

package kernel

import "math"

// NormalRows fills m with standard normal numbers, which one call of key determines. It
// reports false, and does nothing, on a path without vectors for it, where other methods are faster.
//
// The numbers come in pairs, by the transform of Box and Muller (1958): a radius √(-2·ln u) and an
// angle. That has no branches, and single precision is plenty for random steps, so a vector makes
// sixteen. The random bits are a hash of a counter and the key, as in Salmon et al. 2011,
// "Parallel Random Numbers: As Easy as 1, 2, 3". normal_amd64_test.go has the formulas in Go.
func NormalRows(m *Matrix, key func() uint64) (done bool) {
	require(m.sound())
	if active != portable && m.Rows > 0 && m.Cols > 0 {
		normalRowsAVX2(m, key(), &normalTable)
	}
	return active != portable
}

//go:noescape
func normalRowsAVX2(m *Matrix, key uint64, table *normalConstants)

// normalConstants are whole vectors, which AVX2 can take from memory as operands.
type normalConstants struct {
	counters, step, advance         eight
	hash                            [3]eight
	lowBit, signBit, rootHalf, mask eight
	exponent, one, lnQuarter, angle eight

	// Taylor series, highest power first.
	log [5]eight // -2·ln m = t·P(t²), where t = (m-1)/(m+1) and m is within a factor √2 of one
	sin [6]eight // sin a = a·P(a²), for a within ±π/2
	cos [7]eight // cos a = P(a²)

	keep [8]int64 // a window on it masks the end of a row
}

type eight [8]uint32

// counterStep is 2³²/φ.
const counterStep = 0x9e3779b9

var normalTable = newNormalConstants()

func newNormalConstants() normalConstants {
	bits := func(x uint32) eight { return eight{x, x, x, x, x, x, x, x} }
	of := func(x float32) eight { return bits(math.Float32bits(x)) }
	c := normalConstants{
		step: bits(counterStep), advance: bits(16 * counterStep % (1 << 32)),
		hash:   [...]eight{bits(0xed5ad4bb), bits(0xac4c1b51), bits(0x31848bab)}, // C. Wellons's triple32
		lowBit: bits(1), signBit: bits(1 << 31), rootHalf: of(math.Sqrt2 / 2), mask: bits(1<<23 - 1),
		exponent: bits(31), one: of(1), lnQuarter: of(-2 * math.Ln2), angle: of(math.Pi / (1 << 32)),

		log:  [...]eight{of(-4. / 9), of(-4. / 7), of(-4. / 5), of(-4. / 3), of(-4)},
		sin:  [...]eight{of(-1. / 39916800), of(1. / 362880), of(-1. / 5040), of(1. / 120), of(-1. / 6), of(1)},
		cos:  [...]eight{of(1. / 479001600), of(-1. / 3628800), of(1. / 40320), of(-1. / 720), of(1. / 24), of(-1. / 2), of(1)},
		keep: [8]int64{-1, -1, -1, -1},
	}
	for pair := range c.counters {
		c.counters[pair] = 2 * uint32(pair) * counterStep
	}
	return c
}
