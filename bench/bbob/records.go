package main

import (
	"embed"
	"encoding/csv"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strconv"
)

//go:embed data/*.csv
var data embed.FS

func readTable(f fs.File, err error) ([][]string, error) {
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return csv.NewReader(f).ReadAll()
}

// recorded returns a peer's trials from the data directory.
func recorded(name string) (sample, error) {
	rows, err := readTable(data.Open("data/" + name + ".csv"))
	if err != nil {
		return nil, err
	}
	s := make(sample, len(rows)-1)
	for i, row := range rows[1:] {
		t := &s[i]
		fields := []*int{&t.function, &t.n, &t.instance, &t.evaluations, nil}
		for k := range t.hits {
			fields = append(fields, &t.hits[k])
		}
		for k, field := range fields {
			if field == nil || row[k] == "" {
				continue
			}
			*field, err = strconv.Atoi(row[k])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return s, nil
}

// A cell is a function in one dimension.
type cell struct{ function, n int }

// publishedLQ reads lq-CMA-ES's published running times to 1e-7 from a table with
// the columns algorithm, function, n and ert_1e-7.
func publishedLQ(path string) (map[cell]float64, error) {
	rows, err := readTable(os.Open(path))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	column := map[string]int{}
	for k, name := range rows[0] {
		column[name] = k
	}
	erts := map[cell]float64{}
	for _, row := range rows[1:] {
		if row[column["algorithm"]] != "lq-CMA-ES" {
			continue
		}
		var c cell
		ert := math.Inf(1) // an empty cell leaves it so
		if read, err := fmt.Sscan(row[column["function"]]+" "+row[column["n"]]+" "+row[column["ert_1e-7"]], &c.function, &c.n, &ert); read < 2 {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		erts[c] = ert
	}
	return erts, nil
}
