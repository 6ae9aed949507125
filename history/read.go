package history

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cmaes/cmaes"
)

// ErrFormat means that a file is not a log of evaluations, or is one of other variables.
var ErrFormat = errors.New("history: the file is not such a log")

// ReadLog returns the evaluations in a file that a [Log] wrote, in the file's order.
// A failed one has the value NaN, and the text of its error if it had one. An empty file is a log
// without evaluations.
//
// The file may have been saved by a spreadsheet, with another separator, decimal
// commas, and columns moved or added. It needs only the columns value and x0, x1 and
// so on; with constraints, status too. A last line that a crash has torn is left out.
// Anything else that cannot be read is an [ErrFormat] that names its line.
func ReadLog(path string) ([]cmaes.Evaluation, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("history: %w", err)
	}
	if isBlank(data) {
		return nil, nil
	}
	_, evaluations, err := parseLog(data)
	if err != nil {
		return nil, formatError(path, err)
	}
	return evaluations, nil
}

// isBlank reports whether a file is a log that has had no evaluation, and so has no header yet.
func isBlank(data []byte) bool { return len(bytes.TrimSpace(data)) == 0 }

func formatError(path string, cause error) error {
	return fmt.Errorf("%w: %s: %w", ErrFormat, path, cause)
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func parseLog(data []byte) (*table, []cmaes.Evaluation, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return nil, nil, err
	}
	t, err := parseTable(lineBreaks.Replace(text))
	if err != nil {
		return nil, nil, err
	}
	r := t.readEitherWay()
	t.notation = r.notation
	return t, r.evaluations, r.err
}

// A reading is the evaluations of a table in one notation, up to the first fault.
type reading struct {
	notation    notation
	evaluations []cmaes.Evaluation
	lines       []int
	err         error
}

// readEitherWay lets the whole file decide between a decimal point and a decimal
// comma, for one number, such as 1.234, may have a meaning in both.
func (t *table) readEitherWay() reading {
	point := t.read(decimalPoint)
	if point.err == nil && t.separator == ',' {
		return point
	}
	comma := t.read(decimalComma)
	switch {
	case point.err == nil && comma.err == nil:
		return agree(point, comma)
	case len(comma.lines) > len(point.lines):
		return comma
	}
	return point
}

// agree refuses to choose between two readings that differ.
func agree(point, comma reading) reading {
	for i, line := range point.lines {
		a, b := numbers(point.evaluations[i]), numbers(comma.evaluations[i])
		if slices.Compare(a, b) != 0 {
			return reading{err: fmt.Errorf("line %d may hold %v or %v: save the numbers with more decimals, or with commas between the columns", line, a, b)}
		}
	}
	return point
}

func numbers(e cmaes.Evaluation) []float64 {
	return slices.Concat(e.X, []float64{e.F}, e.Objectives, e.Constraints, []float64{e.Duration.Seconds()})
}

func (t *table) read(n notation) reading {
	r := reading{notation: n}
	for _, row := range t.rows {
		r.err = r.add(t, row)
		if r.err != nil {
			break
		}
	}
	return r
}

func (r *reading) add(t *table, from row) error {
	holdsData, err := t.holdsData(from)
	if !holdsData {
		return err
	}
	if beyond := from.cells[min(len(t.header), len(from.cells)):]; strings.TrimSpace(strings.Join(beyond, "")) != "" {
		return fmt.Errorf("line %d has %d cells, but the header has %d", from.line, len(from.cells), len(t.header))
	}
	cells := rowReader{columns: t.columns, notation: r.notation, row: from.cells}
	e := cells.evaluation()
	if cells.err != nil {
		return fmt.Errorf("line %d: %w", from.line, cells.err)
	}
	r.evaluations, r.lines = append(r.evaluations, e), append(r.lines, from.line)
	return nil
}
