package cluster

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"os/exec"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/cmaes/cmaes/temporal"
)

const roleVariable = "CMAES_CLUSTER_ROLE"

// Spawn starts this program again, to hand role to its call of [Play]. Any
// variables, of the form "NAME=value", are added to its environment.
func Spawn[Role any](role Role, variables ...string) (*exec.Cmd, error) {
	data, err := json.Marshal(role)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	child := exec.Command(self)
	child.Env = append(append(os.Environ(), variables...), roleVariable+"="+string(data))
	child.Stderr = os.Stderr
	if _, err := child.StdinPipe(); err != nil {
		return nil, err
	}
	return child, child.Start()
}

// Play calls play and exits if this process came from [Spawn], and otherwise
// returns at once.
func Play[Role any](play func(Role) error) {
	data, spawned := os.LookupEnv(roleVariable)
	if !spawned {
		return
	}
	go func() {
		// The pipe closes with the parent, however that ends.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	var role Role
	if err := json.Unmarshal([]byte(data), &role); err != nil {
		log.Fatal(err)
	}
	if err := play(role); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// Kill ends a process without warning, unless it has ended already.
func Kill(process *exec.Cmd) {
	_ = process.Process.Kill()
	_ = process.Wait()
}

// Objective is the name under which [Serve] registers its function.
const Objective = "objective"

// Serve runs a worker that evaluates f at as many points at once as it has slots.
func Serve(options client.Options, taskQueue string, slots int, f func(context.Context, []float64) (float64, error)) error {
	c, err := client.Dial(options)
	if err != nil {
		return err
	}
	defer c.Close()
	w := worker.New(c, taskQueue, worker.Options{MaxConcurrentActivityExecutionSize: slots, DisableWorkflowWorker: true})
	if err := temporal.Register(w, Objective, f); err != nil {
		return err
	}
	return w.Run(worker.InterruptCh())
}
