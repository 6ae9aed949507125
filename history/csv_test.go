package history

import (
	"encoding/csv"
	"strings"
	"testing"
	"unicode"

	"github.com/cmaes/cmaes"
)

func TestNoNameBecomesAFormula(t *testing.T) {
	const signs = "=+-@＝＋－＠"
	r := &Recorder{}
	record(t, r, 2, cmaes.WithMaxEvaluations(10))
	isStripped := func(c rune) bool { return c == '"' || unicode.IsSpace(c) || !unicode.IsGraphic(c) }
	for _, separator := range []string{"", ",", ";", "\t", "\n", "\r", "\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029"} {
		for _, padding := range []string{"", " ", `"`, "\t", "\x00", "\u00a0\ufeff\" "} {
			for _, sign := range signs {
				name := strings.Repeat(separator+padding+string(sign)+"SUM(1)", 2) + separator
				r.variables[0].Name = name
				var table strings.Builder
				if err := r.WriteCSV(&table); err != nil {
					t.Fatal(err)
				}
				// Readers of semicolons and tabs do not see the quotes as such.
				cells := strings.FieldsFunc(table.String(), func(c rune) bool {
					return strings.ContainsRune(";\t\n\r\v\f\u0085\u2028\u2029", c)
				})
				header, err := csv.NewReader(strings.NewReader(table.String())).Read()
				if err != nil {
					t.Fatal(err)
				}
				for _, cell := range append(cells, header...) {
					if strings.IndexAny(strings.TrimLeftFunc(cell, isStripped), signs) == 0 {
						t.Fatalf("the name %q gives the cell %q", name, cell)
					}
				}
			}
		}
	}
}

func TestOnlyFormulasAreMarked(t *testing.T) {
	want := map[string]string{"a;=1+1;": "a;'=1+1;", "a\n -b": "a\n '-b"}
	for _, name := range []string{"gain", "a-b", "-a", "k + 1", "a; b", "a\tb", "y[1,-1]", "me@home", "温度", "\xff"} {
		want[name] = name
	}
	for name, column := range want {
		r := &Recorder{Names: []string{name}}
		record(t, r, 2, cmaes.WithMaxEvaluations(10))
		if header := readCSV(t, r)[0]; header[7] != "mean_"+column || header[9] != "std_"+column {
			t.Errorf("the name %q gives the header %q", name, header)
		}
		if got := r.Variables()[0].Name; got != name {
			t.Errorf("the name %q became %q", name, got)
		}
	}
}
