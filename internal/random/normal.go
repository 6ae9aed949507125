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
	scale float64
	inner int64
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
		z[i] = layer{scale: width / (1 << 31), inner: int64(inner / width * (1 << 31))}
		width = inner
	}
	return z, height
}

// propose turns 32 bits into a point of a layer, and reports whether it is
// certain to lie under the density.
func propose(bits uint32) (x float64, sure bool) {
	l := &ziggurat[bits%layers]
	// Centring the position in its cell makes the two signs equally likely.
	position := int64(int32(bits&^(layers-1) | layers/2))
	return float64(position) * l.scale, uint64(position+l.inner) < uint64(2*l.inner)
}

// Normals fills dst with standard normal numbers.
func (g *Generator) Normals(dst []float64) {
	for i := 0; i < len(dst); i += 2 {
		var bits uint64
		if g.pcg != nil {
			bits = g.pcg.Uint64()
		} else {
			bits = g.source.Uint64()
		}
		x, xSure := propose(uint32(bits))
		y, ySure := propose(uint32(bits >> 32))
		if !xSure || !ySure {
			x, y = g.settle(uint32(bits)), g.settle(uint32(bits>>32))
		}
		dst[i] = x
		if i+1 < len(dst) {
			dst[i+1] = y
		}
	}
}

// NormalRows is like Normals for all rows of m, and several times as fast where the kernel can do it.
func (g *Generator) NormalRows(m *kernel.Matrix) {
	done := kernel.NormalRows(m, g.source.Uint64)
	for i := 0; !done && i < m.Rows; i++ {
		g.Normals(m.Row(i))
	}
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
