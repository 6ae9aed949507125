package integration

import (
	"errors"
	"strings"
	"testing"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"

	"github.com/cmaes/cmaes/temporal"
	"github.com/cmaes/cmaes/temporal/integration/internal/cluster"
)

type codec int

const (
	noCodec codec = iota
	lenient       // passes on what it did not encode
	strict        // refuses that
)

func (c codec) options(address string) client.Options {
	options := cluster.ClientOptions(address)
	zlib := converter.NewZlibCodec(converter.ZlibCodecOptions{AlwaysEncode: true})
	switch c {
	case lenient:
		options.DataConverter = converter.NewCodecDataConverter(converter.GetDefaultDataConverter(), zlib)
	case strict:
		options.DataConverter = converter.NewCodecDataConverter(converter.GetDefaultDataConverter(), strictCodec{zlib})
	}
	return options
}

type strictCodec struct{ converter.PayloadCodec }

func (c strictCodec) Decode(payloads []*common.Payload) ([]*common.Payload, error) {
	for _, p := range payloads {
		if string(p.GetMetadata()[converter.MetadataEncoding]) != "binary/zlib" {
			return nil, errors.New("the payload is not sealed")
		}
	}
	return c.PayloadCodec.Decode(payloads)
}

func (r *rig) useCodec(c codec) { r.connect(c.options(server.Address)) }

func TestDriverRestartsWithoutItsCodec(t *testing.T) {
	r := newRig(t)
	r.spawn(role{Codec: lenient, HoldAfter: midBatch})
	doomed := r.spawn(role{Codec: lenient, Driver: true})
	r.await("held")
	cluster.Kill(doomed)

	// The workflow now has a task for whichever driver comes.
	r.journal.note("release")
	r.must(r.journal.awaitCount(r.ctx, "evaluated", midBatch+2))
	opt := r.resume()
	r.wantError(r.start(r.ctx, opt)(), temporal.ErrCodec)

	r.useCodec(lenient)
	r.finish(opt)
	r.wantEvaluations(budget)
}

func TestDriverBeginsABatchWithoutItsCodec(t *testing.T) {
	for name, c := range map[string]codec{"lenient": lenient, "strict": strict} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.spawn(role{Codec: c})
			opt := r.search()
			r.wantError(r.start(r.ctx, opt)(), temporal.ErrCodec)
			r.useCodec(c)
			r.finish(opt)
		})
	}
}

func TestOneOfTwoWorkersLacksTheCodec(t *testing.T) {
	r := newRig(t)
	r.useCodec(lenient)
	r.spawn(role{Codec: lenient, HoldAfter: midBatch})
	opt := r.search()
	wait := r.start(r.ctx, opt)
	r.await("held")
	lacking := r.spawn(role{})
	err := wait()
	r.wantError(err, temporal.ErrCodec)
	if !strings.Contains(err.Error(), "binary/zlib") {
		t.Errorf("the error does not name the encoding: %v", err)
	}
	cluster.Kill(lacking)
	r.await("cancelled")
	r.journal.note("release")
	r.finish(opt)
	r.wantEvaluations(budget)
}
