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
	// weights sum to 1 over the parents and to -1 over the others.
	weights         []float64
	muEff, muEffNeg float64
}

// rates are the constants of one learner: the shape, or the diagonal.
type rates struct {
	c1, cMu, cc float64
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
	return selection{lambda: lambda, mu: mu, weights: w, muEff: normalize(w[:mu]), muEffNeg: normalize(w[mu:])}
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
	repulsion      float64
	muEffStep      float64 // 1/Σw² over the mean's weights, negative ones included
}

// stepRates starts from Hansen 2016, table 1. The default setting departs from
// it as far as the variables outnumber the samples. There every sample, good or
// bad, is a usable measure of the slope, so the mean also steps away from the bad
// ones (Arnold 2006, "Weighted Multirecombination Evolution Strategies"); and the
// tutorial's σ would lag far behind the best one. The factors of wide are empirical,
// from bench/bbob.
func (s *selection) stepRates(n float64, t *settings.Tuning) stepRates {
	wide := 0.0
	if !t.Classic {
		wide = n / (n + 1.5*float64(s.lambda))
	}
	r := stepRates{cSigma: t.CSigma.Or(min(1, (1+1.4*wide*wide)*(s.muEff+2)/(n+s.muEff+5))), muEffStep: s.muEff}
	r.dSigma = t.DSigma.Or((1 - 0.58*math.Pow(wide, 0.85)) * (1 + r.cSigma + 2*max(0, math.Sqrt((s.muEff-1)/(n+1))-1)))
	if wide > 0 && !t.Mu.Set && t.Weights == nil {
		r.repulsion = 0.9 * wide
		r.muEffStep = 1 / (1/s.muEff + r.repulsion*r.repulsion/s.muEffNeg)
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

// A pace multiplies the published rank-one and rank-μ rates. Orthogonal samples
// estimate a covariance with less noise than independent ones, and so bear faster
// learning. The values were tuned on BBOB instances 6 to 25.
type pace struct{ c1, cMu float64 }

var (
	shapePace    = pace{1.3, 2.1}
	diagonalPace = pace{1.5, 1.5}
	// Beside a full shape, a fast diagonal chases what are really correlations.
	decodingPace = pace{0.7, 1}
)

// decodingRates returns the rates for learning the given number of free
// parameters (Akimoto and Hansen 2020, "Diagonal Acceleration for Covariance
// Matrix Adaptation Evolution Strategies"), with a path half as long.
func (s *selection) decodingRates(n, free float64, p pace) rates {
	// A tiny population bears less. A large one is there for local optima, in which
	// a covariance that learns quickly gets caught.
	lambda := float64(s.lambda)
	size := min(1, lambda/6) * math.Cbrt(min(1, float64(settings.DefaultPopulation(int(n)))/lambda))
	published := 1 / (2*(free/n+1)*math.Pow(n+1, 0.75) + s.muEff/2)
	c1 := size * p.c1 * published
	return rates{
		c1:  c1,
		cMu: min(1-c1, size*p.cMu*published*(s.muEff+1/s.muEff-2+lambda/(2*lambda+10))),
		cc:  min(1, math.Sqrt(s.muEff*published)),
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
// variables, and less in more: n/5 to n/3 generations at the usual population. Longer
// waits begin to cost evaluations in bench/bbob.
func (s *strategy) schedule() shape.FullSchedule {
	n, rate := float64(s.n), s.shapeRates.c1+s.shapeRates.cMu
	gap := 0.1 / n / rate
	if !s.classic {
		// A usual population also waits a little to spare the folds' fixed cost.
		usual := min(1, float64(settings.DefaultPopulation(s.n))/float64(s.lambda))
		gap = 1.8*usual + 0.45/math.Sqrt(n)/rate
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
