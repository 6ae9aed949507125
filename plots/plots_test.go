package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/history"
	"github.com/cmaes/cmaes/internal/testfn"
)

var gallery = flag.String("gallery", "", "a directory in which to save the awkward cases as PNG, to look at")

type objective = func([]float64) float64

func sphere(x []float64) float64 { return floats.Dot(x, x) }

func filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

// halfFailing gives the value failure over half of the space.
func halfFailing(failure float64) objective {
	return func(x []float64) float64 {
		if x[0]+x[1] < 0.5 {
			return failure
		}
		return sphere(x)
	}
}

func record(t *testing.T, f objective, n int, options ...cmaes.Option) *history.Recorder {
	t.Helper()
	rec := &history.Recorder{SnapshotAt: []int{1, 4}, MaxGenerations: 200}
	_, err := cmaes.Minimize(f, filled(n, 1), 0.5, append(options, cmaes.WithSeed(1), cmaes.WithObserver(rec.Observe))...)
	if err != nil && !errors.Is(err, cmaes.ErrNoFiniteValue) {
		t.Fatal(err)
	}
	return rec
}

// texts draws a picture as SVG, checks that it is sound, and returns its texts.
func texts(t *testing.T, p picture) []string {
	t.Helper()
	var svg bytes.Buffer
	if err := write(p, &svg, SVG); err != nil {
		t.Fatal(err)
	}
	var found []string
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			found = append(found, string(token))
		case xml.StartElement:
			for _, a := range token.Attr {
				if strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
					t.Fatalf("%s has %s=%.80q", token.Name.Local, a.Name.Local, a.Value)
				}
			}
		}
	}
}

