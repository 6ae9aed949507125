package tune

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cmaes/cmaes"
	"github.com/cmaes/cmaes/internal/part"
	"github.com/cmaes/cmaes/internal/settings"
)

// startShare is the first standard deviation, as a share of each range.
const startShare = 0.3

// allOptions returns those that the tags imply, together with the caller's.
func (c *Codec[T]) allOptions(options []cmaes.Option) ([]cmaes.Option, error) {
	asked := readOptions(options)
	if asked.ofTags != "" {
		return nil, invalid("an option sets %s, but the struct's tags decide that", asked.ofTags)
	}
	key := cmaes.WithKey(c.key(asked.key))
	return slices.Concat(c.options(), options, []cmaes.Option{key}), nil
}

// options describes the variables.
func (c *Codec[T]) options() (options []cmaes.Option) {
	var lower, upper, scales, steps []float64
	var names []string
	var labels [][]string
	for j, d := range c.domains {
		v := d.describe()
		lower, upper = append(lower, v.lower), append(upper, v.upper)
		scales, steps = append(scales, v.scale()), append(steps, v.step)
		names, labels = append(names, c.fields[j].name), append(labels, c.labels(j))
		options = append(options, v.kinds(j)...)
	}
	texts := part.Option[cmaes.Option](func(_ *settings.Settings, port *part.Port) {
		port.Labels, port.Format = labels, c.format
	})
	return append(options, cmaes.WithBounds(lower, upper), cmaes.WithScales(scales), cmaes.WithSteps(steps), cmaes.WithNames(names...), texts)
}

// labels returns the choices of variable j as the records show them, or nil if it is a range.
func (c *Codec[T]) labels(j int) (labels []string) {
	for i := range c.domains[j].describe().labels {
		labels = append(labels, cmp.Or(fmt.Sprint(c.valueOf(j, float64(i))), "''"))
	}
	return labels
}

// valueOf returns what the field of variable j holds for x.
func (c *Codec[T]) valueOf(j int, x float64) reflect.Value {
	v := reflect.New(c.fields[j].value.Type()).Elem()
	c.domains[j].decode(x, v)
	return v
}

// format writes the value x of variable j as its field would hold it.
func (c *Codec[T]) format(j int, x float64) string {
	v := c.valueOf(j, x)
	if v.CanFloat() {
		return fmt.Sprintf("%.8g", toFloat(v))
	}
	return show(v)
}

// kinds returns the options that take the variable's index.
func (v variable) kinds(j int) (options []cmaes.Option) {
	if v.unordered {
		return []cmaes.Option{cmaes.WithCategories(j)}
	}
	if v.whole {
		options = append(options, cmaes.WithIntegers(j))
	}
	if v.log {
		options = append(options, cmaes.WithLogScale(j))
	}
	if v.periodic {
		options = append(options, cmaes.WithPeriodic(j))
	}
	return options
}

// key joins the caller's key with what a checkpoint's vectors mean. The ranges are left out,
// for the checkpoint compares them itself and gives the better error.
func (c *Codec[T]) key(callers string) string {
	parts := []string{strconv.Quote(callers)}
	for j, f := range c.fields {
		parts = append(parts, fmt.Sprint(f.name, " ", f.value.Kind(), " ", c.domains[j].describe().labels))
	}
	return strings.Join(parts, "; ")
}
