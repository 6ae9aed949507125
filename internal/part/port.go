package part

import "github.com/cmaes/cmaes/internal/settings"

// A Port is embedded in what options write to. Through it the library's other packages reach
// their parts and describe their variables, though package cmaes exports nothing for that.
type Port struct {
	Open  bool   // fit or pareto drives the search
	Parts []Part // once it is built

	Labels [][]string                        // by variable: what its values 0, 1, ... stand for, or nil
	Format func(j int, value float64) string // writes a variable's value for people, or is nil
}

// LabelsOf returns what the entries of a point stand for, or nil if none has a label.
func (p *Port) LabelsOf(x []float64) (labels []string) {
	for j, list := range p.Labels {
		if list == nil {
			continue
		}
		if labels == nil {
			labels = make([]string, len(x))
		}
		labels[j] = list[int(x[j])]
	}
	return labels
}

// OwnPort returns p.
func (p *Port) OwnPort() *Port { return p }

// Option returns an option of package cmaes, whose type is O, that calls set. It is generic because
// what options write to has no name outside that package.
func Option[O ~func(*Config), Config any, Pointer interface {
	*Config
	Own() *settings.Settings
	OwnPort() *Port
}](set func(*settings.Settings, *Port)) O {
	return func(c *Config) { set(Pointer(c).Own(), Pointer(c).OwnPort()) }
}
