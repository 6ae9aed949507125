package checkpoint_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/category"
	"github.com/cmaes/cmaes/internal/checkpoint"
	"github.com/cmaes/cmaes/internal/kriging"
	"github.com/cmaes/cmaes/internal/recovery"
	"github.com/cmaes/cmaes/internal/sqp"
)

var long = flag.Bool("long", false, "spoil every field of every state")

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the heap is tiny, so the collector would run all the time
	os.Exit(m.Run())
}

const (
	rounds   = 12
	patience = 8 * time.Second // the fuzzer gives up after ten, without saying where
	// gob believes a length for about 10 MB, at each level of nested slices.
	allowance = 64 << 20
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixtureNames(t testing.TB) (names []string) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("v1", "testdata", "*.ckpt"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".ckpt"))
	}
	return names
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("v1", "testdata", name+".ckpt"))
	must(t, err)
	return data
}

func decode(t testing.TB, data []byte) *checkpoint.File {
	t.Helper()
	f, err := checkpoint.Decode(data)
	must(t, err)
	return f
}

func encode(t testing.TB, f *checkpoint.File) []byte {
	t.Helper()
	data, err := f.Encode()
	must(t, err)
	return data
}

// mended returns a copy of data with the right checksums, so that damage reaches the
// decoder. In version 2 it makes one frame of all.
func mended(data []byte) []byte {
	const version, length, lengthSum, body = 8, 12, 20, 24
	sealed := slices.Clone(data[:max(0, len(data)-4)])
	if len(sealed) < body || sealed[version] != 2 {
		return binary.LittleEndian.AppendUint32(sealed, crc32.ChecksumIEEE(sealed))
	}
	binary.LittleEndian.PutUint64(sealed[length:], uint64(len(sealed)-body))
	binary.LittleEndian.PutUint32(sealed[lengthSum:], crc32.ChecksumIEEE(sealed[length:lengthSum]))
	return binary.LittleEndian.AppendUint32(sealed, crc32.ChecksumIEEE(sealed[body:]))
}

// hooks returns the options that a file needs but cannot hold.
func hooks(f *checkpoint.File) (options []cmaes.Option) {
	if f.Settings.Inequalities > 0 {
		options = append(options, cmaes.WithConstraints(func(x []float64) []float64 { return []float64{x[0], x[len(x)-1] - 1} }))
	}
	for _, tolerance := range f.Settings.Tolerances {
		options = append(options, cmaes.WithEqualities(func(x []float64) []float64 { return []float64{x[0] - x[len(x)-1]} }, tolerance))
	}
	if f.Settings.OwnSource {
		options = append(options, cmaes.WithSource(new(rand.PCG)))
	}
	return options
}

func observe(g cmaes.Generation) (stop bool) {
	g.Mean()
	g.StdDevs()
	g.Covariance()
	g.Population()
	g.Axes()
	g.AxisRatio()
	return false
}

// restoreAndRun restores data, which holds f, and drives the search if that is accepted.
func restoreAndRun(data []byte, f *checkpoint.File) error {
	if f.Settings.Front {
		return restoreAndRunFront(data, f)
	}
	o, err := cmaes.Restore(data, append(hooks(f), cmaes.WithObserver(observe))...)
	if err != nil {
		return err
	}
	// A caller may go on after Done, so only an empty batch ends this early.
	for range rounds {
		o.Done()
		o.Result()
		points := o.Ask()
		if len(points) == 0 {
			break
		}
		err = tell(o, points, f)
		if err != nil {
			return err
		}
	}
	_, err = o.MarshalBinary()
	return err
}

