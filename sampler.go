package cmaes

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/kernel"
	"github.com/cmaes/cmaes/internal/num"
	"github.com/cmaes/cmaes/internal/random"
	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/space"
)

// A pattern arranges the samples of a generation so that their ranks say more than those of
// independent ones. Its zero value leaves them independent.
type pattern struct {
	// The samples are orthogonal in groups of up to n, so that they cover the directions
	// evenly (Wang, Emmerich and Bäck 2019, "Mirrored Orthogonal Sampling").
	orthogonal bool
	// Once the directions have run out, this many more samples are mirror images of the first.
	// Curvature drops out of the difference of such a pair, and slope out of its sum.
	mirrored int
	// Squared lengths move this share of the way to n. Otherwise a short sample would rank well
	// whatever its direction. Between the members of a pair that cannot happen anyway.
	evenness float64
	// The first sample lies along the step-size path, forwards or backwards by chance. The
	// slope along a sharp ridge is lost in any sample that also leaves the ridge.
	probing bool
}

func newPattern(sp *space.Space, lambda int, s *settings.Settings) pattern {
	n, t := sp.Dimension(), &s.Tuning
	// A few samples in many dimensions are nearly orthogonal, and equally long, as they are.
	if t.Classic || n > min(20*lambda, 2000) {
		return pattern{}
	}
	// Under the caller's weights, the members of a pair might cancel each other.
	if t.Mu.Set || t.Weights != nil {
		return pattern{orthogonal: true}
	}
	// In a smaller or a wider generation, the probe would weigh too much.
	p := pattern{orthogonal: true, probing: min(n, lambda) >= 10 && n <= 2*lambda}
	// A regression through noisy values finds their optimum less well from pairs (bench/noisy).
	if !s.Noise || !s.Surrogate {
		p.mirrored = min(max(lambda-n, 0), lambda/2)
	}
	// A discrete coordinate leaves its cell by the normal tail, which even lengths would cut off.
	// And from points on one sphere, a model cannot tell curvature from height.
	if len(sp.Discrete) == 0 && !s.Surrogate {
		p.evenness = max(0, 1-float64(p.mirrored)/float64(n))
	}
	return p
}

// sample draws a new population: z in the pattern, y = A·z, and the points mean + step∘y.
func (s *strategy) sample(rng *random.Generator) {
	z := &s.fresh
	rng.NormalRows(z)
	if s.probing {
		turn(z.Row(0), s.pSigma.P)
	}
	if s.orthogonal {
		kernel.Orthogonalize(z, s.Norm2, s.evenness)
	} else {
		for i := range s.Norm2 {
			s.Norm2[i] = kernel.Dot(z.Row(i), z.Row(i))
		}
	}
	if s.mirrored > 0 {
		images := s.Z.Data[len(z.Data):]
		floats.ScaleTo(images, -1, z.Data[:len(images)])
		copy(s.Norm2[z.Rows:], s.Norm2)
	}
	s.Shape.Color(&s.Y, &s.Z)
	s.Reset(&s.Parameters)
}

// turn puts the sample z on the line of a path, on the side that its first entry chooses.
func turn(z, path []float64) {
	if length2 := kernel.Dot(path, path); length2 > negligible {
		kernel.Axpby(z, math.Copysign(math.Sqrt(float64(len(z))/length2), z[0]), path, 0)
	}
}

// negligible is a squared length that leaves no direction.
const negligible = 1e-100

// locate makes the point g sample i, in Y alone.
func (s *strategy) locate(i int, g []float64) {
	const far = 1e50 // keeps the arithmetic finite; so long a step is cut anyway
	y := s.Y.Row(i)
	mean, step := s.Mean[:len(y)], s.Step[:len(y)]
	for k, at := range g[:len(y)] {
		y[k] = (at - mean[k]) / step[k]
		if math.IsNaN(y[k]) {
			y[k] = 0
		} else if math.Abs(y[k]) > far {
			y[k] = math.Copysign(far, y[k])
		}
	}
}

// label gives sample i the labels of the point x.
func (s *strategy) label(i int, x []float64) {
	if s.Labels != nil {
		s.Labels[i] = s.space.LabelsOf(x)
	}
}

// adopt makes the point g sample i, and reports whether it is within reach. If
// not, the update sees a shortened step (Hansen 2011, "Injecting External
// Solutions Into CMA-ES").
func (s *strategy) adopt(i int, g []float64) (near bool) {
	s.locate(i, g)
	s.Shape.Whiten(s.Z.Row(i), s.Y.Row(i))
	s.Norm2[i] = 0 // no negative weight: the point says nothing about the distribution
	near = shorten(s.Z.Row(i))
	if !near {
		zRow, yRow := s.Z.Slice(i, i+1), s.Y.Slice(i, i+1)
		s.Shape.Color(&yRow, &zRow)
	}
	return near
}

// shorten cuts a step that is too long for chance, and reports whether it was not.
func shorten(z []float64) (near bool) {
	n := float64(len(z))
	length, reach := num.Norm(z), math.Sqrt(n)+2*n/(n+2)
	if length > reach {
		floats.Scale(reach/length, z)
	}
	return length <= reach
}
