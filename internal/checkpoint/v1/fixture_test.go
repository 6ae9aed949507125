package v1_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A fixture is a checkpoint, and what the release that wrote it made of it.
type fixture struct {
	name string
	data []byte

	About   string
	Needs   []string
	X0      vector
	Sigma0  number
	Options options

	Result     result
	Done       bool
	Sigma      number
	StdDevs    vector
	Covariance matrix
	Lambda     int
	Pending    []int
	BatchID    string

	Batches []batch
	After   struct {
		Mean, StdDevs vector
		Result        result
	}
}

// options has a field for each option that is data, and is zero where none was given.
type options struct {
	Seed                                 *uint64
	Key                                  string
	Lower, Upper, Scales, Steps          vector
	Integers                             []int
	Maximize                             bool
	Target                               *number
	Tolerances                           *struct{ Value, Step number }
	Restarts                             string
	RestartPoints, InitialPoints         matrix
	InitialCovariance, WarmPoints        matrix
	WarmValues                           vector
	ToldConstraints                      bool
	Noise, Classic, Surrogate, LongJumps bool
	Model                                string
	Population, Parents                  int
	Weights                              vector
	LearningRates                        *struct{ C1, CMu number }
	Cumulation                           *struct{ CSigma, CC number }
	Damping                              number
	MaxEvaluations, Workers              int
	TimeLimit                            time.Duration
}

type result struct {
	X                                  vector
	F, StdErr                          number
	Infeasible                         bool
	Mean                               vector
	Evaluations, Generations, Restarts int
	Seed                               uint64
	Stop                               int
}

type batch struct {
	Points      matrix
	Values      vector
	Constraints matrix
}

// A number is quoted where JSON has no way to write it: "NaN", "+Inf" and "-Inf".
type number float64

func (x *number) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64)
	*x = number(v)
	return err
}

type vector []float64

func (v *vector) UnmarshalJSON(text []byte) error {
	var numbers []number
	err := json.Unmarshal(text, &numbers)
	for _, x := range numbers {
		*v = append(*v, float64(x))
	}
	return err
}

type matrix []vector

func (m matrix) rows() [][]float64 {
	rows := make([][]float64, len(m))
	for i, row := range m {
		rows[i] = row
	}
	return rows
}

// body returns the checkpoint without its header and checksum.
func (f *fixture) body() []byte { return f.data[12 : len(f.data)-4] }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func loadFixtures(t testing.TB) (fixtures []*fixture) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*.ckpt"))
	must(t, err)
	if len(paths) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, path := range paths {
		stem := strings.TrimSuffix(path, ".ckpt")
		f := &fixture{name: filepath.Base(stem)}
		f.data, err = os.ReadFile(path)
		must(t, err)
		text, err := os.ReadFile(stem + ".json")
		must(t, err)
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		must(t, decoder.Decode(f))
		fixtures = append(fixtures, f)
	}
	return fixtures
}

func overFixtures(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	for _, f := range loadFixtures(t) {
		t.Run(f.name, func(t *testing.T) { test(t, f) })
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
