package ifkit_test

import (
	"bytes"
	"errors"
	"io/fs"
	"net/netip"
	"testing"

	"github.com/ifkit/ifkit"
	"github.com/ifkit/ifkit/core"
)

func storedHost(t *testing.T) *ifkit.Host {
	host, err := ifkit.Open(ifkit.FromSnapshot(&core.Snapshot{System: core.Linux, MainTable: 254, Links: []core.Link{
		{Index: 2, Name: "eth0", AltNames: []string{"uplink"}, Stats: &core.LinkStats{RxBytes: 7}},
	}}))
	if err != nil {
		t.Fatal(err)
	}
	return host
}

func TestAnOptionThatNamesNothingIsRefused(t *testing.T) {
	for name, option := range map[string]ifkit.Option{
		"an empty path": ifkit.InNamespace(""), "no file": ifkit.InNamespaceFile(nil), "no snapshot": ifkit.FromSnapshot(nil),
	} {
		if _, err := ifkit.Open(option); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%s: got %v, want fs.ErrInvalid", name, err)
		}
	}
}

func TestAHostThatWasNeverOpenedFails(t *testing.T) {
	var host ifkit.Host
	ctx := t.Context()
	_, interfacesErr := host.Interfaces(ctx)
	_, linkErr := host.LinkByName(ctx, "lo", 0)
	_, routeErr := host.RouteTo(ctx, core.RouteQuery{Destination: netip.IPv6Loopback()})
	_, snapshotErr := host.Snapshot(ctx, core.SnapshotOptions{})
	var watchErr error
	for _, watchErr = range host.Watch(ctx, core.WatchOptions{}) {
	}
	for name, err := range map[string]error{
		"Interfaces": interfacesErr, "LinkByName": linkErr, "RouteTo": routeErr, "Snapshot": snapshotErr, "Watch": watchErr,
		"Apply": host.Apply(ctx, core.DeleteLink{Index: 9}), "Close": host.Close(),
	} {
		if !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%s: got %v, want fs.ErrInvalid", name, err)
		}
	}
}

type wrappedChange struct{ core.DeleteLink }

func TestAnInvalidChangeStopsAllBeforeAnyIsTried(t *testing.T) {
	for _, invalid := range []core.Change{nil, (*core.DeleteLink)(nil), core.DeleteLink{}, &core.DeleteLink{}, wrappedChange{core.DeleteLink{Index: 2}}} {
		failed := storedHost(t).ApplyAll(t.Context(), core.DeleteLink{Index: 2}, invalid)
		if len(failed) != 1 || failed[0].Position != 1 || !errors.Is(failed[0], fs.ErrInvalid) {
			t.Errorf("%#v: got %v, want it alone refused with fs.ErrInvalid", invalid, failed)
		}
	}
}

func TestApplyAllReportsEveryFailureOfASnapshot(t *testing.T) {
	failed := storedHost(t).ApplyAll(t.Context(), core.DeleteLink{Index: 1}, core.DeleteLink{Index: 2}, core.DeleteLink{Index: 3})
	if len(failed) != 3 {
		t.Fatalf("got %d failures, want 3", len(failed))
	}
	for position, failure := range failed {
		if failure.Position != position || !errors.Is(failure, errors.ErrUnsupported) {
			t.Errorf("got %v at position %d, want errors.ErrUnsupported at %d", failure, failure.Position, position)
		}
	}
}

func TestLinkByName(t *testing.T) {
	for name, want := range map[string]int{"eth0": 2, "uplink": 2, "eth1": 0, "": 0} {
		link, err := storedHost(t).LinkByName(t.Context(), name, 0)
		if link.Index != want || errors.Is(err, fs.ErrNotExist) != (want == 0) {
			t.Errorf("%q: got link %d and %v, want link %d", name, link.Index, err, want)
		}
	}
}

func TestAKindThatASnapshotLacksIsNotAnEmptyTable(t *testing.T) {
	var err error
	for _, err = range storedHost(t).Rules(t.Context(), core.RuleFilter{}) {
	}
	if !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v, want errors.ErrUnsupported", err)
	}
}

func TestASnapshotFileKeepsTheBytesOfAName(t *testing.T) {
	const name = "a\xff\\x41"
	var file bytes.Buffer
	if err := ifkit.WriteSnapshot(&file, &core.Snapshot{System: core.Linux, Links: []core.Link{{Index: 1, Name: name}}}); err != nil {
		t.Fatal(err)
	}
	read, err := ifkit.ReadSnapshot(&file)
	if err != nil || read.Links[0].Name != name {
		t.Errorf("got %+v and %v, want a link named %q", read, err, name)
	}
}
