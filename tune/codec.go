package tune

import (
	"fmt"
	"reflect"
	"slices"
)

// A Codec converts between structs and the vectors that package cmaes works with, such as
// [cmaes.Evaluation.X]. A vector has an entry for each tagged field, in the order of their
// declaration: the number itself for a range, nanoseconds for a duration, 0 or 1 for a bool,
// and for a list the position in it, from 0. A Codec is safe for concurrent use.
type Codec[T any] struct {
	start   T
	layout  // of start
	domains []domain
	x0      []float64
}

// NewCodec reads the tags of start, which is a struct or a pointer to one. An error names
// the field at fault, and matches [cmaes.ErrInvalidArgument].
func NewCodec[T any](start T) (*Codec[T], error) {
	if err := checkStruct(reflect.ValueOf(&start).Elem()); err != nil {
		return nil, err
	}
	found, err := detach(&start)
	if err != nil {
		return nil, err
	}
	if len(found.fields) == 0 {
		return nil, invalid(`%T has no field to tune; give one a tag such as tune:"1..8"`, start)
	}
	c := &Codec[T]{start: start, layout: found}
	for _, f := range c.fields {
		d, err := parseTag(f)
		if err != nil {
			return nil, invalid("field %s has the tag %q: %v", f.name, f.tag, err)
		}
		c.domains = append(c.domains, d)
	}
	c.x0, err = c.Encode(start)
	if err != nil {
		return nil, fmt.Errorf("%w; the start is evaluated too, so set the field to your best guess among the values of its tag", err)
	}
	return c, nil
}

func checkStruct(v reflect.Value) error {
	if reflect.Indirect(v).Kind() != reflect.Struct {
		return invalid("the %v is neither a struct nor a pointer to one that is not nil", v.Type())
	}
	return nil
}

// Encode returns the vector for v, as [cmaes.WithInitialPoints] takes it. Each tagged field
// must hold a value that its tag allows.
func (c *Codec[T]) Encode(v T) ([]float64, error) {
	if err := checkStruct(reflect.ValueOf(&v).Elem()); err != nil {
		return nil, err
	}
	found, err := detach(&v)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(found.fields, c.fields, func(a, b field) bool { return a.name == b.name }) {
		return nil, invalid("the struct differs from the start in the length of a slice, or in a nil pointer")
	}
	x := make([]float64, len(c.fields))
	for j, f := range found.fields {
		x[j], err = c.domains[j].encode(f.value)
		if err != nil {
			return nil, invalid("field %s is %s, which %v (%s)", f.name, show(f.value), err, f.tag)
		}
	}
	return x, nil
}

// Decode returns the start with its tagged fields set from x, which must be within their
// ranges. An entry between two allowed values, as in [cmaes.Result.Mean], gives the nearer.
func (c *Codec[T]) Decode(x []float64) (v T, err error) {
	if len(x) != len(c.fields) {
		return v, invalid("x has length %d, but there are %d tagged fields", len(x), len(c.fields))
	}
	for j, d := range c.domains {
		if r := d.describe(); !(x[j] >= r.lower && x[j] <= r.upper) {
			return v, invalid("x[%d] is %v, but must be in [%v, %v] for field %s", j, x[j], r.lower, r.upper, c.fields[j].name)
		}
	}
	return c.decode(x), nil
}

// decode is Decode for a point of the search, which needs no check.
func (c *Codec[T]) decode(x []float64) T {
	v := c.start
	top := reflect.ValueOf(&v).Elem()
	for _, r := range c.shared {
		replaceByCopy(r.from(top))
	}
	for j, d := range c.domains {
		d.decode(x[j], c.fields[j].route.from(top))
	}
	return v
}
