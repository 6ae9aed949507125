package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A layout says how the variables of a problem give the coordinates of its pairs.
type layout int

const (
	plain    layout = iota
	shuffled        // in a random order, and each mirrored or not
	mixed           // shuffled, and rotated in groups of four
)

// A problem is the mean of a landscape over pairs of coordinates.
type problem struct {
	*landscape
	lower, upper []float64 // of the variables

	// Coordinate i is sign[i] times variable place[i], before any rotation.
	place     []int
	sign      []float64
	rotations [][][]float64 // of consecutive coordinates

	// Most calls change few pairs, so the latest value of each is kept.
	pairs  [][2]float64
	values []float64
}

func newProblem(l *landscape, n int, how layout, rng *rand.Rand) *problem {
	p := &problem{
		landscape: l, lower: make([]float64, n), upper: make([]float64, n),
		place: rng.Perm(n), sign: slices.Repeat([]float64{1}, n),
		pairs: slices.Repeat([][2]float64{{math.NaN()}}, n/2), values: make([]float64, n/2),
	}
	if how == plain {
		slices.Sort(p.place)
	}
	for i, j := range p.place {
		p.lower[j], p.upper[j] = l.lower[i%2], l.upper[i%2]
		if how != plain && rng.IntN(2) == 0 {
			p.sign[i], p.lower[j], p.upper[j] = -1, -p.upper[j], -p.lower[j]
		}
	}
	for first := 0; how == mixed && first < n; first += 4 {
		p.rotations = append(p.rotations, rotation(min(4, n-first), rng))
	}
	return p
}

// rotation returns the rows of a random orthogonal matrix.
func rotation(n int, rng *rand.Rand) (rows [][]float64) {
	for range n {
		row := make([]float64, n)
		for i := range row {
			row[i] = rng.NormFloat64()
		}
		for _, earlier := range rows {
			floats.AddScaled(row, -floats.Dot(row, earlier), earlier)
		}
		floats.Scale(1/floats.Norm(row, 2), row)
		rows = append(rows, row)
	}
	return rows
}

// mean is the objective. It is not for concurrent calls.
func (p *problem) mean(x []float64) float64 {
	for k := range p.pairs {
		pair := [2]float64{p.coordinate(x, 2*k), p.coordinate(x, 2*k+1)}
		if pair != p.pairs[k] {
			p.pairs[k], p.values[k] = pair, p.value(pair[0], pair[1])
		}
	}
	return floats.Sum(p.values) / float64(len(p.values))
}

// coordinate returns coordinate i of the landscapes. A rotation is about the middle of their
// box, in units of its sides, and what leaves the box is moved to its edge.
func (p *problem) coordinate(x []float64, i int) float64 {
	if p.rotations == nil {
		return p.sign[i] * x[p.place[i]]
	}
	share := 0.5
	for m, weight := range p.rotations[i/4][i%4] {
		from := i/4*4 + m
		j := p.place[from]
		share += weight * p.sign[from] * ((x[j]-p.lower[j])/(p.upper[j]-p.lower[j]) - 0.5)
	}
	lower, upper := p.landscape.lower[i%2], p.landscape.upper[i%2]
	return lower + min(max(share, 0), 1)*(upper-lower)
}
