package squares

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/cmaes/cmaes/internal/num"
)

// noise returns the norm of the error in the residuals: from a solver, or else from rounding.
func (d *Descent) noise(f *frame) float64 {
	return max(d.Noise, num.Epsilon*d.magnitude(f), 1e-290)
}

// blur returns the change in cost that the noise can feign, at about two deviations.
func (d *Descent) blur(f *frame) float64 {
	noise := d.noise(f)
	return 4*noise*num.Norm(d.At.R)/math.Sqrt(float64(len(d.At.R))) + 4*noise*noise
}

// hasListened reports whether the noise has been measured at a cost like the present one.
func (d *Descent) hasListened() bool { return d.Listened > 0 && d.Listened <= 10*d.At.Cost }

// isBlurred reports whether a column is worse than rounding would make it, as noise does.
func (d *Descent) isBlurred() bool {
	return d.At.Cost > 0 && slices.ContainsFunc(d.Columns, func(c Column) bool { return c.Error > 1e-5*c.Norm })
}

// listen asks for the present point again, and for four more along a line.
func (d *Descent) listen(f *frame) {
	stride := make([]float64, len(d.At.X))
	for i, j := range f.index {
		step := min(3*d.step(f, i), 1e-3*d.Sizes[i]) * (1 + math.Sin(float64(i))/3) // unequal, lest they cancel
		down, up := f.room(d.At.X, i)
		stride[j] = min(step, max(down, up)/float64(4*len(f.index)))
		if down > up {
			stride[j] = -stride[j]
		}
	}
	points := [][]float64{d.At.X}
	for k := 1.0; k <= 4; k++ {
		points = append(points, f.allowed(floats.AddScaledTo(make([]float64, len(stride)), d.At.X, k, stride)))
	}
	d.ask(listening, points...)
}

// receiveLine estimates the noise from the fourth difference, in which a smooth function leaves
// next to nothing (Moré and Wild 2011, "Estimating Computational Noise"). One difference is
// enough, since each residual is a sample.
func (d *Descent) receiveLine(f *frame, line []Sample) {
	d.Listened = max(d.At.Cost, math.SmallestNonzeroFloat64)
	before, heard := d.Noise, 0.0
	if !slices.ContainsFunc(line, Sample.hasFailed) {
		sum := make([]float64, len(d.At.R))
		for k, weight := range []float64{1, -4, 6, -4, 1} {
			floats.AddScaled(sum, weight, line[k].R)
		}
		heard = num.Norm(sum) / math.Sqrt(70)
	}
	if heard > 30*num.Epsilon*d.magnitude(f) {
		d.Noise = heard
		d.Random = d.Random || floats.Distance(line[0].R, d.At.R, 2) > max(0.1*heard, 1e-6*num.Norm(d.At.R))
		d.At = line[0] // the first value may have been chosen for its luck
	}
	switch {
	case d.Noise > 10*before:
		d.forget(f)
		d.Fine = true
		d.differentiate(f)
	case d.Fresh && d.Noise >= before/10:
		d.plan(f)
	default:
		d.differentiate(f)
	}
}

// repeats is how many fresh values make the estimate of a random cost.
const repeats = 8

// receiveRepeats takes their mean for the cost.
func (d *Descent) receiveRepeats(samples []Sample) {
	var costs []float64
	for _, s := range slices.DeleteFunc(samples, Sample.hasFailed) {
		costs = append(costs, s.Cost)
	}
	if len(costs) > 1 {
		mean, deviation := stat.MeanStdDev(costs, nil)
		d.At.Cost, d.StdErr = mean, stat.StdErr(deviation, float64(len(costs)))
	}
	d.ask(idle)
}
