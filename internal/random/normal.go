package random

import (
	"math"

	"github.com/cmaes/cmaes/internal/kernel"
)

// The ziggurat method (Marsaglia and Tsang 2000) covers the density with
// horizontal layers of equal area. A draw picks a layer and a position in it,
// and nearly always lands under the layer above, where no test is needed.
//
// A draw takes 32 bits, so one call of the source makes two. The layer and the
// position use separate bits, which keeps them independent (Doornik 2005).
const (
	layers = 512

	// tailStart is the width of the lowest layer for which the stack closes
	// exactly at the density's peak.
	tailStart = 3.8520461503683916
)

// A layer spans the positions ±2³¹, each worth scale, and lies wholly under the
// density within the positions ±inner.
type layer struct {
	scale       float64
	inner, span uint32 // span is 2·inner
}

// height[i] is the density at the bottom of layer i.
var ziggurat, height = buildZiggurat()

func density(x float64) float64 { return math.Exp(-x * x / 2) }

func buildZiggurat() (z [layers]layer, height [layers + 1]float64) {
	area := tailStart*density(tailStart) + math.Sqrt(math.Pi/2)*math.Erfc(tailStart/math.Sqrt2)
	width := area / density(tailStart)
	for i := range z {
		height[i+1] = min(1, height[i]+area/width)
		inner := math.Sqrt(-2 * math.Log(height[i+1]))
		positions := uint32(inner / width * (1 << 31))
		z[i] = layer{scale: width / (1 << 31), inner: positions, span: 2 * positions}
		width = inner
	}
	return z, height
}

// propose turns 32 bits into a point of a layer, and reports whether it is
// certain to lie under the density.
func propose(bits uint32) (x float64, sure bool) {
	l := &ziggurat[bits%layers]
	// Centring the position in its cell makes the two signs equally likely.
	position := bits&^(layers-1) | layers/2
	return float64(int32(position)) * l.scale, position+l.inner < l.span
}

// Normals fills dst with standard normal numbers.
func (g *Generator) Normals(dst []float64) {
	g.NormalRows(&kernel.Matrix{Rows: 1, Cols: len(dst), Stride: len(dst), Data: dst})
}

// NormalRows is like Normals, for each row of m.
func (g *Generator) NormalRows(m *kernel.Matrix) {
	for at := (place{}); at.row < m.Rows; at.col += 2 {
		var bits uint64
		if g.pcg != nil {
			at, bits = fillSure(m, at, g.pcg)
		} else {
			bits = g.source.Uint64()
		}
		if at.row == m.Rows {
			return
		}
		pair := [2]float64{g.settle(uint32(bits)), g.settle(uint32(bits >> 32))}
		copy(m.Row(at.row)[at.col:], pair[:])
		if at.col+2 >= m.Cols {
			at = place{at.row + 1, -2}
		}
	}
}

type place struct{ row, col int }

// fillSure fills m from a place on, up to the first pair that needs a test, and returns that
// one's place and bits. It calls nothing, which keeps its loop in registers.
func fillSure(m *kernel.Matrix, at place, pcg *pcgSource) (_ place, bits uint64) {
	for ; at.row < m.Rows; at = (place{at.row + 1, 0}) {
		row := m.Row(at.row)
		for j := uint(at.col); j < uint(len(row)); j += 2 {
			bits := pcg.Uint64()
			x, sure := propose(uint32(bits))
			if !sure {
				return place{at.row, int(j)}, bits
			}
			row[j] = x
			y, sure := propose(uint32(bits >> 32))
			if !sure {
				return place{at.row, int(j)}, bits
			}
			if j+1 < uint(len(row)) {
				row[j+1] = y
			}
		}
	}
	return at, 0
}

// settle makes a whole draw, which begins with the given bits.
func (g *Generator) settle(bits uint32) float64 {
	for ; ; bits = uint32(g.source.Uint64()) {
		x, sure := propose(bits)
		switch i := bits % layers; {
		case sure:
			return x
		case i == 0:
			return math.Copysign(g.tail(), x)
		case height[i]+g.Uniform()*(height[i+1]-height[i]) < density(x):
			return x
		}
	}
}

// tail draws from the normal distribution beyond tailStart (Marsaglia 1964).
func (g *Generator) tail() float64 {
	for {
		x := -math.Log(g.Uniform()) / tailStart
		if x*x < -2*math.Log(g.Uniform()) {
			return tailStart + x
		}
	}
}
