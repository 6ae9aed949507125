package cmaes

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes/internal/settings"
	"github.com/cmaes/cmaes/internal/shape"
)

// Params are the constants of a run, named as in N. Hansen, "The CMA Evolution
// Strategy: A Tutorial" (2016).
type Params struct {
	Lambda int // points in a generation
	Mu     int // parents: the best points, which form the next mean

	// Weights has one entry for each rank, best first. The first Mu are
	// positive and sum to one. The rest are negative in the active update and
	// zero otherwise.
	Weights []float64
	MuEff   float64 // the effective number of parents, 1/Σw²

	// Repulsion is how far the mean also steps away from the points that are not
	// parents, as a share of its step towards the parents. It is zero in the
	// classic setting, and when the parents or their weights are chosen.
	Repulsion float64

	CSigma float64 // rate of the step-size path
	DSigma float64 // damping of the step size
	CC     float64 // rate of the covariance path
	C1     float64 // learning rate of the rank-one update
	CMu    float64 // learning rate of the rank-μ update
}

// selection says how much each rank counts.
type selection struct {
	lambda, mu int
	usual      float64 // the default population over this one, or one if that is less
	// weights sum to 1 over the parents and to -1 over the others.
	weights         []float64
	muEff, muEffNeg float64
}

// rates are the constants of one learner: the shape, or the diagonal.
type rates struct {
	c1, cMu, cc float64
	cStep       float64 // rate at which the latest step of the mean is taken out again
	negative    float64 // minus the sum of the negative weights
}

// newSelection derives logarithmic weights (Hansen 2016, table 1).
func newSelection(n, lambda int, t *settings.Tuning) selection {
	mu := lambda / 2
	if t.Mu.Set {
		// A restart keeps the share of parents.
		mu = max(1, int(float64(t.Mu.Value)*float64(lambda)/float64(t.Population(n))))
	}
	if t.Weights != nil {
		mu = len(t.Weights)
	}
	pivot := float64(mu) + 0.5 // the rank whose weight is zero
	if mu == lambda/2 {
		pivot = float64(lambda+1) / 2
	}
	w := make([]float64, lambda)
	for i := range w {
		w[i] = math.Log(pivot / float64(i+1))
	}
	for i, given := range t.Weights {
		w[i] = given / t.Weights[0] // relative, so that the sum cannot overflow
	}
	usual := min(1, float64(settings.DefaultPopulation(n))/float64(lambda))
	return selection{lambda: lambda, mu: mu, usual: usual, weights: w, muEff: normalize(w[:mu]), muEffNeg: normalize(w[mu:])}
}

// normalize scales w to an absolute sum of one and returns 1/Σw².
func normalize(w []float64) (effective float64) {
	if len(w) == 0 {
		return 0
	}
	floats.Scale(1/floats.Norm(w, 1), w)
	return 1 / floats.Dot(w, w)
}

// stepRates are the constants that move the mean and σ.
type stepRates struct {
	cSigma, dSigma float64
	cLength        float64 // rate at which σ follows the lengths of the good samples
	repulsion      float64
	muEffStep      float64 // n/E|Σw·z|² under random selection, over all of the mean's weights
	haste          float64 // from 0 to 1: how far these are from the tutorial's
}

// stepRates starts from Hansen 2016, table 1. The default setting departs from it as far as
// the samples have directions of their own. There every sample, good or bad, is a usable
// measure of the slope, so the mean also steps away from the bad ones (Arnold 2006, "Weighted
// Multirecombination Evolution Strategies"); and the tutorial's σ would lag far behind the best
// one. Samples that are disturbed, by coming late or by rounding, bear less of that; and a
// large population is there for landscapes on which haste does harm. The factors are
// empirical, from BBOB instances 6 to 45.
func (s *selection) stepRates(n float64, mirrored int, disturbed bool, t *settings.Tuning) stepRates {
	r := stepRates{muEffStep: s.muEff}
	lambda, quicker := float64(s.lambda), 1.0
	if !t.Classic {
		wide := n / (n + 1.5*lambda)
		quicker = 1.15 + 1.4*wide*wide
		r.haste = wide
		if !disturbed {
			r.haste = max(wide, s.usual*min(1, 9*wide*wide))
		}
	}
	r.cSigma = t.CSigma.Or(min(1, quicker*(s.muEff+2)/(n+s.muEff+5)))
	r.dSigma = t.DSigma.Or((1 - 0.55*r.haste) * (1 + r.cSigma + 2*max(0, math.Sqrt((s.muEff-1)/(n+1))-1)))
	if t.Classic || t.Mu.Set || t.Weights != nil {
		return r
	}
	r.repulsion = 0.9 * r.haste
	// Each pair takes away twice the mean product of two weights.
	sum, squares := 1-r.repulsion, 1/s.muEff+r.repulsion*r.repulsion/s.muEffNeg
	product := (sum*sum - squares) / (lambda * (lambda - 1))
	r.muEffStep = 1 / (squares - 2*float64(mirrored)*product)
	if mirrored > 0 {
		r.cLength = 0.2 * s.usual * s.usual
	}
	return r
}

// classicRates returns the rates of Hansen 2016, table 1.
func (s *selection) classicRates(n float64) rates {
	c1 := 2 / ((n+1.3)*(n+1.3) + s.muEff)
	return rates{
		c1:  c1,
		cMu: min(1-c1, 2*(s.muEff-2+1/s.muEff)/((n+2)*(n+2)+s.muEff)),
		cc:  (4 + s.muEff/n) / (n + 4 + 2*s.muEff/n),
	}
}

// A pace multiplies the published rates. Samples in a pattern estimate a covariance with
// less noise than independent ones, and so bear faster learning. The values were tuned on
// BBOB instances 6 to 45.
type pace struct{ c1, cMu, cc float64 }

