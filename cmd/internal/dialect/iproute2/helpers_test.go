package iproute2

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/cmd/internal/cli"
	"github.com/ifkit/ifkit/core"
	"github.com/ifkit/ifkit/internal/backend"
	"github.com/ifkit/ifkit/internal/snapshot"
)

const runningEthernet = core.LinkUp | core.LinkRunning | core.LinkLowerUp | core.LinkBroadcast | core.LinkMulticast

func testSnapshot() *core.Snapshot {
	ethernet := func(index int, name string) core.Link {
		return core.Link{
			Index: index, Name: name, Flags: runningEthernet, State: core.LinkStateUp, Type: core.LinkTypeEthernet, MTU: 1500,
			HardwareAddr: "\x02\x00\x00\x00\x00\x01", BroadcastAddr: "\xff\xff\xff\xff\xff\xff", Qdisc: "noqueue",
			Group: core.Some[uint32](0), QueueLength: core.Some[uint32](1000), Stats: &core.LinkStats{RxBytes: 1234567},
		}
	}
	vlan := ethernet(3, "UP")
	vlan.Kind, vlan.Parent = "vlan", core.Some(2)
	vlan.Details = &core.LinkDetails{Kind: core.Settings{{Name: "id", Number: 5}, {Name: "protocol", Text: "802.1Q"}}}
	return &core.Snapshot{
		System: core.Linux, MainTable: 254, Links: []core.Link{ethernet(2, "eth0"), vlan},
		Addresses: []core.Address{
			{LinkIndex: 2, Prefix: netip.MustParsePrefix("192.0.2.1/24"), Label: "eth0", Flags: core.AddressPermanent},
			{LinkIndex: 3, Prefix: netip.MustParsePrefix("2001:db8::1/64"), ValidFor: core.Some(time.Hour), PreferredFor: core.Some(time.Minute)},
		},
	}
}

// recordingHost serves a snapshot, and notes the writes.
type recordingHost struct {
	snapshot.Backend
	applied [][]core.Change
}

func (h *recordingHost) Apply(_ context.Context, changes []core.Change, _ bool) []*core.ChangeError {
	h.applied = append(h.applied, append([]core.Change(nil), changes...))
	return nil
}

func testEnv(stored *core.Snapshot, stdin string, stdout io.Writer) (*cli.Env, *recordingHost) {
	host := &recordingHost{Backend: snapshot.Backend{Snapshot: stored}}
	env := cli.NewEnv(strings.NewReader(stdin), stdout, io.Discard)
	env.Options, env.Getenv = []ifkit.Option{backend.Use(host)}, func(string) string { return "" }
	return env, host
}

type outcome struct {
	stdout  string
	applied [][]core.Change
	omitted []string
	err     error
}

func runIP(t testing.TB, stored *core.Snapshot, stdin string, words ...string) outcome {
	var stdout strings.Builder
	env, host := testEnv(stored, stdin, &stdout)
	err := Run(t.Context(), env, words)
	if err := env.Out.Flush(); err != nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), host.applied, env.Omitted(), err}
}

func isNotNative(err error) bool {
	_, notNative := errors.AsType[*cli.NotNativeError](err)
	return notNative
}