func TestAwkwardSearches(t *testing.T) {
	type options = []cmaes.Option
	for name, c := range map[string]struct {
		f       objective
		n       int
		options options
		planar  bool
		want    string // the beginning of some text of the diagnostics
	}{
		"negative":       {func(x []float64) float64 { return sphere(x) - 7 }, 2, nil, true, "Distance from the best value, -7,"},
		"maximized":      {func(x []float64) float64 { return 5 / (1 + sphere(x)) }, 2, options{cmaes.WithMaximize()}, true, "Distance from the best value, 5,"},
		"some NaN":       {halfFailing(math.NaN()), 2, nil, true, "median"},
		"unbounded":      {halfFailing(math.Inf(-1)), 2, nil, true, "median"},
		"all NaN":        {func([]float64) float64 { return math.NaN() }, 2, nil, true, "Sigma; the best value is not finite"},
		"flat":           {func([]float64) float64 { return 3 }, 2, nil, true, "Distance from the best value, 3,"},
		"diverging":      {floats.Sum, 2, nil, true, "Distance"},
		"one generation": {sphere, 2, options{cmaes.WithMaxEvaluations(7)}, true, "Value and sigma"},
		"fixed":          {sphere, 3, options{cmaes.WithBounds([]float64{0.5, 1, -1}, []float64{2, 1, 2})}, true, "x1"},
		"integers":       {sphere, 2, options{cmaes.WithIntegers(0, 1)}, true, "x1"},
		"one variable":   {sphere, 1, nil, false, "x0"},
		"restarts":       {sphere, 2, options{cmaes.WithRestarts(cmaes.BIPOP), cmaes.WithMaxEvaluations(8000)}, false, "restart"},
		"large":          {sphere, 1000, options{cmaes.WithCovariance(cmaes.Diagonal), cmaes.WithMaxEvaluations(2000)}, false, "Mean (20 of 1000 variables)"},
	} {
		t.Run(name, func(t *testing.T) {
			rec := record(t, c.f, c.n, c.options...)
			pictures := map[string]picture{"diagnostics": Diagnostics{History: rec, Title: name}}
			if got := texts(t, pictures["diagnostics"]); !slices.ContainsFunc(got, func(s string) bool { return strings.HasPrefix(s, c.want) }) {
				t.Errorf("no %q in %q", c.want, got)
			}
			if c.planar {
				pictures["search"] = Search{History: rec, Title: name, Objective: c.f}
				if got := texts(t, pictures["search"]); !slices.Contains(got, "Generation 1") {
					t.Errorf("no panel in %q", got)
				}
			}
			if *gallery == "" {
				return
			}
			for kind, p := range pictures {
				if err := save(p, filepath.Join(*gallery, kind+" "+name+".png")); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	rec := &history.Recorder{SnapshotAt: []int{1}, Names: []string{"<a>&\x00\xff$\\x", strings.Repeat("long", 1000)}}
	if _, err := cmaes.Minimize(sphere, filled(2, 1), 1, cmaes.WithSeed(1), cmaes.WithObserver(rec.Observe)); err != nil {
		t.Fatal(err)
	}
	const title = `</text><b c="d">`
	for _, p := range []picture{Diagnostics{History: rec, Title: title}, Search{History: rec, Title: title}} {
		got := texts(t, p)
		if !slices.Contains(got, title) || !slices.Contains(got, "<a>& \ufffd$\\x") || len(strings.Join(got, "")) > 2000 {
			t.Errorf("%T has the texts %q", p, got)
		}
	}
}

func TestSaveFollowsTheExtension(t *testing.T) {
	path := filepath.Join(t.TempDir(), "search.PNG")
	s := Search{History: record(t, sphere, 2)}
	if err := s.Save(path); err != nil {
		t.Fatal(err)
	}
	if err := (Diagnostics{}).Save(path); err == nil {
		t.Error("a picture of nothing was saved")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := png.DecodeConfig(bytes.NewReader(data)); err != nil {
		t.Error(err)
	}
	if err := s.Save(path + ".jpg"); !errors.Is(err, cmaes.ErrInvalidArgument) {
		t.Errorf("JPEG: %v", err)
	}
	if err := s.Save(filepath.Join(path+".d", "search.svg")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("missing directory: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	two := record(t, sphere, 2)
	for i, c := range []struct {
		picture picture
		want    error
	}{
		{Diagnostics{History: &history.Recorder{}}, ErrEmpty},
		{Search{History: &history.Recorder{}}, ErrEmpty},
		{Diagnostics{}, cmaes.ErrInvalidArgument},
		{Search{}, cmaes.ErrInvalidArgument},
		{Search{History: record(t, sphere, 3)}, cmaes.ErrInvalidArgument},
		{Search{History: record(t, sphere, 30, cmaes.WithMaxEvaluations(50))}, cmaes.ErrInvalidArgument},
		{Search{History: two, Lower: filled(2, 0)}, cmaes.ErrInvalidArgument},
		{Search{History: two, Lower: filled(2, 1), Upper: filled(2, 0)}, cmaes.ErrInvalidArgument},
		{Search{History: two, Lower: filled(2, 0), Upper: filled(2, math.Inf(1))}, cmaes.ErrInvalidArgument},
		{Search{History: two, Lower: filled(2, math.NaN()), Upper: filled(2, 1)}, cmaes.ErrInvalidArgument},
	} {
		if err := write(c.picture, io.Discard, SVG); !errors.Is(err, c.want) {
			t.Errorf("case %d: got %v, want %v", i, err, c.want)
		}
	}
}

func TestContoursStayWithinBounds(t *testing.T) {
	f := func(x []float64) float64 {
		if x[0] < 0.9 || x[0] > 1.1 || x[1] != 1 || x[2] < 0.9 || x[2] > 1.1 {
			t.Fatalf("called at %v", x)
		}
		return sphere(x)
	}
	rec := record(t, f, 3, cmaes.WithBounds([]float64{0.9, 1, 0.9}, []float64{1.1, 1, 1.1}))
	texts(t, Search{History: rec, Objective: f})
}

func TestPredictedPointsHaveTheirOwnKeys(t *testing.T) {
	hasKey := func(options ...cmaes.Option) bool {
		r := &history.Recorder{SnapshotAt: []int{1, 2, 3, 4}}
		_, err := cmaes.Minimize(testfn.Rosenbrock, filled(2, -1), 1, append(options, cmaes.WithPopulation(20), cmaes.WithObserver(r.Observe))...)
		if err != nil {
			t.Fatal(err)
		}
		return slices.Contains(texts(t, Search{History: r}), "predicted parents")
	}
	if hasKey(cmaes.WithSeed(1)) {
		t.Error("there is a key for predicted points without a surrogate")
	}
	// One search in ten predicts nothing in those generations.
	isKeyed := func(seed uint64) bool {
		return hasKey(cmaes.WithSeed(seed), cmaes.WithSurrogate(), cmaes.WithClassic())
	}
	if !slices.ContainsFunc([]uint64{1, 2, 3, 4, 5, 6}, isKeyed) {
		t.Error("there is no key for a surrogate's predicted points")
	}
}

func TestMeansOfVeryDifferentSizesAreDrawnByPowersOfTen(t *testing.T) {
	tiny := func(x []float64) float64 { return 1 + sphere([]float64{math.Log(x[0] / 1e-5), x[1] + 2}) }
	for want, rec := range map[bool]*history.Recorder{
		false: record(t, sphere, 2, cmaes.WithNames("rate", "bias")),
		true:  record(t, tiny, 2, cmaes.WithNames("rate", "bias"), cmaes.WithLogScale(0)),
	} {
		var svg strings.Builder
		if err := (Diagnostics{History: rec}).Write(&svg, SVG); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(svg.String(), "powers of ten") != want || !strings.Contains(svg.String(), ">bias<") {
			t.Errorf("want the names, and powers of ten: %v", want)
		}
	}
}
