package temporal

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

func TestNumbersKeepTheirBits(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, 5e-324}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		values = append(values, math.Float64frombits(rng.Uint64()))
	}
	for _, v := range values {
		data, err := json.Marshal(number(v))
		if err != nil {
			t.Fatal(err)
		}
		var got number
		if err := json.Unmarshal(data, &got); err != nil {
			t.Fatal(err)
		}
		if !same(float64(got), v) {
			t.Errorf("%v came back from %s as %v", v, data, got)
		}
	}
}

func TestTheDocumentedInput(t *testing.T) {
	data, err := json.Marshal(evaluation{X: convert[number]([]float64{0.5, -3, 1234567, -1 << 63, 1e21, 1e-7, math.NaN(), math.Inf(1), math.Inf(-1)})})
	if want := `{"x":[0.5,-3,1234567,-9223372036854775808,1e+21,1e-07,"NaN","Infinity","-Infinity"]}`; err != nil || string(data) != want {
		t.Errorf("got %s, %v; want %s", data, err, want)
	}
}

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}
