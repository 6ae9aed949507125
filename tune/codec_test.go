package tune_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/tune"
	"pgregory.net/rapid"
)

type (
	level   uint8
	solver  string
	flag    bool
	timeout time.Duration
)

// wantInvalid checks that err is of the right kind, and holds each of the phrases.
func wantInvalid(t *testing.T, err error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, cmaes.ErrInvalidArgument) {
		t.Fatalf("got the error %v, want one about %q", err, phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q lacks %q", err, phrase)
		}
	}
}

func codecOf[T any](t *testing.T, start T) *tune.Codec[T] {
	t.Helper()
	c, err := tune.NewCodec(start)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func refusal[T any](start T) error {
	_, err := tune.NewCodec(start)
	return err
}

type (
	layer struct {
		Width int `tune:"1..64"`
		Note  string
	}
	base struct {
		Rate float32 `tune:"0.1..0.3"`
	}
	network struct {
		base
		First   layer
		Last    *layer
		Spare   *layer
		Frozen  layer `tune:"-"`
		Hidden  [2]layer
		More    []*layer
		Weights [2][1]float64 `tune:"-1..1"`
		Sizes   []int         `tune:"1|2|4"`
		Depth   *int          `tune:"1..3"`
		Began   time.Time
		secret  int
		parent  *network
	}
)

func newNetwork() network {
	depth := 2
	return network{
		base: base{0.3}, First: layer{1, "first"}, Last: &layer{2, "last"}, Frozen: layer{Width: 100},
		Hidden: [2]layer{{Width: 3}, {Width: 4}}, More: []*layer{{Width: 5}, nil}, Weights: [2][1]float64{{-1}, {0.5}},
		Sizes: []int{4}, Depth: &depth, Began: time.Unix(1, 0), secret: 7, parent: nil,
	}
}

func TestFieldsAreFoundInOrder(t *testing.T) {
	var names []string
	tuner, err := tune.New(newNetwork(), cmaes.WithRecord(func(e cmaes.Evaluation) { names = e.Names }))
	if err != nil {
		t.Fatal(err)
	}
	trial, _ := tuner.Next()
	if err := tuner.Report(trial.ID, math.NaN()); err != nil {
		t.Fatal(err)
	}
	want := strings.Fields("base.Rate First.Width Last.Width Hidden[0].Width Hidden[1].Width More[0].Width Weights[0][0] Weights[1][0] Sizes[0] Depth")
	if !slices.Equal(names, want) {
		t.Errorf("the names are %q", names)
	}
	best, res := tuner.Best()
	if !slices.Equal(res.X, []float64{0.3, 1, 2, 3, 4, 5, -1, 0.5, 2, 2}) || !reflect.DeepEqual(best, newNetwork()) {
		t.Errorf("the start became %v and %+v", res.X, best)
	}
}

func TestTunedMemoryIsNotShared(t *testing.T) {
	spoil := func(n *network) { n.First.Note, n.Last.Note, n.More[0].Note, n.Sizes[0], *n.Depth = "", "", "x", 9, 9 }
	start, want := newNetwork(), newNetwork()
	c := codecOf(t, &start)
	x, _ := c.Encode(&start)
	first, _ := c.Decode(x)
	spoil(first)
	if !reflect.DeepEqual(start, want) {
		t.Errorf("the start became %+v", start)
	}
	spoil(&start)
	if second, _ := c.Decode(x); !reflect.DeepEqual(*second, want) {
		t.Errorf("the next struct is %+v", second)
	}
}

func TestBadStructsAreRefused(t *testing.T) {
	type (
		unexported struct {
			rate float64 `tune:"0..1"`
		}
		hidden struct{ inner layer }
		whole  struct {
			Layer layer `tune:"1..8"`
		}
		date struct {
			Day time.Time `tune:""`
		}
		missing struct {
			Depth *int `tune:"1..3"`
		}
		keyed struct{ Layers map[string]layer }
		ring  struct {
			N    int `tune:"0..1"`
			Next *ring
		}
	)
	loop := &ring{}
	loop.Next = loop
	for _, test := range []struct {
		err  error
		want string
	}{
		{refusal(3), "neither a struct"},
		{refusal((*layer)(nil)), "neither a struct"},
		{refusal(struct{ A int }{}), "no field to tune"},
		{refusal(unexported{rate: 1}), "field rate is unexported"},
		{refusal(hidden{inner: layer{}}), "field inner is unexported"},
		{refusal(whole{}), "field Layer has the tag \"1..8\", but is a struct"},
		{refusal(date{}), "field Day has the tag \"\", but is a struct"},
		{refusal(missing{}), "field Depth has a tag, but is nil"},
		{refusal(keyed{map[string]layer{"a": {}}}), "field Layers is a map"},
		{refusal(loop), "field Next leads back"},
		{refusal(struct{ Deep [1]layer }{}), "field Deep[0].Width is 0, which is outside the range (1..64); the start is evaluated too, so set"},
	} {
		t.Run(test.want, func(t *testing.T) { wantInvalid(t, test.err, test.want) })
	}
}

func TestCodecChecksItsArguments(t *testing.T) {
	c := codecOf(t, layer{Width: 1})
	for _, x := range [][]float64{nil, {1, 2}, {0}, {65}, {math.NaN()}} {
		_, err := c.Decode(x)
		wantInvalid(t, err)
	}
	_, err := c.Encode(layer{Width: 65})
	wantInvalid(t, err, "Width is 65")

	longer := newNetwork()
	longer.Sizes = []int{1, 1}
	_, err = codecOf(t, newNetwork()).Encode(longer)
	wantInvalid(t, err, "length of a slice")
}

// everything has a field of each kind.
type everything struct {
	Real    float64       `tune:"-1..1"`
	Rate    float64       `tune:"1e-5..1,log"`
	Single  float32       `tune:"0.1..0.7"`
	Tenths  float32       `tune:"0.1..0.75,step=0.1"`
	Angle   float32       `tune:"-180..180,periodic"`
	Byte    int8          `tune:"-128..127"`
	Huge    uint64        `tune:"1..9e15,log"`
	Even    int           `tune:"-4..9,step=2"`
	Hour    level         `tune:"0..24,periodic"`
	Label   int           `tune:"3..6,unordered"`
	Size    uint64        `tune:"1|4096|18446744073709551615"`
	Solver  solver        `tune:"sgd|adam|lion"`
	Timeout time.Duration `tune:"10ms..5s,log"`
	Pause   timeout       `tune:"0s..1s,step=100ms"`
	Cache   flag          `tune:""`
	Note    string
}

var someOfEverything = everything{0.1, 0.003, 0.7, 0.3, -180, -128, 123456789012345, 8, 23, 5, math.MaxUint64, "adam", 1234567891, 3e8, true, "kept"}

func TestAnyVectorGivesAStructThatSurvivesARoundTrip(t *testing.T) {
	c := codecOf(t, someOfEverything)
	lower := []float64{-1, 1e-5, 0.1, 0.1, -180, -128, 1, -4, 0, 3, 0, 0, 1e7, 0, 0}
	upper := []float64{1, 1, 0.7, 0.75, 180, 127, 9e15, 9, 24, 6, 2, 2, 5e9, 1e9, 1}
	rapid.Check(t, func(t *rapid.T) {
		x := make([]float64, len(lower))
		for j := range x {
			x[j] = rapid.Float64Range(lower[j], upper[j]).Draw(t, fmt.Sprint("x", j))
		}
		v, err := c.Decode(x)
		if err != nil {
			t.Fatal(err)
		}
		y, err := c.Encode(v) // which refuses any value that its tag does not allow
		if err != nil {
			t.Fatal(err)
		}
		if again, err := c.Decode(y); again != v || v.Note != "kept" {
			t.Fatalf("%+v came back as %+v, %v", v, again, err)
		}
	})
}

func TestEveryFloat32SurvivesARoundTrip(t *testing.T) {
	type single struct {
		X float32 `tune:"-3.4028235e38..3.4028235e38"`
	}
	c := codecOf(t, single{})
	// The shortest decimal of this one rounds the other way by way of a float64.
	awkward := rapid.Just(float32(7.038531e-26))
	rapid.Check(t, func(t *rapid.T) {
		v := single{rapid.OneOf(rapid.Float32(), awkward).Draw(t, "x")}
		x, _ := c.Encode(v)
		if again, err := c.Decode(x); again != v {
			t.Fatalf("%v came back as %v, %v", v, again, err)
		}
	})
}
