package settings_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cmaes/cmaes/internal/fault"
	"github.com/cmaes/cmaes/internal/settings"
)

func plain() *settings.Settings {
	s := settings.Default([]float64{1, 2}, 1)
	return &s
}

// alter gives v another value. An Optional becomes a zero that is set.
func alter(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Int:
		v.SetInt(v.Int() + 1)
	case reflect.Float64:
		v.SetFloat(math.Nextafter(v.Float(), math.Inf(1)))
	case reflect.String:
		v.SetString(v.String() + "x")
	case reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		alter(v.Index(0))
	default:
		alter(v.Field(v.NumField() - 1))
	}
}

func TestMatchNamesTheFieldThatDiffers(t *testing.T) {
	// These are listed, so that a new field without a name fails.
	mayChange := []string{"Budget", "TimeLimit", "CallTimeLimit", "Tolerant", "Workers", "MostOut"}
	names := map[string]bool{"": true}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[settings.Settings]()) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		s, name := plain(), field.Tag.Get("name")
		alter(reflect.ValueOf(s).Elem().FieldByIndex(field.Index))
		err := s.Match(plain())
		switch {
		case slices.Contains(mayChange, field.Name):
			if err != nil {
				t.Errorf("%s may change, but gave %v", field.Name, err)
			}
		case names[name]:
			t.Errorf("%s has no name of its own", field.Name)
		case !errors.Is(err, fault.ErrMismatch) || !strings.HasSuffix(err.Error(), "differs in "+name):
			t.Errorf("%s gave %v, want a mismatch in %s", field.Name, err, name)
		}
		names[name] = true
	}
}

func TestMatchCountsTheVariables(t *testing.T) {
	s := settings.Default([]float64{1, 2, 3}, 1)
	err := s.Match(plain())
	if !errors.Is(err, fault.ErrMismatch) || !strings.Contains(err.Error(), "2 variables, not 3") {
		t.Errorf("the error is %v", err)
	}
}

func TestMatchTakesNaNForNaN(t *testing.T) {
	s, saved := plain(), plain()
	s.WarmValues, saved.WarmValues = []float64{1, math.NaN()}, []float64{1, math.NaN()}
	if err := s.Match(saved); err != nil {
		t.Error(err)
	}
	saved.WarmValues[1] = 0
	if s.Match(saved) == nil {
		t.Error("NaN matches zero")
	}
}

// A checkpoint cannot tell them apart.
func TestMatchTakesEmptyForNil(t *testing.T) {
	s := plain()
	s.Integers = []int{}
	if err := s.Match(plain()); err != nil {
		t.Error(err)
	}
}
