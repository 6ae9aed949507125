// Package random supplies the optimizer's random numbers: a seeded generator
// or a caller's source, and the distributions drawn from it.
package random

import (
	"math/rand/v2"

	exprand "golang.org/x/exp/rand" //nolint:staticcheck // Deprecated upstream, hence frozen: seeds and checkpoints keep their meaning.
)

// A Generator draws from a source of random bits. It buffers nothing, so the
// source's state is its whole state.
type Generator struct {
	source rand.Source
	pcg    *exprand.PCGSource // source again, if it is the default; calls of this are inlined
}

// Seeded returns a generator on the default source, a 128-bit PCG.
func Seeded(seed uint64) *Generator {
	pcg := new(exprand.PCGSource)
	pcg.Seed(seed)
	return &Generator{source: pcg, pcg: pcg}
}

// From returns a generator that draws from source.
func From(source rand.Source) *Generator {
	return &Generator{source: source}
}

// Source returns the source that the generator draws from.
func (g *Generator) Source() rand.Source { return g.source }

// Uniform returns a number in the open interval (0, 1).
func (g *Generator) Uniform() float64 {
	return (float64(g.source.Uint64()>>12) + 0.5) / (1 << 52)
}

// Below returns one of 0, ..., n-1.
func (g *Generator) Below(n int) int { return min(int(g.Uniform()*float64(n)), n-1) }
