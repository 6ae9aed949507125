package plots_test

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/fit"
	"github.com/cmaes/cmaes/plots"
)

func TestFitDrawsWhatTheResultHas(t *testing.T) {
	root := func(x float64, p []float64) float64 { return p[0] * math.Sqrt(x*x-1) } // no value between ±1
	for name, c := range map[string]struct {
		curve         fit.Curve
		band, outlier bool
	}{
		"outlier":   {fit.Curve{Model: root, X: []float64{-3, -2, 2, 3, 4, 5}, Y: []float64{2.9, 1.7, 1e30, 2.7, 3.9, 4.8}, Robust: true}, true, true},
		"one point": {fit.Curve{Model: root, X: []float64{2}, Y: []float64{1}}, false, false},
		"its error": {fit.Curve{Model: root, X: []float64{2}, Y: []float64{1}, Errors: []float64{1}}, true, false},
	} {
		res, err := c.curve.Fit(t.Context(), []float64{2}, cmaes.WithSeed(1))
		var svg strings.Builder
		if err := errors.Join(err, plots.Fit{Curve: c.curve, Result: res, XLabel: "<t>\x00"}.Write(&svg, plots.SVG)); err != nil {
			t.Fatal(name, err)
		}
		has := func(text string) bool { return strings.Contains(svg.String(), text) }
		if has("95% confidence band") != c.band || has("outlier") != c.outlier || has("NaN") || has("<t>") || has("\x00") {
			t.Errorf("%s: got\n%s", name, &svg)
		}
		if err := (plots.Fit{Curve: c.curve}).Write(io.Discard, plots.PNG); !errors.Is(err, plots.ErrEmpty) {
			t.Errorf("%s without a result: got %v", name, err)
		}
		c.curve.Y = nil
		if err := (plots.Fit{Curve: c.curve, Result: res}).Write(io.Discard, plots.PNG); !errors.Is(err, cmaes.ErrInvalidArgument) {
			t.Errorf("%s without Y: got %v", name, err)
		}
	}
}
