package tune

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
)

var durationType = reflect.TypeFor[time.Duration]()

// parseNumber reads text as a value of the numeric type t.
func parseNumber(text string, t reflect.Type) (reflect.Value, error) {
	v := reflect.New(t).Elem()
	text = strings.TrimSpace(text)
	r, err := parseExactly(text, t)
	if err != nil {
		return v, err
	}
	n := r.Num()
	x, _ := r.Float64()
	switch {
	case v.CanFloat():
		v.SetFloat(x)
		if !math.IsInf(v.Float(), 0) && (v.Float() != 0 || n.Sign() == 0) {
			return v, nil
		}
	case !r.IsInt():
		return v, fmt.Errorf("%s is not whole, as the type %v must be", text, t)
	case v.CanInt() && n.IsInt64() && !v.OverflowInt(n.Int64()):
		v.SetInt(n.Int64())
		return v, nil
	case v.CanUint() && n.IsUint64() && !v.OverflowUint(n.Uint64()):
		v.SetUint(n.Uint64())
		return v, nil
	}
	return v, fmt.Errorf("%s does not fit the type %v", text, t)
}

// parseExactly reads a number without rounding, so that 1e18 serves for an integer.
func parseExactly(text string, t reflect.Type) (*big.Rat, error) {
	if r, ok := new(big.Rat).SetString(text); ok && t != durationType {
		return r, nil
	}
	// A type declared from time.Duration looks like any other named int64.
	mayBeDuration := t.Kind() == reflect.Int64 && t.PkgPath() != ""
	d, err := time.ParseDuration(strings.NewReplacer(" ", "", "_", "").Replace(text))
	switch {
	case err == nil && mayBeDuration:
		return big.NewRat(int64(d), 1), nil
	case t == durationType:
		return nil, fmt.Errorf("%q is not a duration such as 10ms or 1h30m", text)
	}
	return nil, fmt.Errorf("%q is not a finite number", text)
}

// toFloat returns a number as the search sees it.
func toFloat(v reflect.Value) float64 {
	switch {
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.Kind() == reflect.Float32:
		return widen(float32(v.Float()))
	}
	return v.Float()
}

// widen returns the float64 that prints as x does, so that a step of 0.1 is the same in
// both types, unless that would not convert back.
func widen(x float32) float64 {
	short, err := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
	if err != nil || float32(short) != x {
		return float64(x)
	}
	return short
}

// setFloat undoes toFloat.
func setFloat(v reflect.Value, x float64) {
	switch {
	case v.CanInt():
		v.SetInt(int64(x))
	case v.CanUint():
		v.SetUint(uint64(x))
	default:
		v.SetFloat(x)
	}
}
