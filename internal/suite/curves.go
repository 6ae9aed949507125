package suite

import "math"

// A curve returns its value at t. Unless gradient is nil, it also writes there the
// derivatives by the parameters b. These are exact, as no one difference step suits
// parameters of every size.
type curve func(b []float64, t float64, gradient []float64) float64

// decay is b₀·exp(−b₁t).
func decay(b []float64, t float64, gradient []float64) float64 {
	e := math.Exp(-b[1] * t)
	copy(gradient, []float64{e, -b[0] * e * t})
	return b[0] * e
}

// saturation is b₀·(1 − exp(−b₁t)).
func saturation(b []float64, t float64, gradient []float64) float64 {
	e := math.Exp(-b[1] * t)
	copy(gradient, []float64{1 - e, b[0] * e * t})
	return b[0] * (1 - e)
}

// logistic is b₀/(1 + exp(−b₁(t − b₂))).
func logistic(b []float64, t float64, gradient []float64) float64 {
	s := 1 / (1 + math.Exp(-b[1]*(t-b[2])))
	slope := b[0] * s * (1 - s)
	copy(gradient, []float64{s, slope * (t - b[2]), -slope * b[1]})
	return b[0] * s
}

// powerLaw is b₀·t^b₁.
func powerLaw(b []float64, t float64, gradient []float64) float64 {
	log := math.Log(t)
	power := math.Exp(b[1] * log)
	copy(gradient, []float64{power, b[0] * power * log})
	return b[0] * power
}

// gaussian has the height b₀, the centre b₁ and the width b₂.
func gaussian(b []float64, t float64, gradient []float64) float64 {
	u := (t - b[1]) / b[2]
	e := math.Exp(-u * u / 2)
	slope := b[0] * e * u / b[2]
	copy(gradient, []float64{e, slope, slope * u})
	return b[0] * e
}

// lorentzian has the parameters of gaussian.
func lorentzian(b []float64, t float64, gradient []float64) float64 {
	u := (t - b[1]) / b[2]
	l := 1 / (1 + u*u)
	slope := 2 * b[0] * l * l * u / b[2]
	copy(gradient, []float64{l, slope, slope * u})
	return b[0] * l
}

// raised adds a constant as the last parameter.
func (c curve) raised() curve {
	return func(b []float64, t float64, gradient []float64) float64 {
		last := len(b) - 1
		if gradient != nil {
			gradient[last] = 1
		}
		return c(b, t, gradient) + b[last]
	}
}
