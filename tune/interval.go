package tune

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"strings"
)

// An interval is a range of numbers. Its variable is the number itself.
type interval struct {
	variable
	start float64
}

const (
	// exactLimit is the size below which a float64 tells all whole numbers apart.
	exactLimit = 1 << 53
	// stepSlack is the share of a step by which rounding may have moved a real number off it.
	stepSlack = 1e-4
)

func parseInterval(text string, m modifiers, start reflect.Value) (domain, error) {
	lower, upper, _ := strings.Cut(text, "..")
	switch {
	case strings.TrimSpace(lower) == "" || strings.TrimSpace(upper) == "":
		return nil, errors.New("a range needs both ends, as in 0.5..2")
	case strings.Contains(text, "...") || strings.Contains(upper, ".."):
		return nil, errors.New("a range has just two dots between its ends, as in 0.5..2")
	}
	var numbers [3]float64
	for i, text := range []string{lower, upper, cmp.Or(m.stepText, "0")} {
		v, err := parseNumber(text, start.Type())
		if err != nil {
			return nil, err
		}
		numbers[i] = toFloat(v)
	}
	r := &interval{variable{lower: numbers[0], upper: numbers[1], step: numbers[2], whole: !start.CanFloat(), modifiers: m}, toFloat(start)}
	r.step = r.fittedStep()
	return r, cmp.Or(r.checkEnds(), r.checkModifiers())
}

// fittedStep mends a step that misses the upper end only for want of digits, as 0.333334
// does 1. A miss in the last bits stays, for the search keeps a short decimal exact.
func (r *interval) fittedStep() float64 {
	const lastBits = 0x1p-50
	miss, width := math.Abs(r.upper-r.nearestStep(r.upper)), r.upper-r.lower
	if r.isOnStep(r.upper) && miss > lastBits*max(-r.lower, r.upper) {
		return width / math.Round(width/r.step)
	}
	return r.step
}

func (r *interval) checkEnds() error {
	switch width := r.upper - r.lower; {
	case width < 0:
		return errors.New("the lower end must come first")
	case r.whole && max(-r.lower, r.upper, width) >= exactLimit:
		return errors.New("a range of whole numbers must stay below 2^53, or 104 days; use a larger unit or a list")
	case math.IsInf(width, 0):
		return errors.New("the range is wider than a float64 can hold")
	}
	return nil
}

func (r *interval) checkModifiers() error {
	switch stepped := r.stepText != ""; {
	case r.log && r.lower <= 0:
		return errors.New("log needs a lower end above zero")
	case r.log && r.periodic:
		return errors.New("a range cannot be both log and periodic")
	case r.periodic && r.lower == r.upper:
		return errors.New("a periodic range needs two different ends")
	case r.unordered && (!r.whole || r.log || r.periodic || stepped):
		return errors.New("unordered needs a plain range of whole numbers, or a list")
	case stepped && (r.step <= 0 || r.step > r.upper-r.lower):
		return errors.New("the step must be positive, and no longer than the range")
	case stepped && r.periodic && !r.isOnStep(r.upper):
		return errors.New("the step must divide a periodic range evenly")
	}
	return nil
}

func (r *interval) describe() variable { return r.variable }

// nearestStep returns the value closest to x, which may lie beyond the upper end.
func (r *interval) nearestStep(x float64) float64 {
	if step := r.spacing(); step > 0 {
		return r.lower + step*math.Round((x-r.lower)/step)
	}
	return x
}

func (r *interval) isOnStep(x float64) bool {
	miss := math.Abs(x - r.nearestStep(x))
	return miss == 0 || !r.whole && miss <= stepSlack*r.step
}

func (r *interval) encode(v reflect.Value) (float64, error) {
	switch x := toFloat(v); {
	case !(x >= r.lower && x <= r.upper):
		return 0, errors.New("is outside the range")
	case r.periodic && x == r.upper:
		return 0, errors.New("is the same place as the lower end")
	case !r.isOnStep(x):
		return 0, errors.New("is between two steps, which count from the lower end")
	default:
		return x, nil
	}
}

func (r *interval) decode(x float64, v reflect.Value) {
	if !r.isOnStep(x) {
		x = r.nearestStep(x)
	}
	if x > r.upper {
		x = r.nearestStep(x - r.step)
	}
	// The search's own steps may differ from the start in the last digit.
	if !r.whole && math.Abs(x-r.start) <= 2*stepSlack*r.step {
		x = r.start
	}
	setFloat(v, x)
	// A float32 may have been rounded up to the end.
	if r.periodic && toFloat(v) == r.upper {
		setFloat(v, r.lower)
	}
}