func tell(o *cmaes.Optimizer, points [][]float64, f *checkpoint.File) error {
	values, constraints := make([]float64, len(points)), make([][]float64, len(points))
	told := min(max(f.Ledger.Counts.Told, 1), 10)
	for i, x := range points {
		for _, v := range x {
			values[i] += v * v
		}
		constraints[i] = slices.Repeat(x[:1], told)
	}
	if f.Settings.ToldConstraints {
		return o.TellConstrained(values, constraints)
	}
	return o.Tell(values)
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// wantHarmless fails if run, which works on size bytes, panics, hangs or takes much memory.
func wantHarmless(t *testing.T, what string, size int, run func()) {
	t.Helper()
	// A goroutine cannot be stopped, so a hang must end the process.
	watchdog := time.AfterFunc(patience, func() {
		debug.SetTraceback("all")
		panic(fmt.Sprintf("%s: %s hangs", t.Name(), what))
	})
	defer watchdog.Stop()
	defer func() {
		p := recover()
		if p != nil {
			t.Errorf("%s panics: %v\n%s", what, p, debug.Stack())
		}
	}()
	before := allocated()
	run()
	if used := allocated() - before; used > allowance+1000*uint64(size) {
		t.Errorf("%s takes %d bytes of memory for a file of %d", what, used, size)
	}
}

func FuzzRestore(f *testing.F) {
	for _, name := range fixtureNames(f) {
		data := fixture(f, name)
		f.Add(data)
		f.Add(encode(f, decode(f, data)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = mended(data)
		wantHarmless(t, "the file", len(data), func() {
			file, err := checkpoint.Decode(data)
			if err == nil {
				_ = restoreAndRun(data, file) // it may be refused
			}
		})
	})
}

// The damage tests would pass idly if they had every file refused.
func TestSoundFilesRun(t *testing.T) {
	for _, name := range fixtureNames(t) {
		old := fixture(t, name)
		f := decode(t, old)
		for _, data := range [][]byte{old, encode(t, f)} {
			if err := restoreAndRun(mended(data), f); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// walk visits every field within v. The first element of a list stands for all.
func walk(path string, v reflect.Value, visit func(path string, v reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				walk(strings.TrimPrefix(path+"."+field.Name, "."), v.Field(i), visit)
			}
		}
	case reflect.Slice, reflect.Array:
		visit(path, v)
		if v.Len() > 0 {
			walk(path+"[0]", v.Index(0), visit)
		}
	default:
		visit(path, v)
	}
}

// wrongValues returns what to put in the place of v.
func wrongValues(t *testing.T, v reflect.Value) []any {
	t.Helper()
	switch {
	case v.CanInt():
		// The greatest overflows, and the other can be allocated or counted to.
		return []any{-1, 0, 1, 1 << 26, math.MaxInt}
	case v.CanUint():
		return []any{0, 1, -1}
	case v.CanFloat():
		return []any{math.NaN(), math.Inf(1), math.Inf(-1), 0, -1}
	case v.Kind() == reflect.Bool:
		return []any{!v.Bool()}
	case v.Kind() == reflect.String:
		return []any{"", "unknown", "probes", "jumps", "neighbours", "noise estimate", "only point", "recovery", "lattice", "valley", "labels"}
	case v.Kind() == reflect.Array:
		return nil
	case v.Kind() != reflect.Slice:
		t.Fatalf("there is no way to spoil a %v", v.Type())
	}
	n := v.Len()
	if n == 0 {
		return []any{reflect.MakeSlice(v.Type(), 1, 1).Interface()}
	}
	longer := reflect.Append(v.Slice3(0, n, n), v.Index(n-1))
	return []any{v.Slice(0, 0).Interface(), v.Slice(0, n-1).Interface(), longer.Interface()}
}

// chosenFields names, for a few fixtures, the fields that each puts to use.
var chosenFields = map[string][]string{
	"mixed":              {"Settings.Variables", "Course", "Ledger", "Run.Scores", "Run.Sampled", "Parts.Queue", "Parts.Restart"},
	"between":            {"Run.Records", "Run.Strategy.Model", "Run.Strategy.Distribution", "Run.Strategy.Shape.Full"},
	"lowrank-axes":       {"Run.Strategy.Shape.LowRank", "Run.Strategy.Shape.Axes", "Run.Z", "Run.Y", "Run.Norm2"},
	"limitedmemory-full": {"Run.Strategy.Shape.LimitedMemory"},
	"constrained":        {"Ledger.Totals.Counts", "Ledger.Nearest", "Parts.Constraint"},
	"surrogate":          {"Ledger.Totals.Archive", "Parts.Surrogate"},
	"jumping":            {"Ledger.Round.Source", "Parts.Jump"},
	"assessing":          {"Parts.Noise"},
	"checking":           {"Parts.Check"},
	"probing":            {"Parts.Check"},
}

func TestEveryFieldMayBeWrong(t *testing.T) {
	names := fixtureNames(t)
	if !*long {
		names = slices.DeleteFunc(names, func(name string) bool { return chosenFields[name] == nil })
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			spoilFields(t, decode(t, fixture(t, name)), chosenFields[name])
		})
	}
}

// spoiled holds each test's name with the paths of the fields that it has spoiled.
var spoiled = map[[2]string]bool{}

// isDue reports whether to spoil a field in yet another state of a test. Once does for one that
// is not in use, and for a real number, which indexes nothing.
func isDue(t *testing.T, path string, v reflect.Value) bool {
	test, _, _ := strings.Cut(t.Name(), "/")
	key := [2]string{test, path}
	first := !spoiled[key]
	spoiled[key] = true
	return first || !v.IsZero() && !v.CanFloat()
}

// spoilFields spoils each field of f whose path begins with one of the prefixes.
func spoilFields(t *testing.T, f *checkpoint.File, prefixes []string) {
	t.Helper()
	unseen := slices.Clone(prefixes)
	walk("", reflect.ValueOf(f).Elem(), func(path string, v reflect.Value) {
		covers := func(prefix string) bool { return strings.HasPrefix(path, prefix) }
		unseen = slices.DeleteFunc(unseen, covers)
		if *long || slices.ContainsFunc(prefixes, covers) && isDue(t, path, v) {
			spoil(t, f, path, v)
		}
	})
	if len(unseen) > 0 {
		t.Errorf("there are no fields %v", unseen)
	}
}

// unused has variables without effect, which bring scans and attempts.
func unused(x []float64) float64 { return 1 + (x[0]-2)*(x[0]-2) }

// trough is narrow and curved, and couples its variables.
func trough(x []float64) float64 {
	a, b, c := x[0]-3, x[1]-x[0]*x[0], x[2]-x[1]
	return a*a + 1e8*b*b + 100*c*c
}

// savedWhen returns the first state of a search, with a batch out, that is as wanted.
func savedWhen(t *testing.T, wanted func(*checkpoint.File) bool, objective func([]float64) float64, options ...cmaes.Option) *checkpoint.File {
	t.Helper()
	o, err := cmaes.New([]float64{1, 1, 1}, 1, append(options, cmaes.WithSeed(1))...)
	must(t, err)
	for !o.Done() {
		points := o.Ask()
		data, err := o.MarshalBinary()
		must(t, err)
		f := decode(t, data)
		if wanted(f) {
			must(t, restoreAndRun(data, f))
			return f
		}
		for i, x := range points {
			if f.Settings.ToldConstraints {
				must(t, o.TellOneConstrained(i, objective(x), []float64{floats.Norm(x, 6) - 1 + 0.02*math.Sin(20*x[0])}))
			} else {
				must(t, o.TellOne(i, objective(x)))
			}
		}
	}
	t.Fatal("the search never came to that state")
	return nil
}

// No released file holds these states, so they are made here.
func TestEveryFieldOfAnExaminationMayBeWrong(t *testing.T) {
	recovering := []string{"Parts.Recovery", "Ledger.Round.Source", "Run.Strategy.Base"}
	for name, wanted := range map[string]func(*checkpoint.File) bool{
		"glance": func(f *checkpoint.File) bool {
			r := &f.Parts.Recovery
			return r.Phase == recovery.Glancing && r.Glance.Centre.Evaluated && r.Attempting
		},
		"scan": func(f *checkpoint.File) bool {
			return f.Parts.Recovery.Phase == recovery.Scanning && len(f.Parts.Recovery.Scan.Queue) == 1
		},
		"by factors": func(f *checkpoint.File) bool { return f.Run.Strategy.Base != nil },
	} {
		t.Run(name, func(t *testing.T) { spoilFields(t, savedWhen(t, wanted, unused), recovering) })
	}
	for name, wanted := range map[string]func(*checkpoint.File) bool{
		"lattice axes":  func(f *checkpoint.File) bool { return len(f.Parts.Lattice.Pending) > 0 },
		"lattice trial": func(f *checkpoint.File) bool { return len(f.Parts.Lattice.Trials) > 0 },
	} {
		t.Run(name, func(t *testing.T) {
			spoilFields(t, savedWhen(t, wanted, trough, cmaes.WithIntegers(1, 2)), []string{"Parts.Lattice", "Ledger.Round.Source"})
		})
	}
	t.Run("lattice survey", func(t *testing.T) {
		isWanted := func(f *checkpoint.File) bool { return f.Parts.Lattice.Survey.Root != nil }
		spoilFields(t, savedWhen(t, isWanted, trough, cmaes.WithIntegers(1, 2)), []string{"Parts.Lattice.Survey", "Parts.Lattice.Stage"})
	})
	for name, wanted := range map[string]func(*sqp.Descent) bool{
		"first probes": func(d *sqp.Descent) bool { return d.X != nil },
		"later probes": func(d *sqp.Descent) bool { return d.Last != nil },
		"mended step":  func(d *sqp.Descent) bool { return d.Line.Mend.Count > 0 },
	} {
		t.Run(name, func(t *testing.T) {
			isWanted := func(f *checkpoint.File) bool { return wanted(&f.Parts.SQP.Descent) }
			spoilFields(t, savedWhen(t, isWanted, floats.Sum, cmaes.WithToldConstraints()), []string{"Parts.SQP", "Ledger.Round.Source"})
		})
	}
	t.Run("opening", func(t *testing.T) {
		box := cmaes.WithBounds([]float64{0, 0, 0}, []float64{4, 4, 2})
		f := savedWhen(t, func(f *checkpoint.File) bool { return len(f.Parts.Opening.Points) == 9 }, trough, box, cmaes.WithCategories(2), cmaes.WithSurrogate())
		f.Parts.Opening.Cost.Breaks = []kriging.Break{{At: 0.5, Variance: 1}}
		spoilFields(t, f, []string{"Parts.Opening.Knowledge.Points", "Parts.Opening.Knowledge.Cost.Breaks", "Parts.Opening.Shown"})
	})
	t.Run("cuts", func(t *testing.T) {
		f := savedWhen(t, func(f *checkpoint.File) bool { return f.Parts.SQP.Descent.Line.Mend.Count > 0 }, floats.Sum, cmaes.WithToldConstraints())
		d := &f.Parts.SQP.Descent
		d.Bundle = sqp.Bundle{InUse: true, X: d.X, Values: d.Values, Cuts: []sqp.Cut{{Function: 1, Slope: []float64{1, 0, 0}, Value: -1}}}
		spoilFields(t, f, []string{"Parts.SQP"})
	})
	t.Run("valley trail", func(t *testing.T) {
		// Only the first mark is spoiled, so a leap must be due while it is among those in use.
		f := savedWhen(t, func(f *checkpoint.File) bool { return len(f.Parts.Valley.Trail) == 10 }, trough)
		f.Parts.Valley.Wait = -1
		spoilFields(t, f, []string{"Parts.Valley"})
	})
	t.Run("valley leap", func(t *testing.T) {
		isLeaping := func(f *checkpoint.File) bool { return f.Ledger.Round.Source == "valley" }
		spoilFields(t, savedWhen(t, isLeaping, trough), []string{"Parts.Valley", "Ledger.Round.Source"})
	})
}

func TestEveryFieldOfAFlightMayBeWrong(t *testing.T) {
	async := []cmaes.Option{cmaes.WithAsync(), cmaes.WithWorkers(5), cmaes.WithBounds([]float64{0, 0, 0}, []float64{4, 4, 4})}
	t.Run("samples", func(t *testing.T) {
		isBusy := func(f *checkpoint.File) bool { return len(f.Parts.Flight.Landed) > 0 && len(f.Parts.Flight.Stock) > 0 }
		spoilFields(t, savedWhen(t, isBusy, trough, async...), []string{"Parts.Flight", "Ledger.Round"})
	})
	t.Run("a round on a grid", func(t *testing.T) {
		isAsking := func(f *checkpoint.File) bool { return f.Parts.Flight.Round.Source != "" }
		spoilFields(t, savedWhen(t, isAsking, trough, append(async, cmaes.WithIntegers(0, 1, 2))...), []string{"Parts.Flight.Round", "Parts.Flight.Out", "Ledger.Memo"})
	})
}

// spoil tries each wrong value in v, which is a field of f, and leaves it as it was.
func spoil(t *testing.T, f *checkpoint.File, path string, v reflect.Value) {
	t.Helper()
	right := reflect.ValueOf(v.Interface())
	defer v.Set(right)
	for _, wrong := range wrongValues(t, v) {
		v.Set(reflect.ValueOf(wrong).Convert(v.Type()))
		if v.Comparable() && v.Equal(right) {
			continue
		}
		what := fmt.Sprintf("%s = %#v", path, wrong)
		if v.Kind() == reflect.Slice {
			what = fmt.Sprintf("len(%s) = %d", path, v.Len())
		}
		data := encode(t, f)
		wantHarmless(t, what, len(data), func() { _ = restoreAndRun(data, f) })
	}
}

// Another kind of processor would compute a sample with other roundings, and a value
// that is on its way belongs to the point that was handed out.
func TestAskHandsOutTheSavedPoints(t *testing.T) {
	o, err := cmaes.New([]float64{1, 2, 3}, 1, cmaes.WithSeed(1))
	must(t, err)
	want := o.Ask()
	data, err := o.MarshalBinary()
	must(t, err)

	f := decode(t, data)
	for i, request := range f.Ledger.Round.Batch {
		f.Ledger.Round.Requests[request].X[0] += 1e-9
		want[i][0] += 1e-9
	}
	o, err = cmaes.Restore(encode(t, f))
	must(t, err)
	got := o.Ask()
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("Ask gave %v, want %v", got, want)
	}
}

