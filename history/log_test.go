package history

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/pareto"
)

// samples begin with a failure, which does not show how many constraints there are.
var samples = []cmaes.Evaluation{
	{ID: 1, X: []float64{0.1, -3}, F: math.NaN(), Duration: time.Minute, Err: errors.New(`"mesh", 温度; lost`)},
	{ID: 0, X: []float64{1e-300, 1234.5}, F: math.Pi, Constraints: []float64{-1, 0}, Duration: 1234567891},
	{ID: 2, X: []float64{2, 3}, F: math.Inf(-1), Constraints: []float64{math.Inf(1), math.NaN()}, Infeasible: true},
	{ID: 2, X: []float64{4, 5}, F: math.NaN()},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "log.csv")
	must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func openLog(t *testing.T, path string) *Log {
	t.Helper()
	l, err := OpenLog(path)
	must(t, err)
	return l
}

func named(e cmaes.Evaluation) cmaes.Evaluation {
	e.Names = []string{"gain", ""}
	return e
}

func appendTo(t *testing.T, path string, evaluations ...cmaes.Evaluation) {
	t.Helper()
	l := openLog(t, path)
	for _, e := range evaluations {
		l.Record(named(e))
	}
	must(t, l.Close())
}

func wantRows(t *testing.T, path string, want ...cmaes.Evaluation) {
	t.Helper()
	got, err := ReadLog(path)
	must(t, err)
	// In print NaN equals itself.
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("got  %v\nwant %v\nfrom %s", got, want, textOf(t, path))
	}
}

func TestEachRowIsThereAtOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	l := openLog(t, path)
	for i, e := range samples {
		l.Record(named(e))
		wantRows(t, path, samples[:i+1]...)
	}
	must(t, l.Close())
	const want = `id,x0_gain,x1,value,constraint_0,constraint_1,seconds,error,status
1,0.1,-3,NaN,,,60,"error: ""mesh"", 温度; lost",failed
0,1e-300,1234.5,3.141592653589793,-1,0,1.234567891,,ok
2,2,3,'-Inf,Inf,NaN,,,infeasible
2,4,5,NaN,,,,,failed
`
	if got := textOf(t, path); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestGoesOnAfterACrashAtAnyByte(t *testing.T) {
	path := fileWith(t, "")
	appendTo(t, path, samples...)
	whole := textOf(t, path)
	for end := strings.Index(whole, "\n"); end <= len(whole); end++ {
		must(t, os.WriteFile(path, []byte(whole[:end]), 0o666))
		kept := strings.Count(whole[:min(end+1, len(whole))], "\n") - 1
		wantRows(t, path, samples[:kept]...)
		appendTo(t, path, slices.Concat(samples[kept:], samples[3:])...)
		if got := textOf(t, path); got != whole+"2,4,5,NaN,,,,,failed\n" {
			t.Fatalf("after %d bytes, got\n%s", end, got)
		}
	}
}

func TestGoesOnInASpreadsheetsForm(t *testing.T) {
	path := fileWith(t, "\ufeffTuesday\r\nStatus;note;x1;X0_gain;value;id;error;seconds\r\nok;mine;2,5;1;0,125;7;;")
	appendTo(t, path, samples...)
	wantRows(t, path, append([]cmaes.Evaluation{{ID: 7, X: []float64{1, 2.5}, F: 0.125}}, samples...)...)
	if text := textOf(t, path); !strings.HasPrefix(text, "Tuesday\n") || !strings.Contains(text, "ok;mine;2,5") {
		t.Errorf("the user's own text is lost:\n%s", text)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"a shopping list",
		"generation,evaluations\n1,7\n",
		"id,x0_lag,x1,value,seconds,error,status\n1,2,",
		"id,x0_gain,value,seconds,error,status\n",
		"id,x0_gain,x1,x2,value,seconds,error,status\n",
		"x0_gain,x1,value\n1,2,3\n",
		"id,x0_gain,x1,value,seconds,error,status\n1,2\n1,2,3,4,,,ok\n",
	} {
		path := fileWith(t, text)
		l, err := OpenLog(path)
		if err == nil {
			l.Record(named(samples[1]))
			err = l.Close()
		}
		if !errors.Is(err, ErrFormat) || textOf(t, path) != text {
			t.Errorf("%q gives %v, and becomes %q", text, err, textOf(t, path))
		}
	}
}

