package temporal

import (
	"slices"
	"unicode/utf8"
)

// MaxVariables is the most variables that a point may have. At up to 25 bytes
// each, they leave a quarter of Temporal's 2 MB payload limit to a codec.
const MaxVariables = 60_000

// maxPoints is the most points in one workflow. Temporal allows 2,000 pending
// activities.
const maxPoints = 500

// A workflow begins no further attempts once its history is this long or large.
// That leaves those under way ample room below Temporal's 51,200 events and 50 MB.
const (
	maxEvents      = 10_000
	maxHistorySize = 10 << 20
)

// maxName keeps a name, with what is appended to it, within the 255 bytes to which
// some servers limit identifiers.
const maxName = 200

// maxMessage keeps the errors of maxPoints points within that room.
const maxMessage = 4096

// split cuts a batch into parts that each fit one workflow.
func split(points [][]float64) ([][][]float64, error) {
	variables := 1
	for _, x := range points {
		variables = max(variables, len(x))
	}
	if variables > MaxVariables {
		return nil, wrap(ErrTooLarge, "it has %d variables, and the limit is %d", variables, MaxVariables)
	}
	return slices.Collect(slices.Chunk(points, min(maxPoints, MaxVariables/variables))), nil
}

func checkName(of, name string) error {
	if name == "" || len(name) > maxName || !utf8.ValidString(name) {
		return wrap(ErrInvalidArgument, "the name of the %s is %q: want 1 to %d bytes of UTF-8", of, name, maxName)
	}
	return nil
}
