package tune

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A field is a single number, bool or string that has a tag.
type field struct {
	name  string // as in Net.Layers[2].Width
	tag   string
	value reflect.Value // can be set
	route route
}

// A route leads from the top to a value, by the index of a field or an element at each level.
// That of a pointer is ignored.
type route []int

func (r route) from(v reflect.Value) reflect.Value {
	for _, i := range r {
		switch v.Kind() {
		case reflect.Struct:
			v = v.Field(i)
		case reflect.Pointer:
			v = v.Elem()
		default:
			v = v.Index(i)
		}
	}
	return v
}

// A layout says where a struct keeps what is tuned.
type layout struct {
	fields []field // in the order of their declaration
	shared []route // to the pointers and slices on the way to them, outermost first
}

// detach gives *p its own copy of every pointer and slice that leads to a tag,
// and returns its layout.
func detach[T any](p *T) (layout, error) {
	var w walker
	err := w.walk(reflect.ValueOf(p).Elem(), "", nil)
	return w.layout, err
}

type walker struct {
	layout
	at     route
	within []reference // on the way from the top
}

// A reference identifies a pointer or a slice.
type reference struct {
	of      reflect.Type
	address uintptr
}

// enter visits v, which has index i within the present value.
func (w *walker) enter(i int, v reflect.Value, name string, tag *string) error {
	w.at = append(w.at, i)
	err := w.walk(v, name, tag)
	w.at = w.at[:len(w.at)-1]
	return err
}

// walk visits v. The tag is nil where only the fields inside have one.
func (w *walker) walk(v reflect.Value, name string, tag *string) error {
	switch v.Kind() {
	case reflect.Struct:
		return w.walkStruct(v, name, tag)
	case reflect.Pointer, reflect.Slice:
		return w.walkCopy(v, name, tag)
	case reflect.Array:
		return w.walkElements(v, name, tag)
	}
	if tag == nil { // only a map leads here
		return invalid("field %s is a %v, in which nothing can be tuned; %s", name, v.Kind(), howToSkip)
	}
	w.fields = append(w.fields, field{name, *tag, v, slices.Clone(w.at)})
	return nil
}

const howToSkip = `to leave it alone, tag it tune:"-"`

func (w *walker) walkStruct(v reflect.Value, name string, tag *string) error {
	if tag != nil && (*tag != "" || !hasTags(v.Type(), typeSet{})) {
		return invalid("field %s has the tag %q, but is a struct; tag the fields inside it", name, *tag)
	}
	for i := range v.NumField() {
		f := v.Type().Field(i)
		if !isTuned(f, typeSet{}) {
			continue
		}
		if err := w.walkField(v.Field(i), f, strings.TrimPrefix(name+"."+f.Name, ".")); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) walkField(v reflect.Value, f reflect.StructField, name string) error {
	tag, tagged := tagOf(f)
	switch {
	case isMisspelt(f):
		return invalid(`field %s has the malformed tag %#q; write tune:"..." with quotes, and a space only between keys`, name, f.Tag)
	case !tagged && isAbsent(v):
		return nil
	case !f.IsExported() && (!f.Anonymous || v.Kind() != reflect.Struct):
		return invalid("field %s is unexported, so it cannot be tuned; export it, or %s", name, howToSkip)
	case tagged:
		return w.enter(f.Index[0], v, name, &tag)
	}
	return w.enter(f.Index[0], v, name, nil)
}

// walkCopy replaces a pointer or slice by one to a copy, and visits that.
func (w *walker) walkCopy(v reflect.Value, name string, tag *string) error {
	original := reference{v.Type(), v.Pointer()}
	switch {
	case isAbsent(v) && tag == nil:
		return nil
	case isAbsent(v):
		return invalid("field %s has a tag, but is nil or empty in the start", name)
	case slices.Contains(w.within, original):
		return invalid("field %s leads back to what holds it; %s", name, howToSkip)
	}
	w.within = append(w.within, original)
	defer func() { w.within = w.within[:len(w.within)-1] }()

	w.shared = append(w.shared, slices.Clone(w.at))
	replaceByCopy(v)
	if v.Kind() == reflect.Slice {
		return w.walkElements(v, name, tag)
	}
	return w.enter(0, v.Elem(), name, tag)
}

// replaceByCopy makes a pointer or slice lead to a copy of what it did.
func replaceByCopy(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		return
	}
	own := reflect.New(v.Type().Elem())
	own.Elem().Set(v.Elem())
	v.Set(own)
}

// isAbsent reports whether v could hold other values, but does not.
func isAbsent(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return v.IsNil()
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	}
	return false
}

func (w *walker) walkElements(v reflect.Value, name string, tag *string) error {
	for i := range v.Len() {
		if err := w.enter(i, v.Index(i), fmt.Sprintf("%s[%d]", name, i), tag); err != nil {
			return err
		}
	}
	return nil
}
