package tune

import (
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/cmaes/cmaes"
)

var errNilObjective = invalid("the objective is nil")

// noResult comes with a call that is refused.
var noResult = cmaes.Result{F: math.NaN()}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", cmaes.ErrInvalidArgument, fmt.Sprintf(format, args...))
}

// show formats a field's value for people.
func show(v reflect.Value) string {
	if v.Kind() == reflect.String {
		return strconv.Quote(v.String())
	}
	return fmt.Sprint(v)
}
