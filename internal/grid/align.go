package grid

import (
	"math"

	"github.com/cmaes/cmaes/internal/cma"
	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/shape"
	"github.com/cmaes/cmaes/internal/space"
)

// An aligner moves samples onto the grid before they are evaluated or learned from.
//
// Where variables are coupled, rounding one of them alone throws a sample out of a
// narrow valley. The values are then mostly noise, and the steps shrink long before the
// valley is learned. So the other variables follow the rounding as the covariance
// suggests: z takes the shortest step that changes the discrete entries of y by r,
//
//	z ← z + Rᵀ·(R·Rᵀ)⁻¹·r,   where R holds the discrete rows of A.
type aligner struct {
	// Row j of these is what z and y gain from a residue of one in discrete coordinate j.
	toZ, toY kernel.Matrix
	solvable bool

	// They are valid for this shape, from this generation until its factor changes.
	full  *shape.Full
	since int

	// Scratch.
	gram, u  kernel.Matrix
	residues kernel.Matrix // a row for each discrete coordinate, a column for each sample
}

// Adjust aligns the samples of a full shape whose axes differ enough for rounding to matter.
//
// Aligned steps are longer than the sampled ones, which keeps σ up while the valley is
// learned. If the correlations are only chance, it would keep σ up for ever; so it
// pauses when the best value stalls.
func (g *Guide) Adjust(v *part.View, samples *cma.Samples, _ *random.Generator) {
	full, isFull := v.Distribution.Shape.(*shape.Full)
	stalled := v.Distribution.Generation-v.Records.LastBest > v.Limits.Window
	if g.aligner == nil || !isFull || stalled || full.Damping() < 2 || !isAnyRoaming(v) {
		return
	}
	g.aligner.prepare(v, full)
	if g.aligner.solvable {
		g.aligner.align(v, samples)
	}
}

func (a *aligner) align(v *part.View, s *cma.Samples) {
	for j := range v.Space.Discrete {
		d, residues := &v.Space.Discrete[j], a.residues.Row(j)
		if !isRoaming(v, d) {
			clear(residues)
			continue
		}
		// In cells. The grid goes on beyond a bound, in its mirror image.
		mean, step := d.Index(s.Centre[d.K]), s.Scale[d.K]/d.Spacing()
		mean -= math.Floor(mean)
		column, stride, perCell := s.Y.Data[d.K:], s.Y.Stride, 1/step
		for i := range residues {
			cell := mean + step*column[i*stride]
			residues[i] = (num.RoundSmall(cell) - cell) * perCell
		}
	}
	kernel.MulT(&s.Z, &a.residues, &a.toZ, 1)
	kernel.MulT(&s.Y, &a.residues, &a.toY, 1)

	// A grid far coarser than the valley makes steps that would upset the update.
	longest := 10*float64(s.Z.Cols) + 4
	for i := range s.Norm2 {
		z := s.Z.Row(i)
		s.Norm2[i] = kernel.Dot(z, z)
		if s.Norm2[i] > longest {
			kernel.Axpby(z, 0, z, math.Sqrt(longest/s.Norm2[i]))
			s.Norm2[i] = longest
		}
	}
}

// isRoaming reports whether a discrete coordinate may be following a valley: it is not at
// rest, and has more than a handful of values, evenly spaced.
func isRoaming(v *part.View, d *space.Discrete) bool {
	return d.Last-d.First >= 4 && !v.Space.IsByFactors(d.K) && !isAtRest(v, d.K)
}

func isAnyRoaming(v *part.View) bool {
	for i := range v.Space.Discrete {
		if isRoaming(v, &v.Space.Discrete[i]) {
			return true
		}
	}
	return false
}

// prepare follows the latest change of A.
func (a *aligner) prepare(v *part.View, full *shape.Full) {
	factor, age := full.Factor()
	discrete, since := v.Space.Discrete, v.Distribution.Generation-age
	switch m, n := len(discrete), factor.Rows; {
	case full != a.full:
		a.toZ, a.toY, a.residues = kernel.NewMatrix(m, n), kernel.NewMatrix(m, n), kernel.NewMatrix(m, v.Population.Lambda())
		a.gram, a.u = kernel.NewMatrix(m, m), kernel.NewMatrix(m, m)
	case since == a.since:
		return
	}
	a.full, a.since = full, since
	rows := &a.toY // R, until toY is due
	for j := range discrete {
		row := rows.Row(j)
		for k := range row {
			row[k] = factor.Data[k*factor.Stride+discrete[j].K]
		}
	}
	kernel.Dots(&a.gram, rows, rows)
	a.solvable = kernel.Cholesky(&a.u, &a.gram)
	if !a.solvable {
		return
	}
	inverse := &a.gram
	kernel.InvertUpper(inverse, &a.u)
	kernel.Dots(&a.u, inverse, inverse) // (R·Rᵀ)⁻¹
	kernel.Mul(&a.toZ, &a.u, rows, 0)
	full.Color(&a.toY, &a.toZ)
}