func TestVersionZeroIsRefused(t *testing.T) {
	old := fixture(t, "fresh")
	for _, data := range [][]byte{old, encode(t, decode(t, old))} {
		binary.LittleEndian.PutUint32(data[len("CMAESCKP"):], 0)
		_, err := cmaes.Restore(mended(data))
		if !errors.Is(err, cmaes.ErrDamaged) || !strings.Contains(err.Error(), "version 0") {
			t.Errorf("the error is %v, want one of damage that names version 0", err)
		}
	}
}

func TestEveryFieldOfALookAtLabelsMayBeWrong(t *testing.T) {
	kinked := func(x []float64) float64 { return 1 + x[2] + math.Abs(x[0]-x[2]) + 5*math.Abs(x[0]+x[1]) }
	options := []cmaes.Option{cmaes.WithCategories(2), cmaes.WithBounds([]float64{-9, -9, 0}, []float64{9, 9, 2})}
	for name, wanted := range map[string]func(*category.State) bool{
		"contest": func(s *category.State) bool { return len(s.Look.Ends) > 0 && s.Look.Trial.Series.IsDescending() },
		"tour":    func(s *category.State) bool { return len(s.Tour.Stops) > 0 },
	} {
		t.Run(name, func(t *testing.T) {
			isWanted := func(f *checkpoint.File) bool { return wanted(&f.Parts.Category) }
			spoilFields(t, savedWhen(t, isWanted, kinked, options...), []string{"Parts.Category", "Ledger.Round.Source"})
		})
	}
}
