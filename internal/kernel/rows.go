package kernel

// RowViews returns the rows without their padding, which is how a matrix is saved.
func (m *Matrix) RowViews() [][]float64 {
	rows := make([][]float64, m.Rows)
	for i := range rows {
		rows[i] = m.Row(i)
	}
	return rows
}

// SetRows copies rows into m, and reports whether they have its shape.
func (m *Matrix) SetRows(rows [][]float64) bool {
	if len(rows) != m.Rows {
		return false
	}
	for i, row := range rows {
		if len(row) != m.Cols {
			return false
		}
		copy(m.Row(i), row)
	}
	return true
}
