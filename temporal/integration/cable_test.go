package integration

import (
	"context"
	"errors"
	"net"
	"sync"

	"go.temporal.io/sdk/client"
	"google.golang.org/grpc"

	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

// A cable carries connections to the server, and can be cut and mended.
type cable struct {
	mu          sync.Mutex
	isCut       bool
	connections []net.Conn
}

func (c *cable) options() client.Options {
	options := cluster.ClientOptions(server.Address)
	options.ConnectionOptions.DialOptions = []grpc.DialOption{grpc.WithContextDialer(c.dial)}
	return options
}

func (c *cable) dial(ctx context.Context, address string) (net.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.isCut {
		return nil, errors.New("the cable is cut")
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err == nil {
		c.connections = append(c.connections, conn)
	}
	return conn, err
}

func (c *cable) cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isCut = true
	for _, conn := range c.connections {
		conn.Close()
	}
}

func (c *cable) mend() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isCut = false
}

// useCable gives the rig a client on a cable.
func (r *rig) useCable() *cable {
	c := new(cable)
	r.connect(c.options())
	return c
}
