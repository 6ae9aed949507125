package history

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cmaes/cmaes"
)

// The titles of a log's columns, beside those of the variables.
const (
	idColumn      = "id"
	valueColumn   = "value"
	secondsColumn = "seconds"
	errorColumn   = "error"
	statusColumn  = "status"
)

// A series is columns that a log gets as their values arrive.
type series int

const (
	objectives series = iota // after the first, which is the value
	constraints
)

// column returns the title of entry k.
func (s series) column(k int) string {
	if s == objectives {
		return "value_" + strconv.Itoa(k+1)
	}
	return "constraint_" + strconv.Itoa(k)
}

// seriesOf returns an evaluation's values, by series.
func seriesOf(e cmaes.Evaluation) [2][]float64 {
	return [...][]float64{objectives: e.Objectives[min(1, len(e.Objectives)):], constraints: e.Constraints}
}

func variableColumn(j int) string { return "x" + strconv.Itoa(j) }

// newHeader puts the status last: a line that ends in a whole status is whole.
func newHeader(variables int, names []string) []string {
	return slices.Concat([]string{idColumn}, titles(variables, variableColumn, names),
		[]string{valueColumn, secondsColumn, errorColumn, statusColumn})
}

// titles puts each index before its name, so that the columns may be moved.
func titles(count int, column func(int) string, names []string) []string {
	all := make([]string, count)
	for j := range all {
		all[j] = column(j)
		if name := nameAt(names, j); name != "" {
			all[j] = asText(all[j]+"_", oneLine(name))
		}
	}
	return all
}

// columns says where a table keeps what. Columns of other titles are the user's.
type columns struct {
	index     map[string]int // by title, without a variable's name
	variables int
	places    []int  // of the variables
	lengths   [2]int // by series
}

var knownTitle = regexp.MustCompile(`^(?:(x\d+)(?:_.*)?|(value_[1-9]\d*)|(constraint_\d+)|(id|value|seconds|error|status))$`)

// plainTitle undoes what people do to a title when they tidy it.
func plainTitle(title string) string {
	return strings.ToLower(strings.Join(strings.Fields(title), "_"))
}

func findColumns(header []string) (columns, error) {
	c := columns{index: map[string]int{}}
	for i, title := range header {
		match := knownTitle.FindStringSubmatch(plainTitle(title))
		if match == nil {
			continue
		}
		name := strings.Join(match[1:], "")
		if c.has(name) {
			return c, fmt.Errorf("there are two columns for %s", name)
		}
		c.index[name] = i
		switch {
		case match[1] != "":
			c.variables++
		case match[2] != "":
			c.lengths[objectives]++
		case match[3] != "":
			c.lengths[constraints]++
		}
	}
	for j := range c.variables {
		c.places = append(c.places, c.index[variableColumn(j)])
	}
	return c, c.check()
}

func (c columns) has(name string) bool {
	_, ok := c.index[name]
	return ok
}

// lacking returns the first series that has too few columns for an evaluation, if there is one.
func (c columns) lacking(e cmaes.Evaluation) (s series, ok bool) {
	for s, values := range seriesOf(e) {
		if len(values) > c.lengths[s] {
			return series(s), true
		}
	}
	return 0, false
}

func (c columns) check() error {
	needed := []string{valueColumn}
	for j := range max(1, c.variables) {
		needed = append(needed, variableColumn(j))
	}
	for k := range c.lengths[objectives] {
		needed = append(needed, objectives.column(k))
	}
	for k := range c.lengths[constraints] {
		// Without the status, nothing tells an equality from an inequality.
		needed = append(needed, constraints.column(k), statusColumn)
	}
	for _, name := range needed {
		if !c.has(name) {
			return fmt.Errorf("there is no column %s", name)
		}
	}
	return nil
}

// cell returns a row's text in a column, or "" if either lacks it.
func (c columns) cell(row []string, name string) string {
	i, ok := c.index[name]
	if !ok || i >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[i])
}

// isHeader reports whether a row is meant as a header, be it a faulty one.
func isHeader(row []string) bool {
	isValue := func(title string) bool { return plainTitle(title) == valueColumn }
	isOther := func(title string) bool { return !isValue(title) && knownTitle.MatchString(plainTitle(title)) }
	return slices.ContainsFunc(row, isValue) && slices.ContainsFunc(row, isOther)
}
