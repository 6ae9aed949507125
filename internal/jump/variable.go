package jump

import "math"

// A variable says where one entry of a point may jump.
type variable struct {
	Index        int
	Lower, Upper float64
	Reach        float64                 // the longest jump
	Step         float64                 // the spacing of the grid, or zero
	Snap         func(x float64) float64 // rounds to the grid, if there is one
	ByFactors    bool                    // Reach is that of the logarithm
}

// across returns the value at the share u of what is within reach of x.
func (v *variable) across(x, u float64) float64 {
	low, high := max(v.Lower, v.moved(x, -v.Reach)), min(v.Upper, v.moved(x, v.Reach))
	if v.ByFactors {
		return v.land(x, math.Pow(low, 1-u)*math.Pow(high, u))
	}
	return v.land(x, low+u*(high-low))
}

func (v *variable) moved(x, length float64) float64 {
	if v.ByFactors {
		return x * math.Exp(length)
	}
	return x + length
}

// land returns where a jump from x to y ends: in the bounds, on the grid, and not
// in the cell that it came from.
func (v *variable) land(x, y float64) float64 {
	if v.Snap == nil {
		return min(max(y, v.Lower), v.Upper)
	}
	step := math.Copysign(v.Step, y-x)
	for _, to := range [...]float64{y, x + step, x - step} {
		if snapped := v.Snap(to); snapped != x {
			return snapped
		}
	}
	return x
}
