package history

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/cmaes/cmaes"
)

const (
	statusOK         = "ok"
	statusInfeasible = "infeasible"
	statusFailed     = "failed"

	errorPrefix = "error: "
	// maxError keeps a simulator's whole output from overflowing a spreadsheet's cell.
	maxError = 10_000
)

var statuses = []string{statusOK, statusInfeasible, statusFailed}

func status(e cmaes.Evaluation) string {
	switch {
	case e.Err != nil || math.IsNaN(e.F):
		return statusFailed
	case e.Infeasible:
		return statusInfeasible
	}
	return statusOK
}

// oneLine keeps each row on a line of its own, so that a crash can tear only the last line.
func oneLine(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, text)
}

// labelText returns a label as the log has it. A second call changes nothing.
func labelText(label string) string { return asText("", oneLine(label)) }

// cutLabel parts a variable's cell, such as "1 (adam)". With the number first, a
// spreadsheet takes no label for a formula, a date or a truth value.
func cutLabel(cell string) (number, label string) {
	number, rest, _ := strings.Cut(cell, "(")
	label, closed := strings.CutSuffix(rest, ")")
	if !closed {
		return cell, ""
	}
	return strings.TrimSpace(number), label
}

// encode returns the row for an evaluation whose numbers all have a column.
func (t *table) encode(e cmaes.Evaluation) []string {
	row := make([]string, len(t.header))
	set := func(column, text string) { row[t.index[column]] = text }
	set(idColumn, strconv.Itoa(e.ID))
	for j, v := range e.X {
		row[t.places[j]] = t.notation.format(v)
		if label := nameAt(e.Labels, j); label != "" {
			row[t.places[j]] += " (" + labelText(label) + ")"
		}
	}
	value := e.F
	if len(e.Objectives) > 0 {
		value = e.Objectives[0] // which may be a number where F is not
	}
	set(valueColumn, t.notation.format(value))
	for s, values := range seriesOf(e) {
		for k, v := range values {
			set(series(s).column(k), t.notation.format(v))
		}
	}
	if e.Duration != 0 {
		set(secondsColumn, t.notation.format(float64(e.Duration)/float64(time.Second)))
	}
	if e.Err != nil {
		set(errorColumn, asText(errorPrefix, oneLine(fmt.Sprintf("%.*s", maxError, e.Err.Error()))))
	}
	set(statusColumn, status(e))
	return row
}

// A rowReader reads the cells of one row, and keeps the first fault.
type rowReader struct {
	columns
	notation notation
	row      []string
	err      error
}

func (r *rowReader) refuse(column, want string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s is %q, but must be %s", column, r.cell(r.row, column), want)
	}
}

// number reads text, which is from a column.
func (r *rowReader) number(column, text string) float64 {
	value, ok := r.notation.parse(text)
	if !ok {
		r.refuse(column, "a number written like "+r.notation.format(1234.5))
	}
	return value
}

// numberOr is for a cell that may be left without a number.
func (r *rowReader) numberOr(column string, missing float64) float64 {
	if r.lacks(column) {
		return missing
	}
	return r.number(column, r.cell(r.row, column))
}

func (r *rowReader) lacks(column string) bool {
	return slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "null"}, strings.ToLower(r.cell(r.row, column)))
}

func (r *rowReader) evaluation() cmaes.Evaluation {
	x, labels := r.point()
	e := cmaes.Evaluation{
		ID: int(r.numberOr(idColumn, 0)), X: x, Labels: labels, F: math.NaN(), Constraints: r.values(constraints),
		Duration: time.Duration(math.Round(r.numberOr(secondsColumn, 0) * float64(time.Second))),
	}
	status := strings.ToLower(r.cell(r.row, statusColumn))
	if r.has(statusColumn) && !slices.Contains(statuses, status) {
		r.refuse(statusColumn, "one of "+strings.Join(statuses, ", "))
	}
	e.Infeasible = status == statusInfeasible
	if status != statusFailed {
		e.F = r.numberOr(valueColumn, e.F)
	}
	if others := r.values(objectives); others != nil {
		e.Objectives = slices.Insert(others, 0, r.numberOr(valueColumn, math.NaN()))
	}
	if !r.lacks(errorColumn) && math.IsNaN(e.F) {
		e.Err = errors.New(strings.TrimPrefix(r.cell(r.row, errorColumn), errorPrefix))
	}
	return e
}

func (r *rowReader) point() (x []float64, labels []string) {
	x = make([]float64, r.variables)
	for j := range x {
		column := variableColumn(j)
		number, label := cutLabel(r.cell(r.row, column))
		x[j] = r.number(column, number)
		if math.IsNaN(x[j]) || math.IsInf(x[j], 0) {
			r.refuse(column, "finite")
		}
		if label != "" {
			labels = append(labels, make([]string, len(x)-len(labels))...)
			labels[j] = label
		}
	}
	return x, labels
}

// values returns those of a series, up to the last that the row has.
func (r *rowReader) values(s series) (values []float64) {
	count := r.lengths[s]
	for count > 0 && r.lacks(s.column(count-1)) {
		count--
	}
	for k := range count {
		values = append(values, r.numberOr(s.column(k), math.NaN()))
	}
	return values
}
