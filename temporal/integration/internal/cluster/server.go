// Package cluster runs a Temporal server and workers as processes on this machine.
package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os/exec"
	"strconv"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
)

// A Server is a development server on loopback that keeps its data in memory.
type Server struct {
	Address string
	Client  client.Client
	process *exec.Cmd
}

// StartServer returns when the server is ready. Unlike the SDK's helper, it leaves
// the server in this process group, so that an interrupt ends both.
func StartServer() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	listener.Close()
	s := &Server{Address: listener.Addr().String()}
	s.process = exec.Command("temporal", "server", "start-dev", "--headless",
		"--ip", "127.0.0.1", "--port", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false")
	s.Client, err = client.NewLazyClient(ClientOptions(s.Address))
	if err != nil {
		return nil, err
	}
	if err := s.process.Start(); err != nil {
		return nil, fmt.Errorf("the Temporal CLI must be installed: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for {
		// The port opens before the namespace exists.
		_, err = s.Client.DescribeTaskQueue(ctx, "ready", enums.TASK_QUEUE_TYPE_ACTIVITY)
		if err == nil {
			return s, nil
		}
		if ctx.Err() != nil {
			s.Stop()
			return nil, fmt.Errorf("the server did not come up: %w", err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// Stop ends the server.
func (s *Server) Stop() {
	s.Client.Close()
	Kill(s.process)
}

// ClientOptions describes a client that logs nothing.
func ClientOptions(address string) client.Options {
	return client.Options{HostPort: address, Logger: slog.New(slog.DiscardHandler)}
}