func TestRowsWaitOutAWriteError(t *testing.T) {
	path := fileWith(t, "")
	l := openLog(t, path)
	l.Record(samples[0])
	must(t, os.Rename(path, path+".away"))
	must(t, os.Mkdir(path, 0o777))
	l.Record(samples[1])
	l.Record(samples[2])
	if l.Err() == nil || l.Close() == nil {
		t.Error("the error is hidden")
	}
	must(t, os.Remove(path))
	must(t, os.Rename(path+".away", path))
	must(t, l.Close())
	wantRows(t, path, samples[:3]...)
}

func TestALogWithoutEvaluationsReadsAsNone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	must(t, openLog(t, path).Close())
	wantRows(t, path)
}

func TestBadPathsAreRefusedAtOnce(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "log.csv"), fileWith(t, "a shopping list")} {
		if _, err := OpenLog(path); err == nil {
			t.Errorf("%s was opened", path)
		}
	}
}

func TestAPointOfAnotherLengthIsAnError(t *testing.T) {
	l := openLog(t, fileWith(t, ""))
	l.Record(samples[0])
	l.Record(cmaes.Evaluation{X: []float64{1}})
	if err := l.Close(); !errors.Is(err, ErrFormat) {
		t.Errorf("got %v", err)
	}
}

func TestEveryObjectiveIsLogged(t *testing.T) {
	path, calls := fileWith(t, ""), 0
	l := openLog(t, path)
	var want []cmaes.Evaluation
	keep := func(e cmaes.Evaluation) {
		e.Infeasible = status(e) == statusInfeasible // a failure has no other status
		want = append(want, e)
	}
	opt, err := pareto.New([]float64{1}, 1, cmaes.WithMaxEvaluations(20), cmaes.WithContinueOnError(), pareto.WithMaximized(2),
		cmaes.WithConstraints(func([]float64) []float64 { return []float64{-1} }), cmaes.WithRecord(l.Record), cmaes.WithRecord(keep))
	must(t, err)
	_, err = opt.Run(t.Context(), func(_ context.Context, x []float64) ([]float64, error) {
		calls++
		if calls == 1 {
			return nil, errors.New("lost")
		}
		return []float64{x[0], -x[0], [...]float64{7, math.NaN()}[calls%2]}, nil
	})
	must(t, errors.Join(err, l.Close()))
	wantRows(t, path, want...)
	if x := want[1].X[0]; !slices.Equal(want[1].Objectives, []float64{x, -x, 7}) || !strings.HasPrefix(textOf(t, path), "id,x0,value,value_1,value_2,constraint_0,") {
		t.Errorf("got %v, and\n%s", want[1], textOf(t, path))
	}
}

func TestErrorsAndNamesStayText(t *testing.T) {
	const text = "=1+1;=2\n@3\t-4\xff"
	path := fileWith(t, "")
	for range 2 {
		l := openLog(t, path)
		l.Record(cmaes.Evaluation{X: []float64{1}, F: math.NaN(), Names: []string{text}, Labels: []string{text}, Err: errors.New(text)})
		must(t, l.Close())
	}
	cells := strings.FieldsFunc(textOf(t, path), func(c rune) bool { return strings.ContainsRune(",;\t\n", c) })
	if slices.ContainsFunc(cells, func(cell string) bool { return strings.IndexAny(cell, "=+-@") == 0 }) {
		t.Errorf("there is a formula among %q", cells)
	}
}

func TestTheLogTakesTheNamesOfTheSearch(t *testing.T) {
	const rest = ",value,seconds,error,status\n"
	for _, test := range []struct {
		before string
		want   string // the header, or "" for a refusal
	}{
		{"", "id,x0_gain,x1_lag" + rest},
		{"id,x0_gain,x1_lag" + rest, "id,x0_gain,x1_lag" + rest},
		{"id,X1,x0" + rest + "1,2,3,4,,,ok\n", "id,x1_lag,x0_gain" + rest + "1,2,3,4,,,ok\n"},
		{"id,x0_other,x1" + rest, ""},
	} {
		path := fileWith(t, test.before)
		l := openLog(t, path)
		_, err := cmaes.Minimize(func([]float64) float64 { return 1 }, []float64{0, 0}, 1,
			cmaes.WithNames("gain", "lag"), cmaes.WithMaxEvaluations(2), cmaes.WithRecord(l.Record))
		must(t, err)
		err, after := l.Close(), textOf(t, path)
		refused := errors.Is(err, ErrFormat) && after == test.before
		if refused != (test.want == "") || !refused && (err != nil || !strings.HasPrefix(after, test.want+"0,0,0,1,")) {
			t.Errorf("%q becomes %q, with the error %v", test.before, after, err)
		}
	}
}
