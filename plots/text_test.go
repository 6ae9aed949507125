package plots

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/font/liberation"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/history"
)

// named returns both pictures of one short search, whose first variable is fixed.
func named(t *testing.T, title string, names ...string) []picture {
	t.Helper()
	rec := &history.Recorder{SnapshotAt: []int{1}, Names: names}
	_, err := cmaes.Minimize(sphere, filled(3, 1), 1, cmaes.WithSeed(1), cmaes.WithMaxEvaluations(30),
		cmaes.WithBounds([]float64{1, -5, -5}, []float64{1, 5, 5}), cmaes.WithObserver(rec.Observe))
	if err != nil {
		t.Fatal(err)
	}
	return []picture{Diagnostics{History: rec, Title: title}, Search{History: rec, Title: title}}
}

func render(t *testing.T, pictures []picture, formats ...Format) []byte {
	t.Helper()
	var images bytes.Buffer
	for _, p := range pictures {
		for _, format := range formats {
			if err := write(p, &images, format); err != nil {
				t.Fatal(err)
			}
		}
	}
	return images.Bytes()
}

func TestGonumGlobalsDoNotMatter(t *testing.T) {
	pictures := named(t, `$\alpha$ 100%`, `$x^2$`, `\nosuch{`, "a_b $")
	want := render(t, pictures, PNG, SVG)

	handler, face, grid := plot.DefaultTextHandler, plot.DefaultFont, plotter.DefaultGridLineStyle
	t.Cleanup(func() {
		plot.DefaultTextHandler, plot.DefaultFont, plotter.DefaultGridLineStyle = handler, face, grid
		font.DefaultCache.Add(liberation.Collection())
	})
	plot.DefaultFont = font.Font{Typeface: "Absent", Variant: "Absent"}
	plotter.DefaultGridLineStyle = stroke(red, 5)
	font.DefaultCache.Add(font.Collection{{Font: sans(0), Face: liberation.Collection()[0].Face}})
	for _, h := range []text.Handler{handler, text.Latex{Fonts: font.DefaultCache}, nil} {
		plot.DefaultTextHandler = h
		if !bytes.Equal(render(t, pictures, PNG, SVG), want) {
			t.Errorf("the pictures differ with the handler %T", h)
		}
	}
}

func TestNamesAreLegibleOrIndices(t *testing.T) {
	for _, c := range []struct{ name, png, svg string }{
		{"σ é Ж ∂", "σ é Ж ∂", "σ é Ж ∂"},
		{"a\tb", "a b", "a b"},
		{"温度", "x7", "温度"},
		{"∇f", "x7", "∇f"},
		{"rate 🙂", "x7", "rate 🙂"},
		{"חום", "x7", "חום"},
		{"\x00\n\x7f", "x7", "x7"},
		{" \u00a0\u200b", "x7", "x7"},
		{"\u3164\u2800\ufe0f\ue000", "x7", "x7"},
		{"\xff", "x7", "x7"},
		{strings.Repeat(" ", 400) + "a", "x7", "x7"},
	} {
		for format, want := range map[Format]string{PNG: c.png, SVG: c.svg} {
			if got := variableLabel(history.Variable{Index: 7, Name: c.name}, format); got != want {
				t.Errorf("%q in %s: got %q, want %q", c.name, format, got, want)
			}
		}
	}
}

func TestPicturesReplaceMissingCharacters(t *testing.T) {
	pictures := named(t, "∇f 温", "温度", "∇f", "\x01")
	if !bytes.Equal(render(t, pictures, PNG), render(t, named(t, "□f □"), PNG)) {
		t.Error("the PNGs differ from those with boxes and indices")
	}
	for _, p := range pictures {
		got := texts(t, p)
		for _, want := range []string{"∇f 温", "∇f", "x2"} {
			if !slices.Contains(got, want) {
				t.Errorf("%T has no %q in %q", p, want, got)
			}
		}
	}
}

func TestAcceptedCharactersLeaveInk(t *testing.T) {
	face := plainText.Fonts.Lookup(sans(10), 10)
	glyphs := face.FontFace(144)
	for r := range unicode.MaxRune {
		if !isLegible(r) || isMissing(r) {
			continue
		}
		if bounds, _, _ := glyphs.GlyphBounds(r); bounds.Empty() {
			t.Errorf("%U is blank", r)
		}
	}
	if isMissing('□') {
		t.Error("the font lacks the box")
	}
}

func TestChineseGetsRoom(t *testing.T) {
	if got := textWidth("温度", lettering(10)); got < 19.99 {
		t.Errorf("width %v", got)
	}
}
