package part

import "github.com/cmaes/cmaes/internal/settings"

// A Port is embedded in what options write to. Through it the packages fit and pareto reach
// their parts, though package cmaes exports nothing for that.
type Port struct {
	Open  bool   // one of them drives the search
	Parts []Part // once it is built
}

// OwnPort returns p.
func (p *Port) OwnPort() *Port { return p }

// Option returns an option of package cmaes that calls set. It is generic because what
// options write to has no name outside that package. then may add another option.
func Option[O ~func(*Config), Config any, Pointer interface {
	*Config
	Own() *settings.Settings
	OwnPort() *Port
}](set func(*settings.Settings, *Port) (then O)) O {
	return func(c *Config) {
		if then := set(Pointer(c).Own(), Pointer(c).OwnPort()); then != nil {
			then(c)
		}
	}
}
