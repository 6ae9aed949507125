package history

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cmaes/cmaes"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "x0,x1,value\n0.5,-2,1234.5\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	must(t, err)
	for name, text := range map[string]string{
		"plain":          plain,
		"UTF-16":         wide,
		"mark and CRLF":  "\ufeffx0,x1,value\r\n0.5,-2,1234.5\r\n",
		"no last break":  "x0,x1,value,status\n0.5,-2,1234.5,OK",
		"decimal commas": "sep=;\nx0;x1;value\n0,5;-2;1.234,50\n",
		"quoted commas":  "x0,x1,value\n\"0,5\",-2,\"1234,5\"\n",
		"thousands":      "x0,x1,value\n5.00E-01,−2,\"1,234.50\"\n",
		"moved":          "Value, note, x1_lag, x0_gain\n1234.5, \"a\nb\", -2, 0.5\n",
		"blank lines":    "A \"title\"\n\nx0,x1,value,,\n,,,,\n0.5,-2,1234.5,,\n\n\n",
		"header again":   "x0,x1,value\n" + plain,
	} {
		t.Run(name, func(t *testing.T) {
			wantRows(t, fileWith(t, text), cmaes.Evaluation{X: []float64{0.5, -2}, F: 1234.5})
		})
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n":                            "no line is a header",
		"x0,value\nNaN,1\n":                "must be finite",
		"x0,x2,value\n":                    "no column x1",
		"x0,value,value_2\n":               "no column value_1",
		"x0,value\n(2),1\n":                `x0 is "(2)"`,
		"x0,x0_a,value\n":                  "two columns for x0",
		"x0,value,constraint_0\n":          "no column status",
		"title\nx0,value\n1,2\n\n1,two\n":  `line 5: value is "two"`,
		"x0,value,status\n1,2,fine":        `line 2: status is "fine"`,
		"x0,value\n0,5,1,5\n":              "line 2 has 4 cells",
		"x0;value\n1;1.234\n":              "line 2 may hold",
		"x0;value\n0,5;1\n0.5;1\n":         `line 3: x0 is "0.5"`,
		"x0,value\n1,2\nvalue,x0\n3,4\n":   "line 3 is a header of other columns",
		"x0,value,status\n1,\"2,ok\n3,4,o": "line 2",
	} {
		_, err := ReadLog(fileWith(t, text))
		if !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
