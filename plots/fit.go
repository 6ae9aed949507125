package plots

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cmaes/cmaes/fit"
	"github.com/cmaes/cmaes/internal/squares"
)

// Fit shows data with the fitted curve and its confidence band, and below them the residuals.
// Outliers do not widen the axes: one that lies outside is drawn at the edge.
type Fit struct {
	Curve  fit.Curve
	Result fit.Result // of fitting Curve

	Title, XLabel, YLabel string // may be empty
}

// Save writes the picture to a file whose name ends in .png or .svg.
func (f Fit) Save(path string) error { return save(f, path) }

// Write writes the picture to w.
func (f Fit) Write(w io.Writer, format Format) error { return write(f, w, format) }

var (
	fitStroke    = stroke(blue, 1.2)
	barStroke    = stroke(slate, 0.6)
	bandColor    = color.RGBA{0xbf, 0xd8, 0xf2, 0xff}
	dataGlyph    = draw.GlyphStyle{Color: color.Black, Radius: 1.8, Shape: draw.CircleGlyph{}}
	outlierGlyph = draw.GlyphStyle{Color: red, Radius: 3, Shape: draw.CrossGlyph{}}
	beyondGlyph  = draw.GlyphStyle{Color: red, Radius: 3, Shape: draw.RingGlyph{}}
)

func (f Fit) compose(format Format) (sheet, error) {
	if err := squares.CheckCurve(f.Curve.Model, f.Curve.X, f.Curve.Y, f.Curve.Errors); err != nil {
		return sheet{}, err
	}
	switch residuals := len(f.Result.Residuals); {
	case residuals == 0:
		return sheet{}, fmt.Errorf("%w: the result has no residuals", ErrEmpty)
	case residuals != len(f.Curve.X):
		return sheet{}, invalid("the result has %d residuals, but the curve has %d points", residuals, len(f.Curve.X))
	}
	label := func(text, fallback string) string {
		return markMissing(oneLine(cmp.Or(text, fallback), lettering(10), 200), format)
	}
	top, bottom := f.curvePanel(), f.residualPanel()
	top.Y.Label.Text, bottom.X.Label.Text = label(f.YLabel, "y"), label(f.XLabel, "x")
	keys := []key{{"data", dots{style: dataGlyph}}, {"fit", curve{style: fitStroke}}}
	if len(f.band()) > 0 {
		keys = append(keys, key{fmt.Sprintf("%.6g%% confidence band", 100*f.Result.Level), band{}})
	}
	if len(f.Result.Outliers) > 0 {
		keys = append(keys, key{"outlier", dots{style: outlierGlyph}}, key{"outlier beyond the axis", dots{style: beyondGlyph}})
	}
	return sheet{
		title: markMissing(f.Title, format), columns: 1, panelSize: vg.Point{X: 520, Y: 220},
		panels: []*plot.Plot{top, bottom}, legends: []legend{{keys: keys}},
	}, nil
}

func (f Fit) xSpan() span { return emptySpan().with(slices.Min(f.Curve.X)).with(slices.Max(f.Curve.X)) }

// grid returns where the curve is drawn: within the data, for a model may have no value beyond.
func (f Fit) grid() []float64 {
	xs, within := make([]float64, 400), f.xSpan()
	for i := range xs {
		xs[i] = within.at(float64(i) / float64(len(xs)-1))
	}
	return xs
}

// band is empty if the result has no finite errors.
func (f Fit) band() (b band) {
	for _, x := range f.grid() {
		if i := f.Curve.Band(f.Result, x); isFinite(i.Lower) && isFinite(i.Upper) {
			b = append(b, bar{x, span{i.Lower, i.Upper}})
		}
	}
	return b
}

// line returns the fitted curve, with a break wherever it has no value.
func (f Fit) line() curve {
	pieces := [][]point{nil}
	for _, x := range f.grid() {
		if y := f.Curve.Model(x, slices.Clone(f.Result.X)); isFinite(y) {
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], point{x, y})
		} else {
			pieces = append(pieces, nil)
		}
	}
	return curve{slices.DeleteFunc(pieces, func(piece []point) bool { return piece == nil }), fitStroke}
}

// errorBars is empty if the errors are unknown, or only relative.
func (f Fit) errorBars() (bars []bar) {
	if f.Curve.Relative {
		return nil
	}
	for i, e := range f.Curve.Errors {
		bars = append(bars, bar{f.Curve.X[i], span{f.Curve.Y[i] - e, f.Curve.Y[i] + e}})
	}
	return bars
}

func (f Fit) curvePanel() *plot.Plot {
	ys, b, line, whiskers := f.spanOf(f.Curve.Y), f.band(), f.line(), curve{style: barStroke}
	// The axis follows the band and the bars only so far, or a pole would flatten the data.
	height := ys.high - ys.low
	limits := span{ys.low - height/2, ys.high + height/2}
	for _, e := range slices.Concat(b, f.errorBars()) {
		ys = ys.with(limits.clamp(e.low)).with(limits.clamp(e.high))
	}
	for _, e := range f.errorBars() {
		whiskers.pieces = append(whiskers.pieces, []point{{e.x, e.low}, {e.x, e.high}})
	}
	return f.panel(f.Curve.Y, ys.padded(), b, whiskers, line)
}

func (f Fit) residualPanel() *plot.Plot {
	rs, xs := f.spanOf(f.Result.Residuals).with(0), f.xSpan().padded()
	reach := 1.2 * max(-rs.low, rs.high)
	p := f.panel(f.Result.Residuals, span{-reach, reach}.padded(), curve{[][]point{{{xs.low, 0}, {xs.high, 0}}}, fitStroke})
	p.Y.Label.Text = "residual"
	if f.Curve.Errors != nil {
		p.Y.Label.Text = "residual / error"
	}
	return p
}

// spanOf returns that of the points' values, apart from outliers.
func (f Fit) spanOf(values []float64) span {
	s := emptySpan()
	for i, value := range values {
		if !f.isOutlier(i) {
			s = s.with(value)
		}
	}
	return s
}

func (f Fit) isOutlier(i int) bool {
	_, found := slices.BinarySearch(f.Result.Outliers, i)
	return found
}

// panel draws a value for each point, over what else is given.
func (f Fit) panel(values []float64, ys span, beneath ...plot.Plotter) *plot.Plot {
	data, outliers, beyond := dots{style: dataGlyph}, dots{style: outlierGlyph}, dots{style: beyondGlyph}
	for i, value := range values {
		switch at := (point{f.Curve.X[i], ys.clamp(value)}); {
		case !isFinite(at.y):
		case at.y != value:
			beyond.points = append(beyond.points, at)
		case f.isOutlier(i):
			outliers.points = append(outliers.points, at)
		default:
			data.points = append(data.points, at)
		}
	}
	p := newPanel("", "")
	setLinear(&p.X, f.xSpan().padded())
	setLinear(&p.Y, ys)
	p.Add(&plotter.Grid{Horizontal: stroke(pale, 0.5)})
	p.Add(beneath...)
	p.Add(data, outliers, beyond)
	return p
}
