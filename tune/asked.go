package tune

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/settings"
)

// asked is what the caller's options say, as far as this package must know. Only this
// file looks inside an option.
type asked struct {
	key    string
	ofTags string // something that they set though the tags decide it, or ""

	limited        bool // by a budget or in time
	takesSurrogate bool
	takesRestarts  bool
}

func readOptions(options []cmaes.Option) asked {
	c := settings.Of(options)
	return asked{
		key: c.Key, ofTags: firstSet(reflect.ValueOf(c.Variables), "Scales", "Linear"), limited: c.IsLimited(),
		takesSurrogate: !c.Classic,
		takesRestarts:  c.Weights == nil,
	}
}

// firstSet returns the description of the first field that is set, apart from those allowed.
func firstSet(variables reflect.Value, allowed ...string) string {
	for i := range variables.NumField() {
		if f := variables.Type().Field(i); !variables.Field(i).IsZero() && !slices.Contains(allowed, f.Name) {
			return cmp.Or(f.Tag.Get("name"), f.Name)
		}
	}
	return ""
}
