package main

import "testing"

var optima = [][2]float64{{-1.4809053654574758, 0.6254111843389699}, {-40.840704496667314, -41.982297150257104}, {-3.1357545740179393, 2.006136371058429}}

func TestPublishedOptimaScoreOne(t *testing.T) {
	for i, l := range landscapes {
		x, y := optima[i][0], optima[i][1]
		if at, beside := l.value(x, y), l.value(x+0.1, y); at < 1-1e-6 || beside > 0.99 {
			t.Errorf("%s is %v at its optimum and %v beside it", l.name, at, beside)
		}
	}
}