var (
	diagonalPace = pace{1.5, 1.5, 1}
	// Beside a full shape, a fast diagonal chases what are really correlations.
	decodingPace = pace{0.7, 1, 1}
)

// shapePace returns the pace of a full shape. Its path is as good as the steps are, but in many
// variables a fast one leaves chance correlations, which hold up the diagonal. The rank-μ update
// gains from samples in pairs.
func (s *strategy) shapePace() pace {
	n := float64(s.n)
	few, paired := min(1, math.Sqrt(30/n)), min(1, float64(s.mirrored)/n)
	return pace{
		c1:  min(max(1.3, 2.7*s.haste*few), 0.3*float64(s.lambda)),
		cMu: 2 + 1.6*paired*s.usual,
		cc:  1.5,
	}
}

// decodingRates returns the rates for learning the given number of free
// parameters (Akimoto and Hansen 2020, "Diagonal Acceleration for Covariance
// Matrix Adaptation Evolution Strategies"), with a path half as long.
func (s *selection) decodingRates(n, free float64, p pace) rates {
	// A tiny population bears less. A large one is there for local optima, in which
	// a covariance that learns quickly gets caught.
	lambda := float64(s.lambda)
	size := min(1, lambda/6) * math.Cbrt(s.usual)
	published := 1 / (2*(free/n+1)*math.Pow(n+1, 0.75) + s.muEff/2)
	c1 := size * p.c1 * published
	return rates{
		c1:  c1,
		cMu: min(1-c1, size*p.cMu*published*(s.muEff+1/s.muEff-2+lambda/(2*lambda+10))),
		cc:  min(1, p.cc*math.Sqrt(s.muEff*published)),
	}
}

// lowRankRates returns the rates for k axes (Akimoto and Hansen 2016, "Online
// Model Selection for Restricted Covariance Matrix Adaptation").
func (s *selection) lowRankRates(n, k float64) rates {
	c1 := 2 / ((n+2)*(k+2) + s.muEff)
	return rates{
		c1:  c1,
		cMu: min(1-c1, 2*(s.muEff-2+1/s.muEff)/(n*(k+1)+4*(k+2)+s.muEff)),
		cc:  math.Sqrt(c1),
	}
}

// limitedMemoryRates returns the rates of Loshchilov 2017, with a path twice as
// long, which measures better under cumulative step-size adaptation.
func limitedMemoryRates(n float64) rates {
	return rates{c1: 1 / (10 * math.Log(n+1)), cc: 0.25 / math.Sqrt(n)}
}

// mostAxes is the number of axes for which the linear-memory shapes have room. They then
// take no more memory than the usual population. Checkpoints rely on its never falling.
func mostAxes(n int) int { return 4 + int(3*math.Log(float64(n))) }

// schedule says when a full shape renews its factor. The classic schedule is the
// tutorial's. The default waits until about a fifth of C has been relearned in 10
// variables, and less in more. Longer waits begin to cost evaluations in bench/bbob.
func (s *strategy) schedule() shape.FullSchedule {
	n, rate := float64(s.n), s.shapeRates.c1-s.shapeRates.cStep+s.shapeRates.cMu
	gap := 0.1 / n / rate
	if !s.classic {
		// A usual population also waits a little to spare the folds' fixed cost.
		gap = 1.8*s.usual + 0.45/math.Sqrt(n)/rate
	}
	// Decompositions renew the axes, and hold their ratio within its limit.
	// A fold changes less as n grows, so more folds may pass.
	return shape.FullSchedule{Classic: s.classic, Gap: int(min(max(1, gap), math.MaxInt32)), Cycle: max(40, int(4*math.Sqrt(n)))}
}

// override applies the caller's rates.
func (r rates) override(t *settings.Tuning) rates {
	r.c1, r.cMu, r.cc = t.C1.Or(r.c1), t.CMu.Or(r.cMu), t.CC.Or(r.cc)
	return r
}

// slowed returns the diagonal's rates beside a shape that has these default rates. Where
// the caller slows the shape down, the diagonal must not learn in its place.
func (r rates) slowed(beside rates, t *settings.Tuning) rates {
	given := beside.override(t)
	share := min(1, (given.c1+given.cMu)/(beside.c1+beside.cMu))
	r.c1, r.cMu = share*r.c1, share*r.cMu
	return r
}

// active adds negative weights: enough to cancel the decay of the covariance,
// and no more than their effective number supports (Hansen 2016, table 1).
func (r rates) active(s *selection) rates {
	if r.cMu > 0 && s.mu < s.lambda {
		r.negative = min(1+r.c1/r.cMu, 1+2*s.muEffNeg/(s.muEff+2))
	}
	return r
}

// centred takes most of the latest step out of the rank-one update. The square of a path
// holds the products of different steps, which show where the mean keeps its course and where
// it zigzags, and each step's own square, which only lengthens the steep directions.
//
// In few variables the negative weights make room for this. Together they would keep
// running into the limit on a fold's shrinkage, which costs time and gains nothing.
func (r rates) centred(n float64) rates {
	r.cStep = 0.9 * r.c1
	r.negative *= 1 - 0.3*min(1, 15/n)
	return r
}

// params describes the strategy's constants to the caller.
func (s *strategy) params() Params {
	w := make([]float64, s.lambda)
	copy(w, s.weights[:s.mu])
	floats.AddScaled(w[s.mu:], s.mainRates.negative, s.weights[s.mu:])
	return Params{
		Lambda: s.lambda, Mu: s.mu, Weights: w, MuEff: s.muEff, Repulsion: s.repulsion,
		CSigma: s.cSigma, DSigma: s.dSigma,
		CC: s.mainRates.cc, C1: s.mainRates.c1, CMu: s.mainRates.cMu,
	}
}
