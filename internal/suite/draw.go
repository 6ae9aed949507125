package suite

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Each set has a stream of its own, so that a search may share a problem's seed.
const (
	convexStream = 0x5eed0001 + iota
	fitStream
	smoothStream
	casesStream
	constrainedStream
)

type draw struct{ *rand.Rand }

func newDraw(seed, stream uint64) draw { return draw{rand.New(rand.NewPCG(seed, stream))} }

func (d draw) oneIn(n int) bool { return d.IntN(n) == 0 }

// whole includes both ends.
func (d draw) whole(low, high int) int { return low + d.IntN(high-low+1) }

func (d draw) uniform(low, high float64) float64 { return low + (high-low)*d.Float64() }

// decades is uniform in the logarithm, from 10^low to 10^high.
func (d draw) decades(low, high float64) float64 { return math.Pow(10, d.uniform(low, high)) }

func (d draw) sign() float64 { return float64(2*d.IntN(2) - 1) }

func (d draw) vector(n int, low, high float64) []float64 {
	x := make([]float64, n)
	for j := range x {
		x[j] = d.uniform(low, high)
	}
	return x
}

func (d draw) dimension() int {
	if d.oneIn(10) {
		return d.whole(13, 20)
	}
	return d.whole(2, 12)
}

// direction returns a random vector of length one.
func (d draw) direction(n int) []float64 {
	x := make([]float64, n)
	for j := range x {
		x[j] = d.NormFloat64()
	}
	floats.Scale(1/floats.Norm(x, 2), x)
	return x
}

// rotation returns the rows of a random orthogonal matrix.
func (d draw) rotation(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		row := make([]float64, n)
		for j := range row {
			row[j] = d.NormFloat64()
		}
		for _, earlier := range rows[:i] {
			floats.AddScaled(row, -floats.Dot(row, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(row, 2), row)
		rows[i] = row
	}
	return rows
}

func repeat(n int, v float64) []float64 { return slices.Repeat([]float64{v}, n) }
