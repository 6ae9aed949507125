package history

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A table is the text of a log, cut into cells.
type table struct {
	preamble  string // the lines above the header
	separator rune
	notation  notation
	header    []string
	columns
	rows []row

	// Scratch.
	writer  *csv.Writer
	written bytes.Buffer
}

type row struct {
	line  int
	cells []string
}

// parseTable leaves out a last line that a crash has torn.
func parseTable(text string) (*table, error) {
	t, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	lastLine := 1 + strings.Count(text, "\n") // which is empty in a file that ends as it should
	above := strings.Count(t.preamble, "\n")
	// Empty lines in place of the preamble keep the reader's line numbers true.
	reader := newReader(strings.Repeat("\n", above)+text[len(t.preamble):], t.separator)
	for {
		cells, err := reader.Read()
		var syntax *csv.ParseError
		if errors.Is(err, io.EOF) || errors.As(err, &syntax) && syntax.StartLine == lastLine {
			return t, nil
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if line != lastLine || !t.isTorn(cells) {
			t.rows = append(t.rows, row{line, cells})
		}
	}
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

// findHeader returns a table without rows.
func findHeader(text string) (*table, error) {
	above := 0
	for line := range strings.Lines(text) {
		for _, separator := range ",;\t|" {
			header, err := newReader(line, separator).Read()
			if err == nil && isHeader(header) {
				t := &table{preamble: text[:above], separator: separator, header: header}
				t.columns, err = findColumns(header)
				return t, err
			}
		}
		above += len(line)
	}
	return nil, errors.New("no line is a header with the columns value and x0")
}

// isTorn tells a line that was cut short from one that only lacks its line break.
func (t *table) isTorn(cells []string) bool {
	if !t.has(statusColumn) {
		return false // a Log has not written here
	}
	found := t.cell(cells, statusColumn)
	isCutShort := func(status string) bool { return found != status && strings.HasPrefix(status, found) }
	if slices.ContainsFunc(statuses, isCutShort) {
		return true
	}
	// With the columns moved, the last cell of a short line may be part of a number.
	for name, i := range t.index {
		if i >= len(cells) && name != errorColumn {
			return true
		}
	}
	return false
}

// extend inserts a column after the last of a series, or else of the one before it, or the value's.
func (t *table) extend(s series) (err error) {
	last := valueColumn
	for earlier, length := range t.lengths[:s+1] {
		if length > 0 {
			last = series(earlier).column(length - 1)
		}
	}
	at, title := t.index[last]+1, s.column(t.lengths[s])
	t.header = slices.Insert(t.header, at, title)
	for i, r := range t.rows {
		switch {
		case isHeader(r.cells):
			t.rows[i].cells = t.header
		case at <= len(r.cells):
			t.rows[i].cells = slices.Insert(r.cells, at, "")
		}
	}
	t.columns, err = findColumns(t.header)
	return err
}

// addNames gives the variables' columns that have no name the titles that they have in a
// new header. The table must have as many variables.
func (t *table) addNames(header []string) {
	headers := [][]string{t.header}
	for _, r := range t.rows {
		if isHeader(r.cells) {
			headers = append(headers, r.cells)
		}
	}
	for j, title := range header[1 : 1+t.variables] {
		bare := variableColumn(j)
		for _, cells := range headers {
			if title != bare && plainTitle(t.cell(cells, bare)) == bare {
				cells[t.index[bare]] = title
			}
		}
	}
}

func (t *table) text() []byte {
	text := []byte(t.preamble)
	for _, r := range t.rows {
		text = append(text, t.line(r.cells)...)
	}
	return text
}

// line returns the text of a row, which the next call overwrites.
func (t *table) line(cells []string) []byte {
	if t.writer == nil {
		t.writer = csv.NewWriter(&t.written)
		t.writer.Comma = t.separator
	}
	t.written.Reset()
	_ = t.writer.WriteAll([][]string{cells}) // a buffer takes everything
	return t.written.Bytes()
}

// holdsData tells an evaluation's row from a header, a blank line and a comment.
func (t *table) holdsData(r row) (bool, error) {
	text := strings.TrimSpace(strings.Join(r.cells, ""))
	if text == "" || strings.HasPrefix(text, "# ") {
		return false, nil
	}
	if !isHeader(r.cells) {
		return true, nil
	}
	if !slices.EqualFunc(r.cells, t.header, func(a, b string) bool { return plainTitle(a) == plainTitle(b) }) {
		return false, fmt.Errorf("line %d is a header of other columns", r.line)
	}
	return false, nil
}
