package trust

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cmaes/cmaes/internal/eigen"
	"github.com/cmaes/cmaes/internal/kernel"
)

// A Metric gives the model's coordinates z of an offset g = Units∘(Color·z). Whiten is the
// inverse of Color, and both are stored by rows. Only Units carries the caller's units.
type Metric struct{ Units, Whiten, Color []float64 }

// NewMetric returns the metric in which each row of root, times the units, is an axis.
func NewMetric(units []float64, root *kernel.Matrix) Metric {
	m := Metric{Units: units, Whiten: make([]float64, len(units)*len(units)), Color: slices.Concat(root.RowViews()...)}
	color := m.view(m.Color)
	color.Copy(mat.DenseCopyOf(color.T()))
	_ = m.view(m.Whiten).Inverse(color) // without an inverse no model fits, which ends the descent
	return m
}

func (m *Metric) view(data []float64) *mat.Dense {
	return mat.NewDense(len(m.Units), len(m.Units), data)
}

// coordinates returns those of the points, about a centre.
func (m *Metric) coordinates(points [][]float64, centre []float64) kernel.Matrix {
	n := len(centre)
	offsets, z, whiten := kernel.NewMatrix(len(points), n), kernel.NewMatrix(len(points), n), kernel.NewMatrix(n, n)
	for i, g := range points {
		floats.Div(floats.SubTo(offsets.Row(i), g, centre), m.Units)
	}
	for k := range n {
		copy(whiten.Row(k), m.Whiten[k*n:])
	}
	kernel.Dots(&z, &offsets, &whiten)
	return z
}

// point is the inverse of coordinates.
func (m *Metric) point(z, centre []float64) []float64 {
	g := times(m.view(m.Color), z)
	kernel.Affine(g, centre, m.Units, g)
	return g
}

// rescale divides all coordinates by length.
func (m *Metric) rescale(length float64) {
	floats.Scale(1/length, m.Whiten)
	floats.Scale(length, m.Color)
}

// stretch multiplies the coordinates by exp(rate·direction), with eigenvalues cut to ±1 and
// then centred, so that volumes stay as they are.
func (m *Metric) stretch(direction *mat.SymDense, rate float64) {
	values, vectors := eigen.Decompose(direction)
	if values == nil {
		return
	}
	for i, value := range values {
		values[i] = min(max(value, -1), 1)
	}
	mean := floats.Sum(values) / float64(len(values))
	power := func(rate float64) *mat.Dense {
		var scaled, product mat.Dense
		scaled.Apply(func(_, j int, v float64) float64 { return v * math.Exp(rate*(values[j]-mean)) }, vectors)
		product.Mul(&scaled, vectors.T())
		return &product
	}
	whiten, color := m.view(m.Whiten), m.view(m.Color)
	whiten.Mul(power(rate), whiten)
	color.Mul(color, power(-rate))
}
