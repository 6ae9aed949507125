package temporal

import (
	"fmt"
	"math"
	"strconv"
)

// A number is a float64 that survives JSON, which has no NaN or infinity. Those
// travel as strings that Go, Python and JavaScript all parse.
type number float64

// maxWhole is where writing out a whole number would take more room than
// [MaxVariables] allows for. JavaScript turns to exponents there too.
const maxWhole = 1e21

func (n number) MarshalJSON() ([]byte, error) {
	switch v := float64(n); {
	case math.IsNaN(v):
		return []byte(`"NaN"`), nil
	case math.IsInf(v, 1):
		return []byte(`"Infinity"`), nil
	case math.IsInf(v, -1):
		return []byte(`"-Infinity"`), nil
	case v == math.Trunc(v) && math.Abs(v) < maxWhole:
		return strconv.AppendFloat(nil, v, 'f', 0, 64), nil
	default:
		return strconv.AppendFloat(nil, v, 'g', -1, 64), nil
	}
}

// UnmarshalJSON takes any number in quotes too, so that a worker can format all
// its values alike.
func (n *number) UnmarshalJSON(data []byte) error {
	text := string(data)
	if unquoted, err := strconv.Unquote(text); err == nil {
		text = unquoted
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return fmt.Errorf("%.40s is not a number", data)
	}
	*n = number(v)
	return nil
}

func convert[To, From ~float64](from []From) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = To(v)
	}
	return to
}
